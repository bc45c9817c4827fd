#include "clips.h"

#include "vectors.h"

#define RADIANS_PER_EXTENT 4 /* a move across the whole model counts as a turn of this */
#define JOINT_SIZE 0.1F      /* of the model's extent */

typedef struct {
    const kiln_asset *asset;
    const kiln_marker_array *markers;
    float extent;
    kiln_rig rig;
    kiln_poser poser;
} player;

static json_t *rounded(double value)
{
    return json_real(isfinite(value) ? round(1000 * value) / 1000 + 0.0 : 0);
}

static affine world_of(const kiln_asset *asset, uint32_t node)
{
    const mat4s world = kiln_builder_world(&asset->builder, node);
    return affine_load(&world);
}

static float turn_between(f4 a, f4 b)
{
    return 2 * sqrtf(fminf(dot4(a - b, a - b), dot4(a + b, a + b)));
}

static float change_in(f4 now, f4 rest)
{
    return length3(now - rest) / fmaxf(length3(rest), length3(now) + FLT_MIN);
}

/* For numbers in any unit: plain for small ones, and by their ratio for large ones. */
static float difference(float a, float b)
{
    return fabsf(asinhf(a) - asinhf(b));
}

/* Each number's own size counts, and not its change, so that a clip which holds one still has a mark too. */
static double material_motion(const kiln_rig *rig, kiln_moment moment)
{
    double sum = 0;
    for (size_t i = rig->clip_ends[moment.clip - 1]; i < rig->clip_ends[moment.clip]; i++) {
        const kiln_channel *channel = &rig->channels[i];
        const size_t width = channel->property == KILN_PROPERTY_MATERIAL ? kiln_channel_width(channel) : 0;
        float value[4];
        kiln_rig_sample(rig, channel, width, moment.time_s, value);
        for (size_t c = 0; c < width; c++)
            sum += difference(value[c], 0);
    }
    return sum;
}

/* In radians, summed over the nodes. */
static double distance_from_rest(const player *p)
{
    const kiln_rig *rig = &p->rig;
    double sum = 0;
    for (uint32_t node = 1; node <= rig->node_count; node++) {
        const kiln_local *now = &p->poser.locals[node], *rest = &rig->locals[node];
        const affine parent = world_of(p->asset, rig->parents[node]);
        const f4 move = affine_point(&now->transform, now->translation) -
                        affine_point(&rest->transform, rest->translation);
        sum += turn_between(now->rotation, rest->rotation) + change_in(now->scale, rest->scale) +
               change_in(now->transform.x, rest->transform.x) +
               change_in(now->transform.y, rest->transform.y) +
               RADIANS_PER_EXTENT * length3(affine_direction(&parent, move)) / p->extent;
    }
    /* After the morphs come what moves lights and lenses, and whether nodes are visible. */
    for (size_t i = 1; i < kiln_rig_weight_count(rig); i++)
        sum += i <= p->asset->info.morphs ? fabsf(p->poser.weights[i] - rig->weights[i])
                                          : difference(p->poser.weights[i], rig->weights[i]);
    return sum;
}

/* The sum of the markers' moves, and of their lengths, in extents. Each is weighted by where it starts, so
 * that left and right neither cancel nor stand in for each other. */
static json_t *sum_moves(player *p)
{
    const f4 middle = box_centre((box){ load3(p->asset->info.min), load3(p->asset->info.max) });
    f4 sum = { 0 };
    float length = 0;
    kiln_poser_solve(&p->poser);
    kiln_array_for_each(const kiln_marker, marker, p->markers) {
        const affine rest = world_of(p->asset, marker->node);
        affine back;
        if (!affine_invert(&rest, &back))
            continue;
        const f4 move = (affine_point(&p->poser.nodes[marker->node], affine_point(&back, marker->place)) -
                         marker->place) /
                        p->extent;
        sum += move * (1 + dot3((f4){ 1.1F, 0.5F, 0.8F }, marker->place - middle) / p->extent);
        length += length3(move);
    }
    return json_pack("[oooo]", rounded(sum[0]), rounded(sum[1]), rounded(sum[2]), rounded(length));
}

/* Its name or, if that is empty or an earlier clip's, its index. */
static json_t *clip_label(const kiln_asset *asset, uint32_t clip)
{
    const char *name = kiln_asset_get_clip(asset, clip)->name;
    for (uint32_t earlier = 1; *name && earlier < clip; earlier++)
        name = strcmp(kiln_asset_get_clip(asset, earlier)->name, name) == 0 ? "" : name;
    return *name ? kiln_json_print("%s", name) : kiln_json_print("#%u", clip - 1);
}

static json_t *clip_json(player *p, uint32_t clip)
{
    json_t *motion = json_array(), *path = json_array();
    const kiln_clip *about = kiln_asset_get_clip(p->asset, clip);
    for (size_t sample = 0; sample <= KILN_CLIP_SAMPLES; sample++) {
        const kiln_pose pose = { clip, .time_s = (float)kiln_clip_sample_s(about->duration_s, sample) };
        if (!kiln_poser_begin(&p->poser, &p->rig, &pose))
            break;
        json_array_append_new(motion,
                              rounded(distance_from_rest(p) +
                                      material_motion(&p->rig, kiln_rig_moment(&p->rig, &pose, false))));
        if (sample % KILN_PATH_STRIDE == KILN_PATH_STRIDE - 1)
            json_array_append_new(path, sum_moves(p));
    }
    return json_pack("{so sf sb so so}", "name", clip_label(p->asset, clip), "duration_s", about->duration_s,
                     "loops", !(about->flags & KILN_CLIP_ONCE), "motion", motion, "path", path);
}

static bool add_joints(const player *p, kiln_marker_array *markers)
{
    uint32_t node = 0;
    kiln_array_for_each(const uint32_t, roles, &p->asset->builder.roles) {
        const f4 at = world_of(p->asset, ++node).origin;
        const kiln_marker marker = kiln_marker_in((box){ at, at + JOINT_SIZE * p->extent }, node);
        if (*roles & (KILN_ASSET_NODE_JOINT | KILN_ASSET_NODE_TAG) && !kiln_array_append(markers, &marker, 1))
            return false;
    }
    return true;
}

json_t *kiln_describe_clips(const kiln_asset *asset, kiln_marker_array *markers)
{
    const kiln_model_desc desc = kiln_builder_describe(&asset->builder);
    const float extent = length3(load3(asset->info.max) - load3(asset->info.min));
    player p = { asset, markers, .extent = extent > 0 ? extent : 1 };
    json_t *clips = !asset->info.clips || (add_joints(&p, markers) && !kiln_rig_init(&p.rig, &desc, NULL))
                        ? json_array()
                        : NULL;
    for (uint32_t clip = 1; clips && clip <= asset->info.clips; clip++)
        json_array_append_new(clips, clip_json(&p, clip));
    kiln_poser_finish(&p.poser);
    kiln_rig_finish(&p.rig);
    return clips;
}
