/* structure.c: describes an asset as JSON, in an order that is not the file's. */
#include "structure.h"

#include "clips.h"
#include "deform.h"
#include "material.h"
#include "scene/morphs.h"
#include "sums.h"

#include <kiln/baseline.h>
#include <stdlib.h>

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
    json_t *result = rows && list ? json_array() : NULL;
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
    KILN_ARRAY(kiln_morph_sums) sums;
} morph_set;

static bool add_morphs(morph_set *set, const kiln_builder *builder, const kiln_part *part,
                       const kiln_part_sums *surface)
{
    for (uint32_t i = 0; i < surface->mesh->morph_count; i++) {
        char room[KILN_LABEL_BYTES];
        json_t *label = kiln_json_print("%s", kiln_morph_label(builder, part, i, room));
        const json_t *known = json_object_get(set->places, json_string_value(label));
        const size_t place = known ? (size_t)json_integer_value(known) : set->sums.count;
        const bool has_room = known || (kiln_array_push(&set->sums) &&
                                        !json_object_set_new(set->places, json_string_value(label),
                                                             json_integer((json_int_t)place)));
        json_decref(label);
        if (!has_room)
            return false;
        kiln_part_sums_add_morph(surface, i, &set->sums.items[place]);
    }
    return true;
}

/* Takes over the set. */
static json_t *morphs_json(morph_set *set)
{
    json_t *list = json_array(), *place;
    const char *label;
    json_object_foreach(set->places, label, place) {
        const kiln_morph_sums *m = &set->sums.items[json_integer_value(place)];
        json_array_append_new(
            list, json_pack("{ss so so so}", "name", label, "distance", number(sqrt(m->square / m->share)),
                            "shift", vector(m->shift, m->share), "centre", vector(m->centre, m->square)));
    }
    json_decref(set->places);
    kiln_array_finish(&set->sums);
    return sorted(list);
}

static json_t *part_json(const kiln_builder *builder, const kiln_part *part, const kiln_part_sums *s)
{
    static const char *const primitives[] = { "triangles", "lines", "points" };
    float min[3], max[3];
    store3(min, s->bounds.min);
    store3(max, s->bounds.max);
    return json_pack("{so so ss si so so so so so}", "name", kiln_json_print("%s", s->mesh->label),
                     "material",
                     kiln_json_print("%s", kiln_builder_material_at(builder, part->material.id)->desc.label),
                     "primitive", primitives[s->mesh->primitive], "count", s->count, "min",
                     kiln_json_floats(min, 3), "max", kiln_json_floats(max, 3), "area", number(s->area),
                     "volume", number(s->volume), "facing", vector(s->facing, 1));
}

/* Also gives a marker for each part that is not skinned. */
static json_t *describe_surfaces(const kiln_builder *builder, kiln_marker_array *markers)
{
    json_t *parts = json_array();
    morph_set morphs = { .places = json_object() }, key_frames = { .places = json_object() };
    kiln_part_sums surface = { 0 };
    mat4s *bones = kiln_builder_place_bones(builder);
    bool is_whole = bones;
    kiln_array_for_each(const kiln_part, part, &builder->parts) {
        if (!is_whole || !kiln_part_is_finest(part))
            continue;
        is_whole = kiln_part_sums_measure(&surface, builder, part, bones) &&
                   !json_array_append_new(parts, part_json(builder, part, &surface));
        const kiln_marker marker = kiln_marker_in(surface.bounds, part->node);
        if (is_whole && !part->first_bone)
            is_whole = kiln_array_append(markers, &marker, 1);
        if (is_whole && part->first_morph)
            is_whole = add_morphs(kiln_part_has_key_frames(builder, part) ? &key_frames : &morphs, builder,
                                  part, &surface);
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

/* ---- Names ---- */

/* A node that ends its branch and draws nothing marks a place, as for something to be attached. */
static json_t *describe_nodes(const kiln_builder *builder, uint32_t *unnamed)
{
    const uint32_t count = builder->nodes.count;
    bool *holds_more = calloc(count + 1, sizeof *holds_more);
    if (!holds_more)
        return NULL;
    kiln_array_for_each(const kiln_node, node, &builder->nodes)
        holds_more[node->parent] = true;
    kiln_array_for_each(const kiln_part, part, &builder->parts)
        holds_more[part->node] = true;
    json_t *nodes = json_array();
    for (uint32_t node = 1; node <= count; node++) {
        const char *name = builder->nodes.items[node - 1].name;
        const mat4s world = kiln_builder_world(builder, node);
        *unnamed += !*name;
        if (*name)
            json_array_append_new(nodes,
                                  json_pack("{so so*}", "name", kiln_json_print("%s", name), "position",
                                            holds_more[node] ? NULL : kiln_json_floats(world.col[3].raw, 3)));
    }
    free(holds_more);
    return sorted(nodes);
}

static json_t *describe_cameras(const kiln_asset *asset)
{
    json_t *cameras = json_array();
    const kiln_asset_camera *c;
    for (uint32_t i = 0; (c = kiln_asset_get_camera(asset, i)); i++)
        json_array_append_new(cameras, json_pack("{so so so so so}", "name", kiln_json_print("%s", c->name),
                                                 "position", kiln_json_floats(c->camera + 12, 3), "up",
                                                 kiln_json_floats(c->camera + 4, 3), "back",
                                                 kiln_json_floats(c->camera + 8, 3), "lens",
                                                 number(c->projection ? c->height_m : c->fov_y_deg)));
    return sorted(cameras);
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
    kiln_marker_array markers = { 0 };
    uint32_t unnamed = 0;
    json_t *surfaces = describe_surfaces(&asset->builder, &markers),
           *nodes = describe_nodes(&asset->builder, &unnamed);
    json_t *all = json_pack("{so so so si so si so so so so}", "min", kiln_json_floats(info->min, 3), "max",
                            kiln_json_floats(info->max, 3), "origin", kiln_json_floats(info->origin, 3),
                            "lights", info->lights, "nodes", nodes, "unnamed_nodes", unnamed, "cameras",
                            describe_cameras(asset), "scenes", names_of(asset, kiln_asset_get_scene),
                            "variants", names_of(asset, kiln_asset_get_variant), "clips",
                            sorted(kiln_describe_clips(asset, &markers)));
    kiln_array_finish(&markers);
    *json = json_object_update_new(all, surfaces) == 0 ? json_dumps(all, KILN_JSON_FLAGS) : NULL;
    json_decref(all);
    return *json ? KILN_OK : kiln_fail_memory(err);
}
