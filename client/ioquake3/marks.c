#include "marks.h"

#include "axes.h"
#include "session.h"

enum { MAX_CORNERS = 64, MAX_PLANES = MAX_CORNERS + 2, MAX_TRIANGLES = 1024 };

/* How far the game's marks reach in front of their outline, and behind it. */
static const float reach_before = 32, reach_beyond = 20;

/* Clipping adds at most one corner for each plane. */
typedef struct {
    vec3s points[3 + MAX_PLANES];
    int count;
} polygon;

/* What is kept is in front of every plane. */
typedef struct {
    vec4s planes[MAX_PLANES];
    int plane_count;
    vec3s direction, min, max;
} prism;

static void add_plane(prism *p, vec3s normal, vec3s point, float margin)
{
    p->planes[p->plane_count++] = glms_vec4(normal, margin - glms_vec3_dot(normal, point));
}

static prism make_prism(int corners, const vec3s *outline, vec3s projection)
{
    prism p = { .direction = glms_vec3_normalize(projection), .min = outline[0], .max = outline[0] };
    for (int i = 0; i < corners; i++) {
        const vec3s edge = glms_vec3_sub(outline[(i + 1) % corners], outline[i]);
        add_plane(&p, glms_vec3_normalize(glms_vec3_cross(p.direction, edge)), outline[i], 0);
        const vec3s near = glms_vec3_muladds(p.direction, -reach_beyond, outline[i]);
        const vec3s far = glms_vec3_add(outline[i], projection);
        p.min = glms_vec3_minv(p.min, glms_vec3_minv(near, far));
        p.max = glms_vec3_maxv(p.max, glms_vec3_maxv(near, far));
    }
    add_plane(&p, p.direction, outline[0], reach_before);
    add_plane(&p, glms_vec3_negate(p.direction), outline[0], reach_beyond);
    return p;
}

static void clip(polygon *shape, vec4s plane)
{
    polygon kept;
    kept.count = 0;
    for (int i = 0; i < shape->count && kept.count + 2 <= (int)LENGTH(kept.points); i++) {
        const vec3s from = shape->points[i], to = shape->points[(i + 1) % shape->count];
        const float start = glms_vec4_dot(plane, glms_vec4(from, 1)),
                    end = glms_vec4_dot(plane, glms_vec4(to, 1));
        if (start > 0)
            kept.points[kept.count++] = from;
        if ((start > 0) != (end > 0))
            kept.points[kept.count++] = glms_vec3_lerp(from, to, start / (start - end));
    }
    memcpy(shape->points, kept.points, kept.count * sizeof *kept.points);
    shape->count = kept.count;
}

/* The result is clockwise, as the game's fronts are. A mark would smear on a wall that it only grazes. */
static void cut_triangle(const prism *p, const kiln_game_triangle *triangle, polygon *out)
{
    const vec3s a = from_kiln(triangle->corners), b = from_kiln(triangle->corners + 3),
                c = from_kiln(triangle->corners + 6);
    const vec3s normal = glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a)));
    out->points[0] = c;
    out->points[1] = b;
    out->points[2] = a;
    out->count = glms_vec3_dot(normal, p->direction) <= (triangle->is_curved ? -0.1F : -0.5F) ? 3 : 0;
    for (int i = 0; i < p->plane_count && out->count; i++)
        clip(out, p->planes[i]);
}

int marks_project(int corners, const vec3s *outline, const vec3s *projection, int point_room, vec3s *points,
                  int fragment_room, mark_fragment *fragments)
{
    if (!session.game || corners < 3)
        return 0;
    static kiln_game_triangle triangles[MAX_TRIANGLES];
    const prism p = make_prism(corners < MAX_CORNERS ? corners : MAX_CORNERS, outline, *projection);
    const uint32_t found = kiln_game_find_triangles(session.game, to_kiln(p.min).raw, to_kiln(p.max).raw,
                                                    triangles, MAX_TRIANGLES);
    int count = 0, used = 0;
    for (uint32_t i = 0; i < found && count < fragment_room; i++) {
        polygon piece;
        cut_triangle(&p, &triangles[i], &piece);
        if (piece.count < 3 || piece.count > point_room - used)
            continue;
        memcpy(points + used, piece.points, piece.count * sizeof *points);
        fragments[count++] = (mark_fragment){ used, piece.count };
        used += piece.count;
    }
    return count;
}
