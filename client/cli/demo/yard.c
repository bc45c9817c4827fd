#include "yard.h"

/* clang-format off */
#define BRICK_RED { 0.42F, 0.17F, 0.09F }
#define SANDSTONE { 0.42F, 0.32F, 0.23F }
#define COBALT { 0.01F, 0.04F, 0.4F }
#define CELADON { 0.03F, 0.4F, 0.34F }
#define OXBLOOD { 0.45F, 0.012F, 0.012F }
#define PORCELAIN { 0.85F, 0.83F, 0.78F }
#define TERRACOTTA { 0.62F, 0.25F, 0.11F }
#define GOLD { 1, 0.77F, 0.34F }
#define COPPER { 0.95F, 0.56F, 0.42F }
#define SILVER { 0.95F, 0.95F, 0.95F }
#define TIMBER { 0.12F, 0.07F, 0.04F }
#define FLAME { 1, 0.3F, 0.05F }
#define LAMPLIGHT { 1, 0.66F, 0.32F }
/* clang-format on */

static void add_light(demo_kit *kit, kiln_light light)
{
    kiln_frame_add_lights(kit->client, &light, 1, sizeof light);
}

/* ---- Masonry ---- */

/* Flagstones over a rectangle of (X, Z), with their tops at Y = 0. */
static void pave(demo_kit *kit, demo_material material, const vec2 from, const vec2 to)
{
    const float side = DEMO_FLAGSTONE_SIDE;
    for (int row = 0; row < lroundf((to[1] - from[1]) / side); row++)
        for (int i = 0; i < lroundf((to[0] - from[0]) / side); i++)
            demo_put(kit, (demo_piece){ DEMO_FLAGSTONE,
                                        material,
                                        { 0.2F, 0.17F, 0.15F },
                                        { from[0] + (i + row % 2 * 0.5F) * side, -0.05F,
                                          from[1] + (row + 0.5F) * side },
                                        .weathering = 0.45F });
    /* The bed that shows in the joints. */
    demo_put(kit, (demo_piece){ DEMO_CUBE, DEMO_JOINT,
                                .position = { (from[0] + to[0]) / 2, -0.08F, (from[1] + to[1]) / 2 },
                                .scale = { to[0] - from[0] + side, 0.1F, to[1] - from[1] } });
}

typedef struct {
    vec2 from, to; /* (X, Z) */
    int first_course, courses;
    demo_material material;
} wall;

#define WALL_BLOCK_SCALE 2.0F

/* Blocks in running bond, with half blocks to square the ends, and a core that keeps light out of the joints.
 */
static void build_wall(demo_kit *kit, wall plan)
{
    const float length = glm_vec2_distance(plan.from, plan.to), rise = DEMO_BRICK_HEIGHT * WALL_BLOCK_SCALE;
    const int halves = 2 * lroundf(length / (DEMO_BRICK_LENGTH * WALL_BLOCK_SCALE));
    const float heading = atan2f(plan.from[1] - plan.to[1], plan.to[0] - plan.from[0]);
    vec2 at;
    for (int course = plan.first_course; course < plan.courses; course++) {
        for (int start = -(course % 2); start < halves; start += 2) {
            const float left = fmaxf(start, 0) / halves, right = fminf(start + 2, halves) / halves;
            glm_vec2_lerp(plan.from, plan.to, (left + right) / 2, at);
            demo_put(kit, (demo_piece){ DEMO_BRICK,
                                        plan.material,
                                        SANDSTONE,
                                        { at[0], (course + 0.5F) * rise, at[1] },
                                        { (right - left) * length / DEMO_BRICK_LENGTH, WALL_BLOCK_SCALE },
                                        { 0, heading, 0 },
                                        .weathering = 0.6F });
        }
    }
    glm_vec2_lerp(plan.from, plan.to, 0.5F, at);
    demo_put(kit, (demo_piece){ DEMO_CUBE,
                                DEMO_JOINT,
                                .position = { at[0], (plan.first_course + plan.courses) * rise / 2, at[1] },
                                { length - 0.04F, (plan.courses - plan.first_course) * rise - 0.04F, 0.2F },
                                { 0, heading, 0 },
                                0 });
}

/* ---- The kiln: a beehive of bricks with a chimney, and an arch that the fire shines out of ---- */

#define KILN_X 1.15F
#define KILN_Z (-2.4F)
#define KILN_HEADING (-0.5F) /* the way its mouth faces */
#define KILN_RADIUS 1.35F
#define DOME_BASE 0.63F /* where the wall starts to lean in */
#define CHIMNEY_RADIUS 0.3F
#define ARCH_RADIUS 0.46F
#define ARCH_BASE 0.5F /* where the arch starts to curve */

enum { KILN_COURSES = 29 };

/* Moves a point from the kiln's own space, in which the mouth faces +Z, into the yard's. */
static void from_kiln(vec3 point)
{
    glm_vec3_rotate(point, KILN_HEADING, GLM_YUP);
    glm_vec3_add(point, (vec3){ KILN_X, 0, KILN_Z }, point);
}

static void put_in_kiln(demo_kit *kit, demo_piece piece)
{
    from_kiln(piece.position);
    piece.angles[1] += KILN_HEADING;
    demo_put(kit, piece);
}

static bool in_mouth(const vec3 point)
{
    return point[2] > 0 && hypotf(point[0], fmaxf(point[1] - ARCH_BASE, 0)) < ARCH_RADIUS + 0.15F;
}

static void lay_course(demo_kit *kit, int course, float radius, float height, float lean)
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
            put_in_kiln(kit, brick);
    }
}

static void build_dome(demo_kit *kit)
{
    float radius = KILN_RADIUS, height = DEMO_BRICK_HEIGHT / 2;
    for (int course = 0; course < KILN_COURSES; course++) {
        const bool leaning = height > DOME_BASE && radius > CHIMNEY_RADIUS;
        const float lean =
            leaning ? fminf(asinf(fminf((height - DOME_BASE) / (KILN_RADIUS * 1.1F), 1)), 1.1F) : 0;
        lay_course(kit, course, radius, height, lean);
        radius -= DEMO_BRICK_HEIGHT * sinf(lean) * 0.97F;
        height += DEMO_BRICK_HEIGHT * cosf(lean) * 0.97F;
    }
}

static void build_arch(demo_kit *kit)
{
    const float middle = ARCH_RADIUS + DEMO_BRICK_LENGTH * 0.4F;
    const int jamb = 5, curve = 17;
    for (int i = -jamb; i < curve + jamb; i++) {
        const float turned = glm_clamp(i + 0.5F, 0, curve), angle = GLM_PIf * turned / curve;
        const float drop = fabsf(i + 0.5F - turned) * ARCH_BASE / jamb;
        put_in_kiln(kit, (demo_piece){ DEMO_BRICK,
                                       DEMO_CLAY,
                                       SANDSTONE,
                                       { middle * cosf(angle), ARCH_BASE + middle * sinf(angle) - drop,
                                         KILN_RADIUS - 0.08F },
                                       { 0.8F, drop > 0 ? 0.98F : 1.15F, 3.6F },
                                       { 0, 0, angle },
                                       .weathering = 0.7F });
    }
}

static void light_fire(demo_kit *kit)
{
    for (int i = 0; i < 90; i++) {
        const float heat = powf(2, 2.2F * demo_chance(kit)), across = demo_chance(kit),
                    deep = demo_chance(kit);
        put_in_kiln(kit,
                    (demo_piece){ DEMO_BRICK,
                                  DEMO_GLOW,
                                  { 6 * heat, 0.8F * heat * sqrtf(heat), 0.04F * heat * heat },
                                  { 0.5F * across, 0.16F * (1 - across * across) * (1 - deep) / 2 + 0.02F,
                                    0.75F + 0.4F * deep },
                                  { 0.3F, 0.6F },
                                  { 3 * deep, 40 * across, heat },
                                  0 });
    }
    put_in_kiln(
        kit, (demo_piece){ DEMO_VASE, DEMO_CLAY, TERRACOTTA, { -0.05F, 0.05F, -0.1F }, .scale = { 0.8F } });
    put_in_kiln(kit,
                (demo_piece){ DEMO_JAR, DEMO_CLAY, TERRACOTTA, { -0.5F, 0.05F, 0.1F }, .scale = { 0.5F } });

    /* One light for the inside, which has no shadows and so glows in the joints, and one that spills out. */
    kiln_light inside = { KILN_LIGHT_POINT, .position = { 0, 0.4F, 0.5F }, .color = FLAME, .intensity = 20,
                          .range_m = 2.15F };
    kiln_light spill = { KILN_LIGHT_SPOT,
                         KILN_LIGHT_SHADOWS,
                         { 0, 0.75F, 1.05F },
                         { sinf(KILN_HEADING), -0.3F, cosf(KILN_HEADING) },
                         FLAME,
                         .intensity = 55,
                         .range_m = 11,
                         .inner_deg = 15,
                         .outer_deg = 58 };
    from_kiln(inside.position);
    from_kiln(spill.position);
    add_light(kit, inside);
    add_light(kit, spill);
}

/* ---- A string of lamps ---- */

static void hang_lamps(demo_kit *kit, vec3 from, vec3 to, int count)
{
    enum { LINKS_PER_LAMP = 3 };
    const int links = count * LINKS_PER_LAMP;
    vec3 last, next, step;
    glm_vec3_copy(from, last);
    for (int i = 1; i <= links; i++) {
        const float t = (float)i / links;
        glm_vec3_lerp(from, to, t, next);
        next[1] -= 2.2F * t * (1 - t);
        glm_vec3_sub(next, last, step);
        demo_piece wire = { DEMO_CUBE, DEMO_JOINT, .scale = { glm_vec3_norm(step), 0.01F },
                            .angles = { 0, atan2f(-step[2], step[0]),
                                        atan2f(step[1], hypotf(step[0], step[2])) } };
        glm_vec3_center(last, next, wire.position);
        demo_put(kit, wire);
        if (i % LINKS_PER_LAMP == 2)
            demo_put(kit, (demo_piece){ DEMO_BALL,
                                        DEMO_GLOW,
                                        { 60, 26, 6 },
                                        { next[0], next[1] - 0.075F, next[2] },
                                        .scale = { 0.06F } });
        glm_vec3_copy(next, last);
    }
    demo_put(kit, (demo_piece){ DEMO_CUBE,
                                DEMO_CLAY,
                                TIMBER,
                                { from[0], from[1] / 2 + 0.05F, from[2] },
                                .scale = { 0.08F, from[1] + 0.1F, 0.08F } });
}

/* ---- The two places ---- */

void demo_yard_add(demo_kit *kit)
{
    /* clang-format off */
    static const demo_piece pots[] = {
        { DEMO_VASE, DEMO_GLAZE, COBALT, { -1.25F, 0, 0.9F }, .scale = { 1.15F } },
        { DEMO_JAR, DEMO_METAL, GOLD, { -0.55F, 0, 1.55F }, .scale = { 0.52F } },
        { DEMO_BOTTLE, DEMO_GLAZE, OXBLOOD, { -1.85F, 0, 0.45F }, .scale = { 0.9F } },
        { DEMO_BOWL, DEMO_GLAZE, PORCELAIN, { -1.25F, 0, 2.0F }, .scale = { 0.5F } },
        { DEMO_BALL, DEMO_METAL, SILVER, { 0.15F, 0, 1.9F }, .scale = { 0.3F } },
        { DEMO_BOTTLE, DEMO_GLAZE, CELADON, { 1.35F, 0, 0.9F }, .scale = { 0.8F } },
        { DEMO_JAR, DEMO_BRUSHED_METAL, COPPER, { 1.85F, 0, 0.5F }, .scale = { 0.55F } },
        { DEMO_VASE, DEMO_GLAZE, PORCELAIN, { 1.0F, 0, 1.6F }, .scale = { 0.45F } },
        { DEMO_VASE, DEMO_CLAY, TERRACOTTA, { -1.5F, 0, -2.9F }, .scale = { 0.95F } },
        { DEMO_JAR, DEMO_CLAY, TERRACOTTA, { -0.85F, 0, -2.3F }, .scale = { 0.6F } },
        { DEMO_JAR, DEMO_CLAY, TERRACOTTA, { 2.85F, 0, -0.85F }, .scale = { 0.75F } },
    };
    /* clang-format on */
    pave(kit, DEMO_PAVING, (vec2){ -7.2F, -5.4F }, (vec2){ 7.2F, DEMO_DOOR_Z });
    build_wall(kit, (wall){ { -7.2F, -5.2F }, { 7.2F, -5.2F }, 0, 4, DEMO_CLAY });
    build_wall(kit, (wall){ { -7, -5.2F }, { -7, DEMO_DOOR_Z }, 0, 4, DEMO_CLAY });
    build_wall(kit, (wall){ { 6.8F, -5.2F }, { 6.8F, DEMO_DOOR_Z }, 0, 4, DEMO_CLAY });
    build_dome(kit);
    build_arch(kit);
    light_fire(kit);
    hang_lamps(kit, (vec3){ -4.2F, 2.6F, -1.2F }, (vec3){ KILN_X, 2.4F, KILN_Z }, 11);
    hang_lamps(kit, (vec3){ 4.8F, 2.6F, -0.8F }, (vec3){ KILN_X, 2.4F, KILN_Z }, 8);
    /* A lamp behind the still's camera. */
    add_light(kit, (kiln_light){ KILN_LIGHT_POINT, .position = { 2.2F, 2.4F, 3.6F }, .color = LAMPLIGHT,
                                 .intensity = 8, .range_m = 8 });
    for (size_t i = 0; i < CLI_LENGTH(pots); i++)
        demo_stand(kit, pots[i]);
}

static void stock_shelf(demo_kit *kit, float height, float z)
{
    static const vec3 glazes[] = { PORCELAIN, COBALT, TERRACOTTA, CELADON, OXBLOOD };
    demo_put(
        kit,
        (demo_piece){
            DEMO_CUBE, DEMO_INDOOR_CLAY, TIMBER, { 0, height - 0.025F, z }, .scale = { 4, 0.05F, 0.5F } });
    for (int i = 0; i < 8; i++) {
        demo_piece pot = { (i + lroundf(height * 3)) % DEMO_BALL, DEMO_INDOOR_GLAZE,
                           .position = { (i - 3.5F) * 0.48F, height, z },
                           .scale = { 0.4F + 0.06F * demo_chance(kit) } };
        glm_vec3_copy((float *)glazes[(i + lroundf(height * 5)) % CLI_LENGTH(glazes)], pot.color);
        demo_put(kit, pot);
    }
}

void demo_workshop_add(demo_kit *kit)
{
    enum { COURSES = 14, DOOR_COURSES = 10 };
    const float front = DEMO_DOOR_Z, back = front + 6, side = 2.4F, door = 0.6F,
                roof = COURSES * DEMO_BRICK_HEIGHT * WALL_BLOCK_SCALE;
    /* The front has two leaves: one out under the sky, and one in the dark. */
    for (int leaf = 0; leaf < 2; leaf++) {
        const float z = front + (leaf - 0.5F) * 0.3F, end = leaf ? side : 7.2F;
        const demo_material material = leaf ? DEMO_INDOOR_CLAY : DEMO_CLAY;
        build_wall(kit, (wall){ { -end, z }, { -door, z }, 0, COURSES, material });
        build_wall(kit, (wall){ { door, z }, { end, z }, 0, COURSES, material });
        build_wall(kit, (wall){ { -door, z }, { door, z }, DOOR_COURSES, COURSES, material });
    }
    build_wall(kit, (wall){ { -side, front }, { -side, back }, 0, COURSES, DEMO_INDOOR_CLAY });
    build_wall(kit, (wall){ { side, front }, { side, back }, 0, COURSES, DEMO_INDOOR_CLAY });
    build_wall(kit, (wall){ { -side, back }, { side, back }, 0, COURSES, DEMO_INDOOR_CLAY });
    pave(kit, DEMO_INDOOR_CLAY, (vec2){ -side, front }, (vec2){ side + DEMO_FLAGSTONE_SIDE, back });
    demo_put(kit, (demo_piece){ DEMO_CUBE,
                                DEMO_INDOOR_CLAY,
                                TIMBER,
                                { 0, roof, (front + back) / 2 },
                                .scale = { 2 * side + 1, 0.2F, back - front + 0.4F } });

    for (int shelf = 0; shelf < 3; shelf++)
        stock_shelf(kit, 0.6F + 0.65F * shelf, back - 0.45F);
    demo_stand(kit,
               (demo_piece){
                   DEMO_VASE, DEMO_INDOOR_GLAZE, PORCELAIN, { -1.3F, 0, front + 0.9F }, .scale = { 1.2F } });
    demo_stand(kit, (demo_piece){
                        DEMO_JAR, DEMO_INDOOR_GLAZE, CELADON, { 1.35F, 0, front + 1 }, .scale = { 0.8F } });
    demo_put(kit,
             (demo_piece){
                 DEMO_BALL, DEMO_GLOW, { 6, 3.6F, 1.5F }, { 0.9F, 2.3F, front + 3.4F }, .scale = { 0.08F } });
    add_light(kit, (kiln_light){ KILN_LIGHT_POINT, .position = { 0.9F, 2.3F, front + 3.4F },
                                 .color = LAMPLIGHT, .intensity = 0.5F, .range_m = 6 });
}
