#include "extent.h"
#include "limit.h"

#include "deform.h"
#include "vectors.h"

#include <stdlib.h>

/* A part's vertices in the pose, in a space of their own. */
typedef struct kiln_figure_piece {
    mat4s world;
    const float *positions;
    uint32_t count;
    vec3s min, max;
} piece;

/* The question as one piece sees it. */
typedef struct {
    const piece *piece;
    vec3s direction; /* in the piece's space */
    float origin;    /* how far its origin reaches */
    float at_most;   /* how far its box does */
} piece_reach;

static bool is_deformed(const kiln_part *part)
{
    return part->first_bone || part->first_morph;
}

static bool is_measured(const kiln_form *form, const kiln_part *part)
{
    return kiln_part_is_finest(part) && !kiln_form_is_hidden(form, part->node);
}

static bool make_room(kiln_figure *figure, const kiln_form *form)
{
    uint64_t pieces = 0, floats = 0;
    kiln_array_for_each(const kiln_part, part, &form->parts) {
        pieces += is_measured(form, part);
        if (is_measured(form, part) && is_deformed(part))
            floats += (uint64_t)3 * kiln_form_mesh_at(form, part->mesh.id)->desc.vertex_count;
    }
    return !kiln_limit_unpacked(floats * sizeof(float), NULL) &&
           kiln_array_resize(&figure->positions, floats) && kiln_array_resize(&figure->pieces, pieces);
}

static void place_pieces(kiln_figure *figure, const kiln_form *form, const mat4s *bones)
{
    piece *next = figure->pieces.items;
    float *positions = figure->positions.items;
    kiln_array_for_each(const kiln_part, part, &form->parts) {
        if (!is_measured(form, part))
            continue;
        const kiln_form_mesh *mesh = kiln_form_mesh_at(form, part->mesh.id);
        *next = (piece){ kiln_form_world(form, part->first_bone ? 0 : part->node), mesh->desc.positions,
                         mesh->desc.vertex_count, mesh->min, mesh->max };
        if (is_deformed(part)) {
            kiln_form_deform(form, part, bones, positions);
            kiln_vec3_bounds(positions, next->count, &next->min, &next->max);
            next->positions = positions;
            positions += (size_t)3 * next->count;
        }
        next++;
    }
}

bool kiln_figure_update(kiln_figure *figure, const kiln_form *form)
{
    mat4s *bones = kiln_form_place_bones(form);
    const bool has_room = bones && make_room(figure, form);
    if (has_room)
        place_pieces(figure, form, bones);
    else
        kiln_figure_finish(figure);
    free(bones);
    return has_room;
}

void kiln_figure_finish(kiln_figure *figure)
{
    kiln_array_finish(&figure->pieces);
    kiln_array_finish(&figure->positions);
}

static piece_reach ask(const piece *asked, vec3s direction)
{
    const vec4s local = glms_mat4_mulv(glms_mat4_transpose(asked->world), glms_vec4(direction, 0));
    piece_reach reach = { asked, glms_vec3(local), local.w, 0 };
    vec3s corner;
    for (int i = 0; i < 3; i++)
        corner.raw[i] = local.raw[i] < 0 ? asked->min.raw[i] : asked->max.raw[i];
    reach.at_most = glms_vec3_dot(corner, reach.direction) + reach.origin;
    return reach;
}

static float measure(const piece_reach *reach)
{
    const vec3s direction = reach->direction;
    if ((direction.x != 0) + (direction.y != 0) + (direction.z != 0) <= 1)
        return reach->at_most; /* a vertex touches each face of the box */
    float farthest = -INFINITY;
    for (size_t i = 0; i < reach->piece->count; i++)
        farthest = glm_max(farthest, glms_vec3_dot(kiln_vec3_load(reach->piece->positions, i), direction));
    return farthest + reach->origin;
}

/* Starting from the likeliest piece, nearly all the others are ruled out by their boxes. */
float kiln_figure_reach(const kiln_figure *figure, vec3s direction)
{
    piece_reach likeliest = { 0 };
    kiln_array_for_each(const piece, each, &figure->pieces) {
        const piece_reach reach = ask(each, direction);
        if (!likeliest.piece || reach.at_most > likeliest.at_most)
            likeliest = reach;
    }
    float farthest = likeliest.piece ? measure(&likeliest) : 0;
    kiln_array_for_each(const piece, each, &figure->pieces) {
        const piece_reach reach = ask(each, direction);
        if (each != likeliest.piece && reach.at_most > farthest)
            farthest = fmaxf(farthest, measure(&reach));
    }
    return farthest;
}
