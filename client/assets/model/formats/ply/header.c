/* header.c: the header of a PLY file, which describes its tables. */
#include "table.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>

static const kiln_ply_type types[] = {
    { "char", "int8", 1, KILN_PLY_SIGNED },   { "uchar", "uint8", 1, KILN_PLY_UNSIGNED },
    { "short", "int16", 2, KILN_PLY_SIGNED }, { "ushort", "uint16", 2, KILN_PLY_UNSIGNED },
    { "int", "int32", 4, KILN_PLY_SIGNED },   { "uint", "uint32", 4, KILN_PLY_UNSIGNED },
    { "float", "float32", 4, KILN_PLY_REAL }, { "double", "float64", 8, KILN_PLY_REAL },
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
    const size_t elements = ply->elements.count;
    if (!elements || !property.type || (is_list && !property.count_type))
        return false;
    kiln_ply_element *element = &ply->elements.items[elements - 1];
    return kiln_builder_push(ply->builder, &element->properties, &property, "properties");
}

static bool read_element(kiln_ply *ply, const char *text)
{
    const char *count = kiln_text_next_word(text);
    char *end = NULL;
    const kiln_ply_element element = { .name = text, .rows = strtoull(count, &end, 10) };
    return end != count && !*kiln_text_skip_spaces(end) &&
           kiln_builder_push(ply->builder, &ply->elements, &element, "elements");
}

static bool read_encoding(kiln_ply *ply, const char *text)
{
    ply->encoding = kiln_text_take_word(&text, "ascii")                  ? KILN_PLY_TEXT
                    : kiln_text_take_word(&text, "binary_little_endian") ? KILN_PLY_LITTLE_ENDIAN
                    : kiln_text_take_word(&text, "binary_big_endian")    ? KILN_PLY_BIG_ENDIAN
                                                                         : KILN_PLY_UNKNOWN;
    return ply->encoding != KILN_PLY_UNKNOWN;
}

static bool has_odd_space(const char *text, const char *keyword)
{
    return strncasecmp(text, keyword, strlen(keyword)) == 0 && (uint8_t)text[strlen(keyword)] >= 0x80;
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
    if (has_odd_space(text, "element") || has_odd_space(text, "property"))
        return false;
    if (kiln_text_take_word(&text, "comment") && kiln_text_take_word(&text, "TextureFile"))
        kiln_builder_push(ply->builder, &ply->textures, &text, "textures");
    return true;
}

/* Ends the header's text, and points at the first row. */
static void find_rows(kiln_ply *ply, char *header)
{
    const char last_line[] = "end_header";
    char *last = strcasestr(header, last_line);
    if (!last) {
        kiln_builder_fail(ply->builder, KILN_ERR_FILE, "the header is cut off: it has no %s%s", last_line,
                          header + strlen(header) < ply->end ? " before its first zero byte" : "");
        return;
    }
    ply->at = last + strlen(last_line);
    const char *ending = ply->at + strcspn(ply->at, "\r\n");
    if (kiln_text_skip_spaces(ply->at) >= ending)
        ply->at = ending;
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
    kiln_array_for_each(kiln_ply_element, element, &ply->elements) {
        size_t least = 0;
        kiln_array_for_each(const kiln_ply_property, property, &element->properties)
            least += ply->encoding == KILN_PLY_TEXT
                         ? 2
                         : (property->count_type ? property->count_type : property->type)->bytes;
        if (!least)
            element->rows = 0;
        else if (element->rows > left / least)
            kiln_builder_fail(ply->builder, KILN_ERR_FILE,
                              "the file is cut off: it is too short for \"element %s\"", element->name);
        left -= element->rows * least;
    }
}

void kiln_ply_init(kiln_ply *ply, kiln_builder *builder, kiln_file file)
{
    char *header = (char *)file.bytes;
    *ply = (kiln_ply){ .builder = builder, .end = header + file.size };
    header += kiln_text_skip_spaces(header) - header;
    if (strncasecmp(header, "ply", strlen("ply")) != 0)
        kiln_builder_fail(builder, KILN_ERR_FILE, "this is not a PLY file, whose first line is \"ply\"");
    find_rows(ply, header);
    while (kiln_builder_ok(builder) && *header) {
        const char *line = header;
        header = kiln_text_cut_line(header);
        if (!read_header_line(ply, kiln_text_skip_spaces(line)))
            kiln_builder_fail(builder, KILN_ERR_FILE, "\"%s\" in the header is not understood", line);
    }
    if (ply->encoding == KILN_PLY_UNKNOWN)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the header has no format");
    if (!kiln_builder_ok(builder))
        return;
    check_length(ply);
    ply->has_row_per_line = ply->encoding == KILN_PLY_TEXT && kiln_ply_has_row_per_line(ply);
}

void kiln_ply_finish(kiln_ply *ply)
{
    kiln_array_for_each(kiln_ply_element, element, &ply->elements)
        kiln_array_finish(&element->properties);
    kiln_array_finish(&ply->elements);
    kiln_array_finish(&ply->textures);
    kiln_array_finish(&ply->row);
}
