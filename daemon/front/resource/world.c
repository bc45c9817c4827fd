#include "world.h"
#include "scene/layer.h"

#include <stdlib.h>

#define EACH_ARRAY(apply, w)                                                                                 \
    (apply(&(w)->surfaces), apply(&(w)->splits), apply(&(w)->cells), apply(&(w)->cell_surfaces),             \
     apply(&(w)->sights), apply(&(w)->fogs), apply(&(w)->portals), apply(&(w)->probes), apply(&(w)->parts),  \
     apply(&(w)->loose), apply(&(w)->bounds))

void kiln_world_destroy(kiln_world *world)
{
    if (!world)
        return;
    EACH_ARRAY(kiln_array_finish, world);
    kiln_layer_destroy(world->sprite_layer);
    free(world);
}

/* `floats` of each item come first in it, and must be finite. */
static kiln_status copy_list(kiln_untyped_array *out, size_t item_bytes, kiln_blob blob, const char *name,
                             size_t floats, kiln_error *err)
{
    if (blob.size % item_bytes)
        return kiln_fail(err, KILN_ERR_INVALID, "%s has %zu bytes, which is no multiple of %zu", name,
                         blob.size, item_bytes);
    if (blob.size && !kiln_untyped_append(out, item_bytes, blob.data, blob.size / item_bytes))
        return kiln_fail_memory(err);
    for (size_t i = 0; i < blob.size / item_bytes; i++)
        for (size_t f = 0; f < floats; f++)
            if (!isfinite(((const float *)out->items)[i * item_bytes / sizeof(float) + f]))
                return kiln_fail(err, KILN_ERR_INVALID, "%s[%zu] has a number that is not finite", name, i);
    return KILN_OK;
}

static kiln_status copy_lists(kiln_world *world, const kiln_world_body *body, kiln_error *err)
{
#define COPY(list, floats) copy_list(KILN_UNTYPED(&world->list), body->list, #list, floats, err)
    KILN_TRY(COPY(surfaces, 0));
    KILN_TRY(COPY(splits, 4));
    KILN_TRY(COPY(cells, 0));
    KILN_TRY(COPY(cell_surfaces, 0));
    KILN_TRY(COPY(sights, 0));
    KILN_TRY(COPY(fogs, sizeof(kiln_fog) / sizeof(float)));
    KILN_TRY(COPY(portals, 16));
    return COPY(probes, sizeof(kiln_probe) / sizeof(float));
}

static kiln_status check_part(const model_resource *model, const char *list, size_t index, uint32_t part,
                              kiln_error *err)
{
    const size_t count = model->parts.count;
    if (part >= count)
        return kiln_fail(err, KILN_ERR_INVALID, "%s[%zu].part is %u, but the model has %zu parts", list,
                         index, part, count);
    if (model->parts.items[part].mesh->shape.primitive != KILN_PRIMITIVE_TRIANGLES)
        return kiln_fail(err, KILN_ERR_INVALID, "%s[%zu].part is %u, which is not of triangles", list, index,
                         part);
    return KILN_OK;
}

static kiln_status read_surfaces(kiln_world *world, const model_resource *model, kiln_error *err)
{
    const size_t count = world->surfaces.count;
    if (!kiln_array_resize(&world->parts, model->parts.count) || !kiln_array_resize(&world->bounds, count) ||
        !kiln_array_resize(&world->loose, count))
        return kiln_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const kiln_surface *surface = &world->surfaces.items[i];
        KILN_TRY(check_part(model, "surfaces", i, surface->part, err));
        if (i && surface->part < surface[-1].part)
            return kiln_fail(err, KILN_ERR_INVALID,
                             "surfaces[%zu].part is %u, after %u; list them by rising part", i, surface->part,
                             surface[-1].part);
        if (surface->first_index % 3 || surface->index_count % 3)
            return kiln_fail(err, KILN_ERR_INVALID,
                             "surfaces[%zu] has %u indices from %u; use whole triangles", i,
                             surface->index_count, surface->first_index);
        kiln_span *span = &world->parts.items[surface->part].surfaces;
        *span = (kiln_span){ i - span->count, span->count + 1 };
        world->loose.items[i] = true;
    }
    return KILN_OK;
}

/* A tree, so that no walk through it can meet a split twice. */
static kiln_status check_splits(const kiln_world *world, bool *has_parent, kiln_error *err)
{
    const int64_t count = world->splits.count, cells = world->cells.count;
    for (int64_t i = 0; i < 2 * count; i++) {
        const kiln_split *split = &world->splits.items[i / 2];
        const int64_t side = i % 2 ? split->back : split->front;
        const char *fault = side < -cells || side >= count ? "there is no such split or cell"
                            : side > 0 && side <= i / 2    ? "only a later split cannot make a cycle"
                            : side > 0 && has_parent[side] ? "another leads there too"
                                                           : NULL;
        if (fault)
            return kiln_fail(err, KILN_ERR_INVALID, "splits[%d].%s is %d, but %s", (int)(i / 2),
                             i % 2 ? "back" : "front", (int)side, fault);
        has_parent[KILN_MAX(side, 0)] = true;
    }
    return KILN_OK;
}

static bool fits(kiln_span span, size_t count)
{
    return (uint64_t)span.first + span.count <= count;
}

static kiln_status read_cells(kiln_world *world, kiln_error *err)
{
    const size_t cells = world->cells.count, listed = world->cell_surfaces.count,
                 sights = world->sights.count;
    for (size_t i = 0; i < cells; i++) {
        const kiln_cell *cell = &world->cells.items[i];
        if (!fits(cell->surfaces, listed) || !fits(cell->sights, sights))
            return kiln_fail(err, KILN_ERR_INVALID, "cell %zu goes past the end of %s", i + 1,
                             fits(cell->sights, sights) ? "cell_surfaces" : "sights");
    }
    for (size_t i = 0; i < listed; i++) {
        const uint32_t surface = world->cell_surfaces.items[i];
        if (surface >= world->loose.count)
            return kiln_fail(err, KILN_ERR_INVALID, "cell_surfaces[%zu] is %u, but there are %zu surfaces", i,
                             surface, world->loose.count);
        world->loose.items[surface] = false;
    }
    for (size_t i = 0; i < sights; i++) {
        const kiln_span seen = world->sights.items[i];
        if (!seen.first || !fits(seen, cells + 1))
            return kiln_fail(err, KILN_ERR_INVALID,
                             "sights[%zu] has %u cells from %u, but they go from 1 to %zu", i, seen.count,
                             seen.first, cells);
    }
    bool *has_parent = calloc(world->splits.count + 1, sizeof *has_parent);
    const kiln_status status = has_parent ? check_splits(world, has_parent, err) : kiln_fail_memory(err);
    free(has_parent);
    return status;
}

static kiln_status check_fogs(const kiln_world *world, kiln_error *err)
{
    const size_t count = world->fogs.count;
    if (count > KILN_MAX_FOGS)
        return kiln_fail(err, KILN_ERR_LIMIT, "there are %zu fogs; the limit is %d", count, KILN_MAX_FOGS);
    for (size_t i = 0; i < count; i++) {
        const kiln_fog *fog = &world->fogs.items[i];
        if (largest3(load3(fog->min) - load3(fog->max)) >= 0)
            return kiln_fail(err, KILN_ERR_INVALID, "fogs[%zu] has a max that is not above its min", i);
        if (largest3(-load3(fog->color)) > 0 || fog->opaque_m < 0 || fog->density < 0)
            return kiln_fail(err, KILN_ERR_INVALID, "fogs[%zu] has a negative color, opaque_m or density", i);
    }
    return KILN_OK;
}

static kiln_status read_portals(kiln_world *world, const model_resource *model, kiln_error *err)
{
    static const kiln_field transform = { "transform", offsetof(kiln_portal, transform),
                                          .type = KILN_FIELD_MATRIX };
    for (size_t i = 0; i < world->portals.count; i++) {
        const kiln_portal *portal = &world->portals.items[i];
        KILN_TRY(check_part(model, "portals", i, portal->part, err));
        if (kiln_field_check(&transform, portal, NULL, err)) {
            kiln_error_prefix(err, "portals[%zu].", i);
            return KILN_ERR_INVALID;
        }
        world->parts.items[portal->part].portal = i + 1;
    }
    return KILN_OK;
}

static kiln_status read_grid(kiln_world *world, const kiln_world_body *body, kiln_error *err)
{
    const size_t count = world->probes.count, slice = (size_t)body->grid_width * body->grid_height;
    if (!count)
        return KILN_OK;
    if (!slice || count % slice)
        return kiln_fail(err, KILN_ERR_INVALID, "there are %zu probes, which do not fill a grid of %u by %u",
                         count, body->grid_width, body->grid_height);
    if (largest3(-load3(body->grid_step)) == 0)
        return kiln_fail(err, KILN_ERR_INVALID, "grid_step has a 0; give the metres between probes");
    memcpy(world->grid_size, (uint32_t[]){ body->grid_width, body->grid_height, count / slice },
           sizeof world->grid_size);
    world->grid_origin = load3(body->grid_origin);
    world->grid_step = load3(body->grid_step) + (f4){ 0, 0, 0, 1 };
    f4 mean = { 0 };
    float open = 0;
    kiln_array_for_each(const kiln_probe, probe, &world->probes) {
        if (largest3(-min4(load3(probe->ambient), load3(probe->directed))) > 0)
            return kiln_fail(err, KILN_ERR_INVALID, "probes[%td] has negative light",
                             probe - world->probes.items);
        if (!kiln_probe_is_solid(probe))
            mean = mix4(mean, load3(probe->ambient) / 2 + load3(probe->directed) / 8, 1 / ++open);
    }
    store3(world->mean_probe.ambient, mean * 2);
    return KILN_OK;
}

static kiln_status read_all(kiln_world *world, const kiln_change *change, kiln_error *err)
{
    const kiln_world_body *body = &change->body->world;
    KILN_TRY(copy_lists(world, body, err));
    KILN_TRY(read_surfaces(world, change->live, err));
    KILN_TRY(read_cells(world, err));
    KILN_TRY(check_fogs(world, err));
    KILN_TRY(read_portals(world, change->live, err));
    KILN_TRY(read_grid(world, body, err));
    if (body->sprites.size)
        KILN_TRY(kiln_layer_keep(change->store, KILN_RECORD_SPRITE, body->sprites, body->sprite_stride,
                                 &world->sprite_layer, err));
    return kiln_world_refresh(world, change->live, err);
}

static size_t weigh(kiln_world *world)
{
    if (!world)
        return 0;
    size_t bytes = kiln_layer_bytes(world->sprite_layer);
#define ADD_BYTES(array) (bytes += kiln_array_bytes(array))
    EACH_ARRAY(ADD_BYTES, world);
    return bytes;
}

kiln_status kiln_world_define(const kiln_change *change, kiln_error *err)
{
    model_resource *model = change->live;
    kiln_array_for_each(model_part, part, &model->parts)
        KILN_TRY(kiln_mesh_refresh(part->mesh, err));
    kiln_world *world = calloc(1, sizeof *world);
    const kiln_status status = world ? read_all(world, change, err) : kiln_fail_memory(err);
    if (status) {
        kiln_world_destroy(world);
        return status;
    }
    kiln_resource_set_bytes(&model->base, model->base.bytes - weigh(model->world) + weigh(world));
    kiln_world_destroy(model->world);
    model->world = world;
    change->store->geometry_version++;
    return KILN_OK;
}

kiln_status kiln_world_refresh(kiln_world *world, const model_resource *model, kiln_error *err)
{
    uint64_t editions = 0;
    kiln_array_for_each(const model_part, part, &model->parts)
        editions += part->mesh->edition;
    if (editions == world->editions)
        return KILN_OK;
    box *bounds = world->bounds.items;
    uint64_t unused = KILN_MAX_INDICES;
    kiln_array_for_each(const kiln_surface, surface, &world->surfaces) {
        const mesh_resource *mesh = model->parts.items[surface->part].mesh;
        if (!fits((kiln_span){ surface->first_index, surface->index_count }, mesh->index_count))
            return kiln_fail(err, KILN_ERR_INVALID,
                             "a surface has %u indices from %u, but the mesh \"%s\" has %u",
                             surface->index_count, surface->first_index, mesh->base.label, mesh->index_count);
        if (surface->index_count > unused)
            return kiln_fail(err, KILN_ERR_LIMIT, "the surfaces have more than %d indices", KILN_MAX_INDICES);
        unused -= surface->index_count;
        *bounds = BOX_EMPTY;
        for (size_t i = 0; i < surface->index_count; i++) {
            const f4 corner = kiln_mesh_corner(mesh, surface->first_index + i);
            *bounds = box_join(*bounds, (box){ corner, corner });
        }
        bounds++;
    }
    world->editions = editions;
    return KILN_OK;
}
