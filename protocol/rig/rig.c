/* rig.c: checks a model's lists against each other, and copies them. */
#include "rig.h"
#include "allowance.h"
#include "field.h"

#include <stdlib.h>

static kiln_status check_number(const char *field, uint64_t number, uint32_t count, const char *things,
                                kiln_error *err)
{
    return number <= count ? KILN_OK
                           : kiln_fail(err, KILN_ERR_INVALID, "%s is %llu, but the model has %u %s", field,
                                       (unsigned long long)number, count, things);
}

kiln_status kiln_rig_check_node(const kiln_rig *rig, const char *field, uint32_t node, kiln_error *err)
{
    return check_number(field, node, rig->node_count, "nodes", err);
}

kiln_status kiln_rig_check_morph(const kiln_rig *rig, uint32_t morph, kiln_error *err)
{
    return check_number("morph", morph, rig->morph_count, "morphs", err);
}

kiln_status kiln_rig_check_pose(const kiln_rig *rig, const kiln_pose *pose, kiln_error *err)
{
    KILN_TRY(check_number("pose.clip", pose->clip, rig->clip_count, "clips", err));
    KILN_TRY(check_number("pose.next_clip", pose->next_clip, rig->clip_count, "clips", err));
    if (!isfinite(pose->time_s) || !isfinite(pose->next_time_s) || !(pose->blend >= 0 && pose->blend <= 1))
        return kiln_fail(err, KILN_ERR_INVALID,
                         "pose has the times %g and %g, and the blend %g; use finite times, and 0 to 1",
                         pose->time_s, pose->next_time_s, pose->blend);
    return KILN_OK;
}

/* The rig as it is filled. Each list's reader takes item i of the desc. */
typedef struct {
    kiln_rig *rig;
    const kiln_model_desc *desc;
    char *text; /* where the next name goes */
    uint64_t keys_checked;
} builder;

typedef kiln_status item_reader(builder *b, uint32_t i, kiln_error *err);

static const char *keep_name(builder *b, const char *name)
{
    const char *kept = b->text;
    b->text = stpcpy(b->text, name ? name : "") + 1;
    return kept;
}

static kiln_status read_node(builder *b, uint32_t i, kiln_error *err)
{
    kiln_node node;
    KILN_LIST_ITEM(&node, b->desc->nodes, b->desc->node_stride, i);
    if (node.parent > i)
        return kiln_fail(err, KILN_ERR_INVALID, "parent is %u; use an earlier node, 0 to %u", node.parent, i);
    const f4 scale = load3(node.scale);
    b->rig->locals[i + 1] =
        (kiln_local){ affine_load(node.transform), load3(node.translation),
                      unit_quaternion(load4(node.rotation)),
                      node.flags & KILN_NODE_LITERAL ? scale : or_default(scale, (f4){ 1, 1, 1 }) };
    b->rig->parents[i + 1] = node.parent;
    b->rig->weights[b->rig->morph_count + 2 + i] = node.flags & KILN_NODE_HIDDEN ? 0 : 1;
    b->rig->can_hide |= (node.flags & KILN_NODE_HIDDEN) != 0;
    b->rig->node_names[i + 1] = keep_name(b, node.name);
    return KILN_OK;
}

static kiln_status read_bone(builder *b, uint32_t i, kiln_error *err)
{
    kiln_bone bone;
    KILN_LIST_ITEM(&bone, b->desc->bones, b->desc->bone_stride, i);
    b->rig->bones[i + 1] = (kiln_rig_bone){ affine_load(bone.inverse_bind), bone.node };
    return kiln_rig_check_node(b->rig, "node", bone.node, err);
}

static kiln_status read_morph(builder *b, uint32_t i, kiln_error *err)
{
    (void)err;
    kiln_morph morph;
    KILN_LIST_ITEM(&morph, b->desc->morphs, b->desc->morph_stride, i);
    b->rig->weights[i + 1] = morph.weight;
    b->rig->morph_names[i + 1] = keep_name(b, morph.name);
    return KILN_OK;
}

static kiln_status read_clip(builder *b, uint32_t i, kiln_error *err)
{
    kiln_clip *clip = &b->rig->clips[i + 1];
    KILN_LIST_ITEM(clip, b->desc->clips, b->desc->clip_stride, i);
    clip->name = keep_name(b, clip->name);
    if (clip->loop_s > clip->duration_s)
        return kiln_fail(err, KILN_ERR_INVALID, "loop_s is %g, after the clip's end at %g", clip->loop_s,
                         clip->duration_s);
    return KILN_OK;
}

static kiln_status check_part(builder *b, uint32_t i, kiln_error *err)
{
    kiln_part part;
    KILN_LIST_ITEM(&part, b->desc->parts, b->desc->part_stride, i);
    KILN_TRY(kiln_rig_check_node(b->rig, "node", part.node, err));
    KILN_TRY(check_number("first_bone", part.first_bone, b->rig->bone_count, "bones", err));
    return check_number("first_morph", part.first_morph, b->rig->morph_count, "morphs", err);
}

static kiln_status check_keys(builder *b, const kiln_channel *channel, kiln_error *err)
{
    const uint64_t floats = b->desc->key_bytes / sizeof(float), keys = channel->key_count;
    const bool cubic = channel->interpolation == KILN_INTERPOLATION_CUBIC;
    if (channel->times + keys > floats ||
        channel->values + keys * kiln_channel_width(channel) * (cubic ? 3 : 1) > floats)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "key_count is %u, which runs past the model's %llu floats of keys",
                         channel->key_count, (unsigned long long)floats);
    /* Channels may share their keys, so their bytes do not bound this. */
    if ((b->keys_checked += keys) > KILN_MAX_KEYS)
        return kiln_fail(err, KILN_ERR_LIMIT, "key_count brings the channels' keys to %llu; the limit is %d",
                         (unsigned long long)b->keys_checked, KILN_MAX_KEYS);
    const float *times = b->rig->keys + channel->times, *values = b->rig->keys + channel->values;
    for (size_t k = 1; k < keys; k++)
        if (times[k] < times[k - 1])
            return kiln_fail(err, KILN_ERR_INVALID, "times fall from %g to %g at key %zu", times[k - 1],
                             times[k], k);
    if (channel->property != KILN_PROPERTY_KEY_FRAME)
        return KILN_OK;
    if (cubic)
        return kiln_fail(err, KILN_ERR_INVALID, "interpolation is cubic; key frames take linear or step");
    for (size_t k = 0; k < keys; k++)
        if (values[k] < 0 || values[k] >= (float)channel->morph_count || values[k] != floorf(values[k]))
            return kiln_fail(err, KILN_ERR_INVALID, "values has %g at key %zu; use a whole number under %u",
                             values[k], k, channel->morph_count);
    return KILN_OK;
}

static kiln_status check_material(const builder *b, const kiln_channel *channel, kiln_error *err)
{
    KILN_TRY(check_number("target", channel->target, b->desc->part_count, "parts", err));
    kiln_part part;
    KILN_LIST_ITEM(&part, b->desc->parts, b->desc->part_stride, channel->target - 1);
    if (!part.material.id)
        return kiln_fail(err, KILN_ERR_INVALID, "target is %u, a part with no material; parts count from 1",
                         channel->target);
    if (!kiln_channel_width(channel))
        return kiln_fail(err, KILN_ERR_INVALID,
                         "field is \"%.60s\"; name numbers of a material, as in roughness, base_color[3], "
                         "emissive_strength, or normal_map.offset, .rotation_rad or .scale",
                         channel->field ? channel->field : "");
    return KILN_OK;
}

/* Also counts each clip's channels, in the place of the next clip's end. */
static kiln_status check_channel(builder *b, uint32_t i, kiln_error *err)
{
    kiln_channel channel;
    KILN_LIST_ITEM(&channel, b->desc->channels, b->desc->channel_stride, i);
    KILN_TRY(check_number("clip", channel.clip, b->rig->clip_count, "clips", err));
    if (channel.property == KILN_PROPERTY_MATERIAL)
        KILN_TRY(check_material(b, &channel, err));
    else if (!kiln_channel_moves_morphs(&channel))
        KILN_TRY(kiln_rig_check_node(b->rig, "target", channel.target, err));
    else
        KILN_TRY(check_number("morph_count's last morph", channel.target - 1 + channel.morph_count,
                              b->rig->morph_count, "morphs", err));
    b->rig->can_hide |= channel.property == KILN_PROPERTY_VISIBLE;
    b->rig->clip_ends[channel.clip + 1]++;
    return check_keys(b, &channel, err);
}

static void sort_channels(builder *b)
{
    uint32_t *next = b->rig->clip_ends;
    for (size_t clip = 1; clip <= b->rig->clip_count; clip++)
        next[clip] += next[clip - 1];
    for (size_t i = 0; i < b->desc->channel_count; i++) {
        kiln_channel channel;
        KILN_LIST_ITEM(&channel, b->desc->channels, b->desc->channel_stride, i);
        channel.field = channel.field ? keep_name(b, channel.field) : NULL;
        b->rig->channels[next[channel.clip]++] = channel;
    }
}

static void find_durations(kiln_rig *rig)
{
    for (size_t number = 1; number <= rig->clip_count; number++) {
        kiln_clip *clip = &rig->clips[number];
        const bool is_given = clip->duration_s > 0;
        for (size_t i = rig->clip_ends[number - 1]; !is_given && i < rig->clip_ends[number]; i++) {
            const kiln_channel *channel = &rig->channels[i];
            clip->duration_s = fmaxf(clip->duration_s, rig->keys[channel->times + channel->key_count - 1]);
        }
    }
}

static void find_busiest_clip(kiln_rig *rig)
{
    for (size_t clip = 1; clip <= rig->clip_count; clip++) {
        uint64_t count = 0;
        for (size_t i = rig->clip_ends[clip - 1]; i < rig->clip_ends[clip]; i++)
            count +=
                kiln_channel_moves_morphs(&rig->channels[i]) ? KILN_MAX(rig->channels[i].morph_count, 1) : 1;
        rig->busiest_clip = KILN_MAX(rig->busiest_clip, count);
    }
}

static size_t name_bytes(const void *items, size_t count, size_t stride, size_t offset)
{
    size_t bytes = count;
    for (size_t i = 0; offset + sizeof(char *) <= stride && i < count; i++) {
        const char *name;
        memcpy(&name, (const char *)items + i * stride + offset, sizeof name);
        bytes += name ? strlen(name) : 0;
    }
    return bytes;
}

/* One zeroed block, with the most strictly aligned lists first. */
static bool allocate(builder *b)
{
    const kiln_model_desc *d = b->desc;
    kiln_rig *rig = b->rig;
    const size_t nodes = d->node_count + 1, morphs = d->morph_count + 1;
    const struct {
        void *list;
        size_t bytes;
    } plan[] = {
        { &rig->locals, nodes * sizeof(kiln_local) },
        { &rig->bones, (d->bone_count + 1) * sizeof(kiln_rig_bone) },
        { &rig->clips, (d->clip_count + 1) * sizeof(kiln_clip) },
        { &rig->channels, d->channel_count * sizeof(kiln_channel) },
        { &rig->node_names, nodes * sizeof(char *) },
        { &rig->morph_names, morphs * sizeof(char *) },
        { &rig->parents, nodes * sizeof(uint32_t) },
        { &rig->weights, (morphs + nodes) * sizeof(float) },
        { &rig->clip_ends, (d->clip_count + 2) * sizeof(uint32_t) },
        { &rig->keys, d->key_bytes },
        { &b->text,
          1 + name_bytes(d->nodes, d->node_count, d->node_stride, offsetof(kiln_node, name)) +
              name_bytes(d->morphs, d->morph_count, d->morph_stride, offsetof(kiln_morph, name)) +
              name_bytes(d->clips, d->clip_count, d->clip_stride, offsetof(kiln_clip, name)) +
              name_bytes(d->channels, d->channel_count, d->channel_stride, offsetof(kiln_channel, field)) },
    };
    for (size_t i = 0; i < KILN_LENGTH(plan); i++)
        rig->bytes += plan[i].bytes;
    char *block = kiln_allowance_take(rig->bytes) ? calloc(1, rig->bytes) : NULL;
    for (size_t i = 0; block && i < KILN_LENGTH(plan); block += plan[i++].bytes)
        memcpy(plan[i].list, &block, sizeof block);
    return rig->locals != NULL;
}

static kiln_status fill(builder *b, kiln_error *err)
{
    const kiln_model_desc *d = b->desc;
    kiln_rig *rig = b->rig;
    if (d->key_bytes > KILN_MAX_KEY_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT, "keys has %llu bytes; the limit is %d",
                         (unsigned long long)d->key_bytes, KILN_MAX_KEY_BYTES);
    if (d->key_bytes % sizeof(float))
        return kiln_fail(err, KILN_ERR_INVALID, "keys is cut off: its bytes are not a multiple of 4");
    if (!allocate(b))
        return kiln_fail_memory(err);
    if (d->key_bytes)
        memcpy(rig->keys, d->keys, d->key_bytes);
    for (size_t i = 0; i < d->key_bytes / sizeof(float); i++)
        if (!isfinite(rig->keys[i]))
            return kiln_fail(err, KILN_ERR_INVALID, "keys[%zu] is NaN or infinite; use finite numbers", i);

    rig->node_names[0] = rig->morph_names[0] = rig->clips[0].name = keep_name(b, NULL);
    const struct {
        const char *name;
        uint32_t count;
        item_reader *read;
    } lists[] = { { "nodes", d->node_count, read_node },    { "bones", d->bone_count, read_bone },
                  { "morphs", d->morph_count, read_morph }, { "clips", d->clip_count, read_clip },
                  { "parts", d->part_count, check_part },   { "channels", d->channel_count, check_channel } };
    for (size_t list = 0; list < KILN_LENGTH(lists); list++)
        for (uint32_t i = 0; i < lists[list].count; i++) {
            const kiln_status status = lists[list].read(b, i, err);
            if (status) {
                kiln_error_prefix(err, "%s[%u].", lists[list].name, i);
                return status;
            }
        }
    sort_channels(b);
    find_durations(rig);
    find_busiest_clip(rig);
    return KILN_OK;
}

kiln_status kiln_rig_init(kiln_rig *rig, const kiln_model_desc *desc, kiln_error *err)
{
    *rig =
        (kiln_rig){ desc->node_count, desc->bone_count, desc->morph_count, .clip_count = desc->clip_count };
    const kiln_status status = fill(&(builder){ rig, desc, NULL, 0 }, err);
    if (status)
        kiln_rig_finish(rig);
    return status;
}

void kiln_rig_finish(kiln_rig *rig)
{
    free(rig->locals);
    *rig = (kiln_rig){ 0 };
}
