/* pose.c: from clips and times to the places and visibility of a rig's nodes, and the weights of its morphs.
 */
#include "rig.h"

/* Where a time falls among a channel's keys. */
typedef struct {
    size_t before, after;
    float share, span_s; /* of the way from one to the other, and its length */
} interval;

static inline interval find_interval(const float *times, size_t count, float time_s)
{
    size_t before = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        before += times[before + left / 2] <= time_s ? left / 2 : 0;
    if (before + 1 == count || time_s <= times[before])
        return (interval){ before, before, 0, 0 };
    const float span_s = times[before + 1] - times[before];
    return (interval){ before, before + 1, (time_s - times[before]) / span_s, span_s };
}

static void interpolate(const float *values, size_t width, bool cubic, interval at, float *out)
{
    const size_t key = cubic ? 3 * width : width;
    const float *a = values + at.before * key, *b = values + at.after * key, t = at.share, u = 1 - t;
    for (size_t i = 0; i < width; i++)
        out[i] = !cubic ? a[i] * u + b[i] * t
                        : a[width + i] * u * u * (1 + 2 * t) + b[width + i] * t * t * (1 + 2 * u) +
                              (a[2 * width + i] * u - b[i] * t) * t * u * at.span_s;
}

static f4 slerp(f4 a, f4 b, float t)
{
    const float cosine = dot4(a, b);
    const f4 near = cosine < 0 ? -b : b;
    /* So short an arc is straight to within rounding. */
    if (fabsf(cosine) > 0.9999F)
        return unit_quaternion(a + (near - a) * t);
    const float angle = acosf(fabsf(cosine));
    return unit_quaternion(a * sinf(angle - angle * t) + near * sinf(angle * t));
}

static void sample_node(const kiln_channel *channel, const float *values, interval at, kiln_local *node)
{
    const bool cubic = channel->interpolation == KILN_INTERPOLATION_CUBIC;
    float value[16] = { 0 };
    if (channel->property == KILN_PROPERTY_ROTATION && !cubic) {
        node->rotation = slerp(unit_quaternion(load4(values + 4 * at.before)),
                               unit_quaternion(load4(values + 4 * at.after)), at.share);
        return;
    }
    interpolate(values, kiln_channel_width(channel), cubic, at, value);
    switch (channel->property) {
    case KILN_PROPERTY_TRANSLATION: node->translation = load4(value); break;
    case KILN_PROPERTY_ROTATION: node->rotation = unit_quaternion(load4(value)); break;
    case KILN_PROPERTY_SCALE: node->scale = load4(value); break;
    default: node->transform = affine_load(value); break;
    }
}

static void sample_morphs(const kiln_channel *channel, const float *values, interval at, float *weights)
{
    if (channel->property == KILN_PROPERTY_WEIGHTS) {
        interpolate(values, channel->morph_count, channel->interpolation == KILN_INTERPOLATION_CUBIC, at,
                    weights);
        return;
    }
    memset(weights, 0, channel->morph_count * sizeof *weights);
    weights[(size_t)values[at.before]] += 1 - at.share;
    weights[(size_t)values[at.after]] += at.share;
}

/* The very end of a clip is still its end, and not yet its next start. */
static float wrap(const kiln_clip *clip, float time_s, bool once)
{
    const float loop_s = clip->duration_s - clip->loop_s;
    if (once || clip->flags & KILN_CLIP_ONCE || loop_s <= 0 || (time_s >= 0 && time_s <= clip->duration_s))
        return fminf(time_s, clip->duration_s);
    const float into = fmodf(time_s - clip->loop_s, loop_s);
    return clip->loop_s + (into < 0 ? into + loop_s : into);
}

kiln_moment kiln_rig_moment(const kiln_rig *rig, const kiln_pose *pose, bool next)
{
    const uint32_t clip = next ? pose->next_clip : pose->clip;
    const bool once = pose->flags & (next ? KILN_POSE_NEXT_ONCE : KILN_POSE_ONCE);
    return (kiln_moment){ clip, wrap(&rig->clips[clip], next ? pose->next_time_s : pose->time_s, once) };
}

static inline interval locate(const kiln_rig *rig, const kiln_channel *channel, float time_s)
{
    interval at = find_interval(rig->keys + channel->times, channel->key_count, time_s);
    at.share = channel->interpolation == KILN_INTERPOLATION_STEP ? 0 : at.share;
    return at;
}

void kiln_rig_sample(const kiln_rig *rig, const kiln_channel *channel, size_t width, float time_s, float *out)
{
    interpolate(rig->keys + channel->values, width, channel->interpolation == KILN_INTERPOLATION_CUBIC,
                locate(rig, channel, time_s), out);
}

static void sample(const kiln_rig *rig, kiln_moment moment, kiln_local *locals, float *weights)
{
    const uint32_t clip = moment.clip;
    memcpy(locals, rig->locals, (rig->node_count + 1) * sizeof *locals);
    memcpy(weights, rig->weights, kiln_rig_weight_count(rig) * sizeof *weights);
    for (size_t i = clip ? rig->clip_ends[clip - 1] : 0; i < rig->clip_ends[clip]; i++) {
        const kiln_channel *channel = &rig->channels[i];
        const interval at = locate(rig, channel, moment.time_s);
        if (channel->property < KILN_PROPERTY_WEIGHTS)
            sample_node(channel, rig->keys + channel->values, at, &locals[channel->target]);
        else if (kiln_channel_moves_morphs(channel))
            sample_morphs(channel, rig->keys + channel->values, at, &weights[channel->target]);
        else if (channel->property == KILN_PROPERTY_VISIBLE)
            kiln_rig_sample(rig, channel, 1, moment.time_s, &weights[rig->morph_count + 1 + channel->target]);
    }
}

static void blend_locals(kiln_local *a, const kiln_local *b, float t)
{
    const affine *m = &a->transform, *n = &b->transform;
    *a = (kiln_local){ { mix4(m->x, n->x, t), mix4(m->y, n->y, t), mix4(m->z, n->z, t),
                         mix4(m->origin, n->origin, t) },
                       mix4(a->translation, b->translation, t),
                       slerp(a->rotation, b->rotation, t),
                       mix4(a->scale, b->scale, t) };
}

bool kiln_poser_begin(kiln_poser *poser, const kiln_rig *rig, const kiln_pose *pose)
{
    const size_t nodes = rig->node_count + 1, weights = kiln_rig_weight_count(rig),
                 poses = pose->blend > 0 ? 2 : 1;
    poser->rig = rig;
    poser->nodes = kiln_buffer_reserve(&poser->memory,
                                       nodes * (sizeof(affine) + 1) +
                                           poses * (nodes * sizeof(kiln_local) + weights * sizeof(float)));
    if (!poser->nodes)
        return false;
    poser->locals = (kiln_local *)(poser->nodes + nodes);
    poser->weights = (float *)(poser->locals + poses * nodes);
    poser->visible = rig->can_hide ? poser->weights + rig->morph_count + 1 : NULL;
    poser->placed = memset(poser->weights + poses * weights, 0, nodes);

    sample(rig, kiln_rig_moment(rig, pose, false), poser->locals, poser->weights);
    if (poses == 1)
        return true;
    sample(rig, kiln_rig_moment(rig, pose, true), poser->locals + nodes, poser->weights + weights);
    for (size_t i = 1; i < nodes; i++)
        blend_locals(&poser->locals[i], &poser->locals[nodes + i], pose->blend);
    for (size_t i = 1; i < weights; i++)
        poser->weights[i] = poser->weights[i] * (1 - pose->blend) + poser->weights[weights + i] * pose->blend;
    return true;
}

static affine matrix_of(const kiln_local *local)
{
    const float x = local->rotation[0], y = local->rotation[1], z = local->rotation[2],
                w = local->rotation[3];
    const affine inner = {
        (f4){ 1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w) } * local->scale[0],
        (f4){ 2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w) } * local->scale[1],
        (f4){ 2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y) } * local->scale[2],
        local->translation,
    };
    return affine_times(&local->transform, &inner);
}

void kiln_poser_set_joint(kiln_poser *poser, const kiln_joint *joint)
{
    kiln_local *local = &poser->locals[joint->node];
    affine transform = affine_load(joint->transform);
    if (joint->mode == KILN_JOINT_ADDED) {
        const affine posed = matrix_of(local);
        transform = affine_times(&posed, &transform);
    } else {
        poser->placed[joint->node] = joint->mode == KILN_JOINT_MODEL;
    }
    *local = (kiln_local){ transform, .rotation = { 0, 0, 0, 1 }, .scale = { 1, 1, 1 } };
}

void kiln_poser_solve(kiln_poser *poser)
{
    poser->nodes[0] = AFFINE_IDENTITY;
    for (size_t i = 1; i <= poser->rig->node_count; i++) {
        const affine local = matrix_of(&poser->locals[i]);
        poser->nodes[i] = affine_times(&poser->nodes[poser->placed[i] ? 0 : poser->rig->parents[i]], &local);
    }
    if (!poser->visible)
        return;
    poser->visible[0] = 1;
    for (size_t i = 1; i <= poser->rig->node_count; i++)
        poser->visible[i] = poser->visible[i] >= 0.5F ? poser->visible[poser->rig->parents[i]] : 0;
}

void kiln_poser_finish(kiln_poser *poser)
{
    kiln_buffer_finish(&poser->memory);
}
