/* parse.c: OBJ's lines, and the statements that part it into runs. Any unknown statement is passed over. */
#include "parser.h"
#include "words.h"

#include <string.h>

static kiln_obj_run *latest_run(const kiln_obj *obj)
{
    return &obj->runs.items[obj->runs.count - 1];
}

static void start_run(kiln_obj_parser *p, const char *name)
{
    kiln_obj *obj = p->obj;
    const kiln_obj_run run = { .name = name,
                               .material = p->material,
                               .object = obj->objects.count,
                               .first_element = obj->elements.count,
                               .first_corner = obj->corners.count,
                               .first_position = kiln_obj_count(obj, KILN_OBJ_POSITION) };
    kiln_builder_push(obj->builder, &obj->runs, &run, "parts");
}

static void start_object(kiln_obj_parser *p, const char *name)
{
    kiln_builder_push(p->obj->builder, &p->obj->objects, &name, "objects and groups");
    start_run(p, name);
}

static void read_object(kiln_obj_parser *p, const char *text)
{
    const char *name = kiln_builder_print(p->obj->builder, "%.*s", kiln_text_word_length(text), text);
    const uint32_t object = latest_run(p->obj)->object;
    if (*name && (!object || strcmp(name, p->obj->objects.items[object - 1]) != 0))
        start_object(p, name);
}

static void read_group(kiln_obj_parser *p, const char *text)
{
    if (strcmp(text, p->group) != 0)
        start_object(p, p->group = text);
}

static void read_material(kiln_obj_parser *p, const char *text)
{
    if (!*text || strcmp(text, p->material) == 0)
        return;
    p->material = text;
    if (latest_run(p->obj)->first_element < p->obj->elements.count)
        start_run(p, text);
    else
        latest_run(p->obj)->material = text;
}

static void read_libraries(kiln_obj_parser *p, const char *text)
{
    kiln_mtl_open(&p->obj->mtl, text);
}

static void read_free_form(kiln_obj_parser *p, const char *text)
{
    (void)text;
    p->obj->has_free_form = true;
}

static const struct {
    const char *keyword;
    kiln_obj_statement *read;
    bool needs_object;
} statements[] = {
    { "f", kiln_obj_read_face, true },     { "v", kiln_obj_read_position, false },
    { "vt", kiln_obj_read_uv, false },     { "vn", kiln_obj_read_normal, false },
    { "l", kiln_obj_read_polyline, true }, { "p", kiln_obj_read_points, true },
    { "o", read_object, false },           { "g", read_group, false },
    { "usemtl", read_material, false },    { "mtllib", read_libraries, false },
    { "curv", read_free_form, false },     { "surf", read_free_form, false },
};

static void read_statement(kiln_obj_parser *p)
{
    const char *text = p->line;
    for (size_t i = 0; i < KILN_LENGTH(statements); i++)
        if (kiln_text_take_word(&text, statements[i].keyword)) {
            if (statements[i].needs_object && !p->obj->objects.count)
                start_object(p, "defaultobject");
            statements[i].read(p, text);
            return;
        }
}

/* Ends the line with a zero, and gives the next. A backslash joins the next one on, except in a comment. */
static char *cut_line(char *line, size_t *line_count)
{
    for (char *piece = line;;) {
        char *end = piece + strcspn(piece, "\r\n"), *next = end + 1 + (end[0] == '\r' && end[1] == '\n');
        const bool has_ending = *end;
        while (end > piece && (end[-1] == ' ' || end[-1] == '\t'))
            end--;
        ++*line_count;
        if (!has_ending || end == piece || end[-1] != '\\' || memchr(piece, '#', end - piece)) {
            *end = '\0';
            return next;
        }
        memset(end - 1, ' ', next - end + 1);
        piece = next;
    }
}

void kiln_obj_parse(kiln_obj *obj, kiln_file file)
{
    kiln_obj_parser p = { .obj = obj, .group = "", .material = "" };
    start_run(&p, "");
    size_t line_count = 0;
    for (char *text = (char *)file.bytes, *end = text + file.size;
         text < end && kiln_builder_ok(obj->builder);) {
        char *line = text;
        p.line_number = line_count + 1;
        text = cut_line(line, &line_count);
        p.line = kiln_text_skip_spaces(line);
        read_statement(&p);
    }
    start_run(&p, "");
    kiln_obj_decode_colors(obj);
    kiln_obj_resolve_indices(&p);
}
