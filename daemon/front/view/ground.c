#include "ground.h"
#include "camera.h"
#include "transients.h"

#define REACH 2.6F /* in radii of the region. Shadows fade out toward there */

static void write_corners(f4 centre, f4 normal, float reach, kiln_vertex *out, box *bounds)
{
    static const float corners[6][2] = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 0 }, { 1, 1 }, { 0, 1 } };
    kiln_camera above;
    kiln_camera_face(&above, -normal);
    for (size_t i = 0; i < KILN_LENGTH(corners); i++) {
        const float x = corners[i][0], y = corners[i][1];
        const f4 position = centre + (above.right * (2 * x - 1) + above.up * (2 * y - 1)) * reach;
        out[i] = (kiln_vertex){ .color = { x, y, 0, 1 } };
        store3(out[i].position, position);
        *bounds = box_join(*bounds, (box){ position, position });
    }
}

bool kiln_ground_add(kiln_ground *ground, f4 plane, box region, f4 eye, kiln_item_array *items)
{
    kiln_layer *layer = &ground->layer;
    if (!kiln_array_resize(&layer->corners, 6) || !kiln_array_resize(&layer->transients, 1))
        return false;
    plane /= largest3(abs4(plane) * (f4){ 1, 1, 1 });
    plane /= length3(plane);
    const f4 normal = plane * (f4){ 1, 1, 1 }, middle = box_centre(region);
    const float radius = length3(box_half(region)), height = dot3(normal, middle) + plane[3];
    layer_transient *floor = layer->transients.items;
    *floor = (layer_transient){ .pose.bounds = BOX_EMPTY, .corners = { 0, 6 } };
    /* A little low, so that a model's own flat base hides it. */
    write_corners(middle - normal * (height + 1e-4F * radius), normal, REACH * fmaxf(radius, height),
                  layer->corners.items, &floor->pose.bounds);

    kiln_material_init_default(&ground->material);
    ground->material.variant.features = KILN_WITH(MATT) | KILN_WITH(BLENDED) | KILN_WITH(CATCHER);
    ground->material.order = -(1 << 20);
    kiln_item item = { AFFINE_IDENTITY,   { 1, 1, 1, 1 }, &kiln_transient_mesh,
                       &ground->material, &floor->pose,   .layer = layer };
    item.transform.origin = -eye;
    return kiln_array_append(items, &item, 1);
}

void kiln_ground_finish(kiln_ground *ground)
{
    kiln_array_finish(&ground->layer.corners);
    kiln_array_finish(&ground->layer.transients);
}
