/* animation.c: each animation stack becomes a clip. */
#include "bake.h"
#include "fbx.h"

#include <string.h>

static void follow(kiln_baker *baker, const kiln_fbx_object *object, kiln_fbx_movable property)
{
    for (const kiln_fbx_track *track = object->tracks; track; track = track->next) {
        if (track->property != property)
            continue;
        for (int i = 0; i < 3; i++)
            kiln_baker_follow(baker, &track->curves[i]);
        if (track->layer && track->layer->tracks)
            kiln_baker_follow(baker, track->layer->tracks->curves);
    }
}

static bool changes_scale(const kiln_fbx_node *node)
{
    for (const kiln_fbx_track *track = node->model->tracks; track; track = track->next)
        for (int i = 0; track->property == KILN_FBX_SCALING && i < 3; i++)
            if (kiln_curve_leaves(&track->curves[i], node->rest[KILN_FBX_SCALING].raw[i]))
                return true;
    return false;
}

static kiln_placement sample_placement(const void *node, double time_s)
{
    return kiln_fbx_placement_at(node, time_s);
}

/* After its parent. */
static void bake_placement(kiln_baker *baker, kiln_fbx_node *node)
{
    node->is_rescaled = changes_scale(node) || (kiln_fbx_compensates(node) && node->parent->is_rescaled);
    for (kiln_fbx_movable property = 0; property <= KILN_FBX_SCALING; property++)
        follow(baker, node->model, property);
    for (const kiln_fbx_node *n = node; kiln_fbx_compensates(n) && n->parent->is_rescaled; n = n->parent)
        follow(baker, n->parent->model, KILN_FBX_SCALING);
    kiln_baker_add_node(baker, node->number, sample_placement, node);
}

static void sample_visibility(const void *context, double time_s, float *scale)
{
    glm_vec3_one(scale);
    for (const kiln_fbx_node *node = context; node; node = node->hider) {
        const kiln_dvec3 rest = kiln_fbx_vector(node->model, "Visibility", 1);
        if (kiln_fbx_value_at(node->model, KILN_FBX_VISIBILITY, rest, time_s).raw[0] <= 0)
            glm_vec3_zero(scale);
    }
}

static void bake_visibility(kiln_baker *baker, const kiln_fbx_node *node)
{
    for (const kiln_fbx_node *above = node; above; above = above->hider)
        follow(baker, above->model, KILN_FBX_VISIBILITY);
    const kiln_channel channel = { .property = KILN_PROPERTY_SCALE,
                                   .interpolation = KILN_INTERPOLATION_STEP,
                                   .target = node->blinker };
    kiln_baker_add_channel(baker, channel, sample_visibility, node);
}

static void sample_weights(const void *channel, double time_s, float *out)
{
    kiln_fbx_shape_weights(channel, time_s, out);
}

static void bake_weights(kiln_baker *baker, const kiln_fbx_object *shapes)
{
    const kiln_channel channel = { .property = KILN_PROPERTY_WEIGHTS,
                                   .target = shapes->first_morph,
                                   .morph_count = kiln_fbx_count_shapes(shapes) };
    if (!channel.target || !channel.morph_count)
        return;
    follow(baker, shapes, KILN_FBX_DEFORM_PERCENT);
    kiln_baker_add_channel(baker, channel, sample_weights, shapes);
}

/* Exporters leave a lone key of the rest value on things that never move. To another model that is
 * still a pose. */
static bool is_motion(const kiln_fbx_object *object, const kiln_fbx_track *track, int axis, bool keeps_poses)
{
    const kiln_curve *curve = &track->curves[axis];
    if (!curve->count || !object->node)
        return curve->count && object->first_morph;
    if (track->property > KILN_FBX_SCALING)
        return track->property == KILN_FBX_VISIBILITY && object->node->blinks;
    return curve->count > 1 || keeps_poses ||
           kiln_curve_leaves(curve, object->node->rest[track->property].raw[axis]);
}

/* False if nothing in the scene moves. */
static bool span_of_keys(const kiln_builder *builder, const kiln_fbx_object_array *moved, double span_s[2])
{
    span_s[0] = INFINITY;
    span_s[1] = -INFINITY;
    kiln_array_for_each(kiln_fbx_object *, object, moved)
        for (const kiln_fbx_track *track = (*object)->tracks; track; track = track->next)
            for (int axis = 0; axis < 3; axis++)
                if (is_motion(*object, track, axis, builder->is_clip_source)) {
                    const kiln_curve *curve = &track->curves[axis];
                    span_s[0] = fmin(span_s[0], curve->keys[0].time_s);
                    span_s[1] = fmax(span_s[1], curve->keys[curve->count - 1].time_s);
                }
    return span_s[0] <= span_s[1];
}

/* A stack that states no span of time keeps that of its keys. */
static void read_span(const kiln_fbx *fbx, const kiln_fbx_object *stack, double span_s[2])
{
    const kiln_fbx_record *legacy = kiln_fbx_child(stack->record, "LocalTime");
    const double start = kiln_fbx_scalar(stack, "LocalStart", kiln_fbx_number(legacy, 0, 0));
    const double stop = kiln_fbx_scalar(stack, "LocalStop", kiln_fbx_number(legacy, 1, 0));
    if (start < stop && isfinite(stop - start)) {
        span_s[0] = start / fbx->ticks_per_second;
        span_s[1] = stop / fbx->ticks_per_second;
    }
}

static void bake(const kiln_fbx *fbx, kiln_baker *baker, const kiln_fbx_object_array *moved)
{
    kiln_array_for_each(kiln_fbx_node *, node, &fbx->nodes) {
        bake_placement(baker, *node);
        if ((*node)->blinker)
            bake_visibility(baker, *node);
    }
    kiln_array_for_each(kiln_fbx_object *, object, moved)
        bake_weights(baker, *object);
}

static void add_clip(const kiln_fbx *fbx, kiln_baker *baker, const kiln_fbx_object *stack)
{
    kiln_arena arena = { .builder = fbx->builder };
    kiln_fbx_object_array moved = { 0 };
    kiln_fbx_read_tracks(fbx, &arena, stack, &moved);
    double span_s[2];
    if (kiln_builder_ok(fbx->builder) && span_of_keys(fbx->builder, &moved, span_s)) {
        read_span(fbx, stack, span_s);
        kiln_baker_begin_clip(baker, stack->name, span_s[0], span_s[1]);
        bake(fbx, baker, &moved);
    }
    kiln_array_for_each(kiln_fbx_object *, object, &moved)
        (*object)->tracks = NULL;
    kiln_array_finish(&moved);
    kiln_arena_finish(&arena);
}

void kiln_fbx_add_clips(const kiln_fbx *fbx)
{
    kiln_baker baker = { .builder = fbx->builder };
    kiln_array_for_each(kiln_fbx_object *, object, &fbx->objects)
        if (strcmp((*object)->kind, "AnimationStack") == 0 && kiln_builder_ok(fbx->builder))
            add_clip(fbx, &baker, *object);
    kiln_baker_finish(&baker);
}
