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

kiln_world_draft *kiln_draft_of(kiln_form *form)
{
    if (!form->draft)
        form->draft = kiln_form_alloc(form, 1, sizeof *form->draft);
    form->finish_draft = finish_draft;
    return kiln_form_ok(form) ? form->draft : NULL;
}

void *kiln_draft_append_untyped(kiln_form *form, kiln_untyped_array *array, size_t item_bytes,
                                const void *from, size_t n)
{
    if (n > KILN_MAX_MESSAGE_BYTES / item_bytes - array->count)
        kiln_form_fail(form, KILN_ERR_LIMIT, "one of the map's lists needs more than %d MiB",
                       KILN_MAX_MESSAGE_BYTES >> 20);
    return n ? kiln_form_append_untyped(form, array, item_bytes, from, n) : NULL;
}

void kiln_world_add_fog(kiln_form *form, kiln_fog fog)
{
    kiln_world_draft *draft = kiln_draft_of(form);
    if (kiln_count_finite(fog.min, 3) + kiln_count_finite(fog.max, 3) < 6)
        kiln_form_fail(form, KILN_ERR_FILE, "the bounds of a fog are not finite");
    if (!draft || !(fog.min[0] < fog.max[0] && fog.min[1] < fog.max[1] && fog.min[2] < fog.max[2]))
        return;
    if (draft->fogs.count == KILN_MAX_FOGS)
        kiln_form_warn(form, "only the first %d fogs are shown", KILN_MAX_FOGS);
    else
        kiln_draft_append(form, &draft->fogs, &fog, 1);
}

void kiln_world_add_sprite(kiln_form *form, kiln_sprite sprite)
{
    kiln_world_draft *draft = kiln_draft_of(form);
    if (!draft)
        return;
    if (kiln_count_finite(sprite.position, 3) < 3)
        kiln_form_fail(form, KILN_ERR_FILE, "the place of a flare is not finite");
    kiln_form_use_texture(form, sprite.texture);
    kiln_form_push(form, &draft->sprites, &sprite, "flares");
}

kiln_probe *kiln_world_add_grid(kiln_form *form, const uint32_t size[3], vec3s origin, vec3s step)
{
    const double count = (double)size[0] * size[1] * size[2];
    if (count > MAX_PROBES)
        kiln_form_fail(form, KILN_ERR_LIMIT, "the light grid has %.0f points; the limit is %d", count,
                       MAX_PROBES);
    kiln_world_draft *draft = kiln_draft_of(form);
    if (!draft)
        return NULL;
    memcpy(draft->grid_size, size, sizeof draft->grid_size);
    draft->grid_origin = origin;
    draft->grid_step = step;
    draft->probes = kiln_form_alloc(form, (size_t)count, sizeof *draft->probes);
    return draft->probes;
}

/* Our x, y and z are their y, z and x, so the probes change places too. */
static void turn_grid(kiln_form *form, const kiln_world_draft *draft, kiln_world_desc *desc)
{
    const uint32_t *size = draft->grid_size;
    const size_t count = (size_t)size[0] * size[1] * size[2];
    kiln_probe *probes = count ? kiln_form_alloc(form, count, sizeof *probes) : NULL;
    if (!probes)
        return;
    for (size_t i = 0; i < count; i++) {
        kiln_probe *probe = &probes[form->keeps_axes ? i : i / size[0] + i % size[0] * size[1] * size[2]];
        *probe = draft->probes[i];
        if (!form->keeps_axes)
            kiln_turn_vector(probe->direction);
    }
    desc->probes = probes;
    for (int axis = 0; axis < 3; axis++) {
        const int theirs = form->keeps_axes ? axis : (axis + 1) % 3;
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

void kiln_world_end(kiln_form *form)
{
    kiln_world_draft *draft = kiln_draft_of(form);
    if (!draft)
        return;
    uint32_t *face_surfaces = kiln_draft_make_parts(form, draft);
    kiln_draft_list_surfaces(form, draft, face_surfaces);
    free(face_surfaces);
    kiln_array_finish(&draft->vertices);
    kiln_array_finish(&draft->indices);
    kiln_draft_warn_of_missing(form, draft);
    kiln_form_turn_from_id(form);
    if (!form->keeps_axes)
        turn_lists(draft);
    form->world = (kiln_world_desc){ .size = sizeof form->world,
                                     .sprite_stride = sizeof(kiln_sprite),
                                     LIST(surface),
                                     LIST(split),
                                     LIST(cell),
                                     LIST(cell_surface),
                                     LIST(sight),
                                     LIST(fog),
                                     LIST(portal),
                                     LIST(sprite) };
    turn_grid(form, draft, &form->world);
}
