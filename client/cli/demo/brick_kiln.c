#include "brick_kiln.h"
#include "palette.h"

#define BRICK_KILN_HEADING (-0.5F) /* the way its mouth faces */
#define BRICK_KILN_RADIUS 1.35F
#define DOME_BASE 0.63F /* where the wall starts to lean in */
#define CHIMNEY_RADIUS 0.3F
#define ARCH_RADIUS 0.46F
#define ARCH_BASE 0.5F /* where the arch starts to curve */

enum { BRICK_KILN_COURSES = 29 };

/* Moves a point from the oven's own space, in which the mouth faces +Z, into the yard's. */
static void from_brick_kiln(vec3 point)
{
    glm_vec3_rotate(point, BRICK_KILN_HEADING, GLM_YUP);
    glm_vec3_add(point, (vec3){ BRICK_KILN_X, 0, BRICK_KILN_Z }, point);
}

static void put_in_brick_kiln(demo_props *props, demo_piece piece)
{
    from_brick_kiln(piece.position);
    piece.angles[1] += BRICK_KILN_HEADING;
    demo_put(props, piece);
}

static bool in_mouth(const vec3 point)
{
    return point[2] > 0 && hypotf(point[0], fmaxf(point[1] - ARCH_BASE, 0)) < ARCH_RADIUS + 0.15F;
}

static void lay_course(demo_props *props, int course, float radius, float height, float lean)
{
    const float girth = 2 * GLM_PIf * (radius + 0.05F);
    const int count = (int)ceilf(girth / (radius > 0.6F ? DEMO_BRICK_LENGTH : DEMO_BRICK_LENGTH * 0.7F));
    for (int i = 0; i < count; i++) {
        const float around = 2 * GLM_PIf * (i + course % 2 * 0.5F) / count;
        const float soot = 1 - 0.6F * glm_smoothstep(1.2F, 2.8F, height);
        demo_piece brick = { DEMO_BRICK,
                             DEMO_CLAY,
                             BRICK_RED,
                             { radius * sinf(around), height, radius * cosf(around) },
                             { girth / count / DEMO_BRICK_LENGTH, 1 },
                             { -lean, around, 0 },
                             .weathering = 1 };
        glm_vec3_scale(brick.color, soot, brick.color);
        if (!in_mouth(brick.position))
            put_in_brick_kiln(props, brick);
    }
}

static void build_dome(demo_props *props)
{
    float radius = BRICK_KILN_RADIUS, height = DEMO_BRICK_HEIGHT / 2;
    for (int course = 0; course < BRICK_KILN_COURSES; course++) {
        const bool leaning = height > DOME_BASE && radius > CHIMNEY_RADIUS;
        const float lean =
            leaning ? fminf(asinf(fminf((height - DOME_BASE) / (BRICK_KILN_RADIUS * 1.1F), 1)), 1.1F) : 0;
        lay_course(props, course, radius, height, lean);
        radius -= DEMO_BRICK_HEIGHT * sinf(lean) * 0.97F;
        height += DEMO_BRICK_HEIGHT * cosf(lean) * 0.97F;
    }
}

static void build_arch(demo_props *props)
{
    const float middle = ARCH_RADIUS + DEMO_BRICK_LENGTH * 0.4F;
    const int jamb = 5, curve = 17;
    for (int i = -jamb; i < curve + jamb; i++) {
        const float turned = glm_clamp(i + 0.5F, 0, curve), angle = GLM_PIf * turned / curve;
        const float drop = fabsf(i + 0.5F - turned) * ARCH_BASE / jamb;
        put_in_brick_kiln(props,
                          (demo_piece){ DEMO_BRICK,
                                        DEMO_CLAY,
                                        SANDSTONE,
                                        { middle * cosf(angle), ARCH_BASE + middle * sinf(angle) - drop,
                                          BRICK_KILN_RADIUS - 0.08F },
                                        { 0.8F, drop > 0 ? 0.98F : 1.15F, 3.6F },
                                        { 0, 0, angle },
                                        .weathering = 0.7F });
    }
}

static void light_fire(demo_props *props)
{
    for (int i = 0; i < 90; i++) {
        const float heat = powf(2, 2.2F * demo_chance(props)), across = demo_chance(props),
                    deep = demo_chance(props);
        put_in_brick_kiln(
            props, (demo_piece){ DEMO_BRICK,
                                 DEMO_GLOW,
                                 { 6 * heat, 0.8F * heat * sqrtf(heat), 0.04F * heat * heat },
                                 { 0.5F * across, 0.16F * (1 - across * across) * (1 - deep) / 2 + 0.02F,
                                   0.75F + 0.4F * deep },
                                 { 0.3F, 0.6F },
                                 { 3 * deep, 40 * across, heat },
                                 0 });
    }
    put_in_brick_kiln(
        props, (demo_piece){ DEMO_VASE, DEMO_CLAY, TERRACOTTA, { -0.05F, 0.05F, -0.1F }, .scale = { 0.8F } });
    put_in_brick_kiln(
        props, (demo_piece){ DEMO_JAR, DEMO_CLAY, TERRACOTTA, { -0.5F, 0.05F, 0.1F }, .scale = { 0.5F } });

    /* One light for the inside, which has no shadows and so glows in the joints, and one that spills out. */
    kiln_light inside = { KILN_LIGHT_POINT, .position = { 0, 0.4F, 0.5F }, .color = FLAME, .intensity = 20,
                          .range_m = 2.15F };
    kiln_light spill = { KILN_LIGHT_SPOT,
                         KILN_LIGHT_SHADOWS,
                         { 0, 0.75F, 1.05F },
                         { sinf(BRICK_KILN_HEADING), -0.3F, cosf(BRICK_KILN_HEADING) },
                         FLAME,
                         .intensity = 55,
                         .range_m = 11,
                         .inner_deg = 15,
                         .outer_deg = 58 };
    from_brick_kiln(inside.position);
    from_brick_kiln(spill.position);
    demo_light(props, inside);
    demo_light(props, spill);
}

void demo_brick_kiln_add(demo_props *props)
{
    build_dome(props);
    build_arch(props);
    light_fire(props);
}
