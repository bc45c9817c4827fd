#include "codec.h"
#include "schema.h"

#include <stdlib.h>
#include <string.h>

json_t *kiln_json_text(const char *text)
{
    json_t *json = json_string(text);
    char *plain = json ? NULL : strdup(text);
    if (!plain)
        return json;
    for (char *c = plain; *c; c++)
        if (*c & 0x80)
            *c = '?';
    json = json_string(plain);
    free(plain);
    return json;
}

json_t *kiln_json_from_error(const kiln_error *error)
{
    return json_pack("{s:s, s:o}", "code", kiln_status_names[error->code], "message",
                     kiln_json_text(error->message));
}

/* Takes both references; a NULL item frees the array. */
static json_t *appended(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *encode_floats(const float *values, uint32_t count)
{
    if (count == 1)
        return json_real(*values);
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        array = appended(array, json_real(values[i]));
    return array;
}

static json_t *encode_flags(const kiln_field *field, uint32_t bits)
{
    json_t *array = json_array();
    for (uint32_t i = 0; field->names[i]; i++)
        if (bits >> i & 1)
            array = appended(array, json_string(field->names[i]));
    return array;
}

static json_t *encode_list(const kiln_field *field, const char *items, const kiln_list_extent *extent,
                           kiln_blobs *blobs)
{
    json_t *array = json_array();
    for (size_t i = 0; i < extent->count; i++) {
        _Alignas(max_align_t) char item[KILN_MAX_ITEM_BYTES];
        kiln_struct_read(item, field->layout->size, items + i * extent->stride, extent->stride, NULL);
        array = appended(array, kiln_json_encode(field->layout, item, blobs));
    }
    return array;
}

json_t *kiln_json_encode_field(const kiln_field *field, const void *value, kiln_blobs *blobs)
{
    const void *at = (const char *)value + field->offset;
    switch (field->type) {
    case KILN_FIELD_UINT: return json_integer(*(const uint32_t *)at);
    case KILN_FIELD_BOOL: return json_boolean(*(const uint32_t *)at);
    case KILN_FIELD_ENUM: return json_string(field->names[*(const uint32_t *)at]);
    case KILN_FIELD_FLAGS: return encode_flags(field, *(const uint32_t *)at);
    case KILN_FIELD_FLOAT: return encode_floats(at, field->count);
    case KILN_FIELD_MATRIX: return encode_floats(at, 16);
    case KILN_FIELD_DOUBLE: return json_real(*(const double *)at);
    case KILN_FIELD_HANDLE: return json_integer(*(const json_int_t *)at);
    case KILN_FIELD_TEXT: return kiln_json_text(*(const char *const *)at);
    case KILN_FIELD_STRUCT: return kiln_json_encode(field->layout, at, blobs);
    case KILN_FIELD_BLOB:
        blobs->items[blobs->count] = *(const kiln_blob *)at;
        return json_integer(blobs->count++);
    case KILN_FIELD_LIST:
        return encode_list(field, *(const char *const *)at,
                           (const void *)((const char *)value + field->count_offset), blobs);
    }
    return NULL;
}

static bool is_zero(const char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

json_t *kiln_json_encode(const kiln_layout *layout, const void *value, kiln_blobs *blobs)
{
    json_t *object = json_object();
    for (const kiln_field *field = layout->fields; field->name; field++) {
        if (is_zero((const char *)value + field->offset, kiln_field_bytes(field)))
            continue;
        if (json_object_set_new_nocheck(object, field->name, kiln_json_encode_field(field, value, blobs))) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}
