#include "world_uniforms.h"
#include "srgb.h"

/* Between the eight nearest probes, but for those in solid. */
void kiln_probe_light_of(const kiln_pvs *pvs, const kiln_item *item, kiln_probe_light *out)
{
    const f4 point = affine_point(&item->transform, box_centre(item->pose->bounds));
    const kiln_world *world = pvs->world;
    const uint32_t *size = world->grid_size;
    const f4 last = { (float)size[0] - 1, (float)size[1] - 1, (float)size[2] - 1 };
    const f4 at = min4(
        max4((affine_point(&pvs->to_model, point) - world->grid_origin) / world->grid_step, (f4){ 0 }), last);
    f4 ambient = { 0 }, directed = { 0 }, toward = { 0 };
    float total = 0;
    for (int corner = 0; corner < 8; corner++) {
        size_t index = 0;
        float weight = 1;
        for (int axis = 3; axis-- > 0;) {
            const float step = floorf(at[axis]) + (float)(corner >> axis & 1);
            weight *= 1 - fabsf(at[axis] - step);
            index = index * size[axis] + KILN_MIN((size_t)step, size[axis] - 1);
        }
        const kiln_probe *probe = &world->probes.items[index];
        if (kiln_probe_is_solid(probe))
            continue;
        ambient += load3(probe->ambient) * weight;
        directed += load3(probe->directed) * weight;
        toward += normalize3(load3(probe->direction)) * weight;
        total += weight;
    }
    store4(out->ambient, total > 0 ? ambient / total : load3(world->mean_probe.ambient));
    store4(out->directed, total > 0 ? directed / total : directed);
    store4(out->toward, normalize3(affine_direction(&pvs->from_model, toward)));
}

static kiln_fog_data fog_data(const kiln_pvs *pvs, uint32_t number)
{
    kiln_fog_data data = { 0 };
    if (!number)
        return data;
    const kiln_fog *fog = &pvs->world->fogs.items[number - 1];
    const affine *m = &pvs->to_model;
    for (int row = 0; row < 3; row++)
        store4(data.to_box[row], (f4){ m->x[row], m->y[row], m->z[row], m->origin[row] - fog->min[row] } /
                                     (fog->max[row] - fog->min[row]));
    store3(data.color, load3(fog->color));
    data.ramp = fog->opaque_m > 0 ? 1 / fog->opaque_m : 0;
    data.density = fog->density;
    return data;
}

kiln_world_uniforms kiln_world_uniforms_of(const kiln_pvs *pvs, const kiln_item *item,
                                           const kiln_variant *variant)
{
    kiln_world_uniforms place = { .fogs = { fog_data(pvs, item->fogs & 0xff),
                                            fog_data(pvs, item->fogs >> 8) } };
    for (size_t i = 0; variant->view_features & KILN_VIEW_WITH(SRGB_BLENDING) && i < 6; i++)
        place.fogs[i / 3].color[i % 3] = kiln_srgb_encode(place.fogs[i / 3].color[i % 3]);
    if (variant->features & KILN_WITH(PROBED) && !(variant->features & KILN_WITH(PROBE_LIST)))
        kiln_probe_light_of(pvs, item, &place.probe);
    if (item->portal == KILN_PORTAL_OPEN)
        store4(place.portal, pvs->portal_map);
    return place;
}
