/* animation.c: assimp's animations become clips. */
#include "import.h"
#include "model/motion.h"

#include <stdlib.h>
#include <string.h>

/* A channel as its keys are gathered. */
typedef struct {
    kiln_import *import;
    kiln_channel channel;
    double first_tick, ticks_per_second;
    kiln_buffer times, values;
} track;

/* assimp leaves the keys in the file's order; one that steps back in time is dropped. */
static void add_key(track *t, double ticks, const void *value)
{
    const float time_s = (float)((ticks - t->first_tick) / t->ticks_per_second);
    const size_t count = KILN_COUNT(float, &t->times);
    if (count && time_s < *KILN_AT(float, &t->times, count - 1))
        return;
    kiln_form_append(t->import->form, &t->values, value, kiln_channel_width(&t->channel) * sizeof(float));
    kiln_form_append(t->import->form, &t->times, &time_s, sizeof time_s);
}

static void add_channel(track *t)
{
    t->channel.key_count = KILN_COUNT(float, &t->times);
    t->channel.times = kiln_form_add_times(t->import->form, t->times.data, t->channel.key_count);
    kiln_form_add_channel(t->import->form, t->channel, t->values.data);
    t->times.size = t->values.size = 0;
}

static void add_vectors(track *t, kiln_property property, const struct aiVectorKey *keys, uint32_t count)
{
    t->channel.property = property;
    for (uint32_t k = 0; keys && k < count; k++)
        add_key(t, keys[k].mTime, &keys[k].mValue);
    add_channel(t);
}

static void add_node_keys(track *t, const struct aiNodeAnim *keys)
{
    t->channel.target = kiln_form_find_node(t->import->form, keys->mNodeName.data);
    t->channel.morph_count = 0;
    if (!t->channel.target)
        return;
    add_vectors(t, KILN_PROPERTY_TRANSLATION, keys->mPositionKeys, keys->mNumPositionKeys);
    add_vectors(t, KILN_PROPERTY_SCALE, keys->mScalingKeys, keys->mNumScalingKeys);
    t->channel.property = KILN_PROPERTY_ROTATION;
    for (uint32_t k = 0; keys->mRotationKeys && k < keys->mNumRotationKeys; k++) {
        const struct aiQuaternion *q = &keys->mRotationKeys[k].mValue;
        add_key(t, keys->mRotationKeys[k].mTime, (float[]){ q->x, q->y, q->z, q->w });
    }
    add_channel(t);
}

/* FBX's have a star and a number after the node's name. */
static uint32_t find_morphed_node(const kiln_form *form, struct aiString name)
{
    const uint32_t node = kiln_form_find_node(form, name.data);
    char *star = strrchr(name.data, '*');
    if (node || !star)
        return node;
    *star = '\0';
    return kiln_form_find_node(form, name.data);
}

/* A key lists only the morphs that have a value at its time, so each morph gets a channel of its own. */
static void add_morph_keys(track *t, const struct aiMeshMorphAnim *keys)
{
    const uint32_t place = find_morphed_node(t->import->form, keys->mName);
    if (!place)
        return;
    const kiln_import_node *node = KILN_AT(kiln_import_node, &t->import->nodes, place - 1);
    t->channel.property = KILN_PROPERTY_WEIGHTS;
    t->channel.morph_count = 1;
    for (uint32_t morph = 0; morph < node->morph_count; morph++) {
        t->channel.target = node->first_morph + morph;
        for (const struct aiMeshMorphKey *key = keys->mKeys; key && key < keys->mKeys + keys->mNumKeys; key++)
            for (uint32_t i = 0; i < key->mNumValuesAndWeights; i++)
                if (key->mValues[i] == morph)
                    add_key(t, key->mTime, &(float){ (float)key->mWeights[i] });
        add_channel(t);
    }
}

static void add_animation(kiln_import *import, const struct aiAnimation *animation, uint32_t clip)
{
    const double usual_ticks_per_second = 25;
    track t = { import, .channel.clip = clip };
    t.ticks_per_second = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : usual_ticks_per_second;
    /* Given only morphs and no range of time, assimp starts at a huge tick and ends at minus that. */
    t.first_tick = fmin(animation->mDuration / 2, 0);
    kiln_clip *added = KILN_AT(kiln_clip, &import->form->clips, clip - 1);
    added->duration_s =
        (float)fmin(fmax(added->duration_s, animation->mDuration / t.ticks_per_second), FLT_MAX);
    for (uint32_t i = 0; i < animation->mNumChannels && kiln_form_ok(import->form); i++)
        add_node_keys(&t, animation->mChannels[i]);
    for (uint32_t i = 0; i < animation->mNumMorphMeshChannels && kiln_form_ok(import->form); i++)
        add_morph_keys(&t, animation->mMorphMeshChannels[i]);
    kiln_buffer_finish(&t.times);
    kiln_buffer_finish(&t.values);
}

/* A Collada file's animations all play together unless it has clips, but assimp may still list them apart. */
void kiln_import_add_animations(kiln_import *import)
{
    static const char tag[] = "<animation_clip";
    const bool is_one = strcasecmp(import->extension, "dae") == 0 &&
                        !memmem(import->file.bytes, import->file.size, tag, strlen(tag));
    for (uint32_t i = 0, clip = 0; i < import->scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = import->scene->mAnimations[i];
        if (!clip || !is_one)
            clip = kiln_form_add_clip(import->form, (kiln_clip){ .name = animation->mName.data });
        if (kiln_form_ok(import->form))
            add_animation(import, animation, clip);
    }
}
