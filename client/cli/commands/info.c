/* info.c: `kiln info`, which lists what model files hold. The text is printed from the JSON. */
#include "reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cli_usage usage = {
    "FILE... [FLAG]...",
    "Lists a model file's meshes, joints, tags, morphs, clips and cameras. It needs no daemon.\n",
    "  kiln info fox.glb\n"
    "  kiln info pak0.pk3/models/players/sarge/upper.md3 --json\n",
};

/* ---- Gathering ---- */

/* Names are a file's own bytes: control characters, and anything that is not UTF-8, become question marks. */
static json_t *text(const char *name)
{
    char *copy = strdup(name);
    if (!copy)
        return NULL;
    for (unsigned char *c = (unsigned char *)copy; *c; c++)
        *c = *c < ' ' || *c == 0x7F ? '?' : *c;
    json_t *json = cli_json_name(copy);
    free(copy);
    return json;
}

static json_t *point(const float *xyz)
{
    return json_pack("[f, f, f]", xyz[0], xyz[1], xyz[2]);
}

static json_t *list_meshes(const kiln_asset *asset)
{
    static const char *const primitives[] = { "triangles", "lines", "points" };
    json_t *list = json_array();
    kiln_asset_part part = { .size = sizeof part };
    for (uint32_t i = 0; kiln_asset_get_part(asset, i, &part); i++)
        json_array_append_new(list, json_pack("{s:o, s:o, s:i, s:s, s:i, s:i, s:i, s:f, s:f}", "name",
                                              text(part.name), "material", text(part.material), "vertices",
                                              part.vertices, "primitive", primitives[part.primitive], "count",
                                              part.primitives, "influences", part.influences, "morphs",
                                              part.morphs, "min_px", part.min_px, "max_px", part.max_px));
    return list;
}

static json_t *list_nodes(const kiln_asset *asset, uint32_t role)
{
    json_t *list = json_array();
    kiln_asset_node node = { .size = sizeof node }, parent = node;
    for (uint32_t i = 1; kiln_asset_get_node(asset, i, &node); i++)
        if (node.roles & role)
            json_array_append_new(
                list, json_pack("{s:o, s:i, s:o?, s:o}", "name", text(node.name), "node", i, "parent",
                                kiln_asset_get_node(asset, node.parent, &parent) ? text(parent.name) : NULL,
                                "position", point(node.to_model + 12)));
    return list;
}

/* Key frames, and other morphs with no name, are only counted with their meshes. */
static json_t *list_morphs(const kiln_asset *asset)
{
    json_t *list = json_array();
    const kiln_morph *morph;
    for (uint32_t i = 1; (morph = kiln_asset_get_morph(asset, i)); i++)
        if (*morph->name)
            json_array_append_new(list, json_pack("{s:o, s:i, s:f}", "name", text(morph->name), "morph", i,
                                                  "weight", morph->weight));
    return list;
}

static json_t *list_clips(const kiln_asset *asset)
{
    json_t *list = json_array();
    const kiln_clip *clip;
    for (uint32_t i = 0; (clip = kiln_asset_get_clip(asset, i + 1)); i++)
        json_array_append_new(list, json_pack("{s:o, s:f, s:b, s:f}", "name", text(clip->name), "duration_s",
                                              clip->duration_s, "loops", !(clip->flags & KILN_CLIP_ONCE),
                                              "loop_s", clip->loop_s));
    return list;
}

static json_t *describe_camera(const kiln_asset_camera *camera)
{
    return json_pack("{s:o, s:o}", "name", text(camera->name), "position", point(camera->camera + 12));
}

static json_t *describe(const char *path, const kiln_asset *asset)
{
    const kiln_asset_info *info = kiln_asset_get_info(asset);
    json_t *cameras = json_array(), *warnings = json_array();
    for (uint32_t i = 0; i < info->cameras; i++)
        json_array_append_new(cameras, describe_camera(kiln_asset_get_camera(asset, i)));
    for (uint32_t i = 0; i < info->warnings; i++)
        json_array_append_new(warnings, text(kiln_asset_get_warning(asset, i)));
    return json_pack("{s:o, s:b, s:I, s:I, s:i, s:i, s:i, s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}",
                     "file", text(path), "is_world", info->is_world, "vertices", (json_int_t)info->vertices,
                     "triangles", (json_int_t)info->triangles, "nodes", info->nodes, "materials",
                     info->materials, "images", info->images, "lights", info->lights, "min", point(info->min),
                     "max", point(info->max), "meshes", list_meshes(asset), "joints",
                     list_nodes(asset, KILN_ASSET_NODE_JOINT), "tags", list_nodes(asset, KILN_ASSET_NODE_TAG),
                     "morphs", list_morphs(asset), "clips", list_clips(asset), "cameras", cameras, "warnings",
                     warnings);
}

/* ---- Printing ---- */

static void print_point(const char *before, const json_t *xyz)
{
    for (size_t i = 0; i < 3; i++) {
        const double number = json_number_value(json_array_get(xyz, i));
        printf(fabs(number) < 1000 ? "%s%.4g" : "%s%.1f", i ? "," : before, number);
    }
}

static void print_mesh(const json_t *mesh)
{
    printf("%.0f vertices, %.0f %s", cli_json_number(mesh, "vertices"), cli_json_number(mesh, "count"),
           cli_json_text(mesh, "primitive"));
    if (cli_json_number(mesh, "influences"))
        printf(", skinned with up to %.0f weights", cli_json_number(mesh, "influences"));
    if (cli_json_number(mesh, "morphs"))
        printf(", %.0f morphs", cli_json_number(mesh, "morphs"));
    if (cli_json_number(mesh, "min_px"))
        printf(", from %.0f px", cli_json_number(mesh, "min_px"));
    if (cli_json_number(mesh, "max_px"))
        printf(", under %.0f px", cli_json_number(mesh, "max_px"));
    if (*cli_json_text(mesh, "material"))
        printf(", material %s", cli_json_text(mesh, "material"));
}

static void print_node(const json_t *node)
{
    print_point("at ", json_object_get(node, "position"));
    if (json_string_length(json_object_get(node, "parent")))
        printf(", under %s", cli_json_text(node, "parent"));
}

static void print_morph(const json_t *morph)
{
    printf("weight %g", cli_json_number(morph, "weight"));
}

static void print_clip(const json_t *clip)
{
    printf("%.4g s, %s", cli_json_number(clip, "duration_s"),
           json_is_true(json_object_get(clip, "loops")) ? "loops" : "plays once");
    if (cli_json_number(clip, "loop_s"))
        printf(" from %.4g s", cli_json_number(clip, "loop_s"));
}

static void print_list(const json_t *info, const char *key, bool is_indexed, void (*print)(const json_t *))
{
    const json_t *list = json_object_get(info, key), *item;
    size_t i, width = 1;
    json_array_foreach(list, i, item)
        if (strlen(cli_json_text(item, "name")) > width)
            width = strlen(cli_json_text(item, "name"));
    if (json_array_size(list))
        printf("%s (%zu)\n", key, json_array_size(list));
    json_array_foreach(list, i, item) {
        const char *name = cli_json_text(item, "name");
        if (is_indexed)
            printf("%4zu", i);
        printf("  %-*s ", (int)fmin(width, 32) + 1, *name ? name : "-");
        print(item);
        putchar('\n');
    }
}

static void print_text(const json_t *info)
{
    printf("%s%s\n ", cli_json_text(info, "file"),
           json_is_true(json_object_get(info, "is_world")) ? " (a world)" : "");
    static const char *const counts[] = { "vertices", "triangles", "nodes", "materials", "images", "lights" };
    for (size_t i = 0; i < KILN_LENGTH(counts); i++)
        printf("%s %s %.0f", i ? "," : "", counts[i], cli_json_number(info, counts[i]));
    print_point("\n  bounds ", json_object_get(info, "min"));
    print_point(" to ", json_object_get(info, "max"));
    putchar('\n');
    print_list(info, "meshes", false, print_mesh);
    print_list(info, "joints", false, print_node);
    print_list(info, "tags", false, print_node);
    print_list(info, "morphs", false, print_morph);
    print_list(info, "clips", true, print_clip);
    print_list(info, "cameras", true, print_node);
    fflush(stdout);
    const json_t *warning;
    size_t i;
    json_array_foreach(json_object_get(info, "warnings"), i, warning)
        cli_warn(json_string_value(warning));
}

static kiln_status show(const kiln_asset_desc *desc, bool as_json, kiln_error *err)
{
    kiln_asset *asset;
    KILN_TRY(kiln_asset_read(desc, &asset, err));
    json_t *info = describe(desc->path, asset);
    kiln_asset_destroy(asset);
    if (!info)
        return kiln_fail_memory(err);
    (as_json ? cli_print_json : print_text)(info);
    json_decref(info);
    return KILN_OK;
}

int cli_info(cli_run *run)
{
    cli_reading reading = { 0 };
    bool as_json = false;
    const cli_flag flags[] = {
        { "json", NULL, "Print a line of JSON for each file", .out = &as_json },
        CLI_READING_FLAGS(&reading),
        { 0 },
    };
    kiln_error err;
    if (cli_parse(run, &usage, flags, &err))
        return cli_report(err.code, &err);
    if (!run->word_count)
        return cli_report(cli_refuse(&err, "info needs a model file; see `kiln info --help`"), &err);
    int code = CLI_EXIT_OK;
    kiln_asset_desc desc = cli_reading_desc(&reading);
    for (size_t i = 0; (desc.path = run->words[i]); i++)
        if (cli_report(show(&desc, as_json, &err), &err))
            code = CLI_EXIT_INPUT;
    return code;
}
