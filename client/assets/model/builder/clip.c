/* clip.c: clips, their channels and their keys. */
#include "motion.h"
#include "vectors.h"

enum { MAX_KEY_FLOATS = KILN_MAX_KEY_BYTES / sizeof(float) };

uint32_t kiln_builder_add_clip(kiln_builder *builder, kiln_clip clip)
{
    clip.name = kiln_builder_copy_text(builder, clip.name);
    return kiln_builder_push(builder, &builder->clips, &clip, "clips");
}

/* The copy lasts until more are added. */
static float *add_keys(kiln_builder *builder, const float *values, size_t count, uint32_t *start)
{
    *start = builder->keys.count;
    if (count > MAX_KEY_FLOATS - *start)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "the clips have more than %d numbers", MAX_KEY_FLOATS);
    if (kiln_builder_ok(builder) && kiln_count_finite(values, count) < count)
        kiln_builder_fail(builder, KILN_ERR_FILE, "a key has a number that is not finite");
    return kiln_builder_append(builder, &builder->keys, values, count);
}

uint32_t kiln_builder_add_times(kiln_builder *builder, const float *times, uint32_t count)
{
    uint32_t start = 0;
    const bool is_added = count && add_keys(builder, times, count, &start);
    for (uint32_t i = 1; is_added && i < count; i++)
        if (times[i] < times[i - 1])
            kiln_builder_fail(builder, KILN_ERR_FILE, "the times fall from %g s to %g s at key %u",
                              times[i - 1], times[i], i);
    return start;
}

static bool are_equal(const float *a, const float *b, size_t count)
{
    size_t i = 0;
    while (i < count && a[i] == b[i])
        i++;
    return i == count;
}

static bool is_at_rest(const kiln_builder *builder, const kiln_channel *channel, const float *value)
{
    if (channel->property > KILN_PROPERTY_WEIGHTS || builder->is_clip_source)
        return false;
    if (channel->property == KILN_PROPERTY_WEIGHTS)
        return are_equal(value, &builder->weights.items[channel->target - 1], channel->morph_count);
    const kiln_node *node = &builder->nodes.items[channel->target - 1];
    const float *const rests[] = { node->translation, node->rotation, node->scale, node->transform };
    return are_equal(value, rests[channel->property], kiln_channel_width(channel));
}

bool kiln_matrix_is_identity(mat4s matrix)
{
    const mat4s identity = glms_mat4_identity();
    return are_equal(kiln_matrix_floats(&matrix), kiln_matrix_floats(&identity), 16);
}

static bool is_matrix_alone(const kiln_node *node)
{
    const kiln_trs none = KILN_TRS_IDENTITY;
    return are_equal(node->translation, none.translation.raw, 3) &&
           are_equal(node->rotation, none.rotation.raw, 4) && are_equal(node->scale, none.scale.raw, 3);
}

static void split_matrix(kiln_node *node)
{
    const mat4s matrix = kiln_matrix_load(node->transform, 0), identity = glms_mat4_identity();
    if (kiln_matrix_is_identity(matrix) || !is_matrix_alone(node))
        return;
    const kiln_trs trs = kiln_matrix_trs(matrix);
    memcpy(node->transform, &identity, sizeof node->transform);
    memcpy(node->translation, &trs.translation, sizeof node->translation);
    memcpy(node->rotation, &trs.rotation, sizeof node->rotation);
    memcpy(node->scale, &trs.scale, sizeof node->scale);
}

void kiln_builder_add_channel(kiln_builder *builder, kiln_channel channel, const float *values)
{
    const size_t width = kiln_channel_width(&channel);
    if (!kiln_builder_ok(builder) || !channel.key_count || !width)
        return;
    kiln_clip *clip = &builder->clips.items[channel.clip - 1];
    clip->duration_s = fmaxf(clip->duration_s, builder->keys.items[channel.times + channel.key_count - 1]);

    if (channel.property < KILN_PROPERTY_TRANSFORM)
        split_matrix(&builder->nodes.items[channel.target - 1]);
    const bool is_cubic = channel.interpolation == KILN_INTERPOLATION_CUBIC;
    if (!is_cubic && are_equal(values, values + width, (channel.key_count - 1) * width)) {
        if (is_at_rest(builder, &channel, values))
            return;
        channel.key_count = 1;
    }
    const size_t count = width * channel.key_count * (is_cubic ? 3 : 1);
    float *kept = add_keys(builder, values, count, &channel.values);
    for (size_t i = 0; kept && channel.property == KILN_PROPERTY_TRANSFORM && i < count / 16; i++) {
        const mat4s matrix = kiln_matrix_make_affine(kiln_matrix_load(kept, i));
        memcpy(kept + 16 * i, &matrix, sizeof matrix);
    }
    kiln_builder_push(builder, &builder->channels, &channel, "channels");
}
