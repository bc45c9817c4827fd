#include "bake.h"

#include "motion.h"
#include "vectors.h"

#include <stdlib.h>
#include <string.h>

/* Keys this close were baked already. Their Euler angles may leap from one to the next, so what the curves do
 * between them means nothing. */
static const double baked_gap_s = 1 / 19.5;
static const double finest_gap_s = 1 / 240.0, step_gap_s = 1e-4;
static const float share_of_range = 2e-4F, share_of_value = 2e-6F;

enum { PLACEMENT_FLOATS = sizeof(kiln_placement) / sizeof(float), MAX_HALVINGS = 16 };

typedef struct {
    kiln_baker *baker;
    kiln_number_sampler *sample;
    const void *context;
    size_t width;
    float *tolerances, *probe;
} job;

static void spend(kiln_baker *baker, size_t numbers)
{
    baker->work += numbers;
    kiln_builder_has_room(baker->builder, baker->work, 1);
}

void kiln_baker_begin_clip(kiln_baker *baker, const char *name, double start_s, double stop_s)
{
    baker->start_s = start_s;
    baker->stop_s = fmax(start_s, stop_s);
    const float duration_s = (float)fmin(baker->stop_s - start_s, FLT_MAX);
    baker->clip =
        kiln_builder_add_clip(baker->builder, (kiln_clip){ .name = name, .duration_s = duration_s });
    spend(baker, baker->builder->nodes.count);
}

static void add_knot(kiln_baker *baker, double time_s)
{
    time_s = fmin(fmax(time_s, baker->start_s), baker->stop_s);
    kiln_builder_append(baker->builder, &baker->knots, &time_s, 1);
}

void kiln_baker_follow(kiln_baker *baker, const kiln_curve *curve)
{
    spend(baker, curve->count * sizeof(double));
    for (size_t i = 0; i < curve->count; i++) {
        const kiln_curve_key *key = &curve->keys[i];
        add_knot(baker, key->time_s);
        if (i + 1 < curve->count && (key->segment == KILN_SEGMENT_HOLD || key->time_s == key[1].time_s))
            add_knot(baker, key[1].time_s - step_gap_s);
        if (key->segment == KILN_SEGMENT_JUMP)
            add_knot(baker, key->time_s - step_gap_s);
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Gives how many differ, and leaves the list empty for the next use. */
static size_t take_knots(kiln_baker *baker)
{
    if (!baker->knots.count)
        return 0;
    add_knot(baker, baker->start_s);
    add_knot(baker, baker->stop_s);
    double *knots = baker->knots.items;
    qsort(knots, baker->knots.count, sizeof *knots, compare_times);
    size_t count = 1;
    for (size_t i = 1; i < baker->knots.count; i++)
        if (knots[i] > knots[count - 1])
            knots[count++] = knots[i];
    baker->knots.count = 0;
    return count;
}

static void take_sample(const job *j, double time_s, float *out)
{
    spend(j->baker, j->width);
    j->sample(j->context, time_s, out);
}

static void add_key(const job *j, double time_s, const float *values)
{
    kiln_baker *baker = j->baker;
    kiln_builder_has_room(baker->builder, baker->values.count, sizeof(float));
    kiln_builder_append(baker->builder, &baker->times, &(float){ (float)(time_s - baker->start_s) }, 1);
    kiln_builder_append(baker->builder, &baker->values, values, j->width);
}

/* The probes are uneven, so that neither an S nor a whole number of turns can pass for a line. */
static bool is_straight(const job *j, double from_s, const float *from, double to_s, const float *to)
{
    static const float shares[] = { 0.5F, 0.211F, 0.823F };
    for (size_t p = 0; p < KILN_LENGTH(shares); p++) {
        take_sample(j, from_s + shares[p] * (to_s - from_s), j->probe);
        for (size_t i = 0; i < j->width; i++)
            if (fabsf(j->probe[i] - glm_lerp(from[i], to[i], shares[p])) > j->tolerances[i])
                return false;
    }
    return true;
}

/* Adds the keys between two. `spare` has room for a sample at each halving that is left. */
static void refine(const job *j, double from_s, const float *from, double to_s, const float *to, float *spare,
                   int halvings)
{
    if (!halvings || to_s - from_s < finest_gap_s || !kiln_builder_ok(j->baker->builder) ||
        is_straight(j, from_s, from, to_s, to))
        return;
    const double middle_s = (from_s + to_s) / 2;
    take_sample(j, middle_s, spare);
    refine(j, from_s, from, middle_s, spare, spare + j->width, halvings - 1);
    add_key(j, middle_s, spare);
    refine(j, middle_s, spare, to_s, to, spare + j->width, halvings - 1);
}

static void set_tolerances(const job *j, const float *samples, size_t count)
{
    for (size_t i = 0; i < j->width; i++) {
        float least = samples[i], most = least;
        for (size_t k = 1; k < count; k++) {
            least = fminf(least, samples[k * j->width + i]);
            most = fmaxf(most, samples[k * j->width + i]);
        }
        j->tolerances[i] = share_of_range * (most - least) + share_of_value * (1 + fmaxf(most, -least));
    }
}

/* Fills the baker's times and values, and gives what the channels that use them have in common. */
static kiln_channel sample_keys(job j, kiln_channel channel)
{
    kiln_baker *baker = j.baker;
    const size_t count = take_knots(baker);
    const double *knots = baker->knots.items;
    float *samples =
        count ? kiln_builder_scratch(baker->builder, count + 2 + MAX_HALVINGS, j.width * sizeof(float))
              : NULL;
    if (!samples)
        return channel;
    j.tolerances = samples + count * j.width;
    j.probe = j.tolerances + j.width;
    for (size_t k = 0; k < count && kiln_builder_ok(baker->builder); k++)
        take_sample(&j, knots[k], samples + k * j.width);
    set_tolerances(&j, samples, count);
    baker->times.count = baker->values.count = 0;
    for (size_t k = 0; k < count; k++) {
        const float *sample = samples + k * j.width;
        add_key(&j, knots[k], sample);
        if (k + 1 < count && knots[k + 1] - knots[k] > baked_gap_s && !baker->keys_suffice)
            refine(&j, knots[k], sample, knots[k + 1], sample + j.width, j.probe + j.width, MAX_HALVINGS);
    }
    free(samples);
    channel.clip = baker->clip;
    channel.key_count = baker->times.count;
    channel.times = kiln_builder_add_times(baker->builder, baker->times.items, channel.key_count);
    return channel;
}

void kiln_baker_add_channel(kiln_baker *baker, kiln_channel channel, kiln_number_sampler *sample,
                            const void *context)
{
    channel = sample_keys((job){ baker, sample, context, .width = kiln_channel_width(&channel) }, channel);
    kiln_builder_add_channel(baker->builder, channel, baker->values.items);
}

typedef struct {
    kiln_node_sampler *sample;
    const void *context;
} node_source;

static void sample_node(const void *context, double time_s, float *out)
{
    const node_source *source = context;
    const kiln_placement placement = source->sample(source->context, time_s);
    memcpy(out, &placement, sizeof placement);
}

void kiln_baker_add_node(kiln_baker *baker, uint32_t node, kiln_node_sampler *sample, const void *context)
{
    const job j = { baker, sample_node, &(node_source){ sample, context }, .width = PLACEMENT_FLOATS };
    const kiln_timeline timeline = { .channel = sample_keys(j, (kiln_channel){ 0 }) };
    baker->keys_suffice = false;
    if (!timeline.channel.key_count || !kiln_builder_ok(baker->builder))
        return;
    const kiln_placement *keys = (const kiln_placement *)baker->values.items;
    kiln_builder_sample_trs(baker->builder, &timeline, node, &keys->trs, sizeof *keys);
    bool is_sheared =
        !kiln_matrix_is_identity(kiln_matrix_load(baker->builder->nodes.items[node - 1].transform, 0));
    for (size_t i = 0; i < timeline.channel.key_count; i++)
        is_sheared = is_sheared || kiln_placement_is_sheared(&keys[i]);
    if (is_sheared)
        kiln_builder_sample_matrices(baker->builder, &timeline, node, &keys->shear, sizeof *keys);
}

void kiln_baker_finish(kiln_baker *baker)
{
    kiln_array_finish(&baker->knots);
    kiln_array_finish(&baker->times);
    kiln_array_finish(&baker->values);
}
