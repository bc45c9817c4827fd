/* interior.c: a twin is buried if the other triangles of the two parts wrap round it. Their winding number
 * says so: it is 1 inside a solid, a half on its surface and 0 outside, and a few gaps change it little. */
#include "interior.h"

#include "mesh.h"

#define LEAST_WINDING 0.75F

/* How many triangles are looked at in all. Twins that there is no time for are separated,
 * which does no harm to the picture. */
enum { BUDGET = 1 << 21 };

/* By Van Oosterom and Strackee's formula, as a share of the sphere. */
static float solid_angle(const vec3s corners[3], vec3s eye)
{
    vec3s to[3];
    for (int i = 0; i < 3; i++) {
        to[i] = glms_vec3_sub(corners[i], eye);
        to[i] = glms_vec3_divs(to[i], glms_vec3_norm(to[i]));
    }
    const float spread =
        1 + glms_vec3_dot(to[0], to[1]) + glms_vec3_dot(to[1], to[2]) + glms_vec3_dot(to[2], to[0]);
    return atan2f(glms_vec3_dot(to[0], glms_vec3_cross(to[1], to[2])), spread) / (2 * GLM_PIf);
}

static float winding(const kiln_mesh_desc *mesh, const uint8_t *fates, vec3s eye, int64_t *budget)
{
    float sum = 0;
    for (size_t t = 0; t < kiln_mesh_corners(mesh) / 3; t++) {
        vec3s corners[3];
        kiln_mesh_load_triangle(mesh, t, corners);
        sum += !fates || fates[t] == KILN_TWIN_KEEP ? solid_angle(corners, eye) : 0;
    }
    *budget -= kiln_mesh_corners(mesh) / 3;
    return sum;
}

static bool is_buried(const kiln_form *form, const kiln_part *parts, const kiln_suspect *s,
                      uint8_t *const *fates, int64_t *budget)
{
    const vec3s middle =
        glms_vec3_divs(glms_vec3_add(glms_vec3_add(s->corners[0], s->corners[1]), s->corners[2]), 3);
    float sum =
        winding(&kiln_form_mesh_at(form, parts[s->part].mesh.id)->desc, fates[s->part], middle, budget);
    if (s->twin_part != s->part)
        sum += winding(&kiln_form_mesh_at(form, parts[s->twin_part].mesh.id)->desc, fates[s->twin_part],
                       middle, budget);
    return sum > LEAST_WINDING;
}

void kiln_twins_keep_buried(kiln_form *form, const kiln_part *parts, const kiln_suspect_array *suspects,
                            uint8_t **fates)
{
    KILN_ARRAY(uint8_t *) buried = { 0 }; /* their fates, which must stay as they are until all are judged */
    int64_t budget = BUDGET;
    kiln_array_for_each(const kiln_suspect, s, suspects) {
        uint8_t *fate = fates[s->part] ? &fates[s->part][s->triangle] : NULL;
        if (budget > 0 && fate && *fate != KILN_TWIN_KEEP && is_buried(form, parts, s, fates, &budget))
            kiln_form_append(form, &buried, &fate, 1);
    }
    kiln_array_for_each(uint8_t *, fate, &buried)
        **fate = KILN_TWIN_KEEP;
    kiln_array_finish(&buried);
}
