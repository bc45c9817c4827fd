#include "vertices.h"
#include "deform.h"

enum { POSED_AT_ONCE = 64 };

/* For normals: the inverse transpose, at any handy scale. */
static inline affine normal_matrix(const kiln_item *item)
{
    const affine *m = &item->transform;
    const float scale = 1 / fmaxf(largest3(max4(max4(abs4(m->x), abs4(m->y)), abs4(m->z))), FLT_MIN);
    const f4 x = m->x * scale, y = m->y * scale, z = m->z * scale;
    const float sign = item->mirrored ? -1 : 1;
    return (affine){ cross3(y, z) * sign, cross3(z, x) * sign, cross3(x, y) * sign, { 0 } };
}

/* Its fourth lane stays as it is. */
static inline f4 unit(f4 v)
{
    return select4((i4){ -1, -1, -1, 0 }, v / sqrtf(dot3(v, v) + 1e-36F), v);
}

static inline float *put(float *out, f4 value, size_t width)
{
    memcpy(out, &value, width * sizeof *out);
    return out + width;
}

/* `posed` is NULL for a mesh at rest. */
static inline __attribute__((always_inline)) void write_run(kiln_vertex_run run,
                                                            const kiln_vertex_frame *posed, bool projects,
                                                            const kiln_camera *camera, box *covered)
{
    const kiln_item *item = run.item;
    const mesh_resource *mesh = item->mesh;
    const uint32_t layout = run.layout, *at = mesh->offsets;
    const affine transform = item->transform, normals = normal_matrix(item);
    const affine to_clip = { camera->to_clip[0], camera->to_clip[1], camera->to_clip[2], camera->to_clip[3] };
    const f4 tint = item->tint, handedness = { 0, 0, 0, item->mirrored ? -1 : 1 };
    const f4 half = { (float)camera->width / 2, (float)camera->height / 2 };
    const bool colored = mesh->layout >> KILN_COLORS & 1;
    box bounds = *covered;
    float *out = run.out;
    for (uint32_t i = 0; i < run.count; i++) {
        const float *in = &mesh->vertices.items[(size_t)run.selected[i] * mesh->stride];
        const f4 position = affine_point(&transform, posed ? posed[i].position : load4(in));
        out = put(out, position, 3);
        if (projects) {
            const f4 clip = affine_point(&to_clip, position);
            const float inverse_w = 1 / clip[3];
            f4 pixel;
            run.points[i] = kiln_point_of(clip, inverse_w, half, &pixel);
            run.places[i] = (f4){ pixel[0], pixel[1], inverse_w,
                                  camera->orthographic ? -dot3(position, camera->back) : clip[3] };
            bounds = box_join(bounds, (box){ pixel, pixel });
        }
        if (layout >> KILN_NORMALS & 1) {
            const f4 normal =
                affine_direction(&normals, posed ? posed[i].normal : load4(in + at[KILN_NORMALS]));
            out = put(out, projects ? unit(normal) : normal, 3);
        }
        if (layout >> KILN_TANGENTS & 1) {
            const f4 own = posed ? posed[i].tangent : load4(in + at[KILN_TANGENTS]);
            const f4 tangent = affine_direction(&transform, own) + handedness * own[3];
            out = put(out, projects ? unit(tangent) : tangent, 4);
        }
        for (uint32_t set = KILN_UV0; set <= KILN_UV1; set++)
            if (layout >> set & 1)
                out = put(out, load4(in + at[set]), 2);
        if (layout >> KILN_COLORS & 1)
            out = put(out, colored ? load4(in + at[KILN_COLORS]) * tint : tint, 4);
        if (layout >> KILN_VERTEX_ID & 1)
            memcpy(out++, &item->id, sizeof item->id);
    }
    *covered = bounds;
}

KILN_HOT void kiln_vertices_write(const kiln_vertex_run *run, const kiln_camera *camera, box *covered)
{
    const kiln_item *item = run->item;
    if (!kiln_pose_deforms(item->pose)) {
        if (run->points)
            write_run(*run, NULL, true, camera, covered);
        else
            write_run(*run, NULL, false, camera, covered);
        return;
    }
    const size_t stride = kiln_vertex_offset(run->layout, KILN_VERTEX_END);
    for (uint32_t first = 0; first < run->count; first += POSED_AT_ONCE) {
        kiln_vertex_frame posed[POSED_AT_ONCE];
        const kiln_vertex_run some = { item,
                                       run->selected + first,
                                       KILN_MIN(run->count - first, POSED_AT_ONCE),
                                       run->layout,
                                       run->out + first * stride,
                                       run->points ? run->points + first : NULL,
                                       run->points ? run->places + first : NULL };
        kiln_deform_frames(item->mesh, item->pose, some.selected, some.count, some.layout, posed);
        write_run(some, posed, run->points != NULL, camera, covered);
    }
}
