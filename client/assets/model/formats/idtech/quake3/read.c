/* read.c: Quake 3's maps. */
#include "level.h"
#include "readers.h"

/* Above a player's origin. */
static const float eye_height = 26;

void kiln_quake3_map_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_q3_map map = { .builder = builder };
    kiln_q3_read_lumps(&map, (kiln_bytes){ file.bytes, file.size });
    if (kiln_builder_ok(builder) && builder->rules.is_running)
        kiln_level_start(&map);
    if (kiln_builder_ok(builder))
        kiln_q3_add_light_maps(&map);
    if (kiln_builder_ok(builder))
        kiln_q3_plan_patches(&map);
    if (kiln_builder_ok(builder))
        kiln_q3_add_surfaces(&map);
    if (!kiln_builder_ok(builder))
        return;
    kiln_q3_add_tree(&map);
    kiln_q3_add_fogs(&map);
    kiln_q3_add_probes(&map);
    kiln_bsp_entities_add_cameras(builder, map.entities, eye_height);
    kiln_world_end(builder);
}
