#include "level.h"

#include "motion.h"
#include "vectors.h"

enum { NO_IMPACT = 0x10, NO_MARKS = 0x20, CONTENTS_FOG = 0x40 };

void kiln_level_start(const kiln_q3_map *map)
{
    kiln_builder *builder = map->builder;
    kiln_level *level = builder->level = kiln_builder_alloc(builder, 1, sizeof *level);
    if (!level)
        return;
    level->entities = kiln_builder_print(builder, "%.*s", (int)map->entity_text.size,
                                         map->entity_text.size ? (const char *)map->entity_text.data : "");
    level->surfaces = kiln_builder_alloc(builder, map->surfaces.count, sizeof *level->surfaces);
    level->areas = kiln_builder_alloc(builder, map->leaves.count, sizeof *level->areas);
    for (uint32_t i = 0; level->areas && i < map->leaves.count; i++) {
        const kiln_q3_leaf *leaf = &map->leaves.items[i];
        if (leaf->cluster >= 0 && leaf->area >= 0)
            level->areas[leaf->cluster] = leaf->area;
    }
}

void kiln_level_add_surface(const kiln_q3_map *map, const kiln_q3_surface *surface,
                            const kiln_world_face *face)
{
    kiln_level *level = map->builder->level;
    const kiln_q3_shader *shader = &map->shaders.items[surface->shader];
    const uint32_t count = face->index_count / 3;
    if (surface->kind == KILN_Q3_TRIANGLES || shader->flags & (NO_IMPACT | NO_MARKS) ||
        shader->contents & CONTENTS_FOG || !count)
        return;
    kiln_game_triangle *triangles = kiln_builder_alloc(map->builder, count, sizeof *triangles);
    if (!triangles)
        return;
    kiln_level_surface kept = { glms_vec3_fill(INFINITY), glms_vec3_fill(-INFINITY), triangles, count };
    for (uint32_t i = 0; i < 3 * count; i++) {
        vec3s corner = face->vertices[face->indices[i]].position;
        kiln_turn_vector(corner.raw);
        kiln_vec3_store(triangles[i / 3].corners, 2 - i % 3, corner);
        triangles[i / 3].is_curved = surface->kind == KILN_Q3_PATCH;
        kept.min = glms_vec3_minv(kept.min, corner);
        kept.max = glms_vec3_maxv(kept.max, corner);
    }
    level->surfaces[level->surface_count++] = kept;
}
