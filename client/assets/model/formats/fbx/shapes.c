/* shapes.c: blend shapes, with their in-betweens. */
#include "fbx.h"

#include <stdlib.h>

uint32_t kiln_fbx_count_shapes(const kiln_fbx_object *channel)
{
    return kiln_fbx_count_sources(channel, "Geometry", "Shape");
}

/* A channel that was made for version 6 has no id, and its record is just that property. */
static double saved_percent(const kiln_fbx_object *channel)
{
    if (!channel->id)
        return kiln_fbx_number(channel->record, 0, 0);
    const double plain = kiln_fbx_number(kiln_fbx_child(channel->record, "DeformPercent"), 0, 0);
    return kiln_fbx_scalar(channel, "DeformPercent", plain);
}

/* The shapes lie along a line, each at the percentage that shows it in full, with the plain mesh at 0. The
 * two around the channel's value are blended, or the last two are extended. */
void kiln_fbx_shape_weights(const kiln_fbx_object *channel, double time_s, float *out)
{
    const kiln_dvec3 saved = { { saved_percent(channel) } };
    const double percent = kiln_fbx_value_at(channel, KILN_FBX_DEFORM_PERCENT, saved, time_s).raw[0];
    const uint32_t count = kiln_fbx_count_shapes(channel);
    const kiln_fbx_record *stops = kiln_fbx_child(channel->record, "FullWeights");
    if (count == 1 && kiln_fbx_count(stops) != 1) /* Blender's percentages for each point */
        stops = NULL;
    uint32_t plain = 0;
    while (plain < count && kiln_fbx_number(stops, plain, 100) < 0)
        plain++;
    double at[2] = { 0 };
    uint32_t upper = 0; /* a place on the line, where the plain mesh has one too */
    for (; upper <= count; upper++) {
        const uint32_t shape = upper - (upper > plain);
        at[0] = at[1];
        at[1] = upper == plain ? 0 : kiln_fbx_number(stops, shape, 100.0 * (shape + 1) / count);
        if (upper == count || (upper > 0 && percent <= at[1]))
            break;
    }
    const double share = at[1] == at[0] ? 1 : (percent - at[0]) / (at[1] - at[0]);
    for (uint32_t shape = 0; shape < count; shape++) {
        const uint32_t place = shape + (shape >= plain);
        out[shape] = (float)(place == upper ? share : place + 1 == upper ? 1 - share : 0);
    }
}

/* The last shape has the channel's name, and the in-betweens a number after it. */
static void add_morphs(kiln_builder *builder, kiln_fbx_object *channel)
{
    const uint32_t count = kiln_fbx_count_shapes(channel);
    float *weights = kiln_builder_scratch(builder, count, sizeof *weights);
    if (!weights)
        return;
    kiln_fbx_shape_weights(channel, 0, weights);
    channel->first_morph = builder->morphs.count + 1;
    for (uint32_t i = 0; i < count; i++)
        kiln_builder_add_morph(builder,
                               i + 1 < count ? kiln_builder_print(builder, "%s.%u", channel->name, i + 1)
                                             : channel->name,
                               weights[i]);
    free(weights);
}

/* A shape lists only the points that it moves. Blender keeps a percentage for each in the channel. */
static void read_shape(const kiln_fbx *fbx, const kiln_submesh *shared, const kiln_fbx_object *object,
                       float *offsets, kiln_attribute *normals)
{
    const kiln_fbx_record *shape = object->record;
    const kiln_fbx_record *shares =
        fbx->is_from_blender ? kiln_fbx_child(object->targets.first->object->record, "FullWeights") : NULL;
    const size_t point_count = shared->points->desc.vertex_count;
    const kiln_fbx_record *points = kiln_fbx_child(shape, "Indexes"),
                          *moves = kiln_fbx_child(shape, "Vertices");
    const kiln_fbx_record *turns = kiln_fbx_child(shape, "Normals");
    double *spread = NULL;
    for (size_t i = 0; i < 3 * kiln_fbx_count(points); i++) {
        const size_t point = kiln_fbx_index(points->numbers[i / 3]);
        if (point >= point_count)
            continue;
        offsets[3 * point + i % 3] =
            (float)(kiln_fbx_number(moves, i, 0) * kiln_fbx_number(shares, i / 3, 100) / 100);
        if (!spread && kiln_fbx_number(turns, i, 0) != 0)
            spread = KILN_NEW(double, shared->points->arena, 3 * point_count);
        if (spread)
            spread[3 * point + i % 3] = kiln_fbx_number(turns, i, 0);
    }
    if (spread)
        *normals = (kiln_attribute){ spread, point_count, 3, shared->positions.indices, 1 };
}

void kiln_fbx_read_shapes(const kiln_fbx *fbx, kiln_fbx_mesh *mesh, const kiln_fbx_object *geometry,
                          kiln_submesh *shared)
{
    kiln_arena *arena = mesh->points.arena;
    kiln_fbx_object_array shapes = { 0 };
    mesh->first_morph = arena->builder->morphs.count + 1;
    KILN_FBX_EACH_SOURCE(deformer, geometry, "Deformer", "BlendShape")
        KILN_FBX_EACH_SOURCE(channel, deformer->object, "Deformer", "BlendShapeChannel") {
            add_morphs(arena->builder, channel->object);
            KILN_FBX_EACH_SOURCE(shape, channel->object, "Geometry", "Shape")
                kiln_builder_append(arena->builder, &shapes, &shape->object, 1);
        }
    const size_t count = shapes.count;
    float *offsets = count ? kiln_points_add_morphs(&mesh->points, count) : NULL;
    kiln_attribute *normals = offsets ? KILN_NEW(kiln_attribute, arena, count) : NULL;
    for (size_t i = 0; normals && i < count; i++) {
        read_shape(fbx, shared, shapes.items[i], offsets + 3 * i * mesh->points.desc.vertex_count,
                   &normals[i]);
        shared->morph_normals = normals[i].count ? normals : shared->morph_normals;
    }
    shared->adds_morph_normals = true;
    kiln_array_finish(&shapes);
}
