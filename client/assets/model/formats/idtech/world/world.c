#include "draft.h"
#include "motion.h"
#include "vectors.h"

#include <stdlib.h>

enum { MAX_PROBES = 1 << 23 };

static void finish_draft(kiln_world_draft *d)
{
    kiln_array_finish(&d->faces);
    kiln_array_finish(&d->vertices);
    kiln_array_finish(&d->indices);
    kiln_array_finish(&d->surfaces);
    kiln_array_finish(&d->splits);
    kiln_array_finish(&d->cells);
    kiln_array_finish(&d->cell_faces);
    kiln_array_finish(&d->cell_surfaces);
    kiln_array_finish(&d->sights);
    kiln_array_finish(&d->fogs);
    kiln_array_finish(&d->portals);
    kiln_array_finish(&d->sprites);
    kiln_array_finish(&d->missing);
}

kiln_world_draft *kiln_draft_of(kiln_builder *builder)
{
    if (!builder->draft)
        builder->draft = kiln_builder_alloc(builder, 1, sizeof *builder->draft);
    builder->finish_draft = finish_draft;
    return kiln_builder_ok(builder) ? builder->draft : NULL;
}

void *kiln_draft_append_untyped(kiln_builder *builder, kiln_untyped_array *array, size_t item_bytes,
                                const void *from, size_t n)
{
    if (n > KILN_MAX_MESSAGE_BYTES / item_bytes - array->count)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "one of the map's lists needs more than %d MiB",
                          KILN_MAX_MESSAGE_BYTES >> 20);
    return n ? kiln_builder_append_untyped(builder, array, item_bytes, from, n) : NULL;
}

void kiln_world_add_fog(kiln_builder *builder, kiln_fog fog)
{
    kiln_world_draft *draft = kiln_draft_of(builder);
    if (kiln_count_finite(fog.min, 3) + kiln_count_finite(fog.max, 3) < 6)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the bounds of a fog are not finite");
    if (!draft || !(fog.min[0] < fog.max[0] && fog.min[1] < fog.max[1] && fog.min[2] < fog.max[2]))
        return;
    if (draft->fogs.count == KILN_MAX_FOGS)
        kiln_builder_warn(builder, "only the first %d fogs are shown", KILN_MAX_FOGS);
    else
        kiln_draft_append(builder, &draft->fogs, &fog, 1);
}

void kiln_world_add_sprite(kiln_builder *builder, kiln_sprite sprite)
{
    kiln_world_draft *draft = kiln_draft_of(builder);
    if (!draft)
        return;
    if (kiln_count_finite(sprite.position, 3) < 3)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the place of a flare is not finite");
    kiln_builder_use_texture(builder, sprite.texture);
    kiln_builder_push(builder, &draft->sprites, &sprite, "flares");
}

kiln_probe *kiln_world_add_grid(kiln_builder *builder, const uint32_t size[3], vec3s origin, vec3s step)
{
    const double count = (double)size[0] * size[1] * size[2];
    if (count > MAX_PROBES)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "the light grid has %.0f points; the limit is %d", count,
                          MAX_PROBES);
    kiln_world_draft *draft = kiln_draft_of(builder);
    if (!draft)
        return NULL;
    memcpy(draft->grid_size, size, sizeof draft->grid_size);
    draft->grid_origin = origin;
    draft->grid_step = step;
    draft->probes = kiln_builder_alloc(builder, (size_t)count, sizeof *draft->probes);
    return draft->probes;
}

/* Our x, y and z are their y, z and x, so the probes change places too. */
static void turn_grid(kiln_builder *builder, const kiln_world_draft *draft, kiln_world_desc *desc)
{
    const uint32_t *size = draft->grid_size;
    const size_t count = (size_t)size[0] * size[1] * size[2];
    kiln_probe *probes = count ? kiln_builder_alloc(builder, count, sizeof *probes) : NULL;
    if (!probes)
        return;
    for (size_t i = 0; i < count; i++) {
        kiln_probe *probe = &probes[builder->keeps_axes ? i : i / size[0] + i % size[0] * size[1] * size[2]];
        *probe = draft->probes[i];
        if (!builder->keeps_axes)
            kiln_turn_vector(probe->direction);
    }
    desc->probes = probes;
    for (int axis = 0; axis < 3; axis++) {
        const int theirs = builder->keeps_axes ? axis : (axis + 1) % 3;
        desc->grid_size[axis] = size[theirs];
        desc->grid_origin[axis] = draft->grid_origin.raw[theirs];
        desc->grid_step[axis] = draft->grid_step.raw[theirs];
    }
}

static void turn_lists(kiln_world_draft *draft)
{
    kiln_array_for_each(kiln_split, split, &draft->splits)
        kiln_turn_vector(split->plane);
    kiln_array_for_each(kiln_fog, fog, &draft->fogs) {
        kiln_turn_vector(fog->min);
        kiln_turn_vector(fog->max);
    }
    kiln_array_for_each(kiln_portal, portal, &draft->portals)
        kiln_turn_matrix(portal->transform);
    kiln_array_for_each(kiln_sprite, sprite, &draft->sprites) {
        kiln_turn_vector(sprite->position);
        kiln_turn_vector(sprite->end);
    }
}

#define LIST(item) .item##s = draft->item##s.items, .item##_count = draft->item##s.count

void kiln_world_end(kiln_builder *builder)
{
    kiln_world_draft *draft = kiln_draft_of(builder);
    if (!draft)
        return;
    uint32_t *face_surfaces = kiln_draft_make_parts(builder, draft);
    kiln_draft_list_surfaces(builder, draft, face_surfaces);
    free(face_surfaces);
    kiln_array_finish(&draft->vertices);
    kiln_array_finish(&draft->indices);
    kiln_draft_warn_of_missing(builder, draft);
    kiln_builder_turn_from_id(builder);
    if (!builder->keeps_axes)
        turn_lists(draft);
    builder->world = (kiln_world_desc){ .size = sizeof builder->world,
                                        .sprite_stride = sizeof(kiln_sprite),
                                        LIST(surface),
                                        LIST(split),
                                        LIST(cell),
                                        LIST(cell_surface),
                                        LIST(sight),
                                        LIST(fog),
                                        LIST(portal),
                                        LIST(sprite) };
    turn_grid(builder, draft, &builder->world);
}
