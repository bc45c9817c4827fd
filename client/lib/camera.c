#include <cglm/cglm.h>
#include <kiln/kiln.h>
#include <string.h>

/* Unlike cglm's, this keeps vectors as short as a millimetre scene makes them. False if it is 0. */
static bool normalize(vec3 v)
{
    double length = sqrt((double)v[0] * v[0] + (double)v[1] * v[1] + (double)v[2] * v[2]);
    for (int i = 0; length > 0 && i < 3; i++)
        v[i] = (float)(v[i] / length);
    return length > 0;
}

void kiln_look_at(float camera[16], const float eye[3], const float target[3], const float up[3])
{
    vec3 back = { eye[0] - target[0], eye[1] - target[1], eye[2] - target[2] }, above = { 0, 1, 0 }, right;
    if (!normalize(back))
        back[2] = 1;
    if (up)
        memcpy(above, up, sizeof above);
    /* Looking along `up`, any other will do. From straight above, this one keeps +X on the right. */
    if (!normalize(above) || fabsf(glm_vec3_dot(above, back)) > 0.999999F)
        glm_vec3_copy(fabsf(back[1]) > 0.5F ? (vec3){ 0, 0, -back[1] } : GLM_YUP, above);
    glm_vec3_muladds(back, -glm_vec3_dot(above, back), above);
    glm_vec3_cross(above, back, right);
    normalize(right);
    glm_vec3_cross(back, right, above);
    const float columns[16] = { right[0], right[1], right[2], 0, above[0], above[1], above[2], 0,
                                back[0],  back[1],  back[2],  0, eye[0],   eye[1],   eye[2],   1 };
    memcpy(camera, columns, sizeof columns);
}

void kiln_opencv_camera(float camera[16], const float rotation[9], const float translation[3])
{
    memset(camera, 0, sizeof(float[16]));
    for (size_t i = 0; i < 3; i++) {
        const double x = rotation[i], y = rotation[3 + i], z = rotation[6 + i];
        camera[i] = (float)x;
        camera[4 + i] = (float)-y;
        camera[8 + i] = (float)-z;
        camera[12 + i] = (float)-(x * translation[0] + y * translation[1] + z * translation[2]);
    }
    camera[15] = 1;
}
