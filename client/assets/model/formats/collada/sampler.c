/* sampler.c: the keys of a <sampler>. */
#include "collada.h"

#include <string.h>

typedef struct {
    kiln_attribute times, values, tangents[2]; /* a tangent is a time and a value, for each number of a key */
    const char **segments;
    size_t count, segment_count;
} keys;

static kiln_curve_handle handle_at(const kiln_attribute *tangents, size_t key, size_t part,
                                   const kiln_curve_key *from)
{
    const double *point = tangents->values + key * tangents->stride + 2 * part;
    return (kiln_curve_handle){ (float)(point[0] - from->time_s), (float)(point[1] - from->value) };
}

/* The other kinds of spline, and a Bezier without its tangents, become lines. */
static kiln_curve_key key_at(const keys *k, size_t index, size_t part)
{
    kiln_curve_key key = { .time_s = k->times.values[index * k->times.stride],
                           .value = (float)k->values.values[index * k->values.stride + part] };
    const char *segment = k->segment_count ? k->segments[KILN_MIN(index, k->segment_count - 1)] : "";
    if (strcmp(segment, "STEP") == 0)
        key.segment = KILN_SEGMENT_HOLD;
    if (k->tangents[0].count < k->count || k->tangents[1].count < k->count)
        return key;
    key.segment = strcmp(segment, "BEZIER") == 0 ? KILN_SEGMENT_BEZIER : key.segment;
    key.in = handle_at(&k->tangents[0], index, part, &key);
    key.out = handle_at(&k->tangents[1], index, part, &key);
    return key;
}

static kiln_extrapolation read_behavior(const kiln_xml *sampler, const char *attribute)
{
    static const char *const names[] = { [KILN_EXTEND_HOLD] = "CONSTANT",
                                         [KILN_EXTEND_SLOPE] = "GRADIENT",
                                         [KILN_EXTEND_REPEAT] = "CYCLE",
                                         [KILN_EXTEND_MIRROR] = "OSCILLATE",
                                         [KILN_EXTEND_ACCUMULATE] = "CYCLE_RELATIVE" };
    kiln_extend how = KILN_EXTEND_ACCUMULATE;
    while (how > KILN_EXTEND_HOLD && strcmp(kiln_xml_attribute(sampler, attribute), names[how]) != 0)
        how--;
    return (kiln_extrapolation){ how, INFINITY };
}

static kiln_attribute read_input(kiln_collada *dae, const kiln_xml *sampler, const char *semantic,
                                 size_t width)
{
    return kiln_collada_source(dae, kiln_collada_input_source(dae, sampler, semantic), width);
}

void kiln_collada_read_sampler(kiln_collada *dae, kiln_arena *arena, const kiln_xml *sampler,
                               kiln_curve *curves, size_t most)
{
    keys k = { .times = read_input(dae, sampler, "INPUT", 1),
               .values = read_input(dae, sampler, "OUTPUT", 1) };
    k.count = KILN_MIN(k.times.count, k.values.count);
    k.tangents[0] = read_input(dae, sampler, "IN_TANGENT", 2 * k.values.stride);
    k.tangents[1] = read_input(dae, sampler, "OUT_TANGENT", 2 * k.values.stride);
    k.segments =
        kiln_collada_names(arena, kiln_collada_input_source(dae, sampler, "INTERPOLATION"), &k.segment_count);
    for (size_t part = 0; part < KILN_MIN(k.values.stride, most); part++) {
        kiln_curve curve = { KILN_NEW(kiln_curve_key, arena, k.count), 0,
                             read_behavior(sampler, "pre_behavior"),
                             read_behavior(sampler, "post_behavior") };
        for (; curve.keys && curve.count < k.count; curve.count++)
            curve.keys[curve.count] = key_at(&k, curve.count, part);
        kiln_curve_drop_bad_keys(&curve);
        curves[part] = curve;
    }
}
