#include "morphs.h"
#include "scene.h"

#include <stdio.h>

const char *kiln_morph_label(const kiln_builder *builder, const kiln_part *part, uint32_t index,
                             char room[KILN_LABEL_BYTES])
{
    const char *name = builder->morphs.items[part->first_morph - 1 + index].name;
    snprintf(room, KILN_LABEL_BYTES, "#%u", index);
    return *name ? name : room;
}

bool kiln_part_has_key_frames(const kiln_builder *builder, const kiln_part *part)
{
    kiln_array_for_each(const kiln_channel, channel, &builder->channels)
        if (channel->property == KILN_PROPERTY_KEY_FRAME && channel->target == part->first_morph)
            return true;
    return false;
}

static uint32_t count_morphs(const kiln_builder *builder, const kiln_part *part)
{
    return part->first_morph && !kiln_part_has_key_frames(builder, part)
               ? kiln_builder_mesh_at(builder, part->mesh.id)->desc.morph_count
               : 0;
}

void kiln_scene_list_morphs(kiln_scene *scene, const kiln_builder *builder)
{
    kiln_array_for_each(const kiln_part, part, &builder->parts)
        for (uint32_t i = 0, count = count_morphs(builder, part); i < count; i++) {
            char room[KILN_LABEL_BYTES];
            json_object_set_new_nocheck(scene->morphs, kiln_morph_label(builder, part, i, room), json_true());
        }
}

const char *kiln_scene_get_morph_name(const kiln_scene *scene, uint32_t index)
{
    const char *label;
    const json_t *unused;
    json_object_foreach(scene->morphs, label, unused)
        if (index-- == 0)
            return label;
    return NULL;
}

static bool choose_weights(kiln_scene_member *member, const char *label)
{
    const kiln_builder *builder = &member->asset->builder;
    kiln_array_for_each(const kiln_part, part, &builder->parts)
        for (uint32_t i = 0, count = count_morphs(builder, part); i < count; i++) {
            char room[KILN_LABEL_BYTES];
            const uint32_t morph = part->first_morph + i;
            const kiln_weight weight = { .morph = morph,
                                         .weight =
                                             kiln_asset_get_morph(member->asset, morph)->weight <= 0.5F };
            if (strcmp(kiln_morph_label(builder, part, i, room), label) == 0 &&
                !kiln_array_append(&member->weights, &weight, 1))
                return false;
        }
    return true;
}

kiln_status kiln_scene_choose_morph(kiln_scene *scene, const char *label, kiln_error *err)
{
    if (label && !json_object_get(scene->morphs, label)) {
        kiln_error_format(err, KILN_ERR_INVALID, "there is no morph \"%.200s\"; there %s", label,
                          json_object_size(scene->morphs) ? "is" : "are none");
        for (uint32_t i = 0; i < 50 && kiln_scene_get_morph_name(scene, i); i++)
            kiln_error_append(err, "%s %s", i ? "," : "", kiln_scene_get_morph_name(scene, i));
        return KILN_ERR_INVALID;
    }
    kiln_array_for_each(kiln_scene_member, member, &scene->members) {
        member->weights.count = 0;
        if (label && !choose_weights(member, label))
            return kiln_fail_memory(err);
    }
    return KILN_OK;
}
