/* find.c: a triangle is a twin if, at each of its corners, one that faces the other way lies over it. That
 * holds too where the two sides of a polygon were cut into triangles differently. */
#include "buried.h"
#include "looks.h"

#include "model/material.h"
#include "model/mesh.h"

#include <stdlib.h>

/* The hub of a larger fan is not searched to its end, and a triangle's other corners decide. */
enum { MOST_AT_A_POINT = 256 };

typedef struct {
    kiln_form *form;
    const kiln_part *parts;
    kiln_suspect *suspects;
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

static size_t *head_of(const finder *f, kiln_twin_corner c)
{
    return &f->heads[(kiln_hash_position(c.triangle->corners[c.corner].raw) >> 24) % f->corner_count];
}

/* The two cuts of a bent quad are not quite parallel, but their triangles share edges. */
static bool are_opposite(kiln_twin_corner a, kiln_twin_corner b)
{
    const float cosine = glms_vec3_dot(a.triangle->normal, b.triangle->normal);
    bool share_edge = false;
    for (int i = 0; cosine < -0.95F && i < 4; i++)
        share_edge = share_edge || glms_vec3_eqv(place_of(a, 1 + i / 2), place_of(b, 1 + i % 2));
    return share_edge || cosine < -0.999F;
}

/* The probe is off centre, so that it does not run along the other diagonal of a square. */
static bool lies_over(kiln_twin_corner own, kiln_twin_corner other)
{
    const vec3s at = place_of(own, 0), normal = other.triangle->normal;
    if (!glms_vec3_eqv(at, place_of(other, 0)) || !are_opposite(own, other))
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
    bool has_twin = false;
    size_t link = *head_of(f, own);
    for (int steps = 0; link && steps < MOST_AT_A_POINT; steps++, link = f->links[link - 1]) {
        const kiln_twin_corner other = corner_at(f, link - 1);
        if (lies_over(own, other)) {
            *verdicts |= 1U << kiln_twins_compare(f->form, own, other);
            f->suspects[corner / 3].twin_part = other.triangle->part;
            has_twin = true;
        }
    }
    return has_twin || link;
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
    return verdicts & 1U << KILN_TWIN_FRONT_ONLY ? KILN_TWIN_FRONT_ONLY
           : verdicts == 1U << KILN_TWIN_DROP    ? KILN_TWIN_DROP
                                                 : KILN_TWIN_KEEP;
}

static void judge_all(const finder *f, uint8_t **fates)
{
    for (size_t corner = 0; corner < f->corner_count; corner++) {
        size_t *head = head_of(f, corner_at(f, corner));
        f->links[corner] = *head;
        *head = corner + 1;
    }
    for (size_t i = 0; i < f->corner_count / 3; i++) {
        const kiln_suspect *s = &f->suspects[i];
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
    kiln_buffer suspects = { 0 };
    kiln_twins_list_suspects(form, parts, count, &suspects);
    finder f = { form, parts, suspects.data, .corner_count = 3 * KILN_COUNT(kiln_suspect, &suspects) };
    f.heads = kiln_form_scratch(form, f.corner_count, sizeof *f.heads);
    f.links = kiln_form_scratch(form, f.corner_count, sizeof *f.links);
    if (f.heads && f.links) {
        judge_all(&f, fates);
        kiln_twins_keep_buried(form, parts, &suspects, fates);
    }
    free(f.heads);
    free(f.links);
    kiln_buffer_finish(&suspects);
}
