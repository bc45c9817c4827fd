/* find.c: a triangle is a duplicate if, at each of its corners, one that faces the other way lies over it.
 * That holds too where the two sides of a polygon were cut into triangles differently. */
#include "appearance.h"
#include "grid.h"
#include "interior.h"

#include "material.h"
#include "mesh.h"

#include <stdlib.h>
#include <string.h>

/* The hub of a larger fan is not searched to its end, and a triangle's other corners decide. */
enum { MOST_AT_A_POINT = 256, MOST_NEAR_A_POINT = 48 };

typedef struct {
    kiln_builder *builder;
    const kiln_part *parts;
    kiln_duplicate_candidate *candidates;
    kiln_duplicate_grid grid;
    int most_steps; /* along one chain */
    size_t corner_count;
    size_t *heads, *links; /* chains of the candidates' corners, by a hash of their place; counted from 1 */
} finder;

static kiln_duplicate_corner corner_at(const finder *f, size_t corner)
{
    const kiln_duplicate_candidate *triangle = &f->candidates[corner / 3];
    return (kiln_duplicate_corner){ &f->parts[triangle->part], triangle, (int)(corner % 3) };
}

static vec3s place_of(kiln_duplicate_corner c, int steps_on)
{
    return c.triangle->corners[(c.corner + steps_on) % 3];
}

static size_t *head_of(const finder *f, uint64_t cell)
{
    return &f->heads[(cell >> 24) % f->corner_count];
}

static bool is_near(vec3s a, vec3s b, float tolerance)
{
    return glms_vec3_max(glms_vec3_abs(glms_vec3_sub(a, b))) <= tolerance;
}

/* The two sides of a small solid are no duplicates, however large the scene is. */
static float tolerance_at(const finder *f, kiln_duplicate_corner c)
{
    const float share_of_edge = 1.0F / 256;
    const float edge = glm_max(glms_vec3_distance(place_of(c, 0), place_of(c, 1)),
                               glms_vec3_distance(place_of(c, 0), place_of(c, 2)));
    return glm_min(f->grid.tolerance, share_of_edge * edge);
}

/* The two cuts of a bent quad are not quite parallel, but their triangles share edges. */
static bool are_opposite(kiln_duplicate_corner a, kiln_duplicate_corner b, float tolerance)
{
    const float cosine = glms_vec3_dot(a.triangle->normal, b.triangle->normal);
    bool share_edge = false;
    for (int i = 0; cosine < -0.95F && i < 4; i++)
        share_edge = share_edge || is_near(place_of(a, 1 + i / 2), place_of(b, 1 + i % 2), tolerance);
    return share_edge || cosine < -0.999F;
}

/* The probe is off centre, so that it does not run along the other diagonal of a square. */
static bool lies_over(kiln_duplicate_corner own, kiln_duplicate_corner other, float tolerance)
{
    const vec3s at = place_of(own, 0), normal = other.triangle->normal;
    if (!is_near(at, place_of(other, 0), tolerance) || !are_opposite(own, other, tolerance))
        return false;
    const vec3s probe =
        glms_vec3_lerp(glms_vec3_sub(place_of(own, 1), at), glms_vec3_sub(place_of(own, 2), at), 0.382F);
    return glms_vec3_dot(glms_vec3_cross(glms_vec3_sub(place_of(other, 1), at), probe), normal) >= 0 &&
           glms_vec3_dot(glms_vec3_cross(probe, glms_vec3_sub(place_of(other, 2), at)), normal) >= 0;
}

/* Adds a bit to `verdicts` for each duplicate's action. False if the corner certainly has none. */
static bool judge_corner(const finder *f, size_t corner, unsigned *verdicts)
{
    const kiln_duplicate_corner own = corner_at(f, corner);
    const float tolerance = tolerance_at(f, own);
    bool may_have_duplicate = false;
    uint64_t cells[KILN_DUPLICATE_MOST_CELLS];
    for (size_t near = kiln_duplicate_grid_cells_near(&f->grid, place_of(own, 0).raw, cells); near-- > 0;) {
        size_t link = *head_of(f, cells[near]);
        for (int steps = 0; link && steps < f->most_steps; steps++, link = f->links[link - 1]) {
            const kiln_duplicate_corner other = corner_at(f, link - 1);
            if (lies_over(own, other, tolerance)) {
                *verdicts |= 1U << kiln_duplicates_compare(f->builder, own, other);
                f->candidates[corner / 3].duplicate_part = other.triangle->part;
                may_have_duplicate = true;
            }
        }
        may_have_duplicate = may_have_duplicate || link;
    }
    return may_have_duplicate;
}

static kiln_duplicate_action judge_triangle(const finder *f, size_t candidate)
{
    const uint32_t material = f->parts[f->candidates[candidate].part].material.id;
    if (!(kiln_builder_material_at(f->builder, material)->desc.flags & KILN_MATERIAL_DOUBLE_SIDED))
        return KILN_DUPLICATE_KEEP;
    unsigned verdicts = 0;
    for (size_t i = 0; i < 3; i++)
        if (!judge_corner(f, 3 * candidate + i, &verdicts))
            return KILN_DUPLICATE_KEEP;
    f->candidates[candidate].has_duplicate = verdicts;
    return verdicts & 1U << KILN_DUPLICATE_FRONT_ONLY ? KILN_DUPLICATE_FRONT_ONLY
           : verdicts == 1U << KILN_DUPLICATE_DROP    ? KILN_DUPLICATE_DROP
                                                      : KILN_DUPLICATE_KEEP;
}

static void judge_all(const finder *f, uint8_t **actions)
{
    memset(f->heads, 0, f->corner_count * sizeof *f->heads);
    for (size_t corner = 0; corner < f->corner_count; corner++) {
        size_t *head = head_of(f, kiln_duplicate_grid_cell(&f->grid, place_of(corner_at(f, corner), 0).raw));
        f->links[corner] = *head;
        *head = corner + 1;
    }
    for (size_t i = 0; i < f->corner_count / 3; i++) {
        const kiln_duplicate_candidate *s = &f->candidates[i];
        if (s->has_duplicate)
            continue;
        const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(f->builder, f->parts[s->part].mesh.id)->desc;
        const kiln_duplicate_action action = judge_triangle(f, i);
        if (action != KILN_DUPLICATE_KEEP && !actions[s->part])
            actions[s->part] =
                kiln_builder_scratch(f->builder, kiln_mesh_corners(mesh) / 3, sizeof **actions);
        if (actions[s->part])
            actions[s->part][s->triangle] = action;
    }
}

void kiln_duplicates_find(kiln_builder *builder, const kiln_part *parts, size_t count, uint8_t **actions)
{
    kiln_duplicate_candidate_array candidates = { 0 };
    kiln_duplicates_list_candidates(builder, parts, count, &candidates);
    finder f = { builder, parts, candidates.items, .most_steps = MOST_AT_A_POINT,
                 .corner_count = 3 * candidates.count };
    f.heads = kiln_builder_scratch(builder, f.corner_count, sizeof *f.heads);
    f.links = kiln_builder_scratch(builder, f.corner_count, sizeof *f.links);
    if (f.heads && f.links) {
        judge_all(&f, actions); /* exact duplicates first, since fine detail can crowd the grid's cells */
        f.grid = kiln_duplicate_grid_around(builder, parts, count);
        f.most_steps = MOST_NEAR_A_POINT;
        judge_all(&f, actions);
        kiln_duplicates_keep_interior(builder, parts, &candidates, actions);
    }
    free(f.heads);
    free(f.links);
    kiln_array_finish(&candidates);
}
