/* elements.c: OBJ's faces, lines and points, and the indices of their corners. */
#include "parser.h"
#include "words.h"

#include <ctype.h>

static void refuse_line(const kiln_obj_parser *p, const char *why)
{
    kiln_builder_fail(p->obj->builder, KILN_ERR_FILE, "line %zu, \"%.60s\", %s", p->line_number, p->line,
                      why);
}

/* A negative index counts back from the latest in its list. */
static uint32_t take_index(kiln_obj_parser *p, const char **text, kiln_obj_list list)
{
    const char *at = *text;
    const bool is_relative = *at == '-';
    at += is_relative || *at == '+';
    if (!isdigit((unsigned char)*at))
        return KILN_OBJ_ABSENT;
    uint64_t index = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        index = KILN_MIN(index * 10 + (*at - '0'), KILN_OBJ_ABSENT - 1);
    *text = at;
    if (is_relative) {
        const size_t count = kiln_obj_count(p->obj, list);
        if (!index || index > count)
            return KILN_OBJ_ABSENT;
        index = count + 1 - index;
    }
    if (index > p->uses[list].highest) {
        p->uses[list].highest = index;
        p->uses[list].highest_line = p->line_number;
    }
    if (!index && !p->uses[list].zero_line)
        p->uses[list].zero_line = p->line_number;
    return index;
}

static void take_corner(kiln_obj_parser *p, const char **text)
{
    kiln_obj_corner corner = { { take_index(p, text, KILN_OBJ_POSITION), KILN_OBJ_ABSENT, KILN_OBJ_ABSENT } };
    for (kiln_obj_list list = KILN_OBJ_UV; list < KILN_OBJ_LISTS && **text == '/'; list++) {
        ++*text;
        corner.indices[list] = take_index(p, text, list);
    }
    if (**text != '#' && !kiln_text_ends_word(*text))
        refuse_line(p, "has a corner that is not written as 1, 1/2, 1//3 or 1/2/3");
    if (corner.indices[KILN_OBJ_POSITION] == KILN_OBJ_ABSENT)
        refuse_line(p, "has an index that names no vertex");
    kiln_obj_append(p->obj, &p->obj->corners, &corner, 1);
    *text = kiln_text_skip_spaces(*text);
}

static void read_element(kiln_obj_parser *p, const char *text, kiln_primitive primitive)
{
    kiln_obj_element element = { 0, primitive };
    for (; !kiln_obj_is_line_end(text) && kiln_builder_ok(p->obj->builder); element.corners++)
        take_corner(p, &text);
    if (!element.corners)
        return;
    if (primitive == KILN_PRIMITIVE_TRIANGLES && element.corners < 3)
        element.primitive = element.corners == 2 ? KILN_PRIMITIVE_LINES : KILN_PRIMITIVE_POINTS;
    kiln_obj_append(p->obj, &p->obj->elements, &element, 1);
}

void kiln_obj_read_face(kiln_obj_parser *p, const char *text)
{
    read_element(p, text, KILN_PRIMITIVE_TRIANGLES);
}

void kiln_obj_read_polyline(kiln_obj_parser *p, const char *text)
{
    read_element(p, text, KILN_PRIMITIVE_LINES);
}

void kiln_obj_read_points(kiln_obj_parser *p, const char *text)
{
    read_element(p, text, KILN_PRIMITIVE_POINTS);
}

/* Scripts often count from 0. That shows when a list's first index is 0, and its last is never used. */
static bool counts_from_zero(const kiln_obj_parser *p, kiln_obj_list list)
{
    return p->uses[KILN_OBJ_POSITION].zero_line && p->uses[list].zero_line &&
           p->uses[list].highest < kiln_obj_count(p->obj, list);
}

static void check_indices(const kiln_obj_parser *p)
{
    kiln_builder *builder = p->obj->builder;
    const kiln_obj_uses *positions = &p->uses[KILN_OBJ_POSITION];
    const size_t vertices = kiln_obj_count(p->obj, KILN_OBJ_POSITION);
    if (positions->highest > vertices)
        kiln_builder_fail(builder, KILN_ERR_FILE,
                          "line %zu has the index %u, but there are only %zu vertices",
                          positions->highest_line, positions->highest, vertices);
    else if (counts_from_zero(p, KILN_OBJ_POSITION))
        kiln_builder_warn(builder,
                          "line %zu has the index 0, so the vertices are counted from 0 and not from 1",
                          positions->zero_line);
    else if (positions->zero_line)
        kiln_builder_fail(builder, KILN_ERR_FILE, "line %zu has the index 0, but vertices are counted from 1",
                          positions->zero_line);
    /* Programs that strip a whole list leave its indices in the faces, and that needs no warning. */
    for (kiln_obj_list list = KILN_OBJ_UV; list < KILN_OBJ_LISTS; list++) {
        const size_t count = kiln_obj_count(p->obj, list);
        if (count && p->uses[list].highest > count)
            kiln_builder_warn(
                builder, "line %zu names %s %u, but there are only %zu; such corners go without",
                p->uses[list].highest_line, list == KILN_OBJ_UV ? "vt" : "vn", p->uses[list].highest, count);
    }
}

void kiln_obj_resolve_indices(const kiln_obj_parser *p)
{
    check_indices(p);
    for (kiln_obj_list list = 0; list < KILN_OBJ_LISTS; list++) {
        const uint32_t first = !counts_from_zero(p, list);
        const size_t count = kiln_obj_count(p->obj, list);
        kiln_array_for_each(kiln_obj_corner, corner, &p->obj->corners) {
            const uint32_t index = corner->indices[list] - first;
            corner->indices[list] = index < count ? index : KILN_OBJ_ABSENT;
        }
    }
}
