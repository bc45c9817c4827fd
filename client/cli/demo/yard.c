#include "yard.h"
#include "brick_kiln.h"
#include "palette.h"

/* ---- Masonry ---- */

/* Flagstones over a rectangle of (X, Z), with their tops at Y = 0. */
static void pave(demo_props *props, demo_material material, const vec2 from, const vec2 to)
{
    const float side = DEMO_FLAGSTONE_SIDE;
    for (int row = 0; row < lroundf((to[1] - from[1]) / side); row++)
        for (int i = 0; i < lroundf((to[0] - from[0]) / side); i++)
            demo_put(props, (demo_piece){ DEMO_FLAGSTONE,
                                          material,
                                          { 0.2F, 0.17F, 0.15F },
                                          { from[0] + (i + row % 2 * 0.5F) * side, -0.05F,
                                            from[1] + (row + 0.5F) * side },
                                          .weathering = 0.45F });
    /* The bed that shows in the joints. */
    demo_put(props, (demo_piece){ DEMO_CUBE, DEMO_JOINT,
                                  .position = { (from[0] + to[0]) / 2, -0.08F, (from[1] + to[1]) / 2 },
                                  .scale = { to[0] - from[0] + side, 0.1F, to[1] - from[1] } });
}

typedef struct {
    vec2 from, to; /* (X, Z) */
    int first_course, courses;
    demo_material material;
} wall;

#define WALL_BLOCK_SCALE 2.0F

/* Blocks in running bond, with half blocks at the ends, and a core that keeps light out of the joints. */
static void build_wall(demo_props *props, wall plan)
{
    const float length = glm_vec2_distance(plan.from, plan.to), rise = DEMO_BRICK_HEIGHT * WALL_BLOCK_SCALE;
    const int halves = 2 * lroundf(length / (DEMO_BRICK_LENGTH * WALL_BLOCK_SCALE));
    const float heading = atan2f(plan.from[1] - plan.to[1], plan.to[0] - plan.from[0]);
    vec2 at;
    for (int course = plan.first_course; course < plan.courses; course++) {
        for (int start = -(course % 2); start < halves; start += 2) {
            const float left = fmaxf(start, 0) / halves, right = fminf(start + 2, halves) / halves;
            glm_vec2_lerp(plan.from, plan.to, (left + right) / 2, at);
            demo_put(props, (demo_piece){ DEMO_BRICK,
                                          plan.material,
                                          SANDSTONE,
                                          { at[0], (course + 0.5F) * rise, at[1] },
                                          { (right - left) * length / DEMO_BRICK_LENGTH, WALL_BLOCK_SCALE },
                                          { 0, heading, 0 },
                                          .weathering = 0.6F });
        }
    }
    glm_vec2_lerp(plan.from, plan.to, 0.5F, at);
    demo_put(props, (demo_piece){ DEMO_CUBE,
                                  DEMO_JOINT,
                                  .position = { at[0], (plan.first_course + plan.courses) * rise / 2, at[1] },
                                  { length - 0.04F, (plan.courses - plan.first_course) * rise - 0.04F, 0.2F },
                                  { 0, heading, 0 },
                                  0 });
}

/* ---- A string of lamps ---- */

static void hang_lamps(demo_props *props, vec3 from, vec3 to, int count)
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
        demo_put(props, wire);
        if (i % LINKS_PER_LAMP == 2)
            demo_put(props, (demo_piece){ DEMO_BALL,
                                          DEMO_GLOW,
                                          { 60, 26, 6 },
                                          { next[0], next[1] - 0.075F, next[2] },
                                          .scale = { 0.06F } });
        glm_vec3_copy(next, last);
    }
    demo_put(props, (demo_piece){ DEMO_CUBE,
                                  DEMO_CLAY,
                                  TIMBER,
                                  { from[0], from[1] / 2 + 0.05F, from[2] },
                                  .scale = { 0.08F, from[1] + 0.1F, 0.08F } });
}

/* ---- The two places ---- */

void demo_yard_add(demo_props *props)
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
    pave(props, DEMO_PAVING, (vec2){ -7.2F, -5.4F }, (vec2){ 7.2F, DEMO_DOOR_Z });
    build_wall(props, (wall){ { -7.2F, -5.2F }, { 7.2F, -5.2F }, 0, 4, DEMO_CLAY });
    build_wall(props, (wall){ { -7, -5.2F }, { -7, DEMO_DOOR_Z }, 0, 4, DEMO_CLAY });
    build_wall(props, (wall){ { 6.8F, -5.2F }, { 6.8F, DEMO_DOOR_Z }, 0, 4, DEMO_CLAY });
    demo_brick_kiln_add(props);
    hang_lamps(props, (vec3){ -4.2F, 2.6F, -1.2F }, (vec3){ BRICK_KILN_X, 2.4F, BRICK_KILN_Z }, 11);
    hang_lamps(props, (vec3){ 4.8F, 2.6F, -0.8F }, (vec3){ BRICK_KILN_X, 2.4F, BRICK_KILN_Z }, 8);
    /* A lamp behind the still's camera. */
    demo_light(props, (kiln_light){ KILN_LIGHT_POINT, KILN_LIGHT_SHADOWS, .position = { 2.2F, 2.4F, 3.6F },
                                    .color = LAMPLIGHT, .intensity = 8, .range_m = 8 });
    for (size_t i = 0; i < KILN_LENGTH(pots); i++)
        demo_put(props, pots[i]);
}

static void stock_shelf(demo_props *props, float height, float z)
{
    static const vec3 glazes[] = { PORCELAIN, COBALT, TERRACOTTA, CELADON, OXBLOOD };
    demo_put(
        props,
        (demo_piece){
            DEMO_CUBE, DEMO_INDOOR_CLAY, TIMBER, { 0, height - 0.025F, z }, .scale = { 4, 0.05F, 0.5F } });
    for (int i = 0; i < 8; i++) {
        demo_piece pot = { (i + lroundf(height * 3)) % DEMO_BALL, DEMO_INDOOR_GLAZE,
                           .position = { (i - 3.5F) * 0.48F, height, z },
                           .scale = { 0.4F + 0.06F * demo_chance(props) } };
        glm_vec3_copy((float *)glazes[(i + lroundf(height * 5)) % KILN_LENGTH(glazes)], pot.color);
        demo_put(props, pot);
    }
}

void demo_workshop_add(demo_props *props)
{
    enum { COURSES = 14, DOOR_COURSES = 10 };
    const float front = DEMO_DOOR_Z, back = front + 6, side = 2.4F, door = 0.6F,
                roof = COURSES * DEMO_BRICK_HEIGHT * WALL_BLOCK_SCALE;
    /* The front has two leaves: one out under the sky, and one in the dark. */
    for (int leaf = 0; leaf < 2; leaf++) {
        const float z = front + (leaf - 0.5F) * 0.3F, end = leaf ? side : 7.2F;
        const demo_material material = leaf ? DEMO_INDOOR_CLAY : DEMO_CLAY;
        build_wall(props, (wall){ { -end, z }, { -door, z }, 0, COURSES, material });
        build_wall(props, (wall){ { door, z }, { end, z }, 0, COURSES, material });
        build_wall(props, (wall){ { -door, z }, { door, z }, DOOR_COURSES, COURSES, material });
    }
    build_wall(props, (wall){ { -side, front }, { -side, back }, 0, COURSES, DEMO_INDOOR_CLAY });
    build_wall(props, (wall){ { side, front }, { side, back }, 0, COURSES, DEMO_INDOOR_CLAY });
    build_wall(props, (wall){ { -side, back }, { side, back }, 0, COURSES, DEMO_INDOOR_CLAY });
    pave(props, DEMO_INDOOR_CLAY, (vec2){ -side, front }, (vec2){ side + DEMO_FLAGSTONE_SIDE, back });
    demo_put(props, (demo_piece){ DEMO_CUBE,
                                  DEMO_INDOOR_CLAY,
                                  TIMBER,
                                  { 0, roof, (front + back) / 2 },
                                  .scale = { 2 * side + 1, 0.2F, back - front + 0.4F } });

    for (int shelf = 0; shelf < 3; shelf++)
        stock_shelf(props, 0.6F + 0.65F * shelf, back - 0.45F);
    demo_put(props,
             (demo_piece){
                 DEMO_VASE, DEMO_INDOOR_GLAZE, PORCELAIN, { -1.3F, 0, front + 0.9F }, .scale = { 1.2F } });
    demo_put(props, (demo_piece){
                        DEMO_JAR, DEMO_INDOOR_GLAZE, CELADON, { 1.35F, 0, front + 1 }, .scale = { 0.8F } });
    demo_put(props,
             (demo_piece){
                 DEMO_BALL, DEMO_GLOW, { 6, 3.6F, 1.5F }, { 0.9F, 2.3F, front + 3.4F }, .scale = { 0.08F } });
    demo_light(props, (kiln_light){ KILN_LIGHT_POINT, .position = { 0.9F, 2.3F, front + 3.4F },
                                    .color = LAMPLIGHT, .intensity = 0.5F, .range_m = 6 });
}
