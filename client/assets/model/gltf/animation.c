/* animation.c: each animation becomes a clip, with the channels that move something in the scene. */
#include "accessor.h"
#include "json.h"
#include "model/motion.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    kiln_gltf *gltf;
    uint32_t *times; /* for each accessor, 1 more than its place among the form's keys, once it is there */
} reader;

/* False for a target that is outside the scene, or that only an extension can name. */
static bool read_target(kiln_gltf *gltf, const json_t *json, kiln_channel *channel)
{
    static const char *const paths[] = { "translation", "rotation", "scale", "weights", NULL };
    static const kiln_property properties[] = { KILN_PROPERTY_TRANSLATION, KILN_PROPERTY_ROTATION,
                                                KILN_PROPERTY_SCALE, KILN_PROPERTY_WEIGHTS };
    const json_t *target = kiln_gltf_object(gltf, kiln_gltf_require(gltf, json, "target"), "target");
    const kiln_gltf_item node = kiln_gltf_ref(gltf, target, "node", KILN_GLTF_NODES);
    if (!node.json || kiln_gltf_extension(gltf, target, "KHR_animation_pointer"))
        return false;
    channel->property =
        properties[kiln_gltf_choice(gltf, kiln_gltf_require(gltf, target, "path"), "path", paths)];
    const bool is_weights = channel->property == KILN_PROPERTY_WEIGHTS;
    channel->target = is_weights ? node.made->node.first_morph : node.made->node.place;
    channel->morph_count = is_weights ? node.made->node.morph_count : 0;
    return channel->target && kiln_gltf_ok(gltf);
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
        r->times[input.index] = 1 + kiln_form_add_times(r->gltf->form, times, channel->key_count);
        kiln_gltf_blame(r->gltf, input.json);
    }
    channel->times = r->times[input.index] - 1;
}

static void add_channel(reader *r, const json_t *sampler, kiln_channel channel)
{
    static const char *const interpolations[] = { "LINEAR", "STEP", "CUBICSPLINE", NULL };
    kiln_gltf *gltf = r->gltf;
    channel.interpolation = kiln_gltf_choice(gltf, sampler, "interpolation", interpolations);
    read_times(r, sampler, &channel);
    const uint64_t elements = (uint64_t)channel.key_count * KILN_MAX(channel.morph_count, 1) *
                              (channel.interpolation == KILN_INTERPOLATION_CUBIC ? 3 : 1);
    const kiln_gltf_shape shape = { channel.morph_count ? 1 : kiln_channel_width(&channel), false,
                                    KILN_MIN(elements, UINT32_MAX) };
    const kiln_gltf_item output =
        kiln_gltf_ref(gltf, kiln_gltf_require(gltf, sampler, "output"), "output", KILN_GLTF_ACCESSORS);
    const float *values = kiln_gltf_floats(gltf, output, shape);
    if (!values)
        return;
    kiln_form_add_channel(gltf->form, channel, values);
    kiln_gltf_blame(gltf, output.json);
}

static void add_animation(reader *r, const json_t *animation)
{
    kiln_gltf *gltf = r->gltf;
    const json_t *channels = kiln_gltf_array(gltf, animation, "channels");
    const json_t *samplers = kiln_gltf_array(gltf, animation, "samplers");
    const uint32_t clip = kiln_form_add_clip(
        gltf->form, (kiln_clip){ .name = kiln_gltf_string(gltf, animation, "name", NULL) });
    for (size_t i = 0; i < json_array_size(channels) && kiln_gltf_ok(gltf); i++) {
        const json_t *json = kiln_gltf_object_at(gltf, channels, i);
        const size_t sampler =
            kiln_gltf_integer(gltf, kiln_gltf_require(gltf, json, "sampler"), "sampler", 0);
        if (sampler >= json_array_size(samplers))
            kiln_gltf_fail(gltf, json, "sampler", "is %zu, but the animation has %zu samplers", sampler,
                           json_array_size(samplers));
        kiln_channel channel = { .clip = clip };
        if (read_target(gltf, json, &channel))
            add_channel(r, kiln_gltf_object_at(gltf, samplers, sampler), channel);
    }
}

void kiln_gltf_add_animations(kiln_gltf *gltf)
{
    const json_t *animations = kiln_gltf_array(gltf, gltf->root, "animations");
    reader r = { gltf,
                 kiln_form_scratch(gltf->form, kiln_gltf_count(gltf, KILN_GLTF_ACCESSORS), sizeof *r.times) };
    for (size_t i = 0; i < json_array_size(animations) && kiln_gltf_ok(gltf); i++)
        add_animation(&r, kiln_gltf_object_at(gltf, animations, i));
    free(r.times);
}
