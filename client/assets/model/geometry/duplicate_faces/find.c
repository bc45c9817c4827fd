/* find.c: a triangle is a twin if, at each of its corners, one that faces the other way lies over it. That
 * holds too where the two sides of a polygon were cut into triangles differently. */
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
    kiln_form *form;
    const kiln_part *parts;
    kiln_suspect *suspects;
    kiln_twin_grid grid;
    int most_steps; /* along one chain */
    size_t corner_count;
    size_t *heads, *links; /* chains of the suspects' corners, by a hash of their place; counted from 1 */
} finder;

static kiln_twin_corner corner_at(const finder *f, size_t corner)
{
    const kiln_suspect *triangle = &f->suspects[corner / 3];
    return (kiln_twin_corner){ &f->parts[triangle->part], triangle, (int)(corner % 3) };
}

static vec3s place_of(kiln_twin_corner c, int steps_on)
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

/* The two sides of a small solid are no twins, however large the scene is. */
static float tolerance_at(const finder *f, kiln_twin_corner c)
{
    const float share_of_edge = 1.0F / 256;
    const float edge = glm_max(glms_vec3_distance(place_of(c, 0), place_of(c, 1)),
                               glms_vec3_distance(place_of(c, 0), place_of(c, 2)));
    return glm_min(f->grid.tolerance, share_of_edge * edge);
}

/* The two cuts of a bent quad are not quite parallel, but their triangles share edges. */
static bool are_opposite(kiln_twin_corner a, kiln_twin_corner b, float tolerance)
{
    const float cosine = glms_vec3_dot(a.triangle->normal, b.triangle->normal);
    bool share_edge = false;
    for (int i = 0; cosine < -0.95F && i < 4; i++)
        share_edge = share_edge || is_near(place_of(a, 1 + i / 2), place_of(b, 1 + i % 2), tolerance);
    return share_edge || cosine < -0.999F;
}

/* The probe is off centre, so that it does not run along the other diagonal of a square. */
static bool lies_over(kiln_twin_corner own, kiln_twin_corner other, float tolerance)
{
    const vec3s at = place_of(own, 0), normal = other.triangle->normal;
    if (!is_near(at, place_of(other, 0), tolerance) || !are_opposite(own, other, tolerance))
        return false;
    const vec3s probe =
        glms_vec3_lerp(glms_vec3_sub(place_of(own, 1), at), glms_vec3_sub(place_of(own, 2), at), 0.382F);
    return glms_vec3_dot(glms_vec3_cross(glms_vec3_sub(place_of(other, 1), at), probe), normal) >= 0 &&
           glms_vec3_dot(glms_vec3_cross(probe, glms_vec3_sub(place_of(other, 2), at)), normal) >= 0;
}

/* Adds a bit to `verdicts` for each twin's fate. False if the corner certainly has none. */
static bool judge_corner(const finder *f, size_t corner, unsigned *verdicts)
{
    const kiln_twin_corner own = corner_at(f, corner);
    const float tolerance = tolerance_at(f, own);
    bool may_have_twin = false;
    uint64_t cells[KILN_TWIN_MOST_CELLS];
    for (size_t near = kiln_twin_grid_cells_near(&f->grid, place_of(own, 0).raw, cells); near-- > 0;) {
        size_t link = *head_of(f, cells[near]);
        for (int steps = 0; link && steps < f->most_steps; steps++, link = f->links[link - 1]) {
            const kiln_twin_corner other = corner_at(f, link - 1);
            if (lies_over(own, other, tolerance)) {
                *verdicts |= 1U << kiln_twins_compare(f->form, own, other);
                f->suspects[corner / 3].twin_part = other.triangle->part;
                may_have_twin = true;
            }
        }
        may_have_twin = may_have_twin || link;
    }
    return may_have_twin;
}

static kiln_twin_fate judge_triangle(const finder *f, size_t suspect)
{
    const uint32_t material = f->parts[f->suspects[suspect].part].material.id;
    if (!(kiln_form_material_at(f->form, material)->desc.flags & KILN_MATERIAL_DOUBLE_SIDED))
        return KILN_TWIN_KEEP;
    unsigned verdicts = 0;
    for (size_t i = 0; i < 3; i++)
        if (!judge_corner(f, 3 * suspect + i, &verdicts))
            return KILN_TWIN_KEEP;
    f->suspects[suspect].has_twin = verdicts;
    return verdicts & 1U << KILN_TWIN_FRONT_ONLY ? KILN_TWIN_FRONT_ONLY
           : verdicts == 1U << KILN_TWIN_DROP    ? KILN_TWIN_DROP
                                                 : KILN_TWIN_KEEP;
}

static void judge_all(const finder *f, uint8_t **fates)
{
    memset(f->heads, 0, f->corner_count * sizeof *f->heads);
    for (size_t corner = 0; corner < f->corner_count; corner++) {
        size_t *head = head_of(f, kiln_twin_grid_cell(&f->grid, place_of(corner_at(f, corner), 0).raw));
        f->links[corner] = *head;
        *head = corner + 1;
    }
    for (size_t i = 0; i < f->corner_count / 3; i++) {
        const kiln_suspect *s = &f->suspects[i];
        if (s->has_twin)
            continue;
        const kiln_mesh_desc *mesh = &kiln_form_mesh_at(f->form, f->parts[s->part].mesh.id)->desc;
        const kiln_twin_fate fate = judge_triangle(f, i);
        if (fate != KILN_TWIN_KEEP && !fates[s->part])
            fates[s->part] = kiln_form_scratch(f->form, kiln_mesh_corners(mesh) / 3, sizeof **fates);
        if (fates[s->part])
            fates[s->part][s->triangle] = fate;
    }
}

void kiln_twins_find(kiln_form *form, const kiln_part *parts, size_t count, uint8_t **fates)
{
    kiln_suspect_array suspects = { 0 };
    kiln_twins_list_suspects(form, parts, count, &suspects);
    finder f = { form, parts, suspects.items, .most_steps = MOST_AT_A_POINT,
                 .corner_count = 3 * suspects.count };
    f.heads = kiln_form_scratch(form, f.corner_count, sizeof *f.heads);
    f.links = kiln_form_scratch(form, f.corner_count, sizeof *f.links);
    if (f.heads && f.links) {
        judge_all(&f, fates); /* exact twins first, since fine detail can crowd the grid's cells */
        f.grid = kiln_twin_grid_around(form, parts, count);
        f.most_steps = MOST_NEAR_A_POINT;
        judge_all(&f, fates);
        kiln_twins_keep_buried(form, parts, &suspects, fates);
    }
    free(f.heads);
    free(f.links);
    kiln_array_finish(&suspects);
}
