/* read.c: Collada 1.4 and 1.5. */
#include "collada.h"
#include "readers.h"

#include <string.h>

static kiln_affine turn_to_y_up(const kiln_xml *asset)
{
    const char *up = kiln_xml_text(kiln_xml_child(asset, "up_axis"));
    if (strcasecmp(up, "Z_UP") == 0)
        return (kiln_affine){ { { 1, 0, 0, 0 }, { 0, 0, 1, 0 }, { 0, -1, 0, 0 } } };
    if (strcasecmp(up, "X_UP") == 0)
        return (kiln_affine){ { { 0, -1, 0, 0 }, { 1, 0, 0, 0 }, { 0, 0, 1, 0 } } };
    return KILN_AFFINE_IDENTITY;
}

static kiln_affine root_transform(const kiln_builder *builder, const kiln_xml *asset)
{
    return kiln_affine_in_metres(
        builder->keeps_axes ? KILN_AFFINE_IDENTITY : turn_to_y_up(asset),
        kiln_xml_number(kiln_xml_attribute(kiln_xml_child(asset, "unit"), "meter"), 1));
}

void kiln_collada_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_collada dae = { .builder = builder, .arena.builder = builder };
    dae.root = kiln_xml_parse(&dae.arena, file, NULL);
    if (dae.root && !kiln_xml_is(dae.root, "COLLADA"))
        kiln_builder_fail(builder, KILN_ERR_FILE, "it is XML, but has <%s> where Collada has <COLLADA>",
                          dae.root->name);
    if (kiln_builder_ok(builder)) {
        const kiln_xml *asset = kiln_xml_child(dae.root, "asset");
        kiln_collada_survey_transparency(&dae);
        kiln_collada_index(&dae);
        dae.color_scale = kiln_collada_color_scale(&dae);
        kiln_collada_add_scene(&dae, root_transform(builder, asset));
        kiln_collada_add_clips(&dae);
    }
    kiln_array_finish(&dae.ids);
    kiln_array_finish(&dae.nodes);
    kiln_array_finish(&dae.morphs);
    kiln_array_finish(&dae.weights);
    kiln_array_finish(&dae.materials);
    kiln_arena_finish(&dae.arena);
}
