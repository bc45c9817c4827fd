#include "table.h"
#include "colors.h"
#include "words.h"

#include <string.h>

const kiln_ply_property *kiln_ply_find(const kiln_ply_element *element, const char *names, bool is_list)
{
    for (; *names; names = kiln_text_next_word(names)) {
        const int length = kiln_text_word_length(names);
        kiln_array_for_each(const kiln_ply_property, property, &element->properties)
            if ((property->count_type != NULL) == is_list &&
                kiln_text_word_length(property->name) == length &&
                strncasecmp(property->name, names, length) == 0)
                return property;
    }
    return NULL;
}

bool kiln_ply_fits_float(const kiln_ply *ply, const kiln_ply_property *property)
{
    return ply->encoding != KILN_PLY_TEXT &&
           property->type->bytes <= (property->type->kind == KILN_PLY_REAL ? 4 : 2);
}

kiln_ply_vector kiln_ply_find_vector(const kiln_ply_element *element, kiln_ply_vector_names names)
{
    kiln_ply_vector v = { 0 };
    for (; v.count < KILN_LENGTH(v.parts) && names[v.count]; v.count++)
        if (!(v.parts[v.count] = kiln_ply_find(element, names[v.count], false)))
            return (kiln_ply_vector){ 0 };
    return v;
}

kiln_ply_vector kiln_ply_find_color(const kiln_ply_element *element)
{
    return kiln_ply_find_vector(
        element,
        (kiln_ply_vector_names){ "red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue" });
}

float kiln_ply_color_scale(const kiln_ply_vector *color, float highest)
{
    return fmaxf(kiln_color_scale(highest), color->parts[0]->type->kind == KILN_PLY_REAL ? 1 : UINT8_MAX);
}

static const char *skip_comments(const char *text)
{
    for (const char *word = text = kiln_text_skip_spaces(text); kiln_text_take_word(&word, "comment");)
        word = text = kiln_text_skip_spaces(text + strcspn(text, "\r\n"));
    return text;
}

bool kiln_ply_has_row_per_line(const kiln_ply *ply)
{
    size_t lines = 0, rows = 0;
    for (const char *line = ply->at; *(line = skip_comments(line)); line += strcspn(line, "\r\n"))
        lines++;
    kiln_array_for_each(const kiln_ply_element, element, &ply->elements)
        rows += element->rows;
    return lines == rows;
}

static bool read_value(kiln_ply *ply, const kiln_ply_type *type, double *out)
{
    if (ply->encoding == KILN_PLY_TEXT)
        return ply->at < ply->row_end && kiln_text_take_number(&ply->at, out);
    if ((size_t)(ply->end - ply->at) < type->bytes)
        return false;
    union {
        uint64_t bits;
        float single;
        double twice;
    } value = { 0 };
    for (uint32_t i = 0; i < type->bytes; i++)
        value.bits = value.bits << 8 |
                     (uint8_t)ply->at[ply->encoding == KILN_PLY_BIG_ENDIAN ? i : type->bytes - 1 - i];
    ply->at += type->bytes;
    if (type->kind == KILN_PLY_REAL)
        *out = type->bytes == sizeof value.single ? value.single : value.twice;
    else if (type->kind == KILN_PLY_SIGNED && value.bits >> (8 * type->bytes - 1))
        *out = (double)value.bits - ldexp(1, 8 * (int)type->bytes);
    else
        *out = (double)value.bits;
    return true;
}

static bool read_values(kiln_ply *ply, kiln_ply_property *property)
{
    double count = 1;
    if (property->count_type && !read_value(ply, property->count_type, &count))
        return false;
    if (property->count_type &&
        !(count >= 0 && count <= (double)(ply->end - ply->at) && count == floor(count))) {
        kiln_builder_fail(ply->builder, KILN_ERR_FILE,
                          "the file is cut off or broken: a list of %s has %g items", property->name, count);
        return false;
    }
    property->first = ply->row.count;
    property->count = (size_t)count;
    double *values = kiln_array_grow(&ply->row, property->count);
    if (!values)
        kiln_builder_fail_memory(ply->builder);
    size_t done = 0;
    while (values && done < property->count && read_value(ply, property->type, &values[done]))
        done++;
    return values && done == property->count;
}

static void refuse_row(const kiln_ply *ply, const kiln_ply_element *element, size_t row, const char *property)
{
    const int name_length = kiln_text_word_length(element->name);
    if (ply->encoding != KILN_PLY_TEXT || !*ply->at)
        kiln_builder_fail(ply->builder, KILN_ERR_FILE, "the file is cut off at %.*s %zu of %zu", name_length,
                          element->name, row, element->rows);
    else if (ply->at >= ply->row_end)
        kiln_builder_fail(ply->builder, KILN_ERR_FILE, "the line of %.*s %zu ends before its %s", name_length,
                          element->name, row, property);
    else
        kiln_builder_fail(ply->builder, KILN_ERR_FILE,
                          "%.*s %zu has \"%.*s\" for its %s, which is not a number", name_length,
                          element->name, row, kiln_text_word_length(ply->at), ply->at, property);
}

static void skip_rest_of_line(kiln_ply *ply, kiln_ply_element *element)
{
    if (!element->has_spare_values && *ply->at != '#')
        kiln_builder_warn(ply->builder, "the lines of \"element %s\" have more values than the header names",
                          element->name);
    element->has_spare_values = true;
    ply->at = ply->row_end;
}

bool kiln_ply_read_row(kiln_ply *ply, kiln_ply_element *element, size_t row)
{
    ply->row.count = 0;
    if (ply->encoding == KILN_PLY_TEXT)
        ply->at = skip_comments(ply->at);
    ply->row_end = ply->has_row_per_line ? ply->at + strcspn(ply->at, "\r\n") : ply->end;
    kiln_array_for_each(kiln_ply_property, property, &element->properties)
        if (!kiln_builder_ok(ply->builder) || !read_values(ply, property)) {
            refuse_row(ply, element, row, property->name);
            return false;
        }
    if (ply->has_row_per_line && ply->at < ply->row_end)
        skip_rest_of_line(ply, element);
    return true;
}
