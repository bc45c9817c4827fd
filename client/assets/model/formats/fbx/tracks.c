/* tracks.c: the layers of an animation stack, and the values that they give together. */
#include "fbx.h"

#include <string.h>

enum { BLEND_ADDITIVE = 0, ACCUMULATE_BY_LAYER = 0 };

static const char *const movable_names[KILN_FBX_MOVABLES] = { "Lcl Translation", "Lcl Rotation",
                                                              "Lcl Scaling",     "Visibility",
                                                              "DeformPercent",   "Weight" };

static kiln_dvec3 track_at(const kiln_fbx_track *track, kiln_dvec3 fallback, double time_s)
{
    for (int i = 0; i < 3; i++)
        fallback.raw[i] = kiln_curve_at(&track->curves[i], time_s,
                                        isnan(track->defaults[i]) ? fallback.raw[i] : track->defaults[i]);
    return fallback;
}

static double weight_at(const kiln_fbx_track *track, double time_s)
{
    const kiln_fbx_track *moving = track->layer ? track->layer->tracks : NULL;
    return (moving ? kiln_curve_at(moving->curves, time_s, track->weight) : track->weight) / 100;
}

static kiln_dvec3 compose_rotation(kiln_dvec3 below, kiln_dvec3 own, bool overrides, double weight,
                                   kiln_euler_order order)
{
    const kiln_affine base = kiln_euler_matrix(below, order), turn = kiln_euler_matrix(own, order);
    const kiln_affine change = overrides ? kiln_affine_multiply(kiln_rotation_inverse(base), turn) : turn;
    return kiln_euler_angles(kiln_affine_multiply(base, kiln_rotation_share(change, weight)), order);
}

static kiln_dvec3 blend(const kiln_fbx_object *object, const kiln_fbx_track *track, kiln_dvec3 value,
                        double time_s)
{
    const bool multiplies = track->composes && track->property == KILN_FBX_SCALING;
    const double weight = weight_at(track, time_s), none = multiplies;
    const kiln_dvec3 own =
        track_at(track, track->overrides ? value : (kiln_dvec3){ { none, none, none } }, time_s);
    if (track->composes && !multiplies && object->node)
        return compose_rotation(value, own, track->overrides, weight, object->node->rotation_order);
    for (int i = 0; i < 3; i++)
        value.raw[i] = track->overrides ? value.raw[i] * (1 - weight) + own.raw[i] * weight
                       : multiplies     ? value.raw[i] * copysign(pow(fabs(own.raw[i]), weight), own.raw[i])
                                        : value.raw[i] + own.raw[i] * weight;
    return value;
}

kiln_dvec3 kiln_fbx_value_at(const kiln_fbx_object *object, kiln_fbx_movable property, kiln_dvec3 value,
                             double time_s)
{
    for (const kiln_fbx_track *track = object->tracks; track; track = track->next)
        if (track->property == property)
            value = blend(object, track, value, time_s);
    return value;
}

bool kiln_fbx_blinks(const kiln_fbx *fbx, const kiln_fbx_object *model, bool is_visible)
{
    kiln_arena arena = { .builder = fbx->builder };
    bool blinks = false;
    KILN_FBX_EACH_SOURCE(node, model, "AnimationCurveNode", NULL) {
        const kiln_fbx_object *source = kiln_fbx_source(node->object, "AnimationCurve", NULL);
        if (!source || strcmp(node->property, movable_names[KILN_FBX_VISIBILITY]) != 0)
            continue;
        const kiln_curve curve = kiln_fbx_read_curve(fbx, &arena, source->record);
        for (size_t i = 0; i < curve.count; i++)
            blinks = blinks || (curve.keys[i].value > 0) != is_visible;
    }
    kiln_arena_finish(&arena);
    return blinks;
}

/* Curves are connected to d|X, d|Y and d|Z, or to a lone number under its own name. Version 6 has no d|. */
static int axis_of(const char *property)
{
    const char *name = strrchr(property, '|') ? strrchr(property, '|') + 1 : property;
    return strcmp(name, "Y") == 0 ? 1 : strcmp(name, "Z") == 0 ? 2 : 0;
}

static kiln_fbx_track read_track(const kiln_fbx *fbx, kiln_arena *arena, const kiln_fbx_object *node)
{
    kiln_fbx_track track = { .defaults = { NAN, NAN, NAN }, .weight = 100, .overrides = true };
    const kiln_fbx_record *defaults = kiln_fbx_properties(node->record);
    for (const kiln_fbx_record *each = defaults ? defaults->children : NULL; each; each = each->next)
        if (each->number_count)
            track.defaults[axis_of(kiln_fbx_text(each, 0))] = each->numbers[0];
    KILN_FBX_EACH_SOURCE(curve, node, "AnimationCurve", NULL) {
        const int axis = axis_of(curve->property);
        track.curves[axis] = kiln_fbx_read_curve(fbx, arena, curve->object->record);
        if (isnan(track.defaults[axis]))
            track.defaults[axis] = kiln_fbx_number(kiln_fbx_child(curve->object->record, "Default"), 0, NAN);
    }
    return track;
}

/* The lowest layer simply gives its values. */
static void set_blending(kiln_fbx_track *track, const kiln_fbx_object *layer)
{
    const char *accumulation = track->property == KILN_FBX_ROTATION  ? "RotationAccumulationMode"
                               : track->property == KILN_FBX_SCALING ? "ScaleAccumulationMode"
                                                                     : NULL;
    track->layer = layer;
    track->weight = kiln_fbx_scalar(layer, "Weight", 100);
    track->overrides = kiln_fbx_scalar(layer, "BlendMode", BLEND_ADDITIVE) != BLEND_ADDITIVE;
    track->composes = accumulation && kiln_fbx_scalar(layer, accumulation, 0) == ACCUMULATE_BY_LAYER;
}

static void add_track(const kiln_fbx *fbx, kiln_arena *arena, const kiln_fbx_object *node,
                      const kiln_fbx_link *target, const kiln_fbx_object *upper_layer,
                      kiln_fbx_object_array *moved)
{
    kiln_fbx_movable property = 0;
    while (property < KILN_FBX_MOVABLES && strcmp(target->property, movable_names[property]) != 0)
        property++;
    kiln_fbx_track *track = property < KILN_FBX_MOVABLES ? KILN_NEW(kiln_fbx_track, arena, 1) : NULL;
    if (!track)
        return;
    *track = read_track(fbx, arena, node);
    track->property = property;
    if (upper_layer)
        set_blending(track, upper_layer);
    if (!target->object->tracks && !kiln_builder_append(fbx->builder, moved, &target->object, 1))
        return;
    kiln_fbx_track **link = &target->object->tracks;
    while (*link)
        link = &(*link)->next;
    *link = track;
}

void kiln_fbx_read_tracks(const kiln_fbx *fbx, kiln_arena *arena, const kiln_fbx_object *stack,
                          kiln_fbx_object_array *moved)
{
    const kiln_fbx_object *lowest = kiln_fbx_source(stack, "AnimationLayer", NULL);
    KILN_FBX_EACH_SOURCE(each, stack, "AnimationLayer", NULL) {
        const kiln_fbx_object *layer = each->object;
        if (kiln_fbx_scalar(layer, "Mute", 0) != 0)
            continue;
        KILN_FBX_EACH_SOURCE(node, layer, "AnimationCurveNode", NULL)
            for (const kiln_fbx_link *target = node->object->targets.first; target; target = target->next)
                add_track(fbx, arena, node->object, target, layer == lowest ? NULL : layer, moved);
    }
}
