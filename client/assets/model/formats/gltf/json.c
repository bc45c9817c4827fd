#include "json.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A member of an object, or with no key, an element of an array. */
typedef struct {
    const json_t *holder;
    const char *key;
    size_t index;
} slot;

static void prefix_step(kiln_error *err, slot step, bool is_first)
{
    if (step.key)
        kiln_error_prefix(err, "%s%s", is_first ? "" : ".", step.key);
    else
        kiln_error_prefix(err, "[%zu]", step.index);
}

/* Searching for the path when it is needed spares every reader from carrying it. jansson bounds the depth. */
static bool prefix_path(kiln_gltf *gltf, json_t *from, const json_t *wanted)
{
    if (from == wanted)
        return true;
    slot step = { .holder = from };
    json_t *child = NULL;
    bool found = false;
    if (json_is_array(from)) {
        json_array_foreach(from, step.index, child)
            if ((found = prefix_path(gltf, child, wanted)))
                break;
    } else {
        json_object_foreach(from, step.key, child)
            if ((found = prefix_path(gltf, child, wanted)))
                break;
    }
    if (found)
        prefix_step(&gltf->builder->error, step, from == gltf->root);
    return found;
}

static void fail_slot(kiln_gltf *gltf, slot at, const char *complaint)
{
    if (!kiln_gltf_ok(gltf))
        return;
    kiln_builder_fail(gltf->builder, KILN_ERR_FILE, " %s", complaint);
    if (at.key || json_is_array(at.holder))
        prefix_step(&gltf->builder->error, at, at.holder == gltf->root);
    prefix_path(gltf, gltf->root, at.holder);
}

void kiln_gltf_fail(kiln_gltf *gltf, const json_t *object, const char *key, const char *format, ...)
{
    char complaint[sizeof gltf->builder->error.message];
    va_list args;
    va_start(args, format);
    vsnprintf(complaint, sizeof complaint, format, args);
    va_end(args);
    fail_slot(gltf, (slot){ object, key, 0 }, complaint);
}

void kiln_gltf_prefix_error(kiln_gltf *gltf, const json_t *object)
{
    if (kiln_gltf_ok(gltf))
        return;
    kiln_error_prefix(&gltf->builder->error, ": ");
    prefix_path(gltf, gltf->root, object);
}

/* The file is parsed with every number as a real. JSON_TRUE stands for both flags. */
static const json_t *typed(kiln_gltf *gltf, slot at, json_type type)
{
    static const char *const complaints[] = {
        [JSON_OBJECT] = "must be an object",   [JSON_ARRAY] = "must be an array",
        [JSON_STRING] = "must be a string",    [JSON_REAL] = "must be a number",
        [JSON_TRUE] = "must be true or false",
    };
    const json_t *value = at.key ? json_object_get(at.holder, at.key) : json_array_get(at.holder, at.index);
    if (!value || (at.key && json_is_null(value)))
        return NULL;
    if ((json_is_boolean(value) ? JSON_TRUE : json_typeof(value)) == type)
        return value;
    fail_slot(gltf, at, complaints[type]);
    return NULL;
}

static uint64_t whole_number(kiln_gltf *gltf, slot at, uint64_t fallback)
{
    const json_t *value = typed(gltf, at, JSON_REAL);
    const double number = json_real_value(value);
    if (value && number >= 0 && number <= 0x1p53 && number == floor(number))
        return (uint64_t)number;
    if (value)
        fail_slot(gltf, at, "must be a whole number, 0 or more");
    return fallback;
}

static float to_float(const json_t *value)
{
    return (float)fmin(fmax(json_real_value(value), -FLT_MAX), FLT_MAX);
}

static kiln_gltf_item follow(kiln_gltf *gltf, slot at, kiln_gltf_list list)
{
    const uint64_t index = whole_number(gltf, at, UINT64_MAX);
    if (index != UINT64_MAX && index >= kiln_gltf_count(gltf, list)) {
        char complaint[128];
        snprintf(complaint, sizeof complaint, "is %zu, but the file has %zu %s", (size_t)index,
                 kiln_gltf_count(gltf, list), gltf->lists[list].name);
        fail_slot(gltf, at, complaint);
    }
    return kiln_gltf_item_at(gltf, list, index);
}

const json_t *kiln_gltf_require(kiln_gltf *gltf, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (object && (!value || json_is_null(value)))
        kiln_gltf_fail(gltf, object, key, "is missing");
    return object;
}

const json_t *kiln_gltf_object(kiln_gltf *gltf, const json_t *object, const char *key)
{
    return typed(gltf, (slot){ object, key, 0 }, JSON_OBJECT);
}

const json_t *kiln_gltf_extension(kiln_gltf *gltf, const json_t *object, const char *name)
{
    return kiln_gltf_object(gltf, kiln_gltf_object(gltf, object, "extensions"), name);
}

const json_t *kiln_gltf_array(kiln_gltf *gltf, const json_t *object, const char *key)
{
    return typed(gltf, (slot){ object, key, 0 }, JSON_ARRAY);
}

const char *kiln_gltf_string(kiln_gltf *gltf, const json_t *object, const char *key, const char *fallback)
{
    const json_t *value = typed(gltf, (slot){ object, key, 0 }, JSON_STRING);
    return value ? json_string_value(value) : fallback;
}

bool kiln_gltf_flag(kiln_gltf *gltf, const json_t *object, const char *key)
{
    const json_t *value = typed(gltf, (slot){ object, key, 0 }, JSON_TRUE);
    return json_is_true(value);
}

uint64_t kiln_gltf_integer(kiln_gltf *gltf, const json_t *object, const char *key, uint64_t fallback)
{
    return whole_number(gltf, (slot){ object, key, 0 }, fallback);
}

float kiln_gltf_number(kiln_gltf *gltf, const json_t *object, const char *key, float fallback)
{
    const json_t *value = typed(gltf, (slot){ object, key, 0 }, JSON_REAL);
    return value ? to_float(value) : fallback;
}

bool kiln_gltf_numbers(kiln_gltf *gltf, const json_t *object, const char *key, size_t count, float *out)
{
    const json_t *array = kiln_gltf_array(gltf, object, key);
    if (array && json_array_size(array) != count)
        kiln_gltf_fail(gltf, object, key, "has %zu numbers, and must have %zu", json_array_size(array),
                       count);
    if (!array || json_array_size(array) != count)
        return false;
    for (size_t i = 0; i < count; i++)
        out[i] = to_float(typed(gltf, (slot){ array, NULL, i }, JSON_REAL));
    return true;
}

uint32_t kiln_gltf_choice(kiln_gltf *gltf, const json_t *object, const char *key, const char *const *names)
{
    const char *name = kiln_gltf_string(gltf, object, key, names[0]);
    char known[128] = "";
    for (uint32_t i = 0; names[i]; i++) {
        if (strcmp(name, names[i]) == 0)
            return i;
        snprintf(known + strlen(known), sizeof known - strlen(known), " %s", names[i]);
    }
    kiln_gltf_fail(gltf, object, key, "is \"%s\", and must be one of%s", name, known);
    return 0;
}

kiln_gltf_item kiln_gltf_ref(kiln_gltf *gltf, const json_t *object, const char *key, kiln_gltf_list list)
{
    return follow(gltf, (slot){ object, key, 0 }, list);
}

const json_t *kiln_gltf_object_at(kiln_gltf *gltf, const json_t *array, size_t index)
{
    return typed(gltf, (slot){ array, NULL, index }, JSON_OBJECT);
}

const char *kiln_gltf_string_at(kiln_gltf *gltf, const json_t *array, size_t index)
{
    return json_string_value(typed(gltf, (slot){ array, NULL, index }, JSON_STRING));
}

kiln_gltf_item kiln_gltf_ref_at(kiln_gltf *gltf, const json_t *array, size_t index, kiln_gltf_list list)
{
    return follow(gltf, (slot){ array, NULL, index }, list);
}

size_t kiln_gltf_count(const kiln_gltf *gltf, kiln_gltf_list list)
{
    return json_array_size(gltf->lists[list].items);
}

kiln_gltf_item kiln_gltf_item_at(kiln_gltf *gltf, kiln_gltf_list list, size_t index)
{
    const json_t *json = kiln_gltf_object_at(gltf, gltf->lists[list].items, index);
    if (!json || !kiln_gltf_ok(gltf))
        return (kiln_gltf_item){ 0 };
    return (kiln_gltf_item){ json, index, &gltf->lists[list].made[index] };
}
