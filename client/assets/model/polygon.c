#include "polygon.h"

#include "vectors.h"

typedef struct {
    vec3s points[KILN_POLYGON_MAX_CORNERS];
    uint32_t next[KILN_POLYGON_MAX_CORNERS]; /* the ring of corners that are left */
    vec3s normal;
} ring;

static float turn(const ring *r, uint32_t a, uint32_t b, uint32_t c)
{
    const vec3s area =
        glms_vec3_cross(glms_vec3_sub(r->points[b], r->points[a]), glms_vec3_sub(r->points[c], r->points[a]));
    return glms_vec3_dot(area, r->normal);
}

/* An ear is a convex corner whose triangle holds no other. */
static bool is_ear(const ring *r, uint32_t a, uint32_t b, uint32_t c)
{
    if (turn(r, a, b, c) <= 0)
        return false;
    for (uint32_t p = r->next[c]; p != a; p = r->next[p])
        if (turn(r, a, b, p) > 0 && turn(r, b, c, p) > 0 && turn(r, c, a, p) >= 0)
            return false;
    return true;
}

void kiln_polygon_triangulate(const float *positions, const uint32_t *vertices, uint32_t count, uint32_t *out)
{
    ring r;
    r.normal = glms_vec3_zero();
    for (uint32_t i = 0; i < count; i++) {
        r.points[i] =
            glms_vec3_sub(kiln_vec3_load(positions, vertices[i]), kiln_vec3_load(positions, vertices[0]));
        r.next[i] = (i + 1) % count;
        r.normal = glms_vec3_add(r.normal, glms_vec3_cross(r.points[i ? i - 1 : 0], r.points[i]));
    }
    /* A polygon that crosses itself may run out of ears, and what is left of it becomes a fan. */
    for (uint32_t a = 0, left = count, misses = 0; left >= 3;) {
        const uint32_t b = r.next[a], c = r.next[b];
        if (left > 3 && misses < left && !is_ear(&r, a, b, c)) {
            a = b;
            misses++;
            continue;
        }
        out = mempcpy(out, (uint32_t[]){ a, b, c }, 3 * sizeof *out);
        r.next[a] = c;
        misses = misses < left ? 0 : misses;
        left--;
    }
}
