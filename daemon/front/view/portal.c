#include "portal.h"

enum { SIZE_STEP = 128 }; /* of its picture, so that the back end can use the same image again */

#define LEAST_DISTANCE_M 0.02F /* of the plane that clips: nearer, it would leave depth no precision */

typedef struct {
    f4 plane;       /* facing its front */
    box bounds;     /* both are relative to the eye, like the next */
    affine through; /* from behind it to the place that it shows */
} portal_plane;

static affine reflection(f4 plane)
{
    const affine unit = AFFINE_IDENTITY;
    const f4 twice = load3((const float *)&plane) * 2;
    return (affine){ unit.x - twice * plane[0], unit.y - twice * plane[1], unit.z - twice * plane[2],
                     -twice * plane[3] };
}

/* The frame's last change to it, or else the world's own. */
static const float *transform_of(const kiln_pvs *pvs, uint32_t index)
{
    const float *transform = pvs->world->portals.items[index].transform;
    kiln_array_for_each(const kiln_portal_change, change, &pvs->layer->portal_changes)
        if (change->portal == index && &pvs->layer->entities.items[change->entity - 1] == pvs->entity)
            transform = change->transform;
    return transform;
}

static portal_plane plane_of(const kiln_pvs *pvs, uint32_t number)
{
    const kiln_portal *portal = &pvs->world->portals.items[number - 1];
    const model_resource *model = pvs->entity->model;
    const mesh_resource *mesh = model->parts.items[portal->part].mesh;
    if (!mesh->index_count)
        return (portal_plane){ 0 };
    const affine placed = affine_times(&pvs->from_model, &pvs->poses[portal->part].transform);
    f4 normal = { 0 };
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const f4 first = kiln_mesh_corner(mesh, i);
        normal += cross3(affine_direction(&placed, kiln_mesh_corner(mesh, i + 1) - first),
                         affine_direction(&placed, kiln_mesh_corner(mesh, i + 2) - first));
    }
    normal = normalize3(affine_mirrors(&placed) ? -normal : normal);
    normal[3] = -dot3(normal, affine_point(&placed, kiln_mesh_corner(mesh, 0)));
    const float *transform = transform_of(pvs, number - 1);
    const affine given = affine_load(transform), in_model = affine_times(&given, &pvs->to_model);
    return (portal_plane){ normal, box_transform(&placed, mesh->bounds),
                           transform[15] != 0 ? affine_times(&pvs->from_model, &in_model)
                                              : reflection(normal) };
}

bool kiln_portal_is_open(const kiln_pvs *pvs, uint32_t number)
{
    if (!pvs->open_portal || number == pvs->open_portal)
        return pvs->open_portal != 0;
    const affine a = plane_of(pvs, number).through, b = plane_of(pvs, pvs->open_portal).through;
    return largest3(abs4(a.x - b.x) + abs4(a.y - b.y) + abs4(a.z - b.z) + abs4(a.origin - b.origin)) < 2e-3F;
}

static kiln_rect pixels_of(const kiln_camera *camera, box bounds)
{
    const affine frame = kiln_camera_frame(camera);
    const f4 size = { (float)camera->width, (float)camera->height };
    box seen = BOX_EMPTY;
    for (int corner = 0; corner < 8; corner++) {
        const f4 p = affine_point(&frame, box_corner(bounds, corner));
        const f4 pixel = { camera->cx + p[0] * camera->fx / p[2], camera->cy - p[1] * camera->fy / p[2] };
        seen = box_join(seen, p[2] > 1e-6F ? (box){ pixel - 1, pixel + 2 } : (box){ { 0 }, size });
    }
    const f4 least = min4(max4(seen.min, (f4){ 0 }), size), most = min4(max4(seen.max, (f4){ 0 }), size);
    return (kiln_rect){ (int32_t)least[0], (int32_t)least[1], (int32_t)most[0], (int32_t)most[1] };
}

/* A mirror's camera is turned over to stay right-handed, so its picture is read from right to left. */
static void aim_through(const portal_plane *g, const kiln_camera *camera, kiln_portal_view *out)
{
    const kiln_rect rect = pixels_of(camera, g->bounds);
    kiln_camera *c = &out->camera;
    *c = *camera;
    c->samples = 1;
    c->width = KILN_MIN((uint32_t)KILN_MAX(rect.x1 - rect.x0 - 1, 0) / SIZE_STEP * SIZE_STEP + SIZE_STEP,
                        camera->width);
    c->height = KILN_MIN((uint32_t)KILN_MAX(rect.y1 - rect.y0 - 1, 0) / SIZE_STEP * SIZE_STEP + SIZE_STEP,
                         camera->height);
    c->cx -= (float)rect.x0;
    c->cy -= (float)rect.y0;
    const float width = (float)c->width, height = (float)c->height;
    out->map = (f4){ 1 / width, 1 / height, -(float)rect.x0 / width, -(float)rect.y0 / height };
    if (affine_mirrors(&g->through)) {
        c->cx = width - c->cx;
        out->map = out->map * (f4){ -1, 1, -1, 1 } + (f4){ 0, 0, 1, 0 };
    }
    c->eye += g->through.origin;
    const affine turn = { g->through.x, g->through.y, g->through.z, { 0 } };
    kiln_camera_aim(c, affine_direction(&turn, camera->back), affine_direction(&turn, camera->up));
    const f4 front = affine_direction(&turn, g->plane);
    c->clip = -normalize3(front) - (f4){ 0, 0, 0, fmaxf(g->plane[3] * length3(front), LEAST_DISTANCE_M) };
    kiln_camera_derive(c);
    out->exit =
        box_transform(&turn, (box){ g->bounds.min - LEAST_DISTANCE_M, g->bounds.max + LEAST_DISTANCE_M });
}

kiln_portal_view kiln_portal_open(const kiln_pvs *pvs, const kiln_camera *camera)
{
    kiln_portal_view beyond = { 0 };
    if (!pvs->world || camera->orthographic)
        return beyond;
    const uint32_t count = pvs->world->portals.count;
    float nearest = INFINITY;
    for (uint32_t number = 1; number <= count; number++) {
        const portal_plane g = plane_of(pvs, number);
        const float distance = length3(max4(max4(g.bounds.min, -g.bounds.max), (f4){ 0 }));
        affine inverse;
        if (g.plane[3] > 0 && distance < nearest && affine_invert(&g.through, &inverse) &&
            kiln_camera_sees(camera, g.bounds) &&
            kiln_pvs_reaches(pvs,
                             (box){ g.bounds.min - LEAST_DISTANCE_M, g.bounds.max + LEAST_DISTANCE_M })) {
            nearest = distance;
            beyond.number = number;
        }
    }
    if (!beyond.number)
        return beyond;
    kiln_pvs opened = *pvs;
    opened.open_portal = beyond.number;
    portal_plane whole = plane_of(pvs, beyond.number);
    for (uint32_t number = 1; number <= count; number++)
        if (kiln_portal_is_open(&opened, number))
            whole.bounds = box_join(whole.bounds, plane_of(pvs, number).bounds);
    aim_through(&whole, camera, &beyond);
    return beyond;
}
