/* vertices.c: OBJ's positions, colours, texture coordinates and normals. */
#include "colors.h"
#include "origin.h"
#include "parser.h"
#include "words.h"

enum { MOST_NUMBERS = 7 };

/* Too few are not yet a failure, since no face may use them. They give 0, and a warning the first time. */
static size_t take_numbers(kiln_obj_parser *p, const char *text, size_t least, double out[MOST_NUMBERS])
{
    size_t count = 0;
    while (count < MOST_NUMBERS && !kiln_obj_is_line_end(text) && kiln_text_take_number(&text, &out[count]))
        count++;
    if (count >= least)
        return count;
    if (!p->has_lacked_numbers)
        kiln_builder_warn(p->obj->builder, "line %zu, \"%.60s\", lacks a number; such lines are left out",
                          p->line_number, p->line);
    p->has_lacked_numbers = true;
    return 0;
}

static void pad_colors(kiln_obj *obj)
{
    const size_t lacking = kiln_obj_count(obj, KILN_OBJ_POSITION) - obj->colors.count / 4;
    kiln_obj_append(obj, &obj->colors, NULL, 4 * lacking);
}

/* After x, y and z comes a weight, which only curves use, or a colour with or without its alpha. */
void kiln_obj_read_position(kiln_obj_parser *p, const char *text)
{
    double v[MOST_NUMBERS] = { 0 };
    const size_t count = take_numbers(p, text, 3, v);
    if (!count) {
        const kiln_obj_unread unread = { kiln_obj_count(p->obj, KILN_OBJ_POSITION), p->line_number, p->line };
        kiln_obj_append(p->obj, &p->obj->unread, &unread, 1);
    }
    if (count >= 6) {
        pad_colors(p->obj);
        kiln_obj_append(p->obj, &p->obj->colors, ((vec4){ (float)v[3], (float)v[4], (float)v[5], 1 }), 4);
    }
    vec3 position, remainder;
    for (int i = 0; i < 3; i++)
        kiln_origin_split(count ? v[i] : NAN, &position[i], &remainder[i]);
    kiln_obj_append(p->obj, &p->obj->lists[KILN_OBJ_POSITION], position, 3);
    kiln_obj_append(p->obj, &p->obj->remainders, remainder, 3);
}

static float finite_or_zero(double value)
{
    return isfinite((float)value) ? (float)value : 0;
}

void kiln_obj_read_uv(kiln_obj_parser *p, const char *text)
{
    double v[MOST_NUMBERS] = { 0 };
    take_numbers(p, text, 1, v);
    kiln_obj_append(p->obj, &p->obj->lists[KILN_OBJ_UV],
                    ((vec2){ finite_or_zero(v[0]), 1 - finite_or_zero(v[1]) }), 2);
}

void kiln_obj_read_normal(kiln_obj_parser *p, const char *text)
{
    double v[MOST_NUMBERS] = { 0 };
    const size_t count = take_numbers(p, text, 3, v);
    const vec3 normal = { (float)v[0], (float)v[1], (float)v[2] };
    kiln_obj_append(p->obj, &p->obj->lists[KILN_OBJ_NORMAL],
                    count && kiln_count_finite(normal, 3) == 3 ? normal : NULL, 3);
}

void kiln_obj_refuse_vertex(const kiln_obj *obj, size_t position)
{
    kiln_array_for_each(const kiln_obj_unread, unread, &obj->unread)
        if (unread->position == position)
            kiln_builder_fail(obj->builder, KILN_ERR_FILE, "line %zu, \"%.60s\", needs three numbers",
                              unread->line_number, unread->line);
    kiln_builder_fail(obj->builder, KILN_ERR_FILE, "vertex %zu has a number that is not finite",
                      position + 1);
}

void kiln_obj_decode_colors(kiln_obj *obj)
{
    if (!obj->colors.count)
        return;
    pad_colors(obj);
    const size_t count = obj->colors.count / 4;
    kiln_colors_decode(obj->colors.items, count,
                       kiln_color_scale(kiln_colors_highest(obj->colors.items, count)));
}
