/* readers.h: the entry point of each format's reader. formats.c chooses among them. */
#pragma once

#include "builder.h"

/* A reader fills the builder from the file at builder->path. `file` is its content, after kiln_text_decode.
 * The builder owns it, and the reader may change it. */
typedef void kiln_reader(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc);

kiln_reader kiln_md3_read, kiln_mdl_read, kiln_bsp_read, kiln_quake_map_read;
kiln_reader kiln_quake3_map_read;
kiln_reader kiln_gltf_read, kiln_ply_read, kiln_obj_read, kiln_stl_read, kiln_3mf_read, kiln_fbx_read,
    kiln_collada_read;
kiln_reader kiln_iqm_read, kiln_md5_mesh_read, kiln_md5_anim_read, kiln_mdr_read;
