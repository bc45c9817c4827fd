#include "table.h"
#include "model/text.h"

#include <stdlib.h>
#include <string.h>

struct kiln_ply_type {
    const char *name, *other_name;
    uint32_t bytes;
    enum { SIGNED, UNSIGNED, REAL } kind;
};

static const kiln_ply_type types[] = {
    { "char", "int8", 1, SIGNED },       { "uchar", "uint8", 1, UNSIGNED }, { "short", "int16", 2, SIGNED },
    { "ushort", "uint16", 2, UNSIGNED }, { "int", "int32", 4, SIGNED },     { "uint", "uint32", 4, UNSIGNED },
    { "float", "float32", 4, REAL },     { "double", "float64", 8, REAL },
};

static const kiln_ply_type *take_type(const char **text)
{
    for (size_t i = 0; i < KILN_LENGTH(types); i++)
        if (kiln_text_take_word(text, types[i].name) || kiln_text_take_word(text, types[i].other_name))
            return &types[i];
    return NULL;
}

static bool read_property(kiln_ply *ply, const char *text)
{
    const bool is_list = kiln_text_take_word(&text, "list");
    kiln_ply_property property = { .count_type = is_list ? take_type(&text) : NULL };
    property.type = take_type(&text);
    property.name = text;
    const size_t elements = KILN_COUNT(kiln_ply_element, &ply->elements);
    if (!elements || !property.type || (is_list && !property.count_type))
        return false;
    kiln_ply_element *element = KILN_AT(kiln_ply_element, &ply->elements, elements - 1);
    return kiln_form_push(ply->form, &element->properties, &property, sizeof property, "properties");
}

static bool read_element(kiln_ply *ply, const char *text)
{
    const char *count = kiln_text_next_word(text);
    char *end = NULL;
    const kiln_ply_element element = { .name = text, .rows = strtoull(count, &end, 10) };
    return end != count && !*end &&
           kiln_form_push(ply->form, &ply->elements, &element, sizeof element, "elements");
}

static bool read_encoding(kiln_ply *ply, const char *text)
{
    ply->encoding = kiln_text_take_word(&text, "ascii")                  ? KILN_PLY_TEXT
                    : kiln_text_take_word(&text, "binary_little_endian") ? KILN_PLY_LITTLE_ENDIAN
                    : kiln_text_take_word(&text, "binary_big_endian")    ? KILN_PLY_BIG_ENDIAN
                                                                         : KILN_PLY_UNKNOWN;
    return ply->encoding != KILN_PLY_UNKNOWN;
}

/* Any other line is a comment, whether it says so or not. */
static bool read_header_line(kiln_ply *ply, const char *text)
{
    if (kiln_text_take_word(&text, "format"))
        return read_encoding(ply, text);
    if (kiln_text_take_word(&text, "element"))
        return read_element(ply, text);
    if (kiln_text_take_word(&text, "property"))
        return read_property(ply, text);
    if (!kiln_text_take_word(&text, "comment") || !kiln_text_take_word(&text, "TextureFile"))
        return true;
    if (ply->texture)
        kiln_form_warn(ply->form, "a texture is left out: %s is not the first, and only one is read", text);
    else
        ply->texture = text;
    return true;
}

/* Ends the header's text, and points at the first row. */
static void find_rows(kiln_ply *ply, char *header)
{
    const char last_line[] = "end_header";
    char *last = strcasestr(header, last_line);
    if (!last) {
        kiln_form_fail(ply->form, KILN_ERR_FILE, "the header is cut off: it has no %s", last_line);
        return;
    }
    ply->at = last + strlen(last_line);
    ply->at += strspn(ply->at, " \t");
    /* Binary rows may start with a line feed, so it is part of the ending only if the first line's has one.
     */
    const char *first_ending = header + strcspn(header, "\r\n");
    const bool is_bare_return = first_ending[0] == '\r' && first_ending[1] != '\n';
    ply->at += *ply->at == '\r';
    ply->at += *ply->at == '\n' && !is_bare_return;
    *last = '\0';
}

static void check_length(kiln_ply *ply)
{
    size_t left = ply->end - ply->at + (ply->encoding == KILN_PLY_TEXT); /* the last number needs no space */
    KILN_EACH(kiln_ply_element, element, &ply->elements) {
        size_t least = 0;
        KILN_EACH(const kiln_ply_property, property, &element->properties)
            least += ply->encoding == KILN_PLY_TEXT
                         ? 2
                         : (property->count_type ? property->count_type : property->type)->bytes;
        if (!least)
            element->rows = 0;
        else if (element->rows > left / least)
            kiln_form_fail(ply->form, KILN_ERR_FILE,
                           "the file is cut off: it is too short for \"element %s\"", element->name);
        left -= element->rows * least;
    }
}

void kiln_ply_init(kiln_ply *ply, kiln_form *form, kiln_file file)
{
    char *header = (char *)file.bytes;
    *ply = (kiln_ply){ .form = form, .end = header + file.size };
    header += strspn(header, " \t\r\n");
    if (strncasecmp(header, "ply", strlen("ply")) != 0)
        kiln_form_fail(form, KILN_ERR_FILE, "this is not a PLY file, whose first line is \"ply\"");
    find_rows(ply, header);
    while (kiln_form_ok(form) && *header) {
        const char *line = header;
        header = kiln_text_cut_line(header);
        if (!read_header_line(ply, line))
            kiln_form_fail(form, KILN_ERR_FILE, "\"%s\" in the header is not understood", line);
    }
    if (ply->encoding == KILN_PLY_UNKNOWN)
        kiln_form_fail(form, KILN_ERR_FILE, "the header has no format");
    if (!kiln_form_ok(form))
        return;
    if (ply->encoding == KILN_PLY_TEXT)
        ply->at += strspn(ply->at, " \t\r\n");
    check_length(ply);
}

void kiln_ply_finish(kiln_ply *ply)
{
    KILN_EACH(kiln_ply_element, element, &ply->elements)
        kiln_buffer_finish(&element->properties);
    kiln_buffer_finish(&ply->elements);
    kiln_buffer_finish(&ply->row);
}

const kiln_ply_property *kiln_ply_find(const kiln_ply_element *element, const char *names, bool is_list)
{
    for (; *names; names = kiln_text_next_word(names)) {
        const int length = kiln_text_word_length(names);
        KILN_EACH(const kiln_ply_property, property, &element->properties)
            if ((property->count_type != NULL) == is_list &&
                kiln_text_word_length(property->name) == length &&
                strncasecmp(property->name, names, length) == 0)
                return property;
    }
    return NULL;
}

double kiln_ply_full_scale(const kiln_ply_property *property)
{
    return property->type->kind == REAL ? 1 : property->type->bytes == 2 ? UINT16_MAX : UINT8_MAX;
}

static bool read_value(kiln_ply *ply, const kiln_ply_type *type, double *out)
{
    if (ply->encoding == KILN_PLY_TEXT)
        return kiln_text_take_number(&ply->at, out);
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
    if (type->kind == REAL)
        *out = type->bytes == sizeof value.single ? value.single : value.twice;
    else if (type->kind == SIGNED && value.bits >> (8 * type->bytes - 1))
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
        kiln_form_fail(ply->form, KILN_ERR_FILE, "the file is cut off or broken: a list of %s has %g items",
                       property->name, count);
        return false;
    }
    property->first = KILN_COUNT(double, &ply->row);
    property->count = (size_t)count;
    double *values = kiln_buffer_grow(&ply->row, property->count * sizeof *values);
    if (!values)
        kiln_form_fail_memory(ply->form);
    size_t done = 0;
    while (values && done < property->count && read_value(ply, property->type, &values[done]))
        done++;
    return values && done == property->count;
}

bool kiln_ply_read_row(kiln_ply *ply, kiln_ply_element *element, size_t row)
{
    ply->row.size = 0;
    KILN_EACH(kiln_ply_property, property, &element->properties) {
        if (kiln_form_ok(ply->form) && read_values(ply, property))
            continue;
        const int name_length = kiln_text_word_length(element->name);
        if (ply->encoding == KILN_PLY_TEXT && *ply->at)
            kiln_form_fail(ply->form, KILN_ERR_FILE,
                           "%.*s %zu has \"%.*s\" for its %s, which is not a number", name_length,
                           element->name, row, kiln_text_word_length(ply->at), ply->at, property->name);
        else
            kiln_form_fail(ply->form, KILN_ERR_FILE, "the file is cut off at %.*s %zu of %zu", name_length,
                           element->name, row, element->rows);
        return false;
    }
    return true;
}
