/* timeline.c: a run of a file's frames becomes a clip, and their values its channels. */
#include "motion.h"

#include <stdlib.h>
#include <string.h>

static bool check_run(kiln_builder *builder, const kiln_frame_run *run, uint32_t file_frames)
{
    const char *name = run->name ? run->name : "";
    if (!run->count || run->first >= file_frames || run->count > file_frames - run->first)
        kiln_builder_fail(builder, KILN_ERR_FILE, "clip \"%s\" has %u frames from frame %u, but there are %u",
                          name, run->count, run->first, file_frames);
    if (!run->durations_s && !(run->fps > 0 && isfinite(run->fps)))
        kiln_builder_fail(builder, KILN_ERR_FILE, "clip \"%s\" has %g frames a second", name, run->fps);
    return kiln_builder_ok(builder);
}

kiln_timeline kiln_builder_add_timeline(kiln_builder *builder, kiln_frame_run run, uint32_t file_frames)
{
    kiln_timeline timeline = { .channel.interpolation = run.interpolation };
    if (!check_run(builder, &run, file_frames))
        return timeline;
    const uint32_t loop_start = run.count - KILN_MIN(run.loop_count, run.count);
    const size_t keys = (size_t)run.count + (run.loop_count > 0);
    uint32_t *frames = kiln_builder_alloc(builder, keys, sizeof *frames);
    float *times = kiln_builder_scratch(builder, keys, sizeof *times);
    if (!times)
        return timeline;
    for (size_t key = 0; key < keys; key++) {
        const uint32_t played = key < run.count ? key : loop_start;
        frames[key] = run.first + (run.is_reversed ? run.count - 1 - played : played);
        if (key > 0)
            times[key] = run.durations_s ? times[key - 1] + run.durations_s[key - 1] : (float)key / run.fps;
    }
    timeline.channel.times = kiln_builder_add_times(builder, times, keys);
    timeline.channel.clip =
        kiln_builder_add_clip(builder, (kiln_clip){ .name = run.name,
                                                    .duration_s = times[keys - 1],
                                                    .loop_s = run.loop_count ? times[loop_start] : 0,
                                                    .flags = run.loop_count ? 0 : KILN_CLIP_ONCE });
    timeline.channel.key_count = keys;
    timeline.frames = frames;
    free(times);
    return timeline;
}

static void sample(kiln_builder *builder, const kiln_timeline *timeline, uint32_t node,
                   kiln_property property, const void *values, size_t stride)
{
    kiln_channel channel = timeline->channel;
    channel.property = property;
    channel.target = node;
    const size_t width = kiln_channel_width(&channel);
    float *keys = kiln_builder_scratch(builder, channel.key_count, width * sizeof *keys);
    for (size_t key = 0; keys && key < channel.key_count; key++) {
        const size_t frame = timeline->frames ? timeline->frames[key] : key;
        memcpy(keys + key * width, (const char *)values + frame * stride, width * sizeof *keys);
    }
    kiln_builder_add_channel(builder, channel, keys);
    free(keys);
}

void kiln_builder_sample_trs(kiln_builder *builder, const kiln_timeline *timeline, uint32_t node,
                             const kiln_trs *values, size_t stride)
{
    if (!kiln_builder_ok(builder))
        return;
    sample(builder, timeline, node, KILN_PROPERTY_TRANSLATION, &values->translation, stride);
    sample(builder, timeline, node, KILN_PROPERTY_ROTATION, &values->rotation, stride);
    sample(builder, timeline, node, KILN_PROPERTY_SCALE, &values->scale, stride);
}

void kiln_builder_sample_matrices(kiln_builder *builder, const kiln_timeline *timeline, uint32_t node,
                                  const mat4s *values, size_t stride)
{
    sample(builder, timeline, node, KILN_PROPERTY_TRANSFORM, values, stride);
}

void kiln_builder_sample_key_frames(kiln_builder *builder, const kiln_timeline *timeline,
                                    uint32_t first_morph, uint32_t frame_count)
{
    kiln_channel channel = timeline->channel;
    channel.property = KILN_PROPERTY_KEY_FRAME;
    channel.target = first_morph;
    channel.morph_count = frame_count;
    float *keys = first_morph ? kiln_builder_scratch(builder, channel.key_count, sizeof *keys) : NULL;
    if (!keys)
        return;
    for (size_t key = 0; key < channel.key_count; key++)
        keys[key] = (float)timeline->frames[key];
    kiln_builder_add_channel(builder, channel, keys);
    free(keys);
}
