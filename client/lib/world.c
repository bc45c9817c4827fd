/* world.c: what stays in the daemon of a large scene: worlds and groups. */
#include "resource.h"

#include <string.h>

#define ARRAY(desc, list, count) ((kiln_blob){ (desc).list, (size_t)(count) * sizeof *(desc).list })

kiln_status kiln_model_set_world(kiln_client *client, kiln_model model, const kiln_world_desc *desc,
                                 kiln_error *err)
{
    kiln_shape *shape;
    kiln_world_desc d;
    KILN_TRY(kiln_resource_find(client, model.id, KILN_KIND_MODEL, &shape, err));
    KILN_TRY(kiln_desc_read(&d, sizeof d, desc, err));
    const double probes = (double)d.grid_size[0] * d.grid_size[1] * d.grid_size[2];
    if (probes > UINT32_MAX)
        return kiln_fail(err, KILN_ERR_LIMIT, "world: grid_size makes %.0f probes, which is too many",
                         probes);
    if (d.probes && probes == 0)
        return kiln_fail(err, KILN_ERR_INVALID, "world: grid_size has a 0; give the probes along each axis");
    kiln_world_body body = { ARRAY(d, surfaces, d.surface_count),
                             ARRAY(d, splits, d.split_count),
                             ARRAY(d, cells, d.cell_count),
                             ARRAY(d, cell_surfaces, d.cell_surface_count),
                             ARRAY(d, sights, d.sight_count),
                             ARRAY(d, fogs, d.fog_count),
                             ARRAY(d, portals, d.portal_count),
                             ARRAY(d, probes, probes),
                             { d.sprites, (size_t)d.sprite_count * d.sprite_stride },
                             .grid_width = d.grid_size[0],
                             .grid_height = d.grid_size[1],
                             .sprite_stride = d.sprite_stride };
    memcpy(body.grid_origin, d.grid_origin, sizeof body.grid_origin);
    memcpy(body.grid_step, d.grid_step, sizeof body.grid_step);
    if (d.sprite_count && !d.sprite_stride)
        return kiln_fail(err, KILN_ERR_INVALID, "world: sprite_stride is 0; use sizeof(kiln_sprite)");
    return kiln_request_send(client, KILN_MSG_WORLD, model.id, &body, err);
}

kiln_status kiln_group_create(kiln_client *client, const kiln_entity *entities, size_t count, size_t stride,
                              kiln_group *out, kiln_error *err)
{
    const kiln_group_body body = { { entities, KILN_MIN(count, UINT32_MAX) * KILN_MIN(stride, UINT32_MAX) },
                                   KILN_MIN(stride, UINT32_MAX) };
    out->id = 0;
    return kiln_resource_prefix_error(
        kiln_resource_create(client, KILN_MSG_GROUP, &body, NULL, &out->id, err), KILN_KIND_GROUP, NULL, err);
}

kiln_status kiln_group_destroy(kiln_client *client, kiln_group group, kiln_error *err)
{
    return kiln_resource_destroy(client, group.id, KILN_KIND_GROUP, err);
}
