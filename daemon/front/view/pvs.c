#include "pvs.h"

enum { SEEN = 1, VISITED = 2 }; /* of a cell */
/* Cells may share their lists, so a small world could need any number. Past this many, nothing is hidden. */
enum { MOST_MARKS = 1 << 25 };

typedef struct {
    bool passes_solid;
    uint64_t marks;
} looking;

/* Calls back for each cell that the box touches, and with 0 for solid, until that returns true. */
static inline bool touch_cells(const kiln_sight *sight, box bounds,
                               bool (*visit)(const kiln_sight *, uint32_t, void *), void *state)
{
    const f4 centre = box_centre(bounds) + (f4){ 0, 0, 0, 1 }, half = box_half(bounds);
    int32_t *stack = sight->stack.items;
    size_t depth = 0;
    for (stack[depth++] = 0; depth;) {
        const kiln_split *split = &sight->world->splits.items[stack[--depth]];
        const f4 plane = load4(split->plane);
        const float distance = dot4(plane, centre), reach = dot3(abs4(plane), half);
        const int32_t sides[] = { split->front, split->back };
        const bool touched[] = { !(distance < -reach), !(distance > reach) };
        for (size_t i = 0; i < 2; i++)
            if (touched[i] && sides[i] > 0)
                stack[depth++] = sides[i];
            else if (touched[i] && visit(sight, -sides[i], state))
                return true;
    }
    return false;
}

/* Stops if there is no telling what the eye sees. An eye that is partly in solid sees through the wall. */
static bool see_from(const kiln_sight *sight, uint32_t number, void *state)
{
    looking *look = state;
    uint8_t *cells = sight->cells.items;
    if (!number || cells[number] & VISITED)
        return !number && !look->passes_solid;
    const kiln_span sights = sight->world->cells.items[number - 1].sights;
    cells[0] = SEEN; /* stands for any */
    cells[number] = SEEN | VISITED;
    for (size_t i = 0; i < sights.count; i++) {
        const kiln_span run = sight->world->sights.items[sights.first + i];
        if ((look->marks += run.count + 1) > MOST_MARKS)
            return true;
        for (size_t c = 0; c < run.count; c++)
            cells[run.first + c] |= SEEN;
    }
    return !sights.count;
}

static bool mark_surfaces(kiln_sight *sight, looking *look)
{
    const kiln_world *world = sight->world;
    const uint32_t *listed = world->cell_surfaces.items;
    bool *seen = sight->surfaces.items;
    for (size_t i = 0; i < world->cells.count; i++) {
        if (!sight->cells.items[i + 1])
            continue;
        const kiln_span span = world->cells.items[i].surfaces;
        if ((look->marks += span.count) > MOST_MARKS)
            return false;
        for (size_t s = 0; s < span.count; s++)
            seen[listed[span.first + s]] = true;
    }
    return true;
}

static bool find_cells(kiln_sight *sight, box from, bool passes_solid)
{
    const kiln_world *world = sight->world;
    sight->cells.count = sight->surfaces.count = 0;
    if (!kiln_array_resize(&sight->cells, world->cells.count + 1) ||
        !kiln_array_append(&sight->surfaces, world->loose.items, world->loose.count) ||
        !kiln_array_reserve(&sight->stack, world->splits.count))
        return false;
    looking look = { passes_solid, 0 };
    sight->confined = !touch_cells(sight, box_transform(&sight->to_model, from), see_from, &look) &&
                      sight->cells.items[0] && mark_surfaces(sight, &look);
    return true;
}

static void choose_world(kiln_sight *sight, const kiln_scene *scene, const kiln_camera *camera)
{
    float largest = -1;
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        kiln_array_for_each(const uint32_t, index, &(*layer)->worlds) {
            const layer_entity *entity = &(*layer)->entities.items[*index];
            affine placed = kiln_layer_place(*layer, entity), inverse;
            placed.origin -= camera->eye;
            if (box_is_empty(entity->bounds) || length3(box_half(entity->bounds)) <= largest ||
                !affine_invert(&placed, &inverse))
                continue;
            largest = length3(box_half(entity->bounds));
            sight->world = entity->model->world;
            sight->entity = entity;
            sight->poses = kiln_layer_poses(*layer, entity);
            sight->from_model = placed;
            sight->to_model = inverse;
        }
}

static box fog_bounds(const kiln_sight *sight, size_t index)
{
    const kiln_fog *fog = &sight->world->fogs.items[index];
    return (box){ load3(fog->min), load3(fog->max) };
}

/* The eye and the window that the near plane makes. */
static box near_bounds(const kiln_camera *c)
{
    const f4 half = abs4(c->right) * (fmaxf(c->cx, (float)c->width - c->cx) / c->fx) +
                    abs4(c->up) * (fmaxf(c->cy, (float)c->height - c->cy) / c->fy);
    return box_join((box){ 0 }, (box){ (-c->back - half) * c->near, (half - c->back) * c->near });
}

bool kiln_sight_look(kiln_sight *sight, const kiln_scene *scene, const kiln_camera *camera, const box *from)
{
    sight->world = NULL;
    sight->entity = NULL;
    sight->confined = false;
    sight->open_portal = sight->fog_count = 0;
    kiln_array_clear(&sight->spans);
    choose_world(sight, scene, camera);
    if (!sight->world)
        return true;
    for (size_t i = 0; i < sight->world->fogs.count; i++)
        if (kiln_camera_sees(camera, box_transform(&sight->from_model, fog_bounds(sight, i))))
            sight->fogs[sight->fog_count++] = i;
    return !sight->world->splits.count || camera->orthographic ||
           find_cells(sight, from ? *from : near_bounds(camera), from != NULL);
}

static bool is_seen(const kiln_sight *sight, uint32_t cell, void *in_the_open)
{
    *(bool *)in_the_open |= cell != 0;
    return cell && sight->cells.items[cell];
}

bool kiln_sight_reaches(const kiln_sight *sight, box bounds)
{
    bool in_the_open = false;
    return !sight->confined ||
           touch_cells(sight, box_transform(&sight->to_model, bounds), is_seen, &in_the_open) || !in_the_open;
}

/* Those that the box is in come first, then the one round the eye, and then any that may lie between. */
static kiln_fog_pair fogs_before(const kiln_sight *sight, box bounds)
{
    const box eye = { sight->to_model.origin, sight->to_model.origin };
    const box places[] = { bounds, eye, box_join(bounds, eye) };
    uint32_t first = 0;
    for (size_t place = 0; place < KILN_LENGTH(places); place++)
        for (size_t i = 0; i < sight->fog_count; i++) {
            const uint32_t number = sight->fogs[i] + 1;
            if (number == first || !box_touches(places[place], fog_bounds(sight, number - 1)))
                continue;
            if (first)
                return KILN_MIN(first, number) | KILN_MAX(first, number) << 8;
            first = number;
        }
    return first;
}

kiln_fog_pair kiln_sight_fogs(const kiln_sight *sight, box bounds)
{
    return sight->fog_count ? fogs_before(sight, box_transform(&sight->to_model, bounds)) : 0;
}

typedef struct kiln_found_surface {
    kiln_span indices;
    kiln_fog_pair fogs;
} found_surface;

/* Moves those with the fog of the first into a patch, joining neighbours. Returns how many are left. */
static size_t take_patch(found_surface *found, size_t count, kiln_span_array *spans, kiln_patch *patch)
{
    *patch = (kiln_patch){ { spans->count, 0 }, found->fogs };
    kiln_span *out = &spans->items[patch->spans.first];
    size_t left = 0, made = 0;
    for (size_t i = 0; i < count; i++) {
        if (found[i].fogs != patch->fogs)
            found[left++] = found[i];
        else if (made && out[made - 1].first + out[made - 1].count == found[i].indices.first)
            out[made - 1].count += found[i].indices.count;
        else
            out[made++] = found[i].indices;
    }
    patch->spans.count = made;
    spans->count += made;
    return left;
}

bool kiln_sight_gather(kiln_sight *sight, kiln_span surfaces, const kiln_patch_plan *plan,
                       kiln_patch_array *out)
{
    found_surface *found = kiln_array_reserve(&sight->found, surfaces.count);
    if (!found || !kiln_array_reserve(&sight->spans, surfaces.count))
        return false;
    const bool *seen = plan->hide && sight->confined ? sight->surfaces.items : NULL;
    size_t count = 0;
    for (size_t i = surfaces.first; i < surfaces.first + surfaces.count; i++) {
        const kiln_surface *surface = &sight->world->surfaces.items[i];
        const box bounds = sight->world->bounds.items[i];
        if ((!seen || seen[i]) && surface->index_count &&
            (!plan->camera || kiln_camera_sees(plan->camera, box_transform(plan->placed, bounds))))
            found[count++] =
                (found_surface){ { surface->first_index, surface->index_count },
                                 plan->fog && sight->fog_count ? fogs_before(sight, bounds) : 0 };
    }
    for (out->count = 0; count;) {
        kiln_patch *patch = kiln_array_push(out);
        if (!patch)
            return false;
        count = take_patch(found, count, &sight->spans, patch);
    }
    return true;
}

void kiln_sight_finish(kiln_sight *sight)
{
    kiln_array_finish(&sight->cells);
    kiln_array_finish(&sight->surfaces);
    kiln_array_finish(&sight->stack);
    kiln_array_finish(&sight->found);
    kiln_array_finish(&sight->spans);
}
