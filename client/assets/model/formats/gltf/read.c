/* read.c: a glTF file as a whole: its version, its extensions, and the choice of scene and variant. */
#include "json.h"
#include "readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const supported_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_hoverability", /* these two change no picture */
    "KHR_node_selectability",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp", /* these two hold only metadata */
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
    "VRM",
    "VRMC_materials_hdr_emissiveMultiplier", /* for MToon, which falls back to unlit */
    "VRMC_materials_mtoon",
    "VRMC_node_constraint", /* these three act only on an avatar that a program moves */
    "VRMC_springBone",
    "VRMC_springBone_extended_collider",
    "VRMC_vrm",
};

static bool is_supported(const char *extension)
{
    for (size_t i = 0; i < KILN_LENGTH(supported_extensions); i++)
        if (strcmp(extension, supported_extensions[i]) == 0)
            return true;
    return false;
}

static void check_extensions(kiln_gltf *gltf, bool required)
{
    const json_t *names =
        kiln_gltf_array(gltf, gltf->root, required ? "extensionsRequired" : "extensionsUsed");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = kiln_gltf_string_at(gltf, names, i);
        if (!name || is_supported(name))
            continue;
        if (required)
            kiln_builder_fail(gltf->builder, KILN_ERR_UNSUPPORTED,
                              "extensionsRequired[%zu] is %s, which Kiln lacks", i, name);
        else
            kiln_builder_warn(gltf->builder, "the extension %s is not supported, and is ignored", name);
    }
}

static void check_version(kiln_gltf *gltf)
{
    const json_t *asset = kiln_gltf_object(gltf, kiln_gltf_require(gltf, gltf->root, "asset"), "asset");
    const char *version = kiln_gltf_string(gltf, kiln_gltf_require(gltf, asset, "version"), "version", "");
    const char *least = kiln_gltf_string(gltf, asset, "minVersion", "2.0");
    if (strtol(version, NULL, 10) != 2)
        kiln_builder_fail(gltf->builder, KILN_ERR_UNSUPPORTED, "asset.version is %s; only glTF 2 is read",
                          version);
    if (strverscmp(least, "2.0") > 0)
        kiln_builder_fail(gltf->builder, KILN_ERR_UNSUPPORTED, "asset.minVersion is %s; Kiln reads glTF 2.0",
                          least);
}

static void find_lists(kiln_gltf *gltf)
{
    static const struct {
        const char *name, *extension;
    } lists[KILN_GLTF_LISTS] = {
        [KILN_GLTF_ACCESSORS] = { "accessors", NULL },
        [KILN_GLTF_BUFFERS] = { "buffers", NULL },
        [KILN_GLTF_BUFFER_VIEWS] = { "bufferViews", NULL },
        [KILN_GLTF_CAMERAS] = { "cameras", NULL },
        [KILN_GLTF_IMAGES] = { "images", NULL },
        [KILN_GLTF_MATERIALS] = { "materials", NULL },
        [KILN_GLTF_MESHES] = { "meshes", NULL },
        [KILN_GLTF_NODES] = { "nodes", NULL },
        [KILN_GLTF_SAMPLERS] = { "samplers", NULL },
        [KILN_GLTF_SCENES] = { "scenes", NULL },
        [KILN_GLTF_SKINS] = { "skins", NULL },
        [KILN_GLTF_TEXTURES] = { "textures", NULL },
        [KILN_GLTF_LIGHTS] = { "lights", "KHR_lights_punctual" },
        [KILN_GLTF_VARIANTS] = { "variants", "KHR_materials_variants" },
    };
    for (kiln_gltf_list i = 0; i < KILN_GLTF_LISTS; i++) {
        const char *extension = lists[i].extension;
        const json_t *holder = extension ? kiln_gltf_extension(gltf, gltf->root, extension) : gltf->root;
        gltf->lists[i].name = lists[i].name;
        gltf->lists[i].items = kiln_gltf_array(gltf, holder, lists[i].name);
        gltf->lists[i].made =
            kiln_builder_scratch(gltf->builder, kiln_gltf_count(gltf, i), sizeof(kiln_gltf_made));
    }
}

/* The item that the user asked for, by name or else by index. */
static kiln_gltf_item choose(kiln_gltf *gltf, kiln_gltf_list list, const char *wanted)
{
    const size_t count = kiln_gltf_count(gltf, list);
    char known[sizeof gltf->builder->error.message / 2] = "";
    for (size_t i = 0; i < count; i++) {
        const kiln_gltf_item item = kiln_gltf_item_at(gltf, list, i);
        const char *name = kiln_gltf_string(gltf, item.json, "name", "");
        if (strcmp(name, wanted) == 0)
            return item;
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%zu \"%s\"", i ? ", " : "", i, name);
    }
    char *end = NULL;
    const size_t index = strtoul(wanted, &end, 10);
    if (end == wanted || *end || index >= count)
        kiln_builder_fail(gltf->builder, KILN_ERR_INVALID, "\"%s\" is not one of its %s: it has %s", wanted,
                          gltf->lists[list].name, count ? known : "none");
    return kiln_gltf_item_at(gltf, list, index);
}

static const json_t *choose_scene(kiln_gltf *gltf, const char *wanted)
{
    kiln_gltf_item scene = wanted ? choose(gltf, KILN_GLTF_SCENES, wanted)
                                  : kiln_gltf_ref(gltf, gltf->root, "scene", KILN_GLTF_SCENES);
    if (!scene.json)
        scene = kiln_gltf_item_at(gltf, KILN_GLTF_SCENES, 0);
    gltf->builder->scene = scene.index;
    return scene.json;
}

static void list_choices(kiln_gltf *gltf, kiln_gltf_list list, kiln_string_array *names)
{
    for (size_t i = 0; i < kiln_gltf_count(gltf, list); i++)
        kiln_builder_add_choice(gltf->builder, names,
                                kiln_gltf_string(gltf, kiln_gltf_item_at(gltf, list, i).json, "name", ""));
}

void kiln_gltf_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    kiln_gltf gltf = { .builder = builder };
    kiln_gltf_parse(&gltf, (kiln_bytes){ file.bytes, file.size });
    check_version(&gltf);
    check_extensions(&gltf, true);
    check_extensions(&gltf, false);
    find_lists(&gltf);
    list_choices(&gltf, KILN_GLTF_SCENES, &builder->scenes);
    list_choices(&gltf, KILN_GLTF_VARIANTS, &builder->variants);
    if (desc->variant)
        gltf.variant = choose(&gltf, KILN_GLTF_VARIANTS, desc->variant);
    kiln_gltf_mark_pointed(&gltf);
    kiln_gltf_add_scene(&gltf, choose_scene(&gltf, desc->scene));
    kiln_gltf_add_animations(&gltf);
    for (size_t i = 0; i < KILN_GLTF_LISTS; i++)
        free(gltf.lists[i].made);
    json_decref(gltf.root);
}
