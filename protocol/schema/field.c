#include "field.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const kiln_field *kiln_layout_find(const kiln_layout *layout, const char *name)
{
    for (const kiln_field *field = layout->fields; field->name; field++)
        if (strcmp(field->name, name) == 0)
            return field;
    return NULL;
}

size_t kiln_field_bytes(const kiln_field *field)
{
    switch (field->type) {
    case KILN_FIELD_FLOAT: return field->count * sizeof(float);
    case KILN_FIELD_MATRIX: return 16 * sizeof(float);
    case KILN_FIELD_DOUBLE:
    case KILN_FIELD_HANDLE: return sizeof(uint64_t);
    case KILN_FIELD_BLOB: return sizeof(kiln_blob);
    case KILN_FIELD_STRUCT: return field->layout->size;
    case KILN_FIELD_TEXT:
    case KILN_FIELD_LIST: return sizeof(void *);
    default: return sizeof(uint32_t);
    }
}

void kiln_names_join(const char *const *names, char *out, size_t size)
{
    out[0] = '\0';
    for (size_t i = 0; names[i]; i++) {
        size_t used = strlen(out);
        snprintf(out + used, size - used, "%s%s", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
    }
}

kiln_status kiln_struct_read(void *out, size_t out_size, const void *in, size_t in_size, kiln_error *err)
{
    for (size_t i = out_size; i < in_size; i++)
        if (((const char *)in)[i])
            return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                             " sets byte %zu, but this version of Kiln knows only the first %zu", i,
                             out_size);
    size_t shared = KILN_MIN(in_size, out_size);
    memcpy(out, in, shared);
    memset((char *)out + shared, 0, out_size - shared);
    return KILN_OK;
}

/* The checks below leave out the field's name, which kiln_field_check puts in front. */

static kiln_status check_number(const kiln_field *field, double value, kiln_error *err)
{
    if (!isfinite(value))
        return kiln_fail(err, KILN_ERR_INVALID, " is %s; use a finite number",
                         isnan(value) ? "NaN" : "infinite");
    /* A bound such as 0.9 must admit the float nearest to it. */
    bool inside = field->type == KILN_FIELD_FLOAT ? value >= (float)field->min && value <= (float)field->max
                                                  : value >= field->min && value <= field->max;
    const bool overshoots = field->is_color && value > field->min - 1 && value < field->max + 1;
    if (inside || overshoots || (value == 0 && !field->required))
        return KILN_OK;
    int digits = field->type == KILN_FIELD_UINT ? 10 : 7;
    return kiln_fail(err, KILN_ERR_INVALID, " is %.*g; use %.10g to %.10g", digits, value, field->min,
                     field->max);
}

static kiln_status check_floats(const kiln_field *field, const float *values, kiln_error *err)
{
    for (uint32_t i = 0; i < field->count; i++)
        if (check_number(field, values[i], err)) {
            if (field->count > 1)
                kiln_error_prefix(err, "[%u]", i);
            return KILN_ERR_INVALID;
        }
    return KILN_OK;
}

static kiln_status check_matrix(const float *m, kiln_error *err)
{
    static const kiln_field any = {
        .type = KILN_FIELD_FLOAT, .count = 16, .min = -INFINITY, .max = INFINITY
    };
    KILN_TRY(check_floats(&any, m, err));
    bool zero = true;
    for (int i = 0; i < 16; i++)
        zero = zero && m[i] == 0;
    /* The slack admits what a general matrix inverse leaves there. */
    if (zero || fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) < 1e-3F)
        return KILN_OK;
    return kiln_fail(err, KILN_ERR_INVALID,
                     " has the last row %g %g %g %g; use an affine matrix, column by column, whose last row "
                     "is 0 0 0 1",
                     m[3], m[7], m[11], m[15]);
}

static kiln_status check_named(const kiln_field *field, uint32_t value, kiln_error *err)
{
    uint32_t count = 0;
    while (field->names[count])
        count++;
    if (field->type == KILN_FIELD_ENUM ? value < count : value >> count == 0)
        return KILN_OK;
    char names[512];
    kiln_names_join(field->names, names, sizeof names);
    return kiln_fail(err, KILN_ERR_INVALID, " is %u; use %s%s", value,
                     field->type == KILN_FIELD_FLAGS ? "the bits for " : "", names);
}

static kiln_status check_member(const kiln_layout *layout, const void *value, const kiln_handles *handles,
                                kiln_error *err)
{
    kiln_status status = kiln_layout_check(layout, value, handles, err);
    if (status)
        kiln_error_prefix(err, ".");
    return status;
}

static kiln_status check_list(const kiln_field *field, const char *items, const kiln_list_extent *extent,
                              const kiln_handles *handles, kiln_error *err)
{
    if (extent->count > field->max)
        return kiln_fail(err, KILN_ERR_LIMIT, " has %u items; the limit is %.0f", extent->count, field->max);
    if (extent->count && (!items || !extent->stride))
        return kiln_fail(err, KILN_ERR_INVALID, " has a count of %u, but no %s", extent->count,
                         items ? "stride" : "array");
    for (uint32_t i = 0; i < extent->count; i++) {
        _Alignas(max_align_t) char item[KILN_MAX_ITEM_BYTES];
        kiln_status status = kiln_struct_read(item, field->layout->size, items + (size_t)i * extent->stride,
                                              extent->stride, err);
        if (!status)
            status = check_member(field->layout, item, handles, err);
        if (status) {
            kiln_error_prefix(err, "[%u]", i);
            return status;
        }
    }
    return KILN_OK;
}

static kiln_status check_value(const kiln_field *field, const char *holder, const kiln_handles *handles,
                               kiln_error *err)
{
    const void *at = holder + field->offset;
    switch (field->type) {
    case KILN_FIELD_UINT: return check_number(field, *(const uint32_t *)at, err);
    case KILN_FIELD_DOUBLE: return check_number(field, *(const double *)at, err);
    case KILN_FIELD_ENUM:
    case KILN_FIELD_FLAGS: return check_named(field, *(const uint32_t *)at, err);
    case KILN_FIELD_FLOAT: return check_floats(field, at, err);
    case KILN_FIELD_MATRIX: return check_matrix(at, err);
    case KILN_FIELD_STRUCT: return check_member(field->layout, at, handles, err);
    case KILN_FIELD_HANDLE:
        if (!field->kinds || (*(const uint64_t *)at == 0 && !field->required))
            return KILN_OK;
        return kiln_handles_check(handles, *(const uint64_t *)at, field->kinds, err);
    case KILN_FIELD_BLOB:
        if (((const kiln_blob *)at)->size && !((const kiln_blob *)at)->data)
            return kiln_fail(err, KILN_ERR_INVALID, " has a size, but no array");
        return KILN_OK;
    case KILN_FIELD_LIST:
        return check_list(field, *(const char *const *)at, (const void *)(holder + field->count_offset),
                          handles, err);
    default: return KILN_OK;
    }
}

kiln_status kiln_field_check(const kiln_field *field, const void *value, const kiln_handles *handles,
                             kiln_error *err)
{
    kiln_status status = check_value(field, value, handles, err);
    if (status)
        kiln_error_prefix(err, "%s", field->name);
    return status;
}

kiln_status kiln_layout_check(const kiln_layout *layout, const void *value, const kiln_handles *handles,
                              kiln_error *err)
{
    for (const kiln_field *field = layout->fields; field->name; field++)
        KILN_TRY(kiln_field_check(field, value, handles, err));
    return KILN_OK;
}

void kiln_layout_clamp(const kiln_layout *layout, void *value)
{
    for (const kiln_field *field = layout->fields; field->name; field++)
        for (uint32_t i = 0; field->is_color && i < field->count; i++) {
            float *channel = (float *)((char *)value + field->offset) + i;
            *channel = fminf(fmaxf(*channel, (float)field->min), (float)field->max);
        }
}
