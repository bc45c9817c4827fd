/* interior.c: a duplicate is interior if the other triangles of the two parts wrap round it. Their winding
 * number says so: it is 1 inside a solid, a half on its surface and 0 outside, and a few gaps change it
 * little. */
#include "interior.h"

#include "mesh.h"

#define LEAST_WINDING 0.75F

/* How many triangles are looked at in all. Duplicates past this budget are separated,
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

static float winding(const kiln_mesh_desc *mesh, const uint8_t *actions, vec3s eye, int64_t *budget)
{
    float sum = 0;
    for (size_t t = 0; t < kiln_mesh_corners(mesh) / 3; t++) {
        vec3s corners[3];
        kiln_mesh_load_triangle(mesh, t, corners);
        sum += !actions || actions[t] == KILN_DUPLICATE_KEEP ? solid_angle(corners, eye) : 0;
    }
    *budget -= kiln_mesh_corners(mesh) / 3;
    return sum;
}

static bool is_interior(const kiln_builder *builder, const kiln_part *parts,
                        const kiln_duplicate_candidate *s, uint8_t *const *actions, int64_t *budget)
{
    const vec3s middle =
        glms_vec3_divs(glms_vec3_add(glms_vec3_add(s->corners[0], s->corners[1]), s->corners[2]), 3);
    float sum = winding(&kiln_builder_mesh_at(builder, parts[s->part].mesh.id)->desc, actions[s->part],
                        middle, budget);
    if (s->duplicate_part != s->part)
        sum += winding(&kiln_builder_mesh_at(builder, parts[s->duplicate_part].mesh.id)->desc,
                       actions[s->duplicate_part], middle, budget);
    return sum > LEAST_WINDING;
}

void kiln_duplicates_keep_interior(kiln_builder *builder, const kiln_part *parts,
                                   const kiln_duplicate_candidate_array *candidates, uint8_t **actions)
{
    KILN_ARRAY(uint8_t *)
    interior = { 0 }; /* their actions, which must stay as they are until all are judged */
    int64_t budget = BUDGET;
    kiln_array_for_each(const kiln_duplicate_candidate, s, candidates) {
        uint8_t *action = actions[s->part] ? &actions[s->part][s->triangle] : NULL;
        if (budget > 0 && action && *action != KILN_DUPLICATE_KEEP &&
            is_interior(builder, parts, s, actions, &budget))
            kiln_builder_append(builder, &interior, &action, 1);
    }
    kiln_array_for_each(uint8_t *, action, &interior)
        **action = KILN_DUPLICATE_KEEP;
    kiln_array_finish(&interior);
}
