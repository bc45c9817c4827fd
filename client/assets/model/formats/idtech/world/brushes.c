/* brushes.c: doors, lifts and trains are built in one place, and the game starts some in another. */
#include "entities.h"

#include <string.h>

enum { STARTS_OPEN = 1, NOT_IN_NORMAL_SKILL = 512, ANGLE_UP = -1, ANGLE_DOWN = -2, LIP = 8 };

static bool is_a(const kiln_bsp_entity *entity, const char *class)
{
    return strcasecmp(kiln_bsp_entity_text(entity, "classname"), class) == 0;
}

static float number_or(const kiln_bsp_entity *entity, const char *key, float otherwise)
{
    const float number = kiln_bsp_entity_number(entity, key);
    return number != 0 ? number : otherwise;
}

static vec3s door_travel(const kiln_bsp_entity *entity, vec3s size)
{
    const float angle = kiln_bsp_entity_number(entity, "angle");
    const vec3s way = angle == ANGLE_UP || angle == ANGLE_DOWN
                          ? (vec3s){ .z = angle == ANGLE_UP ? 1 : -1 }
                          : (vec3s){ { cosf(glm_rad(angle)), sinf(glm_rad(angle)), 0 } };
    return glms_vec3_scale(way, fabsf(glms_vec3_dot(way, size)) - number_or(entity, "lip", LIP));
}

static bool is_seen(const kiln_bsp_entity *entity, kiln_rules rules)
{
    if (strncasecmp(kiln_bsp_entity_text(entity, "classname"), "trigger", strlen("trigger")) == 0)
        return false;
    if (rules == KILN_RULES_QUAKE)
        return !is_a(entity, "func_episodegate") && !(kiln_bsp_entity_flags(entity) & NOT_IN_NORMAL_SKILL);
    const char *games = kiln_bsp_entity_text(entity, "gametype");
    return kiln_bsp_entity_number(entity, "notfree") == 0 && (!*games || strstr(games, "ffa"));
}

bool kiln_bsp_entity_place_brush(kiln_bsp_entities entities, const kiln_bsp_entity *entity, kiln_rules rules,
                                 const vec3s bounds[2], vec3s *origin)
{
    if (!is_seen(entity, rules))
        return false;
    const bool is_quake = rules == KILN_RULES_QUAKE;
    /* The games widen the file's bounds by a unit. */
    const vec3s min = glms_vec3_subs(bounds[0], 1), size = glms_vec3_sub(glms_vec3_adds(bounds[1], 1), min);
    *origin = kiln_bsp_entity_vector(entity, "origin");
    if (is_a(entity, "func_door") && kiln_bsp_entity_flags(entity) & STARTS_OPEN)
        *origin = glms_vec3_add(*origin, door_travel(entity, size));
    if (is_a(entity, "func_plat") && !(is_quake && *kiln_bsp_entity_text(entity, "targetname")))
        origin->z -= number_or(entity, "height", size.z - LIP);
    const kiln_bsp_entity *stop =
        is_a(entity, "func_train")
            ? kiln_bsp_entities_find(entities, "targetname", kiln_bsp_entity_text(entity, "target"))
            : NULL;
    if (stop)
        *origin = glms_vec3_sub(kiln_bsp_entity_vector(stop, "origin"), is_quake ? min : (vec3s){ 0 });
    return true;
}
