#include "formats.h"
#include "readers.h"
#include "text.h"

#include "duplicate_faces/separate.h"
#include "locate.h"
#include "motion.h"

#include <stdio.h>
#include <string.h>

static const struct format {
    const char *extension;
    kiln_reader *read;
    bool has_choices;      /* of scene and variant */
    bool has_variants;     /* though no scenes */
    bool reads_animations; /* the desc's separate files, which are otherwise matched to its nodes by name */
    bool is_animation;     /* alone, so a search of a folder for models passes it by */
} formats[] = {
    { ".gltf", kiln_gltf_read, .has_choices = true },
    { ".glb", kiln_gltf_read, .has_choices = true },
    { ".vrm", kiln_gltf_read, .has_choices = true },
    { ".obj", kiln_obj_read, .has_choices = false },
    { ".ply", kiln_ply_read, .has_choices = false },
    { ".stl", kiln_stl_read, .has_choices = false },
    { ".3mf", kiln_3mf_read, .has_choices = false },
    { ".fbx", kiln_fbx_read, .has_choices = false },
    { ".dae", kiln_collada_read, .has_choices = false },
    { ".md3", kiln_md3_read, .has_variants = true },
    { ".mdl", kiln_mdl_read, .has_variants = true },
    { ".bsp", kiln_bsp_read, .has_choices = false },
    { ".iqm", kiln_iqm_read, .has_variants = true, .reads_animations = true },
    { ".md5mesh", kiln_md5_mesh_read, .reads_animations = true },
    { ".md5anim", kiln_md5_anim_read, .reads_animations = true, .is_animation = true },
    { ".mdr", kiln_mdr_read, .has_variants = true },
    { ".md4", kiln_mdr_read, .has_variants = true },
};

static const struct format *find_format(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < KILN_LENGTH(formats); i++)
        if (kiln_same_but_for_case(extension, formats[i].extension))
            return &formats[i];
    return NULL;
}

bool kiln_asset_path_is_model(const char *path)
{
    const struct format *format = find_format(path);
    return format && !format->is_animation;
}

static const struct format *choose_format(kiln_builder *builder)
{
    const struct format *format = find_format(builder->path);
    if (format)
        return format;
    char known[KILN_LENGTH(formats) * 16];
    for (size_t i = 0, used = 0; i < KILN_LENGTH(formats); i++)
        used += snprintf(known + used, sizeof known - used, " %s", formats[i].extension);
    kiln_builder_fail(builder, KILN_ERR_FILE, "a model file's name must end in one of%s", known);
    return NULL;
}

static kiln_file open_model(kiln_builder *builder, const kiln_asset_desc *desc)
{
    if (!desc->bytes)
        return kiln_builder_open_text(builder, builder->path, &builder->error);
    if (!desc->byte_count)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the file is empty");
    uint8_t *copy = kiln_builder_alloc(builder, KILN_MIN(desc->byte_count, SIZE_MAX - 1) + 1, 1);
    kiln_file file = { 0 };
    if (copy)
        file = kiln_builder_decode_text(
            builder, (kiln_bytes){ memcpy(copy, desc->bytes, desc->byte_count), desc->byte_count },
            &builder->error);
    if (!file.bytes)
        kiln_error_prefix(&builder->error, "%s: ", builder->path);
    return file;
}

kiln_status kiln_builder_read(kiln_builder *builder, const kiln_asset_desc *desc)
{
    builder->keeps_axes = desc->flags & KILN_ASSET_KEEP_AXES;
    kiln_locate_model(builder, desc);
    if (!kiln_builder_ok(builder))
        kiln_error_prefix(&builder->error, "%s: ", desc->path);
    KILN_TRY(builder->error.code);
    const kiln_file file = open_model(builder, desc);
    KILN_TRY(builder->error.code);
    const struct format *format = choose_format(builder);
    if (format && !format->has_choices && (desc->scene || (desc->variant && !format->has_variants)))
        kiln_builder_fail(builder, KILN_ERR_INVALID, "a %s file has no %s to choose from", format->extension,
                          desc->scene ? "scenes" : "variants");
    if (format && kiln_builder_ok(builder))
        format->read(builder, file, desc);
    for (uint32_t i = 0; format && !format->reads_animations && i < desc->animation_count; i++)
        kiln_builder_import_clips(builder, desc, desc->animations[i]);
    kiln_builder_separate_duplicate_faces(builder);
    if (!kiln_builder_ok(builder))
        kiln_error_prefix(&builder->error, "%s: ", builder->path);
    else if (!builder->parts.count)
        kiln_builder_warn(builder, "there is nothing to draw");
    return builder->error.code;
}
