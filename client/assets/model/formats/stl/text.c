/* text.c: STL as text. Only solids, vertices and the ends of loops matter, so other words are passed over. */
#include "text.h"
#include "face.h"
#include "origin.h"
#include "stl.h"
#include "words.h"

#include <string.h>

typedef struct {
    kiln_stl *stl;
    const char *start, *at;
    kiln_stl_solid solid;
    bool is_in_solid;
    KILN_ARRAY(double) loop; /* x, y and z of the facet's vertices so far */
    kiln_float_array shape;  /* the same, from the first of them */
    kiln_face face;
} parser;

static size_t line_number(const parser *p)
{
    size_t number = 1;
    for (const char *c = p->start; c < p->at; c++)
        number += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return number;
}

static void read_vertex(parser *p)
{
    double v[3] = { 0 };
    for (int i = 0; i < 3 && kiln_builder_ok(p->stl->builder); i++) {
        const char *word = p->at;
        if ((kiln_text_take_number(&p->at, &v[i]) && isfinite((float)v[i])) || !*word)
            continue;
        p->at = word;
        kiln_builder_fail(p->stl->builder, KILN_ERR_FILE,
                          "line %zu has \"%.*s\" where a vertex needs a finite number", line_number(p),
                          KILN_MIN(kiln_text_word_length(word), 60), word);
    }
    kiln_builder_append(p->stl->builder, &p->loop, v, 3);
    const double *first = p->loop.count ? p->loop.items : v;
    const vec3 step = { (float)(v[0] - first[0]), (float)(v[1] - first[1]), (float)(v[2] - first[2]) };
    kiln_builder_append(p->stl->builder, &p->shape, step, 3);
}

/* A few programs write polygons. */
static void end_facet(parser *p)
{
    kiln_builder *builder = p->stl->builder;
    const size_t count = p->shape.count / 3;
    if (count == 1 || count == 2)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the facet before line %zu has %zu vertices, and needs 3",
                          line_number(p), count);
    uint32_t *vertices = kiln_face_start(builder, &p->face, count);
    for (uint32_t i = 0; vertices && i < count; i++)
        vertices[i] = i;
    kiln_face_triangulate(builder, &p->face, p->shape.items);
    kiln_array_for_each(const uint32_t, place, &p->face.places) {
        vec3 position, remainder;
        for (size_t i = 0; i < 3; i++)
            kiln_origin_split(p->loop.items[(size_t)3 * *place + i], &position[i], &remainder[i]);
        kiln_builder_append(builder, &p->stl->parsed, position, 3);
        kiln_builder_append(builder, &p->stl->remainders, remainder, 3);
    }
    p->loop.count = p->shape.count = 0;
}

static bool has_line_break(const char *from, const char *to)
{
    return memchr(from, '\n', to - from) || memchr(from, '\r', to - from);
}

/* A name may hold any word, so it runs to the end of its line, or to a facet on that line. */
static const char *take_name(parser *p, const char *keyword)
{
    const char *name = p->at;
    for (const char *last = keyword; *p->at && !has_line_break(last, p->at);
         p->at = kiln_text_next_word(last)) {
        const char *word = last = p->at;
        if (kiln_text_take_word(&word, "facet") && kiln_text_take_word(&word, "normal"))
            break;
    }
    return name < p->at ? name : "";
}

static void start_solid(parser *p, const char *keyword)
{
    const char *word = take_name(p, keyword);
    const int length = kiln_text_word_length(word);
    char *name = kiln_builder_alloc(p->stl->builder, (size_t)length + 1, 1);
    for (int i = 0; name && i < length; i++)
        name[i] = (char)kiln_ascii_lower(word[i]);
    p->solid.name = name;
    p->is_in_solid = true;
}

static void end_solid(parser *p, const char *keyword)
{
    end_facet(p);
    take_name(p, keyword);
    const size_t corners = p->stl->parsed.count / 3;
    p->solid.corners = corners - p->solid.first_corner;
    kiln_builder_push(p->stl->builder, &p->stl->solids, &p->solid, "solids");
    p->solid = (kiln_stl_solid){ .first_corner = corners };
    p->is_in_solid = false;
}

static void read_word(parser *p)
{
    const char *word = p->at;
    if (kiln_text_take_word(&p->at, "vertex")) {
        read_vertex(p);
        p->is_in_solid = true;
    } else if (kiln_text_take_word(&p->at, "endloop") || kiln_text_take_word(&p->at, "facet")) {
        end_facet(p);
    } else if (kiln_text_take_word(&p->at, "solid")) {
        start_solid(p, word);
    } else {
        p->at = kiln_text_next_word(word);
        /* The name may follow with no space, and some programs write "end solid". */
        if (strncasecmp(word, "endsolid", strlen("endsolid")) == 0 ||
            (strncasecmp(word, "end solid", strlen("end solid")) == 0))
            end_solid(p, word);
    }
}

void kiln_stl_parse_text(kiln_stl *stl, kiln_file file)
{
    parser p = { .stl = stl, .start = (const char *)file.bytes };
    for (p.at = kiln_text_skip_spaces(p.start); *p.at && kiln_builder_ok(stl->builder);)
        read_word(&p);
    if (p.is_in_solid)
        kiln_builder_fail(stl->builder, KILN_ERR_FILE, "the file is cut off: it has no endsolid");
    if (!stl->solids.count)
        kiln_builder_fail(stl->builder, KILN_ERR_FILE, "it has no solid; is it really a .stl file?");
    stl->positions = stl->parsed.items;
    stl->corners = stl->parsed.count / 3;
    kiln_array_finish(&p.loop);
    kiln_array_finish(&p.shape);
    kiln_face_finish(&p.face);
}
