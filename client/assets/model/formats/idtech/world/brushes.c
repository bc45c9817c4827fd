/* brushes.c: doors, lifts and trains are built in one place, and the game starts some in another. */
#include "entities.h"

#include <string.h>

enum { STARTS_OPEN = 1, NOT_IN_NORMAL_SKILL = 512, ANGLE_UP = -1, ANGLE_DOWN = -2, LIP = 8 };

static bool is_a(const kiln_thing *thing, const char *class)
{
    return strcasecmp(kiln_thing_text(thing, "classname"), class) == 0;
}

static float number_or(const kiln_thing *thing, const char *key, float otherwise)
{
    const float number = kiln_thing_number(thing, key);
    return number != 0 ? number : otherwise;
}

static vec3s door_travel(const kiln_thing *thing, vec3s size)
{
    const float angle = kiln_thing_number(thing, "angle");
    const vec3s way = angle == ANGLE_UP || angle == ANGLE_DOWN
                          ? (vec3s){ .z = angle == ANGLE_UP ? 1 : -1 }
                          : (vec3s){ { cosf(glm_rad(angle)), sinf(glm_rad(angle)), 0 } };
    return glms_vec3_scale(way, fabsf(glms_vec3_dot(way, size)) - number_or(thing, "lip", LIP));
}

static bool is_seen(const kiln_thing *thing, kiln_rules rules)
{
    if (strncasecmp(kiln_thing_text(thing, "classname"), "trigger", strlen("trigger")) == 0)
        return false;
    if (rules == KILN_RULES_QUAKE)
        return !is_a(thing, "func_episodegate") && !(kiln_thing_flags(thing) & NOT_IN_NORMAL_SKILL);
    const char *games = kiln_thing_text(thing, "gametype");
    return kiln_thing_number(thing, "notfree") == 0 && (!*games || strstr(games, "ffa"));
}

bool kiln_thing_place_brush(kiln_things things, const kiln_thing *thing, kiln_rules rules,
                            const vec3s bounds[2], vec3s *origin)
{
    if (!is_seen(thing, rules))
        return false;
    const bool is_quake = rules == KILN_RULES_QUAKE;
    /* The games widen the file's bounds by a unit. */
    const vec3s min = glms_vec3_subs(bounds[0], 1), size = glms_vec3_sub(glms_vec3_adds(bounds[1], 1), min);
    *origin = kiln_thing_vector(thing, "origin");
    if (is_a(thing, "func_door") && kiln_thing_flags(thing) & STARTS_OPEN)
        *origin = glms_vec3_add(*origin, door_travel(thing, size));
    if (is_a(thing, "func_plat") && !(is_quake && *kiln_thing_text(thing, "targetname")))
        origin->z -= number_or(thing, "height", size.z - LIP);
    const kiln_thing *stop = is_a(thing, "func_train")
                                 ? kiln_things_find(things, "targetname", kiln_thing_text(thing, "target"))
                                 : NULL;
    if (stop)
        *origin = glms_vec3_sub(kiln_thing_vector(stop, "origin"), is_quake ? min : (vec3s){ 0 });
    return true;
}
