#include "material_animation.h"

#include <float.h>

enum { EFFORT_OF_A_COPY = 32 };

typedef struct kiln_moved_material {
    const material_resource *original;
    uint32_t first_channel; /* counted from 1 */
} moved_material;

typedef struct kiln_material_channel {
    const kiln_channel *channel;
    kiln_material_field field;
    uint32_t next; /* of the same material, counted from 1 */
} material_channel;

typedef struct {
    bool is_moved;
    float rotation_rad, scale[2];
} map_shape;

/* A material as a clip's channels leave it. */
typedef struct {
    kiln_material_desc desc;
    float emissive_strength;
    map_shape shapes[KILN_MAP_COUNT];
} material_sample;

uint32_t kiln_material_animation_find(const kiln_material_animation *motion,
                                      const material_resource *material)
{
    const uint32_t place = material ? material->moved_as : 0;
    return place && place <= motion->materials.count &&
                   motion->materials.items[place - 1].original == material
               ? place
               : 0;
}

bool kiln_material_animation_prepend(kiln_material_animation *motion, const kiln_channel *channel,
                                     material_resource *material)
{
    if (!kiln_material_animation_find(motion, material)) {
        if (!kiln_array_append(&motion->materials, &(moved_material){ .original = material }, 1))
            return false;
        material->moved_as = motion->materials.count;
    }
    moved_material *moved = &motion->materials.items[material->moved_as - 1];
    const material_channel added = { channel, kiln_material_field_find(channel->field),
                                     moved->first_channel };
    if (!kiln_array_append(&motion->channels, &added, 1))
        return false;
    moved->first_channel = motion->channels.count;
    return true;
}

size_t kiln_material_animation_effort(const kiln_material_animation *motion)
{
    return motion->materials.count * EFFORT_OF_A_COPY + motion->channels.count;
}

/* Where a field's values go. */
static float *floats_of(material_sample *sample, const kiln_material_field *field)
{
    char *member = (char *)&sample->desc + field->offset;
    if (field->move == KILN_MOVES_FLOATS)
        return (float *)member;
    if (field->move == KILN_MOVES_EMISSIVE_STRENGTH)
        return &sample->emissive_strength;
    if (field->move == KILN_MOVES_MAP_OFFSET)
        return ((kiln_map *)member)->transform + 4;
    size_t map = 0;
    while ((char *)kiln_material_map_at(&sample->desc, map) != member)
        map++;
    map_shape *shape = &sample->shapes[map];
    if (!shape->is_moved)
        *shape = (map_shape){ true, 0, { 1, 1 } };
    return field->move == KILN_MOVES_MAP_SCALE ? shape->scale : &shape->rotation_rad;
}

/* Scale, then rotation. With v pointing down, that is counter-clockwise. */
static void shape_map(kiln_map *map, const map_shape *shape)
{
    const float c = cosf(shape->rotation_rad), s = sinf(shape->rotation_rad);
    store4(map->transform,
           (f4){ c, -s, s, c } * (f4){ shape->scale[0], shape->scale[0], shape->scale[1], shape->scale[1] });
}

static void play(const kiln_material_animation *motion, const moved_material *moved, const kiln_rig *rig,
                 kiln_moment moment, material_resource *copy)
{
    material_sample sample = { moved->original->desc, .emissive_strength = 1 };
    for (uint32_t next = moved->first_channel; next;) {
        const material_channel *each = &motion->channels.items[next - 1];
        next = each->next;
        if (each->channel->clip != moment.clip)
            continue;
        float *values = floats_of(&sample, &each->field);
        kiln_rig_sample(rig, each->channel, each->field.width, moment.time_s, values);
        for (size_t i = 0; i < each->field.width; i++)
            values[i] = fminf(fmaxf(values[i], each->field.min), each->field.max);
    }
    float *emissive = sample.desc.emissive;
    store3(emissive, min4(load3(emissive) * sample.emissive_strength, (f4){ 0 } + FLT_MAX));
    for (size_t map = 0; map < KILN_MAP_COUNT; map++)
        if (sample.shapes[map].is_moved)
            shape_map(kiln_material_map_at(&sample.desc, map), &sample.shapes[map]);
    *copy = *moved->original;
    copy->frame = 0;
    kiln_material_set_factors(copy, &sample.desc);
}

/* What shaders read is blended, since there no 0 stands for a default. */
static void blend(material_resource *a, const material_resource *b, float share)
{
    for (size_t i = 0; i < sizeof a->uniforms; i += sizeof(f4)) {
        float *own = (float *)((char *)&a->uniforms + i);
        store4(own, mix4(load4(own), load4((const float *)((const char *)&b->uniforms + i)), share));
    }
    a->variant.features |= b->variant.features;
    a->variant.maps_transformed |= b->variant.maps_transformed;
}

bool kiln_material_animation_pose(const kiln_material_animation *motion, const kiln_rig *rig,
                                  const kiln_pose *pose, kiln_material_array *copies)
{
    kiln_array_for_each(const moved_material, moved, &motion->materials) {
        material_resource *copy = kiln_array_grow(copies, 1), next;
        if (!copy)
            return false;
        play(motion, moved, rig, kiln_rig_moment(rig, pose, pose->blend == 1), copy);
        if (pose->blend > 0 && pose->blend < 1) {
            play(motion, moved, rig, kiln_rig_moment(rig, pose, true), &next);
            blend(copy, &next, pose->blend);
        }
    }
    return true;
}

size_t kiln_material_animation_bytes(const kiln_material_animation *motion)
{
    return kiln_array_bytes(&motion->materials) + kiln_array_bytes(&motion->channels);
}

void kiln_material_animation_finish(kiln_material_animation *motion)
{
    kiln_array_finish(&motion->materials);
    kiln_array_finish(&motion->channels);
}
