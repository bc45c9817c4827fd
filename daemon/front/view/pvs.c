#include "pvs.h"

enum { SEEN = 1, VISITED = 2 }; /* of a cell */
/* Cells may share their lists, so a small world could need any number. Past this many, nothing is hidden. */
enum { MOST_MARKS = 1 << 25 };

typedef struct {
    bool passes_solid;
    uint64_t marks;
} marking;

/* Calls back for each cell that the box touches, and with 0 for solid, until that returns true. */
static inline bool touch_cells(const kiln_pvs *pvs, box bounds,
                               bool (*visit)(const kiln_pvs *, uint32_t, void *), void *state)
{
    const f4 centre = box_centre(bounds) + (f4){ 0, 0, 0, 1 }, half = box_half(bounds);
    int32_t *stack = pvs->stack.items;
    size_t depth = 0;
    for (stack[depth++] = 0; depth;) {
        const kiln_split *split = &pvs->world->splits.items[stack[--depth]];
        const f4 plane = load4(split->plane);
        const float distance = dot4(plane, centre), reach = dot3(abs4(plane), half);
        const int32_t sides[] = { split->front, split->back };
        const bool touched[] = { !(distance < -reach), !(distance > reach) };
        for (size_t i = 0; i < 2; i++)
            if (touched[i] && sides[i] > 0)
                stack[depth++] = sides[i];
            else if (touched[i] && visit(pvs, -sides[i], state))
                return true;
    }
    return false;
}

/* Stops if there is no telling what the eye sees. An eye that is partly in solid sees through the wall. */
static bool see_from(const kiln_pvs *pvs, uint32_t number, void *state)
{
    marking *marked = state;
    uint8_t *cells = pvs->cells.items;
    if (!number || cells[number] & VISITED)
        return !number && !marked->passes_solid;
    const kiln_span sights = pvs->world->cells.items[number - 1].sights;
    cells[0] = SEEN; /* stands for any */
    cells[number] = SEEN | VISITED;
    for (size_t i = 0; i < sights.count; i++) {
        const kiln_span run = pvs->world->sights.items[sights.first + i];
        if ((marked->marks += run.count + 1) > MOST_MARKS)
            return true;
        for (size_t c = 0; c < run.count; c++)
            cells[run.first + c] |= SEEN;
    }
    return !sights.count;
}

static bool mark_surfaces(kiln_pvs *pvs, marking *marked)
{
    const kiln_world *world = pvs->world;
    const uint32_t *listed = world->cell_surfaces.items;
    bool *seen = pvs->surfaces.items;
    for (size_t i = 0; i < world->cells.count; i++) {
        if (!pvs->cells.items[i + 1])
            continue;
        const kiln_span span = world->cells.items[i].surfaces;
        if ((marked->marks += span.count) > MOST_MARKS)
            return false;
        for (size_t s = 0; s < span.count; s++)
            seen[listed[span.first + s]] = true;
    }
    return true;
}

/* Returns whether any were closed. The eye's own stay open. */
static bool close_cells(kiln_pvs *pvs, const kiln_scene *scene, kiln_view_mask mask, marking *marked)
{
    bool any = false;
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        KILN_EACH_SEEN(i, *layer, KILN_CLOSED_CELLS, mask) {
            const kiln_span closed = (*layer)->closed_cells.items[i];
            const size_t end = KILN_MIN((size_t)closed.first + closed.count, pvs->cells.count);
            for (size_t cell = closed.first; cell < end && marked->marks++ < MOST_MARKS; cell++, any = true)
                pvs->cells.items[cell] *= (pvs->cells.items[cell] & VISITED) != 0;
        }
    return any;
}

static bool find_cells(kiln_pvs *pvs, const kiln_scene *scene, kiln_view_mask mask, box from,
                       bool passes_solid)
{
    const kiln_world *world = pvs->world;
    pvs->cells.count = pvs->surfaces.count = 0;
    if (!kiln_array_resize(&pvs->cells, world->cells.count + 1) ||
        !kiln_array_append(&pvs->surfaces, world->loose.items, world->loose.count) ||
        !kiln_array_reserve(&pvs->stack, world->splits.count))
        return false;
    marking marked = { passes_solid, 0 };
    const bool has_pvs =
        !touch_cells(pvs, box_transform(&pvs->to_model, from), see_from, &marked) && pvs->cells.items[0];
    for (size_t i = 0; !has_pvs && i < pvs->cells.count; i++)
        pvs->cells.items[i] |= SEEN;
    const bool any_closed = close_cells(pvs, scene, mask, &marked);
    pvs->confined = (has_pvs || any_closed) && mark_surfaces(pvs, &marked);
    return true;
}

static void choose_world(kiln_pvs *pvs, const kiln_scene *scene, kiln_view_mask mask,
                         const kiln_camera *camera)
{
    float largest = -1;
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        kiln_array_for_each(const uint32_t, index, &(*layer)->worlds) {
            const layer_entity *entity = &(*layer)->entities.items[*index];
            affine placed = kiln_layer_place(*layer, entity), inverse;
            placed.origin -= camera->eye;
            if (box_is_empty(entity->bounds) || length3(box_half(entity->bounds)) <= largest ||
                !kiln_mask_sees(mask, kiln_layer_entity_mask(*layer, *index)) ||
                !affine_invert(&placed, &inverse))
                continue;
            largest = length3(box_half(entity->bounds));
            pvs->world = entity->model->world;
            pvs->layer = *layer;
            pvs->entity = entity;
            pvs->poses = kiln_layer_poses(*layer, entity);
            pvs->from_model = placed;
            pvs->to_model = inverse;
        }
}

static box fog_bounds(const kiln_pvs *pvs, size_t index)
{
    const kiln_fog *fog = &pvs->world->fogs.items[index];
    return (box){ load3(fog->min), load3(fog->max) };
}

/* The eye and the window that the near plane makes. */
static box near_bounds(const kiln_camera *c)
{
    const f4 half = abs4(c->right) * (fmaxf(c->cx, (float)c->width - c->cx) / c->fx) +
                    abs4(c->up) * (fmaxf(c->cy, (float)c->height - c->cy) / c->fy);
    return box_join((box){ 0 }, (box){ (-c->back - half) * c->near, (half - c->back) * c->near });
}

bool kiln_pvs_update(kiln_pvs *pvs, const kiln_scene *scene, kiln_view_mask mask, const kiln_camera *camera,
                     const box *from)
{
    pvs->world = NULL;
    pvs->entity = NULL;
    pvs->confined = false;
    pvs->open_portal = pvs->fog_count = 0;
    kiln_array_clear(&pvs->spans);
    choose_world(pvs, scene, mask, camera);
    if (!pvs->world)
        return true;
    for (size_t i = 0; i < pvs->world->fogs.count; i++)
        if (kiln_camera_sees(camera, box_transform(&pvs->from_model, fog_bounds(pvs, i))))
            pvs->fogs[pvs->fog_count++] = i;
    return !pvs->world->splits.count || camera->orthographic ||
           find_cells(pvs, scene, mask, from ? *from : near_bounds(camera), from != NULL);
}

static bool is_seen(const kiln_pvs *pvs, uint32_t cell, void *in_the_open)
{
    *(bool *)in_the_open |= cell != 0;
    return cell && pvs->cells.items[cell];
}

bool kiln_pvs_reaches(const kiln_pvs *pvs, box bounds)
{
    bool in_the_open = false;
    return !pvs->confined || touch_cells(pvs, box_transform(&pvs->to_model, bounds), is_seen, &in_the_open) ||
           !in_the_open;
}

/* Those that the box is in come first, then the one round the eye, and then any that may lie between. */
static kiln_fog_pair fogs_before(const kiln_pvs *pvs, box bounds)
{
    const box eye = { pvs->to_model.origin, pvs->to_model.origin };
    const box places[] = { bounds, eye, box_join(bounds, eye) };
    uint32_t first = 0;
    for (size_t place = 0; place < KILN_LENGTH(places); place++)
        for (size_t i = 0; i < pvs->fog_count; i++) {
            const uint32_t number = pvs->fogs[i] + 1;
            if (number == first || !box_touches(places[place], fog_bounds(pvs, number - 1)))
                continue;
            if (first)
                return KILN_MIN(first, number) | KILN_MAX(first, number) << 8;
            first = number;
        }
    return first;
}

kiln_fog_pair kiln_pvs_fogs(const kiln_pvs *pvs, box bounds)
{
    return pvs->fog_count ? fogs_before(pvs, box_transform(&pvs->to_model, bounds)) : 0;
}

typedef struct kiln_found_surface {
    kiln_span indices;
    kiln_fog_pair fogs;
} found_surface;

/* Moves those with the fog of the first into a range, joining neighbours. Returns how many are left. */
static size_t take_range(found_surface *found, size_t count, kiln_span_array *spans,
                         kiln_visible_range *range)
{
    *range = (kiln_visible_range){ { spans->count, 0 }, found->fogs };
    kiln_span *out = &spans->items[range->spans.first];
    size_t left = 0, made = 0;
    for (size_t i = 0; i < count; i++) {
        if (found[i].fogs != range->fogs)
            found[left++] = found[i];
        else if (made && out[made - 1].first + out[made - 1].count == found[i].indices.first)
            out[made - 1].count += found[i].indices.count;
        else
            out[made++] = found[i].indices;
    }
    range->spans.count = made;
    spans->count += made;
    return left;
}

bool kiln_pvs_gather(kiln_pvs *pvs, kiln_span surfaces, const kiln_range_query *plan,
                     kiln_visible_range_array *out)
{
    found_surface *found = kiln_array_reserve(&pvs->found, surfaces.count);
    if (!found || !kiln_array_reserve(&pvs->spans, surfaces.count))
        return false;
    const bool *seen = plan->hide && pvs->confined ? pvs->surfaces.items : NULL;
    size_t count = 0;
    for (size_t i = surfaces.first; i < surfaces.first + surfaces.count; i++) {
        const kiln_surface *surface = &pvs->world->surfaces.items[i];
        const box bounds = pvs->world->bounds.items[i];
        if ((!seen || seen[i]) && surface->index_count &&
            (!plan->camera || kiln_camera_sees(plan->camera, box_transform(plan->placed, bounds))))
            found[count++] = (found_surface){ { surface->first_index, surface->index_count },
                                              plan->fog && pvs->fog_count ? fogs_before(pvs, bounds) : 0 };
    }
    for (out->count = 0; count;) {
        kiln_visible_range *range = kiln_array_push(out);
        if (!range)
            return false;
        count = take_range(found, count, &pvs->spans, range);
    }
    return true;
}

void kiln_pvs_finish(kiln_pvs *pvs)
{
    kiln_array_finish(&pvs->cells);
    kiln_array_finish(&pvs->surfaces);
    kiln_array_finish(&pvs->stack);
    kiln_array_finish(&pvs->found);
    kiln_array_finish(&pvs->spans);
}
