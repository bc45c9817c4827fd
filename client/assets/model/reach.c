#include "reach.h"

#include "vectors.h"

/* The question as one part sees it. */
typedef struct {
    const kiln_form_mesh *mesh;
    vec3s direction; /* in the mesh's space */
    float origin;    /* how far the mesh's origin reaches */
    float at_most;   /* how far its box does */
} part_reach;

static part_reach ask_part(const kiln_form *form, const kiln_part *part, vec3s direction)
{
    const mat4s world = kiln_form_world(form, part->node);
    const vec4s local = glms_mat4_mulv(glms_mat4_transpose(world), glms_vec4(direction, 0));
    part_reach reach = { KILN_AT(kiln_form_mesh, &form->meshes, part->mesh.id - 1), glms_vec3(local), local.w,
                         0 };
    vec3s corner;
    for (int i = 0; i < 3; i++)
        corner.raw[i] = local.raw[i] < 0 ? reach.mesh->min.raw[i] : reach.mesh->max.raw[i];
    reach.at_most = glms_vec3_dot(corner, reach.direction) + reach.origin;
    return reach;
}

static float measure(const part_reach *reach)
{
    const vec3s direction = reach->direction;
    if ((direction.x != 0) + (direction.y != 0) + (direction.z != 0) <= 1)
        return reach->at_most; /* a vertex touches each face of the box */
    float farthest = -INFINITY;
    for (size_t i = 0; i < reach->mesh->desc.vertex_count; i++)
        farthest =
            glm_max(farthest, glms_vec3_dot(kiln_vec3_load(reach->mesh->desc.positions, i), direction));
    return farthest + reach->origin;
}

/* Starting from the likeliest part, nearly all the others are ruled out by their boxes. */
float kiln_form_reach(const kiln_form *form, vec3s direction)
{
    part_reach likeliest = { 0 };
    KILN_EACH(const kiln_part, part, &form->parts) {
        const part_reach reach = ask_part(form, part, direction);
        if (!likeliest.mesh || reach.at_most > likeliest.at_most)
            likeliest = reach;
    }
    float farthest = likeliest.mesh ? measure(&likeliest) : 0;
    const bool is_alone = KILN_COUNT(kiln_part, &form->parts) == 1;
    KILN_EACH(const kiln_part, part, &form->parts) {
        const part_reach reach = ask_part(form, part, direction);
        if (!is_alone && reach.at_most > farthest)
            farthest = fmaxf(farthest, measure(&reach));
    }
    return farthest;
}
