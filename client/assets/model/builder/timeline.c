/* timeline.c: a run of a file's frames becomes a clip, and their values its channels. */
#include "motion.h"

#include <stdlib.h>
#include <string.h>

static bool check_run(kiln_form *form, const kiln_frame_run *run, uint32_t file_frames)
{
    const char *name = run->name ? run->name : "";
    if (!run->count || run->first >= file_frames || run->count > file_frames - run->first)
        kiln_form_fail(form, KILN_ERR_FILE, "clip \"%s\" has %u frames from frame %u, but there are %u", name,
                       run->count, run->first, file_frames);
    if (!run->durations_s && !(run->fps > 0 && isfinite(run->fps)))
        kiln_form_fail(form, KILN_ERR_FILE, "clip \"%s\" has %g frames a second", name, run->fps);
    return kiln_form_ok(form);
}

kiln_timeline kiln_form_add_timeline(kiln_form *form, kiln_frame_run run, uint32_t file_frames)
{
    kiln_timeline timeline = { .channel.interpolation = run.interpolation };
    if (!check_run(form, &run, file_frames))
        return timeline;
    const uint32_t loop_start = run.count - KILN_MIN(run.loop_count, run.count);
    const size_t keys = (size_t)run.count + (run.loop_count > 0);
    uint32_t *frames = kiln_form_alloc(form, keys, sizeof *frames);
    float *times = kiln_form_scratch(form, keys, sizeof *times);
    if (!times)
        return timeline;
    for (size_t key = 0; key < keys; key++) {
        const uint32_t played = key < run.count ? key : loop_start;
        frames[key] = run.first + (run.is_reversed ? run.count - 1 - played : played);
        if (key > 0)
            times[key] = run.durations_s ? times[key - 1] + run.durations_s[key - 1] : (float)key / run.fps;
    }
    timeline.channel.times = kiln_form_add_times(form, times, keys);
    timeline.channel.clip =
        kiln_form_add_clip(form, (kiln_clip){ .name = run.name,
                                              .duration_s = times[keys - 1],
                                              .loop_s = run.loop_count ? times[loop_start] : 0,
                                              .flags = run.loop_count ? 0 : KILN_CLIP_ONCE });
    timeline.channel.key_count = keys;
    timeline.frames = frames;
    free(times);
    return timeline;
}

static void sample(kiln_form *form, const kiln_timeline *timeline, uint32_t node, kiln_property property,
                   const void *values, size_t stride)
{
    kiln_channel channel = timeline->channel;
    channel.property = property;
    channel.target = node;
    const size_t width = kiln_channel_width(&channel);
    float *keys = kiln_form_scratch(form, channel.key_count, width * sizeof *keys);
    for (size_t key = 0; keys && key < channel.key_count; key++) {
        const size_t frame = timeline->frames ? timeline->frames[key] : key;
        memcpy(keys + key * width, (const char *)values + frame * stride, width * sizeof *keys);
    }
    kiln_form_add_channel(form, channel, keys);
    free(keys);
}

void kiln_form_sample_trs(kiln_form *form, const kiln_timeline *timeline, uint32_t node,
                          const kiln_trs *values, size_t stride)
{
    if (!kiln_form_ok(form))
        return;
    sample(form, timeline, node, KILN_PROPERTY_TRANSLATION, &values->translation, stride);
    sample(form, timeline, node, KILN_PROPERTY_ROTATION, &values->rotation, stride);
    sample(form, timeline, node, KILN_PROPERTY_SCALE, &values->scale, stride);
}

void kiln_form_sample_matrices(kiln_form *form, const kiln_timeline *timeline, uint32_t node,
                               const mat4s *values, size_t stride)
{
    sample(form, timeline, node, KILN_PROPERTY_TRANSFORM, values, stride);
}

void kiln_form_sample_key_frames(kiln_form *form, const kiln_timeline *timeline, uint32_t first_morph,
                                 uint32_t frame_count)
{
    kiln_channel channel = timeline->channel;
    channel.property = KILN_PROPERTY_KEY_FRAME;
    channel.target = first_morph;
    channel.morph_count = frame_count;
    float *keys = first_morph ? kiln_form_scratch(form, channel.key_count, sizeof *keys) : NULL;
    if (!keys)
        return;
    for (size_t key = 0; key < channel.key_count; key++)
        keys[key] = (float)timeline->frames[key];
    kiln_form_add_channel(form, channel, keys);
    free(keys);
}
