/* curves.c: the keys of an animation curve, and the tangents that its flags ask for. */
#include "fbx.h"

#include <stdlib.h>

enum {
    CONSTANT = 0x2,
    LINEAR = 0x4,
    CUBIC = 0x8,
    TO_NEXT = 0x100, /* for a constant key */
    TANGENT_AUTO = 0x100,
    TANGENT_TCB = 0x200,
    TANGENT_USER = 0x400,
    CLAMP = 0x1000,
    TIME_INDEPENDENT = 0x2000,
    NO_OVERSHOOT = 0x4000,
    WEIGHTED_OUT = 0x1000000,
    WEIGHTED_NEXT_IN = 0x2000000,
};

/* A key describes its way out and the next key's way in. A weight is a share of the time between them. */
typedef struct {
    uint32_t flags;
    double slopes[2], weights[2];
    double bias; /* of a TCB key, whose slopes hold its tension and continuity */
} attributes;

static const double even_weight = 1.0 / 3;

static double slope_between(const kiln_curve_key *from, const kiln_curve_key *to)
{
    return to->time_s > from->time_s ? (to->value - from->value) / (to->time_s - from->time_s) : 0;
}

static double automatic_slope(const kiln_curve *curve, size_t index, uint32_t flags)
{
    const kiln_curve_key *key = &curve->keys[index];
    const kiln_curve_key *before = key - (index > 0), *after = key + (index + 1 < curve->count);
    const double left = slope_between(before, key), right = slope_between(key, after);
    double slope = slope_between(before, after);
    if (before != key && after != key && !(flags & TIME_INDEPENDENT)) {
        const double share = (key->time_s - before->time_s) / (after->time_s - before->time_s);
        slope = (slope + left + share * (right - left)) / 2;
    }
    if (flags & CLAMP && ((before != key && left == 0) || (after != key && right == 0)))
        return 0;
    if (flags & NO_OVERSHOOT)
        return left * right <= 0
                   ? 0
                   : copysign(fmin(fabs(slope), fmin(fabs(left), fabs(right)) / even_weight), slope);
    return slope;
}

/* Kochanek and Bartels. `side` is 1 on the way out and -1 on the way in. */
static double tcb_slope(const kiln_curve *curve, size_t index, const attributes *a, double side)
{
    const kiln_curve_key *key = &curve->keys[index];
    const kiln_curve_key *before = key - (index > 0), *after = key + (index + 1 < curve->count);
    const double tension = a->slopes[0], continuity = side * a->slopes[1];
    const double sum = (1 + a->bias) * (1 + continuity) * slope_between(before, key) +
                       (1 - a->bias) * (1 - continuity) * slope_between(key, after);
    return (1 - tension) * sum / (before == key || after == key ? 1 : 2);
}

static double slope_at(const kiln_curve *curve, size_t index, const attributes *a, double side, double stored)
{
    if (!(a->flags & CUBIC) || a->flags & TANGENT_USER)
        return stored;
    return a->flags & TANGENT_TCB ? tcb_slope(curve, index, a, side)
                                  : automatic_slope(curve, index, a->flags);
}

static void shape_segments(kiln_curve *curve, const attributes *all)
{
    for (size_t i = 0; i + 1 < curve->count; i++) {
        const attributes *a = &all[i];
        kiln_curve_key *from = &curve->keys[i], *to = from + 1;
        from->segment = a->flags & CONSTANT ? a->flags & TO_NEXT ? KILN_SEGMENT_JUMP : KILN_SEGMENT_HOLD
                        : a->flags & CUBIC  ? KILN_SEGMENT_BEZIER
                                            : KILN_SEGMENT_LINEAR;
        if (from->segment != KILN_SEGMENT_BEZIER)
            continue;
        const double span_s = to->time_s - from->time_s;
        const double out_s = span_s * (a->flags & WEIGHTED_OUT ? a->weights[0] : even_weight);
        const double in_s = -span_s * (a->flags & WEIGHTED_NEXT_IN ? a->weights[1] : even_weight);
        const bool stores_slopes = !(a->flags & TANGENT_TCB);
        const double in_slope = stores_slopes ? a->slopes[1] : automatic_slope(curve, i + 1, 0);
        from->out =
            (kiln_curve_handle){ (float)out_s, (float)(out_s * slope_at(curve, i, a, 1, a->slopes[0])) };
        to->in =
            (kiln_curve_handle){ (float)in_s, (float)(in_s * slope_at(curve, i + 1, a + 1, -1, in_slope)) };
    }
}

/* Four words: two slopes, two weights of 16 bits, and velocities. They are stored as floats, except that text
 * has their bits as integers from version 7.2. */
static attributes read_attributes(const kiln_fbx *fbx, const kiln_fbx_record *curve, size_t run)
{
    const double full_weight = 9999;
    const kiln_fbx_record *data = kiln_fbx_child(curve, "KeyAttrDataFloat");
    union {
        float value;
        uint32_t bits;
    } words[3];
    for (size_t i = 0; i < 3; i++) {
        const double number = kiln_fbx_number(data, 4 * run + i, 0);
        if (fbx->is_text && fbx->version >= 7200)
            words[i].bits = kiln_fbx_index(number < 0 ? number + 0x1p32 : number);
        else
            words[i].value = (float)number;
    }
    const double flags = kiln_fbx_number(kiln_fbx_child(curve, "KeyAttrFlags"), run, LINEAR);
    return (attributes){ kiln_fbx_index(flags < 0 ? flags + 0x1p32 : flags),
                         { words[0].value, words[1].value },
                         { (words[2].bits & 0xFFFF) / full_weight, (words[2].bits >> 16) / full_weight },
                         words[2].value };
}

/* Runs of keys share their attributes. */
static void read_keys(const kiln_fbx *fbx, const kiln_fbx_record *record, kiln_curve *curve, attributes *all)
{
    const kiln_fbx_record *times = kiln_fbx_child(record, "KeyTime"),
                          *values = kiln_fbx_child(record, "KeyValueFloat");
    const kiln_fbx_record *runs = kiln_fbx_child(record, "KeyAttrRefCount");
    curve->count = KILN_MIN(kiln_fbx_count(times), kiln_fbx_count(values));
    for (size_t i = 0, run = 0; i < curve->count; run++) {
        const attributes shared = read_attributes(fbx, record, run);
        for (uint32_t left = kiln_fbx_index(kiln_fbx_number(runs, run, -1)); left && i < curve->count;
             left--, i++) {
            curve->keys[i].time_s = times->numbers[i] / fbx->ticks_per_second;
            curve->keys[i].value = (float)values->numbers[i];
            all[i] = shared;
        }
    }
}

typedef struct {
    const kiln_fbx_record *list;
    size_t at;
} cursor;

static double take(cursor *c)
{
    return kiln_fbx_number(c->list, c->at++, 0);
}

/* A letter for the tangents, then any slopes; a letter for the weights, then any of those. */
static attributes take_cubic(cursor *c)
{
    attributes a = { .flags = CUBIC | TANGENT_AUTO | TIME_INDEPENDENT | NO_OVERSHOOT };
    const double tangents = take(c);
    if (tangents != 'a') {
        a.slopes[0] = take(c);
        a.slopes[1] = take(c);
    }
    if (tangents == 't') {
        a.flags = CUBIC | TANGENT_TCB;
        a.bias = take(c);
        return a;
    }
    if (tangents == 's' || tangents == 'b')
        a.flags = CUBIC | TANGENT_USER;
    const double weighted = take(c);
    if (weighted == 'a' || weighted == 'r') {
        a.flags |= WEIGHTED_OUT;
        a.weights[0] = take(c);
    }
    if (weighted == 'a' || weighted == 'l') {
        a.flags |= WEIGHTED_NEXT_IN;
        a.weights[1] = take(c);
    }
    return a;
}

/* Version 6 has one list: each key's time, its value, and letters and numbers for the rest. */
static void read_legacy_keys(const kiln_fbx *fbx, const kiln_fbx_record *list, kiln_curve *curve,
                             attributes *all)
{
    for (cursor c = { list, 0 }; c.at + 3 <= list->number_count; curve->count++) {
        curve->keys[curve->count].time_s = take(&c) / fbx->ticks_per_second;
        curve->keys[curve->count].value = (float)take(&c);
        const double how = take(&c);
        all[curve->count] = how == 'U'   ? take_cubic(&c)
                            : how == 'C' ? (attributes){ .flags = CONSTANT | (take(&c) == 'n' ? TO_NEXT : 0) }
                                         : (attributes){ .flags = LINEAR };
    }
}

static kiln_extrapolation read_extrapolation(const kiln_fbx_record *record)
{
    const double type = kiln_fbx_number(kiln_fbx_child(record, "Type"), 0, 'C');
    const double repeats = kiln_fbx_number(kiln_fbx_child(record, "Repetition"), 0, -1);
    return (kiln_extrapolation){ type == 'K'   ? KILN_EXTEND_SLOPE
                                 : type == 'R' ? KILN_EXTEND_REPEAT
                                 : type == 'M' ? KILN_EXTEND_MIRROR
                                 : type == 'A' ? KILN_EXTEND_ACCUMULATE
                                               : KILN_EXTEND_HOLD,
                                 repeats < 0 ? INFINITY : repeats };
}

kiln_curve kiln_fbx_read_curve(const kiln_fbx *fbx, kiln_arena *arena, const kiln_fbx_record *record)
{
    const kiln_fbx_record *legacy = kiln_fbx_child(record, "Key");
    const size_t most = legacy ? legacy->number_count / 3 : kiln_fbx_count(kiln_fbx_child(record, "KeyTime"));
    kiln_curve curve = { .keys = KILN_NEW(kiln_curve_key, arena, most),
                         .before = read_extrapolation(kiln_fbx_child(record, "Pre-Extrapolation")),
                         .after = read_extrapolation(kiln_fbx_child(record, "Post-Extrapolation")) };
    attributes *all = kiln_builder_scratch(fbx->builder, most, sizeof *all);
    if (!all)
        return curve;
    if (legacy)
        read_legacy_keys(fbx, legacy, &curve, all);
    else
        read_keys(fbx, record, &curve, all);
    shape_segments(&curve, all);
    free(all);
    kiln_curve_drop_bad_keys(&curve);
    return curve;
}
