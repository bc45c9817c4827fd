/* read.c: STL. Each solid is a node under one root. */
#include "mesh.h"
#include "origin.h"
#include "readers.h"
#include "stl.h"
#include "vectors.h"

static void add_solid(const kiln_stl *stl, const kiln_stl_solid *solid, uint32_t material, uint32_t root)
{
    kiln_builder *builder = stl->builder;
    const uint32_t node = kiln_builder_add_node(builder, root, glms_mat4_identity(), solid->name);
    if (solid->corners > KILN_MAX_INDICES)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "a solid has %zu triangles; the limit is %d",
                          solid->corners / 3, KILN_MAX_INDICES / 3);
    if (!solid->corners)
        return;
    kiln_mesh_desc mesh = { .vertex_count = solid->corners,
                            .positions = stl->positions + 3 * solid->first_corner,
                            .colors = stl->colors.items, /* only a file of one solid has any */
                            .label = solid->name };
    kiln_mesh_weld(builder, &mesh);
    kiln_builder_add_part(builder, kiln_builder_add_mesh(builder, mesh, material), material, node);
}

static void add_scene(const kiln_stl *stl)
{
    const size_t finite = kiln_count_finite(stl->positions, 3 * stl->corners) / 3;
    if (finite < stl->corners)
        kiln_builder_fail(stl->builder, KILN_ERR_FILE, "triangle %zu has a number that is not finite",
                          finite / 3 + 1);
    const vec3s origin = kiln_origin_take_out(stl->positions, stl->remainders.items, stl->corners);
    const uint32_t root = kiln_builder_add_node(stl->builder, 0, glms_translate_make(origin), NULL);
    const uint32_t material = kiln_builder_add_classic(stl->builder, &stl->material);
    kiln_array_for_each(const kiln_stl_solid, solid, &stl->solids)
        add_solid(stl, solid, material, root);
}

void kiln_stl_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_stl stl = { .builder = builder, .material = kiln_classic_plain(false) };
    if (kiln_stl_is_binary(file))
        kiln_stl_parse_binary(&stl, file);
    else
        kiln_stl_parse_text(&stl, file);
    if (kiln_builder_ok(builder))
        add_scene(&stl);
    kiln_array_finish(&stl.solids);
    kiln_array_finish(&stl.parsed);
    kiln_array_finish(&stl.remainders);
    kiln_array_finish(&stl.colors);
}
