#include "codec.h"
#include "schema.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

kiln_status kiln_json_parse(kiln_blob body, json_t **out, kiln_error *err)
{
    *out = NULL;
    if (body.size > KILN_MAX_JSON_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT, "the body has %zu bytes of JSON; the limit is %d", body.size,
                         KILN_MAX_JSON_BYTES);
    json_error_t fault = { 0 };
    json_t *json =
        body.size ? json_loadb(body.data, body.size, JSON_REJECT_DUPLICATES, &fault) : json_object();
    if (!json)
        return kiln_fail(err, KILN_ERR_PROTOCOL, "the body is %s at byte %d: %s",
                         json_error_code(&fault) == json_error_premature_end_of_input ? "cut off"
                                                                                      : "not JSON",
                         fault.position, fault.text);
    if (!json_is_object(json)) {
        json_decref(json);
        return kiln_fail(err, KILN_ERR_PROTOCOL, "the body is a JSON array; use an object");
    }
    *out = json;
    return KILN_OK;
}

/* -1 if it is none of them. */
static int name_index(const char *const *names, json_t *json)
{
    for (int i = 0; json_is_string(json) && names[i]; i++)
        if (kiln_same_but_for_case(names[i], json_string_value(json)))
            return i;
    return -1;
}

kiln_status kiln_json_to_error(json_t *json, kiln_error *err)
{
    int index = name_index(kiln_status_names, json_object_get(json, "code"));
    const char *message = json_string_value(json_object_get(json, "message"));
    return kiln_fail(err, index > 0 ? (kiln_status)index : KILN_ERR_PROTOCOL, "%s",
                     message ? message : "the daemon gave no reason");
}

/* The messages below leave out the field's name, which kiln_json_decode_field puts in front. */

static kiln_status refuse(json_t *json, const char *wanted, kiln_error *err)
{
    char *text = json_dumps(json, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    kiln_error_format(err, KILN_ERR_INVALID, " is %.80s; use %s", text ? text : "wrong", wanted);
    free(text);
    return KILN_ERR_INVALID;
}

static kiln_status decode_whole(json_t *json, double most, double *out, kiln_error *err)
{
    *out = json_number_value(json);
    if (!json_is_number(json) || *out < 0 || *out != floor(*out))
        return refuse(json, "a whole number, 0 or more", err);
    return *out > most ? refuse(json, "a smaller number", err) : KILN_OK;
}

static kiln_status decode_name(const kiln_field *field, json_t *json, uint32_t *out, kiln_error *err)
{
    int index = name_index(field->names, json);
    if (index >= 0) {
        *out = (uint32_t)index;
        return KILN_OK;
    }
    char names[512];
    kiln_names_join(field->names, names, sizeof names);
    return refuse(json, names, err);
}

static kiln_status decode_flags(const kiln_field *field, json_t *json, uint32_t *out, kiln_error *err)
{
    if (!json_is_array(json))
        return refuse(json, "a list of names", err);
    for (size_t i = 0; i < json_array_size(json); i++) {
        uint32_t bit = 0;
        KILN_TRY(decode_name(field, json_array_get(json, i), &bit, err));
        *out |= 1U << bit;
    }
    return KILN_OK;
}

static kiln_status decode_floats(json_t *json, uint32_t count, float *out, kiln_error *err)
{
    char wanted[32] = "a number";
    if (count > 1)
        snprintf(wanted, sizeof wanted, "a list of %u numbers", count);
    if (count > 1 && json_array_size(json) != count)
        return refuse(json, wanted, err);
    for (uint32_t i = 0; i < count; i++) {
        json_t *item = count > 1 ? json_array_get(json, i) : json;
        if (!json_is_number(item))
            return refuse(json, wanted, err);
        out[i] = (float)json_number_value(item);
    }
    return KILN_OK;
}

static kiln_status decode_member(const kiln_layout *layout, json_t *json, const kiln_blobs *blobs, void *out,
                                 kiln_error *err)
{
    if (!json_is_object(json))
        return refuse(json, "an object", err);
    kiln_status status = kiln_json_decode(layout, json, blobs, out, err);
    if (status)
        kiln_error_prefix(err, ".");
    return status;
}

static kiln_status decode_list(const kiln_field *field, json_t *json, const kiln_blobs *blobs, char *holder,
                               kiln_error *err)
{
    size_t count = json_array_size(json), stride = field->layout->size;
    if (!json_is_array(json))
        return refuse(json, "a list", err);
    if ((double)count > field->max)
        return kiln_fail(err, KILN_ERR_LIMIT, " has %zu items; the limit is %.0f", count, field->max);
    char *items = calloc(count + 1, stride);
    if (!items)
        return kiln_fail(err, KILN_ERR_MEMORY, " does not fit in memory");
    *(void **)(holder + field->offset) = items;
    *(kiln_list_extent *)(holder + field->count_offset) = (kiln_list_extent){ count, stride };
    for (size_t i = 0; i < count; i++) {
        kiln_status status =
            decode_member(field->layout, json_array_get(json, i), blobs, items + i * stride, err);
        if (status) {
            kiln_error_prefix(err, "[%zu]", i);
            return status;
        }
    }
    return KILN_OK;
}

static kiln_status decode_value(const kiln_field *field, json_t *json, const kiln_blobs *blobs, char *holder,
                                kiln_error *err)
{
    void *at = holder + field->offset;
    double whole = 0;
    switch (field->type) {
    case KILN_FIELD_UINT:
        KILN_TRY(decode_whole(json, UINT32_MAX, &whole, err));
        *(uint32_t *)at = (uint32_t)whole;
        return KILN_OK;
    case KILN_FIELD_HANDLE:
        KILN_TRY(decode_whole(json, KILN_MAX_HANDLE, &whole, err));
        *(uint64_t *)at = (uint64_t)whole;
        return KILN_OK;
    case KILN_FIELD_BLOB:
        KILN_TRY(decode_whole(json, UINT32_MAX, &whole, err));
        if (!blobs || whole >= blobs->count)
            return kiln_fail(err, KILN_ERR_PROTOCOL, " names blob %.0f, but the message has %u", whole,
                             blobs ? blobs->count : 0);
        *(kiln_blob *)at = blobs->items[(size_t)whole];
        return KILN_OK;
    case KILN_FIELD_BOOL:
        if (!json_is_boolean(json) && !(json_is_integer(json) && (uint64_t)json_integer_value(json) <= 1))
            return refuse(json, "true, false, 1 or 0", err);
        *(uint32_t *)at = json_is_true(json) || json_integer_value(json);
        return KILN_OK;
    case KILN_FIELD_DOUBLE:
        *(double *)at = json_number_value(json);
        return json_is_number(json) ? KILN_OK : refuse(json, "a number", err);
    case KILN_FIELD_TEXT:
        *(const char **)at = json_string_value(json);
        return json_is_string(json) ? KILN_OK : refuse(json, "a string", err);
    case KILN_FIELD_ENUM: return decode_name(field, json, at, err);
    case KILN_FIELD_FLAGS: return decode_flags(field, json, at, err);
    case KILN_FIELD_FLOAT: return decode_floats(json, field->count, at, err);
    case KILN_FIELD_MATRIX: return decode_floats(json, 16, at, err);
    case KILN_FIELD_STRUCT: return decode_member(field->layout, json, blobs, at, err);
    case KILN_FIELD_LIST: return decode_list(field, json, blobs, holder, err);
    }
    return KILN_OK;
}

kiln_status kiln_json_decode_field(const kiln_field *field, json_t *json, const kiln_blobs *blobs, void *out,
                                   kiln_error *err)
{
    kiln_status status = decode_value(field, json, blobs, out, err);
    if (status)
        kiln_error_prefix(err, "%s", field->name);
    return status;
}

kiln_status kiln_json_decode(const kiln_layout *layout, json_t *json, const kiln_blobs *blobs, void *out,
                             kiln_error *err)
{
    const char *key;
    json_t *item;
    json_object_foreach(json, key, item) {
        const kiln_field *field = kiln_layout_find(layout, key);
        if (!field)
            return kiln_fail(err, KILN_ERR_INVALID, "%.80s is not a field of %s", key, layout->name);
        KILN_TRY(kiln_json_decode_field(field, item, blobs, out, err));
    }
    return KILN_OK;
}

kiln_status kiln_json_decode_known(const kiln_layout *layout, json_t *json, void *out, kiln_error *err)
{
    for (const kiln_field *field = layout->fields; field->name; field++)
        if (json_object_get(json, field->name))
            KILN_TRY(kiln_json_decode_field(field, json_object_get(json, field->name), NULL, out, err));
    return KILN_OK;
}

void kiln_decoded_finish(const kiln_layout *layout, void *value)
{
    for (const kiln_field *field = layout->fields; field->name; field++)
        if (field->type == KILN_FIELD_LIST)
            free(*(void **)((char *)value + field->offset));
}
