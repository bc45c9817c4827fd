#include "pointer.h"

#include "attachments.h"
#include "json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define VISIBLE_PATH "extensions/KHR_node_visibility/visible"

/* Reads "<prefix><index>", and gives what follows; NULL if the text does not start so. */
static const char *skip_index(const char *text, const char *prefix, size_t *index)
{
    const size_t length = strlen(prefix);
    if (strncmp(text, prefix, length) != 0 || !isdigit((unsigned char)text[length]))
        return NULL;
    char *end = NULL;
    *index = strtoul(text + length, &end, 10);
    return end;
}

kiln_gltf_pointer kiln_gltf_read_pointer(kiln_gltf *gltf, const json_t *target)
{
    static const struct {
        const char *prefix;
        kiln_gltf_list list;
    } lists[] = { { "/nodes/", KILN_GLTF_NODES },
                  { "/materials/", KILN_GLTF_MATERIALS },
                  { "/cameras/", KILN_GLTF_CAMERAS },
                  { "/extensions/KHR_lights_punctual/lights/", KILN_GLTF_LIGHTS } };
    const json_t *extension = kiln_gltf_extension(gltf, target, "KHR_animation_pointer");
    kiln_gltf_pointer pointer = { .text = kiln_gltf_string(
                                      gltf, kiln_gltf_require(gltf, extension, "pointer"), "pointer", NULL) };
    for (size_t i = 0, index = 0; pointer.text && i < KILN_LENGTH(lists); i++) {
        const char *rest = skip_index(pointer.text, lists[i].prefix, &index);
        if (!rest || *rest != '/')
            continue;
        pointer.list = lists[i].list;
        pointer.item = kiln_gltf_item_at(gltf, pointer.list, index);
        pointer.path = rest + 1;
        if (!pointer.item.json)
            kiln_gltf_fail(gltf, extension, "pointer", "is \"%.100s\", but the file has %zu %s", pointer.text,
                           kiln_gltf_count(gltf, pointer.list), gltf->lists[pointer.list].name);
    }
    return pointer;
}

void kiln_gltf_mark_pointed(kiln_gltf *gltf)
{
    const json_t *animations = kiln_gltf_array(gltf, gltf->root, "animations");
    for (size_t a = 0; a < json_array_size(animations); a++) {
        const json_t *channels = kiln_gltf_array(gltf, kiln_gltf_object_at(gltf, animations, a), "channels");
        for (size_t c = 0; c < json_array_size(channels); c++) {
            const kiln_gltf_pointer pointer = kiln_gltf_read_pointer(
                gltf, kiln_gltf_object(gltf, kiln_gltf_object_at(gltf, channels, c), "target"));
            if (pointer.item.json &&
                (pointer.list != KILN_GLTF_NODES || strcmp(pointer.path, VISIBLE_PATH) == 0))
                pointer.item.made->is_animated = true;
        }
    }
}

static bool point_at_node(kiln_gltf_pointer pointer, kiln_gltf_target *out)
{
    static const char *const paths[] = { [KILN_PROPERTY_TRANSLATION] = "translation",
                                         [KILN_PROPERTY_ROTATION] = "rotation",
                                         [KILN_PROPERTY_SCALE] = "scale",
                                         [KILN_PROPERTY_VISIBLE] = VISIBLE_PATH };
    const kiln_gltf_made *made = pointer.item.made;
    for (uint32_t property = 0; property < KILN_LENGTH(paths); property++)
        if (paths[property] && strcmp(pointer.path, paths[property]) == 0) {
            out->channel = (kiln_channel){ .property = property, .target = made->node.place };
            return true;
        }
    size_t index = 0;
    const char *rest = skip_index(pointer.path, "weights/", &index);
    if (rest ? *rest : strcmp(pointer.path, "weights") != 0)
        return false;
    out->is_per_morph = true;
    out->channel = (kiln_channel){ .property = KILN_PROPERTY_WEIGHTS,
                                   .target = made->node.first_morph ? made->node.first_morph + index : 0,
                                   .morph_count = rest ? 1 : made->node.morph_count };
    return !made->node.first_morph || index < made->node.morph_count;
}

static bool point_at_attachment(kiln_gltf_pointer pointer, kiln_gltf_target *out)
{
    static const struct {
        const char *path;
        kiln_gltf_list list;
        uint32_t control, width;
        float gain;
    } rows[] = {
        { "color", KILN_GLTF_LIGHTS, KILN_CONTROL_COLOR, 3, 1 },
        { "intensity", KILN_GLTF_LIGHTS, KILN_CONTROL_INTENSITY, 1, 1 },
        { "range", KILN_GLTF_LIGHTS, KILN_CONTROL_RANGE, 1, 1 },
        { "spot/innerConeAngle", KILN_GLTF_LIGHTS, KILN_CONTROL_INNER, 1, 180 / GLM_PIf },
        { "spot/outerConeAngle", KILN_GLTF_LIGHTS, KILN_CONTROL_OUTER, 1, 180 / GLM_PIf },
        { "perspective/yfov", KILN_GLTF_CAMERAS, KILN_CONTROL_FOV, 1, 180 / GLM_PIf },
        { "perspective/znear", KILN_GLTF_CAMERAS, KILN_CONTROL_NEAR, 1, 1 },
        { "perspective/zfar", KILN_GLTF_CAMERAS, KILN_CONTROL_FAR, 1, 1 },
        { "orthographic/ymag", KILN_GLTF_CAMERAS, KILN_CONTROL_HEIGHT, 1, 2 },
        { "orthographic/znear", KILN_GLTF_CAMERAS, KILN_CONTROL_NEAR, 1, 1 },
        { "orthographic/zfar", KILN_GLTF_CAMERAS, KILN_CONTROL_FAR, 1, 1 },
        /* The picture's own shape takes the place of these. */
        { "perspective/aspectRatio", KILN_GLTF_CAMERAS, 0, 0, 0 },
        { "orthographic/xmag", KILN_GLTF_CAMERAS, 0, 0, 0 },
    };
    const uint32_t first = pointer.item.made->number;
    for (size_t i = 0; i < KILN_LENGTH(rows); i++) {
        if (rows[i].list != pointer.list || strcmp(rows[i].path, pointer.path) != 0)
            continue;
        out->channel = (kiln_channel){ .property = KILN_PROPERTY_WEIGHTS,
                                       .target = first && rows[i].width ? first + rows[i].control : 0,
                                       .morph_count = rows[i].width };
        out->gain = rows[i].gain;
        return true;
    }
    return false;
}

static bool point(kiln_gltf *gltf, kiln_gltf_pointer pointer, kiln_gltf_target *out)
{
    switch (pointer.list) {
    case KILN_GLTF_NODES: return point_at_node(pointer, out);
    case KILN_GLTF_MATERIALS: return kiln_gltf_point_at_material(gltf, pointer, &out->channel);
    default: return point_at_attachment(pointer, out);
    }
}

kiln_gltf_target kiln_gltf_follow_pointer(kiln_gltf *gltf, kiln_gltf_pointer pointer)
{
    kiln_gltf_target target = { 0 };
    if (pointer.item.json && point(gltf, pointer, &target))
        return target;
    if (!strstr(pointer.text, "/extras/")) /* which are for the program that wrote them */
        kiln_builder_warn(gltf->builder, "an animation of %.200s is left out: Kiln cannot move that",
                          pointer.text);
    return (kiln_gltf_target){ 0 };
}
