#include "camera.h"
#include "scene/submission.h"

void kiln_camera_aim(kiln_camera *camera, f4 back, f4 up)
{
    camera->back = normalize3(back);
    camera->right = normalize3(cross3(normalize3(up), camera->back));
    camera->up = cross3(camera->back, camera->right);
}

void kiln_camera_face(kiln_camera *camera, f4 forward)
{
    kiln_camera_aim(camera, -forward, fabsf(forward[1]) < 0.99F ? (f4){ 0, 1, 0 } : (f4){ 0, 0, -1 });
}

/* The default one would cut away a scene that is smaller than a centimetre. */
static float near_plane(const kiln_view *view, box scene)
{
    const float across = box_is_empty(scene) ? 0 : 2 * length3(box_half(scene));
    return view->near_m == 0 && across > 0 ? fminf(kiln_view_near(view), across / 10) : kiln_view_near(view);
}

kiln_camera kiln_camera_of_view(const kiln_view *view, uint32_t width, uint32_t height, box scene)
{
    const affine pose = affine_load(view->camera);
    kiln_camera camera = { .eye = pose.origin,
                           .cx = (float)width / 2,
                           .cy = (float)height / 2,
                           .near = near_plane(view, scene),
                           .far = view->far_m != 0 ? view->far_m : INFINITY,
                           .width = width,
                           .height = height,
                           .samples = 1 };
    kiln_camera_aim(&camera, pose.z, pose.y);
    if (view->projection == KILN_PROJECTION_INTRINSICS) {
        camera.fx = view->intrinsics[0];
        camera.fy = view->intrinsics[1];
        camera.cx = view->intrinsics[2] + 0.5F;
        camera.cy = view->intrinsics[3] + 0.5F;
    } else if (view->projection == KILN_PROJECTION_PERSPECTIVE) {
        camera.fx = camera.fy =
            camera.cy / tanf((view->fov_y_deg != 0 ? view->fov_y_deg : 45) * RADIANS_PER_DEGREE / 2);
    } else {
        camera.orthographic = true;
        camera.fx = camera.fy = (float)height / view->height_m;
        if (view->far_m == 0) {
            /* With room to spare, for what shaders move and for planar shadows. */
            const float reach =
                box_is_empty(scene) ? 0 : length3(box_centre(scene) - camera.eye) + length3(box_half(scene));
            camera.far = 4 * (camera.near + reach + view->height_m);
        }
    }
    kiln_camera_derive(&camera);
    return camera;
}

/* Depth is 1 on the clipping plane, and falls as slowly as keeps it above 0 all over the view. */
static f4 oblique_depth(const kiln_camera *camera, f4 w)
{
    const f4 clip = camera->clip;
    const float steepest =
        fabsf(dot3(clip, camera->back)) +
        fabsf(dot3(clip, camera->right)) * (fabsf(camera->cx) + (float)camera->width) / camera->fx +
        fabsf(dot3(clip, camera->up)) * (fabsf(camera->cy) + (float)camera->height) / camera->fy;
    return w - clip / steepest;
}

void kiln_camera_derive(kiln_camera *camera)
{
    /* Each row of the matrix, as a plane over eye-relative points. */
    const f4 one = { 0, 0, 0, 1 }, depth = -camera->back;
    const f4 w = camera->orthographic ? one : depth;
    const f4 x = (camera->right * camera->fx + w * camera->cx) * (2.0F / (float)camera->width) - w;
    const f4 y = (w * camera->cy - camera->up * camera->fy) * (2.0F / (float)camera->height) - w;
    const float near = camera->near, far = camera->far;
    const f4 z = camera->clip[3] != 0 ? oblique_depth(camera, w)
                 : isinf(far)         ? one * near
                              : (one * far - depth) * ((camera->orthographic ? 1 : near) / (far - near));
    for (int i = 0; i < 4; i++)
        camera->to_clip[i] = (f4){ x[i], y[i], z[i], w[i] };

    const f4 planes[2][4] = { { w + x, w - x, w + y, w - y }, { w - z, z, one, one } };
    for (size_t i = 0; i < 2; i++) {
        const f4 *p = planes[i];
        camera->planes[i] = (affine){ { p[0][0], p[1][0], p[2][0], p[3][0] },
                                      { p[0][1], p[1][1], p[2][1], p[3][1] },
                                      { p[0][2], p[1][2], p[2][2], p[3][2] },
                                      { p[0][3], p[1][3], p[2][3], p[3][3] } };
    }
}

bool kiln_camera_record(const kiln_camera *camera, const kiln_view_uniforms *uniforms, kiln_frame *frame,
                        size_t *offset)
{
    kiln_view_uniforms *out = kiln_frame_stream(frame, sizeof *out, offset);
    if (!out)
        return false;
    *out = *uniforms;
    memcpy(out->to_clip, camera->to_clip, sizeof out->to_clip);
    store3(out->eye, camera->eye);
    store3(out->right, camera->right);
    store3(out->up, camera->up);
    store3(out->back, camera->back);
    store4(out->lens, (f4){ camera->fx, camera->fy, camera->cx, camera->cy });
    out->is_orthographic = camera->orthographic;
    out->size[0] = (float)camera->width;
    out->size[1] = (float)camera->height;
    return true;
}
