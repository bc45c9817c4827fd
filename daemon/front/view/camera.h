/* camera.h: the one projection that every kind of view and every shadow map is a case of.
 *
 * All that is drawn is first moved so that the eye is at the origin, which keeps float precision where the
 * camera is. Clip space has y down, so that images come out top row first, and depth falls from 1 at the
 * near plane to 0, which a float depth buffer resolves evenly at any distance. */
#pragma once

#include "frame.h"
#include "vector.h"

typedef struct kiln_camera {
    f4 eye;             /* in the world */
    f4 right, up, back; /* unit axes */
    bool orthographic;
    float fx, fy;    /* pixels per unit of tangent; per metre if orthographic */
    float cx, cy;    /* where the axis meets the image, from its top-left corner */
    float near, far; /* the far plane may be infinite unless orthographic */
    uint32_t width, height, samples;
    f4 clip; /* a plane that takes the place of the near and far ones, and faces what is kept; or all 0 */

    /* From kiln_camera_derive. */
    f4 to_clip[4];    /* columns */
    affine planes[2]; /* six planes, a lane each, facing inward: their x, y, z and distance */
} kiln_camera;

/* `scene` sets the planes that the view leaves at 0. */
kiln_camera kiln_camera_of_view(const kiln_view *view, uint32_t width, uint32_t height, box scene);
/* Sets the axes. */
void kiln_camera_aim(kiln_camera *camera, f4 back, f4 up);
/* Sets the axes from any unit direction to look along. */
void kiln_camera_face(kiln_camera *camera, f4 forward);
void kiln_camera_derive(kiln_camera *camera);
/* Writes the uniforms to the frame's stream, with the camera's share added. False if memory runs out. */
bool kiln_camera_record(const kiln_camera *camera, const kiln_view_uniforms *uniforms, kiln_frame *frame,
                        size_t *offset);

/* What each face of a cube map looks along: +X, -X, +Y, -Y, +Z and -Z. */
static inline f4 kiln_cube_face_axis(size_t face)
{
    f4 axis = { 0 };
    axis[face / 2] = face % 2 ? -1 : 1;
    return axis;
}

/* From eye-relative space to the camera's axes, where z is the depth in front of it. */
static inline affine kiln_camera_frame(const kiln_camera *camera)
{
    const f4 r = camera->right, u = camera->up, b = camera->back;
    return (affine){ { r[0], u[0], -b[0] }, { r[1], u[1], -b[1] }, { r[2], u[2], -b[2] }, { 0 } };
}

/* False only if the eye-relative box is wholly out of view. */
static inline bool kiln_camera_sees(const kiln_camera *camera, box bounds)
{
    const f4 centre = box_centre(bounds), half = box_half(bounds);
    i4 outside = { 0 };
    for (size_t i = 0; i < 2; i++) {
        const affine *p = &camera->planes[i];
        outside |=
            affine_point(p, centre) + abs4(p->x) * half[0] + abs4(p->y) * half[1] + abs4(p->z) * half[2] < 0;
    }
    return all4(~outside);
}
