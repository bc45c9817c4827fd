/* structure.c: describes an asset as JSON, in an order that is not the file's. */
#include "structure.h"

#include "model/deform.h"
#include "model/material.h"
#include "scene/morphs.h"
#include "sums.h"

#include <kiln/baseline.h>
#include <stdlib.h>

#define RADIANS_PER_EXTENT 4 /* in a clip, a move across the whole model counts as a turn of this */

/* A sum that has overflowed is no use, and JSON could not hold it. */
static json_t *number(double value)
{
    return json_real(isfinite((float)value) ? (float)value + 0.0F : 0);
}

static json_t *vector(const double sums[3], double total)
{
    return json_pack("[ooo]", number(sums[0] / total), number(sums[1] / total), number(sums[2] / total));
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Takes over the list, and gives its items in the order of their text. */
static json_t *sorted(json_t *list)
{
    const size_t count = json_array_size(list);
    struct {
        char *text;
        json_t *item;
    } *rows = calloc(count + 1, sizeof *rows);
    json_t *result = rows ? json_array() : NULL;
    size_t done = 0;
    while (rows && done < count &&
           (rows[done].text = json_dumps(json_array_get(list, done), JSON_ENCODE_ANY))) {
        rows[done].item = json_array_get(list, done);
        done++;
    }
    if (rows)
        qsort(rows, done, sizeof *rows, by_text);
    for (size_t i = 0; i < done; i++) {
        json_array_append(result, rows[i].item);
        free(rows[i].text);
    }
    free(rows);
    json_decref(list);
    return result;
}

/* ---- Parts and morphs ---- */

typedef struct {
    json_t *places; /* in `sums`, by label */
    kiln_buffer sums;
} morph_set;

static bool add_morphs(morph_set *set, const kiln_form *form, const kiln_part *part,
                       const kiln_part_sums *surface)
{
    for (uint32_t i = 0; i < surface->mesh->morph_count; i++) {
        char room[KILN_LABEL_BYTES];
        json_t *label = kiln_json_print("%s", kiln_morph_label(form, part, i, room));
        const json_t *known = json_object_get(set->places, json_string_value(label));
        const size_t place =
            known ? (size_t)json_integer_value(known) : KILN_COUNT(kiln_morph_sums, &set->sums);
        const bool has_room = known || (KILN_PUSH(kiln_morph_sums, &set->sums) &&
                                        !json_object_set_new(set->places, json_string_value(label),
                                                             json_integer((json_int_t)place)));
        json_decref(label);
        if (!has_room)
            return false;
        kiln_part_sums_add_morph(surface, i, KILN_AT(kiln_morph_sums, &set->sums, place));
    }
    return true;
}

/* Takes over the set. */
static json_t *morphs_json(morph_set *set)
{
    json_t *list = json_array(), *place;
    const char *label;
    json_object_foreach(set->places, label, place) {
        const kiln_morph_sums *m = KILN_AT(kiln_morph_sums, &set->sums, json_integer_value(place));
        json_array_append_new(
            list, json_pack("{ss so so so}", "name", label, "distance", number(sqrt(m->square / m->share)),
                            "shift", vector(m->shift, m->share), "centre", vector(m->centre, m->square)));
    }
    json_decref(set->places);
    kiln_buffer_finish(&set->sums);
    return sorted(list);
}

static json_t *part_json(const kiln_form *form, const kiln_part *part, const kiln_part_sums *s)
{
    static const char *const primitives[] = { "triangles", "lines", "points" };
    float min[3], max[3];
    store3(min, s->bounds.min);
    store3(max, s->bounds.max);
    return json_pack("{so so ss si so so so so so}", "name", kiln_json_print("%s", s->mesh->label),
                     "material",
                     kiln_json_print("%s", kiln_form_material_at(form, part->material.id)->desc.label),
                     "primitive", primitives[s->mesh->primitive], "count", s->count, "min",
                     kiln_json_floats(min, 3), "max", kiln_json_floats(max, 3), "area", number(s->area),
                     "volume", number(s->volume), "facing", vector(s->facing, 1));
}

static json_t *describe_surfaces(const kiln_form *form)
{
    json_t *parts = json_array();
    morph_set morphs = { .places = json_object() }, key_frames = { .places = json_object() };
    kiln_part_sums surface = { 0 };
    mat4s *bones = kiln_form_place_bones(form);
    bool is_whole = bones;
    KILN_EACH(const kiln_part, part, &form->parts) {
        if (!is_whole || !kiln_part_is_finest(part))
            continue;
        is_whole = kiln_part_sums_measure(&surface, form, part, bones) &&
                   !json_array_append_new(parts, part_json(form, part, &surface));
        if (is_whole && part->first_morph)
            is_whole = add_morphs(kiln_part_has_key_frames(form, part) ? &key_frames : &morphs, form, part,
                                  &surface);
    }
    free(bones);
    kiln_part_sums_finish(&surface);
    json_t *all = json_pack("{so so so}", "parts", sorted(parts), "morphs", morphs_json(&morphs),
                            "key_frames", morphs_json(&key_frames));
    if (is_whole)
        return all;
    json_decref(all);
    return NULL;
}

/* ---- Clips ---- */

static float turn_between(f4 a, f4 b)
{
    return 2 * sqrtf(fminf(dot4(a - b, a - b), dot4(a + b, a + b)));
}

static float change_in(f4 now, f4 rest)
{
    return length3(now - rest) / fmaxf(length3(rest), length3(now) + FLT_MIN);
}

/* In radians, summed over the nodes. Every joint counts alike, so a finger shows as much as a leg. */
static double distance_from_rest(const kiln_asset *asset, const kiln_poser *poser)
{
    const kiln_rig *rig = poser->rig;
    const float extent = glm_vec3_distance((float *)asset->info.min, (float *)asset->info.max);
    double sum = 0;
    for (uint32_t node = 1; node <= rig->node_count; node++) {
        const kiln_local *now = &poser->locals[node], *rest = &rig->locals[node];
        const mat4s above = kiln_form_world(&asset->form, rig->parents[node]);
        const affine parent = affine_load(&above);
        const f4 move = affine_point(&now->transform, now->translation) -
                        affine_point(&rest->transform, rest->translation);
        sum += turn_between(now->rotation, rest->rotation) + change_in(now->scale, rest->scale) +
               change_in(now->transform.x, rest->transform.x) +
               change_in(now->transform.y, rest->transform.y) +
               RADIANS_PER_EXTENT * length3(affine_direction(&parent, move)) / (extent > 0 ? extent : 1);
    }
    for (uint32_t morph = 1; morph <= rig->morph_count; morph++)
        sum += fabsf(poser->weights[morph] - rig->weights[morph]);
    return isfinite(sum) ? sum : 0;
}

/* Its name or, if that is empty or an earlier clip's, its index. */
static json_t *clip_label(const kiln_asset *asset, uint32_t clip)
{
    const char *name = kiln_asset_get_clip(asset, clip)->name;
    for (uint32_t earlier = 1; *name && earlier < clip; earlier++)
        name = strcmp(kiln_asset_get_clip(asset, earlier)->name, name) == 0 ? "" : name;
    return *name ? kiln_json_print("%s", name) : kiln_json_print("#%u", clip - 1);
}

static json_t *clip_json(const kiln_asset *asset, kiln_poser *poser, const kiln_rig *rig, uint32_t clip)
{
    json_t *motion = json_array();
    const kiln_clip *about = kiln_asset_get_clip(asset, clip);
    for (size_t sample = 0; sample <= KILN_CLIP_SAMPLES; sample++)
        if (kiln_poser_begin(
                poser, rig,
                &(kiln_pose){ clip, .time_s = (float)kiln_clip_sample_s(about->duration_s, sample) }))
            json_array_append_new(motion, json_real(round(1000 * distance_from_rest(asset, poser)) / 1000));
    return json_pack("{so so sb so}", "name", clip_label(asset, clip), "duration_s",
                     number(about->duration_s), "loops", !(about->flags & KILN_CLIP_ONCE), "motion", motion);
}

static json_t *describe_clips(const kiln_asset *asset)
{
    const kiln_model_desc desc = kiln_form_describe(&asset->form);
    kiln_rig rig = { 0 };
    kiln_poser poser = { 0 };
    json_t *clips = asset->info.clips && kiln_rig_init(&rig, &desc, NULL) ? NULL : json_array();
    for (uint32_t clip = 1; clips && clip <= asset->info.clips; clip++)
        json_array_append_new(clips, clip_json(asset, &poser, &rig, clip));
    kiln_poser_finish(&poser);
    kiln_rig_finish(&rig);
    return clips ? sorted(clips) : NULL;
}

/* ---- Names ---- */

static json_t *node_names(const kiln_form *form)
{
    json_t *names = json_array();
    KILN_EACH(const kiln_node, node, &form->nodes)
        if (*node->name)
            json_array_append_new(names, kiln_json_print("%s", node->name));
    return sorted(names);
}

static const char *camera_name(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.cameras ? kiln_asset_get_camera(asset, index)->name : NULL;
}

static json_t *names_of(const kiln_asset *asset, const char *(*get)(const kiln_asset *, uint32_t))
{
    json_t *names = json_array();
    for (uint32_t i = 0; get(asset, i); i++)
        json_array_append_new(names, kiln_json_print("%s", get(asset, i)));
    return sorted(names);
}

kiln_status kiln_asset_describe(const kiln_asset *asset, char **json, kiln_error *err)
{
    const kiln_asset_info *info = &asset->info;
    json_t *all =
        json_pack("{so so so si so so so so so}", "min", kiln_json_floats(info->min, 3), "max",
                  kiln_json_floats(info->max, 3), "origin", kiln_json_floats(info->origin, 3), "lights",
                  info->lights, "nodes", node_names(&asset->form), "cameras", names_of(asset, camera_name),
                  "scenes", names_of(asset, kiln_asset_get_scene), "variants",
                  names_of(asset, kiln_asset_get_variant), "clips", describe_clips(asset));
    *json = json_object_update_new(all, describe_surfaces(&asset->form)) == 0
                ? json_dumps(all, KILN_JSON_FLAGS)
                : NULL;
    json_decref(all);
    return *json ? KILN_OK : kiln_fail_memory(err);
}
