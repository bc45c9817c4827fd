#include "camera.h"

#include <string.h>

static bool given(double number)
{
    return !isnan(number);
}

static bool same_point(const double a[3], const double b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

kiln_status cli_camera_check(const cli_camera *camera, kiln_error *err)
{
    if (given(camera->fov_deg) + given(camera->ortho_m) + given(*camera->intrinsics) > 1)
        return cli_refuse(err, "--fov, --ortho and --intrinsics each choose the lens; give one of them");
    if (camera->from_file && (given(*camera->eye) || given(*camera->target) || given(*camera->up)))
        return cli_refuse(err, "--file-camera places the camera; leave out --camera, --look-at and --up");
    if (given(*camera->target) && !given(*camera->eye))
        return cli_refuse(err, "--look-at needs --camera, to say where to look from");
    if (same_point(camera->eye, camera->target))
        return cli_refuse(err, "--camera and --look-at are the same point, which gives no direction");
    if (camera->up[0] == 0 && camera->up[1] == 0 && camera->up[2] == 0)
        return cli_refuse(err, "--up is 0,0,0; use a direction, such as 0,0,1");
    if (camera->ortho_m <= 0)
        return cli_refuse(err, "--ortho is %g; use a height above 0", camera->ortho_m);
    if (given(*camera->intrinsics) && (camera->intrinsics[0] <= 0 || camera->intrinsics[1] <= 0))
        return cli_refuse(err, "--intrinsics has a focal length of 0 or less; FX and FY are in pixels");
    return KILN_OK;
}

static void copy_given(float *to, const float *from, size_t count)
{
    if (given(*from))
        memcpy(to, from, count * sizeof *from);
}

kiln_status cli_camera_aim(const cli_camera *camera, kiln_scene *scene, const uint32_t size[2],
                           const float ground[4], kiln_scene_camera *out, kiln_error *err)
{
    kiln_framing framing = { sizeof framing, camera->is_turntable ? KILN_FRAMING_TURNTABLE : 0,
                             (float)size[0], (float)size[1], .file_camera = camera->from_file };
    framing.flags |=
        (given(*camera->eye) ? KILN_FRAMING_EYE : 0) | (given(*camera->target) ? KILN_FRAMING_TARGET : 0);
    for (int i = 0; given(*camera->eye) && i < 3; i++) {
        framing.eye[i] = camera->eye[i];
        framing.target[i] = camera->target[i];
    }
    memcpy(framing.ground, ground, sizeof framing.ground);
    copy_given(framing.up, camera->up, 3);
    copy_given(framing.orbit_deg, camera->orbit_deg, 2);
    copy_given(&framing.given.fov_y_deg, &camera->fov_deg, 1);
    copy_given(&framing.given.height_m, &camera->ortho_m, 1);
    copy_given(framing.given.intrinsics, camera->intrinsics, 4);
    const kiln_status status = kiln_scene_aim(scene, &framing, out, err);
    return status && given(*camera->eye) ? cli_fail(err, status, "%s; add --look-at", err->message) : status;
}
