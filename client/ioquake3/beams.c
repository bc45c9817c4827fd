/* beams.c: rails, lightning and plain beams. */
#include "axes.h"
#include "cvars.h"
#include "entities.h"
#include "session.h"

enum { LIGHTNING_RIBBONS = 4, BEAM_SIDES = 6, MAX_RINGS = 4096 };

static const float units_per_repeat = 256, lightning_radius = 8, beam_radius = 4;

typedef struct {
    const batch_style *style;
    const uint8_t *color;
    vec3s start, end, direction;
    float length;
} beam;

/* As in the game, one corner at the start is dim. */
static void add_ribbon(const beam *b, vec3s side)
{
    const float u = floorf(b->length) / units_per_repeat;
    kiln_vertex corners[] = { entities_vertex(glms_vec3_sub(b->start, side), 0, 1, b->color),
                              entities_vertex(glms_vec3_sub(b->end, side), u, 1, b->color),
                              entities_vertex(glms_vec3_add(b->end, side), u, 0, b->color),
                              entities_vertex(glms_vec3_add(b->start, side), 0, 0, b->color) };
    glm_vec3_scale(corners[3].color, 0.25F, corners[3].color);
    batch_add(b->style, corners, 4);
}

/* Across the beam, as it is seen from the eye. */
static vec3s facing_side(const beam *b, vec3s eye, float radius)
{
    return glms_vec3_scale_as(glms_vec3_cross(glms_vec3_sub(b->start, eye), glms_vec3_sub(b->end, eye)),
                              radius);
}

static void add_lightning(const beam *b, vec3s eye)
{
    const vec3s side = facing_side(b, eye, lightning_radius);
    for (int i = 0; i < LIGHTNING_RIBBONS; i++)
        add_ribbon(b, glms_vec3_rotate(side, GLM_PIf * (float)i / LIGHTNING_RIBBONS, b->direction));
}

/* Squares across the rail, one to a segment. A long rail has none at its ends. */
static void add_rings(const beam *b)
{
    const float step = cvars.rail_segment_length->value;
    const int segments = (int)fminf(b->length / step, MAX_RINGS), count = segments > 1 ? segments - 1 : 1;
    const vec3s radius = glms_vec3_scale(perpendicular(b->direction), cvars.rail_width->value / 4);
    for (int ring = 0; ring < count; ring++) {
        const vec3s middle = glms_vec3_muladds(b->direction, step * (float)(ring + (count > 1)), b->start);
        kiln_vertex corners[4];
        for (int i = 0; i < 4; i++) {
            const vec3s arm = glms_vec3_rotate(radius, -GLM_PI_4f - GLM_PI_2f * (float)i, b->direction);
            corners[i] = entities_vertex(glms_vec3_add(middle, arm), i < 2, i == 1 || i == 2, b->color);
        }
        batch_add(b->style, corners, 4);
    }
}

static void add_tube(const beam *b)
{
    static const uint8_t white[] = { UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX };
    const vec3s radius = glms_vec3_scale(perpendicular(b->direction), beam_radius);
    for (int side = 0; side < BEAM_SIDES; side++) {
        kiln_vertex corners[4];
        for (int i = 0; i < 4; i++) {
            const int edge = side + (i >= 2);
            const vec3s arm = glms_vec3_rotate(radius, 2 * GLM_PIf * (float)edge / BEAM_SIDES, b->direction);
            corners[i] =
                entities_vertex(glms_vec3_add(i == 1 || i == 2 ? b->end : b->start, arm), 0, 0, white);
        }
        batch_add(&(batch_style){ .material = session.beam, .flags = b->style->flags }, corners, 4);
    }
}

void beams_add(const game_entity *entity, vec3s eye, batch_style style)
{
    const bool is_rail = entity->kind == ENTITY_RAIL_CORE || entity->kind == ENTITY_RAIL_RINGS;
    beam b = { &style, entity->color, .start = is_rail ? entity->old_origin : entity->origin,
               .end = is_rail ? entity->origin : entity->old_origin };
    b.length = glms_vec3_distance(b.start, b.end);
    b.direction = glms_vec3_normalize(glms_vec3_sub(b.end, b.start));
    if (b.length == 0)
        return;
    switch (entity->kind) {
    case ENTITY_RAIL_CORE: add_ribbon(&b, facing_side(&b, eye, cvars.rail_core_width->value)); break;
    case ENTITY_RAIL_RINGS: add_rings(&b); break;
    case ENTITY_LIGHTNING: add_lightning(&b, eye); break;
    default: add_tube(&b);
    }
}
