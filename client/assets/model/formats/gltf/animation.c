/* animation.c: each animation becomes a clip, with the channels that move something in the scene. */
#include "accessor.h"
#include "json.h"
#include "motion.h"
#include "pointer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    kiln_gltf *gltf;
    uint32_t *times; /* for each accessor, 1 more than its place among the builder's keys, once it is there */
} reader;

/* A node and a path say what a pointer would. */
static kiln_gltf_pointer read_target(kiln_gltf *gltf, const json_t *channel)
{
    static const char *const paths[] = { "translation", "rotation", "scale", "weights", NULL };
    const json_t *target = kiln_gltf_object(gltf, kiln_gltf_require(gltf, channel, "target"), "target");
    const kiln_gltf_pointer pointer = kiln_gltf_read_pointer(gltf, target);
    const kiln_gltf_item node = kiln_gltf_ref(gltf, target, "node", KILN_GLTF_NODES);
    if (pointer.text || !node.json)
        return pointer;
    const char *path = paths[kiln_gltf_choice(gltf, kiln_gltf_require(gltf, target, "path"), "path", paths)];
    return (kiln_gltf_pointer){ path, KILN_GLTF_NODES, node, path };
}

static void read_times(reader *r, const json_t *sampler, kiln_channel *channel)
{
    const kiln_gltf_item input =
        kiln_gltf_ref(r->gltf, kiln_gltf_require(r->gltf, sampler, "input"), "input", KILN_GLTF_ACCESSORS);
    const float *times = kiln_gltf_floats(r->gltf, input, (kiln_gltf_shape){ 1, false, 1 });
    if (!times)
        return;
    channel->key_count = kiln_gltf_accessor_count(r->gltf, input);
    if (!r->times[input.index]) {
        r->times[input.index] = 1 + kiln_builder_add_times(r->gltf->builder, times, channel->key_count);
        kiln_gltf_prefix_error(r->gltf, input.json);
    }
    channel->times = r->times[input.index] - 1;
}

/* Into the builder's units. Any number but 0 is true. */
static void add_converted(kiln_builder *builder, const kiln_gltf_target *target, const float *values,
                          size_t count)
{
    float *converted = kiln_builder_scratch(builder, count, sizeof *converted);
    for (size_t i = 0; converted && i < count; i++)
        converted[i] = target->gain ? values[i] * target->gain : (float)(values[i] != 0);
    kiln_builder_add_channel(builder, target->channel, converted);
    free(converted);
}

static void add_channel(reader *r, const json_t *sampler, kiln_gltf_target target)
{
    static const char *const interpolations[] = { "LINEAR", "STEP", "CUBICSPLINE", NULL };
    kiln_gltf *gltf = r->gltf;
    kiln_channel *channel = &target.channel;
    const bool is_switch = channel->property == KILN_PROPERTY_VISIBLE;
    channel->interpolation = kiln_gltf_choice(gltf, sampler, "interpolation", interpolations);
    if (is_switch && channel->interpolation == KILN_INTERPOLATION_LINEAR) /* a sampler that does not say */
        channel->interpolation = KILN_INTERPOLATION_STEP;
    read_times(r, sampler, channel);
    const size_t width = kiln_channel_width(channel), components = target.is_per_morph ? 1 : width;
    const uint64_t floats =
        (uint64_t)channel->key_count * width * (channel->interpolation == KILN_INTERPOLATION_CUBIC ? 3 : 1);
    const kiln_gltf_item output =
        kiln_gltf_ref(gltf, kiln_gltf_require(gltf, sampler, "output"), "output", KILN_GLTF_ACCESSORS);
    const float *values = kiln_gltf_floats(
        gltf, output, (kiln_gltf_shape){ components, false, KILN_MIN(floats / components, UINT32_MAX) });
    if (!values)
        return;
    if (is_switch || target.gain)
        add_converted(gltf->builder, &target, values, floats);
    else
        kiln_builder_add_channel(gltf->builder, *channel, values);
    kiln_gltf_prefix_error(gltf, output.json);
}

/* A later channel of the same field takes this one's place. */
static void hold_partner(kiln_gltf *gltf, kiln_gltf_pointer pointer, kiln_channel channel)
{
    float rest[3] = { 0 };
    if (!kiln_gltf_find_partner(gltf, pointer, &channel, rest))
        return;
    channel.key_count = 1;
    channel.times = kiln_builder_add_times(gltf->builder, &(float){ 0 }, 1);
    kiln_builder_add_channel(gltf->builder, channel, rest);
}

static const json_t *find_sampler(kiln_gltf *gltf, const json_t *animation, const json_t *channel)
{
    const json_t *samplers = kiln_gltf_array(gltf, animation, "samplers");
    const size_t index = kiln_gltf_integer(gltf, kiln_gltf_require(gltf, channel, "sampler"), "sampler", 0);
    if (index >= json_array_size(samplers))
        kiln_gltf_fail(gltf, channel, "sampler", "is %zu, but the animation has %zu samplers", index,
                       json_array_size(samplers));
    return kiln_gltf_object_at(gltf, samplers, index);
}

static void add_animation(reader *r, const json_t *animation)
{
    enum { PARTNERS, CHANNELS };
    kiln_gltf *gltf = r->gltf;
    const json_t *channels = kiln_gltf_array(gltf, animation, "channels");
    const uint32_t clip = kiln_builder_add_clip(
        gltf->builder, (kiln_clip){ .name = kiln_gltf_string(gltf, animation, "name", NULL) });
    for (int pass = gltf->has_moving_materials ? PARTNERS : CHANNELS; pass <= CHANNELS; pass++)
        for (size_t i = 0; i < json_array_size(channels) && kiln_gltf_ok(gltf); i++) {
            const json_t *json = kiln_gltf_object_at(gltf, channels, i);
            const json_t *sampler = find_sampler(gltf, animation, json);
            const kiln_gltf_pointer pointer = read_target(gltf, json);
            if (!pointer.text || !kiln_gltf_ok(gltf))
                continue;
            kiln_gltf_target target = kiln_gltf_follow_pointer(gltf, pointer);
            target.channel.clip = clip;
            if (pass == PARTNERS)
                hold_partner(gltf, pointer, target.channel);
            else if (target.channel.target)
                add_channel(r, sampler, target);
        }
}

void kiln_gltf_add_animations(kiln_gltf *gltf)
{
    const json_t *animations = kiln_gltf_array(gltf, gltf->root, "animations");
    reader r = { gltf, kiln_builder_scratch(gltf->builder, kiln_gltf_count(gltf, KILN_GLTF_ACCESSORS),
                                            sizeof *r.times) };
    for (size_t i = 0; i < json_array_size(animations) && kiln_gltf_ok(gltf); i++)
        add_animation(&r, kiln_gltf_object_at(gltf, animations, i));
    free(r.times);
}
