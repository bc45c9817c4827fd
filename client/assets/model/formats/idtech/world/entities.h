/* entities.h: a map's entity lump, which is text: blocks of keys and values, the first for the world. */
#pragma once

#include "builder.h"

typedef struct {
    const char *key, *value;
} kiln_bsp_entity_field;

/* One of a map's entities. */
typedef struct {
    const kiln_bsp_entity_field *fields;
    uint32_t field_count;
} kiln_bsp_entity;

typedef struct {
    const kiln_bsp_entity *items; /* in the builder's memory */
    uint32_t count;
} kiln_bsp_entities;

/* Text that is not well formed fails the builder. */
kiln_bsp_entities kiln_bsp_entities_read(kiln_builder *builder, kiln_bytes lump);
/* The first that has this value for the key, or NULL. */
const kiln_bsp_entity *kiln_bsp_entities_find(kiln_bsp_entities entities, const char *key, const char *value);

/* Keys are matched in any letter case, and the last of several counts. Gives "" for a key that is absent, and
 * for a NULL thing. */
const char *kiln_bsp_entity_text(const kiln_bsp_entity *entity, const char *key);
/* Reads up to `count` finite numbers, leaves the rest of `out` as it is, and gives how many it read. */
int kiln_bsp_entity_numbers(const kiln_bsp_entity *entity, const char *key, float *out, int count);
/* 0 for whatever is absent. */
float kiln_bsp_entity_number(const kiln_bsp_entity *entity, const char *key);
vec3s kiln_bsp_entity_vector(const kiln_bsp_entity *entity, const char *key);
/* Its "spawnflags". */
uint32_t kiln_bsp_entity_flags(const kiln_bsp_entity *entity);

/* From the thing's space, in which it faces along +X, to the map's: its "origin", and its "angle",
 * "angles" or "mangle". One that `aims` faces its "target", if it has one. */
mat4s kiln_bsp_entity_place(kiln_bsp_entities entities, const kiln_bsp_entity *entity, bool aims);

/* Adds a camera for each place where a player starts, this far above its origin, with the single player's
 * first, and then one for each view of the intermission. They are named by class: "info_player_start", and
 * then "info_player_start 2". */
void kiln_bsp_entities_add_cameras(kiln_builder *builder, kiln_bsp_entities entities, float eye_height);

/* ---- brushes.c ---- */

typedef enum { KILN_RULES_QUAKE, KILN_RULES_QUAKE3 } kiln_rules;

/* Where a brush entity with these least and greatest corners is at the start: of a single player's game in
 * Quake, and of a deathmatch in Quake 3. False if it is not seen. */
bool kiln_bsp_entity_place_brush(kiln_bsp_entities entities, const kiln_bsp_entity *entity, kiln_rules rules,
                                 const vec3s bounds[2], vec3s *origin);
