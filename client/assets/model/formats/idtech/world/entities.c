#include "entities.h"

#include "game/tokens.h"

#include <string.h>

/* The games' 90 degrees across a 4:3 screen. */
static const float fov_y_deg = 73.7398F;
static const float near_units = 1;

typedef struct {
    kiln_builder *builder;
    const char *start, *next;
} parser;

static void refuse(const parser *p, const char *what)
{
    uint32_t line = 1;
    for (const char *c = p->start; c < p->next; c++)
        line += *c == '\n';
    kiln_builder_fail(p->builder, KILN_ERR_FILE, "the entities are broken at line %u: %s", line, what);
}

/* Here a quoted word may hold line breaks, and is never a brace. `brace` is 0 for a word. */
static kiln_token next_word(parser *p, char *brace)
{
    const char *before = p->next;
    kiln_token token = kiln_token_next(&p->next);
    const bool is_quoted = token.text && token.text > before && token.text[-1] == '"';
    *brace = token.text && !is_quoted && strchr("{}", *token.text) ? *token.text : 0;
    if (is_quoted && p->next == token.text + token.length) {
        const char *end = token.text + strcspn(token.text, "\"");
        if (!*end)
            refuse(p, "a quotation is not closed");
        token.length = (int)(end - token.text);
        p->next = end + (*end != 0);
    }
    return token;
}

/* `store` is a copy of the text, in which the word can be ended. */
static const char *keep(const parser *p, char *store, kiln_token token)
{
    char *word = store + (token.text - p->start);
    word[token.length] = '\0';
    return word;
}

static uint32_t read_fields(parser *p, char *store, kiln_bsp_entity_field *fields)
{
    for (uint32_t count = 0;; count++) {
        char brace = 0;
        const kiln_token key = next_word(p, &brace);
        if (brace == '}')
            return count;
        const kiln_token value = brace ? key : next_word(p, &brace);
        if (brace || !value.text) {
            refuse(p, brace == '}' ? "a key has no value" : "a closing brace is missing");
            return count;
        }
        fields[count] = (kiln_bsp_entity_field){ keep(p, store, key), keep(p, store, value) };
    }
}

kiln_bsp_entities kiln_bsp_entities_read(kiln_builder *builder, kiln_bytes lump)
{
    if (!lump.size)
        return (kiln_bsp_entities){ 0 };
    const kiln_file decoded = kiln_builder_decode_text(builder, lump, &builder->error);
    const size_t size = decoded.bytes ? strnlen((const char *)decoded.bytes, decoded.size) : 0;
    char *text = kiln_builder_alloc(builder, size + 1, 2);
    if (!text || !size)
        return (kiln_bsp_entities){ 0 };
    char *store = memcpy(text + size + 1, memcpy(text, decoded.bytes, size), size);
    size_t braces = 0, words = 0;
    char brace = 0;
    for (parser p = { builder, text, text }; next_word(&p, &brace).text; words++)
        braces += brace == '{';
    kiln_bsp_entity *items = kiln_builder_alloc(builder, braces, sizeof *items);
    kiln_bsp_entity_field *fields = kiln_builder_alloc(builder, words / 2, sizeof *fields);
    uint32_t count = 0;
    for (parser p = { builder, text, text }; kiln_builder_ok(builder) && next_word(&p, &brace).text;) {
        if (brace != '{') {
            refuse(&p, "an opening brace is missing");
            break;
        }
        items[count] = (kiln_bsp_entity){ fields, read_fields(&p, store, fields) };
        fields += items[count++].field_count;
    }
    return (kiln_bsp_entities){ items, kiln_builder_ok(builder) ? count : 0 };
}

const kiln_bsp_entity *kiln_bsp_entities_find(kiln_bsp_entities entities, const char *key, const char *value)
{
    for (uint32_t i = 0; *value && i < entities.count; i++)
        if (strcasecmp(kiln_bsp_entity_text(&entities.items[i], key), value) == 0)
            return &entities.items[i];
    return NULL;
}

const char *kiln_bsp_entity_text(const kiln_bsp_entity *entity, const char *key)
{
    for (uint32_t i = entity ? entity->field_count : 0; i--;)
        if (strcasecmp(entity->fields[i].key, key) == 0)
            return entity->fields[i].value;
    return "";
}

int kiln_bsp_entity_numbers(const kiln_bsp_entity *entity, const char *key, float *out, int count)
{
    const char *text = kiln_bsp_entity_text(entity, key);
    int read = 0;
    while (read < count && kiln_token_number(kiln_token_next(&text), &out[read]))
        read++;
    return read;
}

float kiln_bsp_entity_number(const kiln_bsp_entity *entity, const char *key)
{
    return kiln_bsp_entity_vector(entity, key).x;
}

vec3s kiln_bsp_entity_vector(const kiln_bsp_entity *entity, const char *key)
{
    vec3s vector = { 0 };
    kiln_bsp_entity_numbers(entity, key, vector.raw, 3);
    return vector;
}

uint32_t kiln_bsp_entity_flags(const kiln_bsp_entity *entity)
{
    return (uint32_t)glm_clamp(kiln_bsp_entity_number(entity, "spawnflags"), 0, 1 << 24);
}

/* Radians of pitch, which is down, and of yaw and roll. */
static vec3s find_angles(kiln_bsp_entities entities, const kiln_bsp_entity *entity, bool aims)
{
    const kiln_bsp_entity *target =
        aims ? kiln_bsp_entities_find(entities, "targetname", kiln_bsp_entity_text(entity, "target")) : NULL;
    if (target) {
        const vec3s way =
            glms_vec3_sub(kiln_bsp_entity_vector(target, "origin"), kiln_bsp_entity_vector(entity, "origin"));
        return (vec3s){ { -atan2f(way.z, hypotf(way.x, way.y)), atan2f(way.y, way.x), 0 } };
    }
    vec3s degrees = { .y = kiln_bsp_entity_number(entity, "angle") };
    kiln_bsp_entity_numbers(entity, "angles", degrees.raw, 3);
    kiln_bsp_entity_numbers(entity, "mangle", degrees.raw, 3);
    return glms_vec3_scale(degrees, GLM_PIf / 180);
}

mat4s kiln_bsp_entity_place(kiln_bsp_entities entities, const kiln_bsp_entity *entity, bool aims)
{
    const vec3s angles = find_angles(entities, entity, aims);
    const mat4s place = glms_translate_make(kiln_bsp_entity_vector(entity, "origin"));
    return glms_rotate_x(glms_rotate_y(glms_rotate_z(place, angles.y), angles.x), angles.z);
}

static void add_cameras(kiln_builder *builder, kiln_bsp_entities entities, const char *class, float height,
                        bool aims)
{
    for (uint32_t i = 0, count = 0; i < entities.count && kiln_builder_ok(builder); i++) {
        if (strcasecmp(kiln_bsp_entity_text(&entities.items[i], "classname"), class) != 0)
            continue;
        const char *name = count++ ? kiln_builder_print(builder, "%s %u", class, count) : class;
        mat4s eye = kiln_bsp_entity_place(entities, &entities.items[i], aims);
        eye.m32 += height;
        /* A camera looks down our -Z, which is their -X. */
        eye.col[0] = glms_vec4_negate(eye.col[0]);
        eye.col[1] = glms_vec4_negate(eye.col[1]);
        const kiln_asset_camera camera = { .name = name, .fov_y_deg = fov_y_deg, .near_m = near_units };
        kiln_builder_add_camera(builder, camera, kiln_builder_add_node(builder, 0, eye, name));
    }
}

void kiln_bsp_entities_add_cameras(kiln_builder *builder, kiln_bsp_entities entities, float eye_height)
{
    static const char *const starts[] = { "info_player_start",  "info_player_deathmatch",
                                          "info_player_coop",   "info_player_start2",
                                          "team_CTF_redplayer", "team_CTF_blueplayer",
                                          "team_CTF_redspawn",  "team_CTF_bluespawn" };
    for (size_t i = 0; i < KILN_LENGTH(starts); i++)
        add_cameras(builder, entities, starts[i], eye_height, false);
    add_cameras(builder, entities, "info_intermission", 0, true);
    add_cameras(builder, entities, "info_player_intermission", 0, true);
}
