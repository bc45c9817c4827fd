/* map_material.c: the GLSL that draws a face as the game does, in its encoded numbers. */
#include "game/texture.h"
#include "map.h"
#include "material.h"

#include <string.h>

/* The layers lie on a dome, flattened to a third of its height, and the clouds drift twice as fast. */
static const char sky[] =
    "void surface(inout Surface s) {\n"
    "    vec2 uv = normalize(s.to_eye.%s * vec3(-1.0, -1.0, 3.0)).xy * (378.0 / 128.0);\n"
    "    float drift = fract(kiln_time / 16.0);\n"
    "    vec4 clouds = texture(kiln_emissive_map, uv + 2.0 * drift);\n"
    "    vec3 color = texture(kiln_base_color_map, uv + drift).rgb * (1.0 - clouds.a) + clouds.rgb;\n"
    "    s.base_color = vec4(kiln_decode(mix(color, haze.rgb, haze.a)), 1.0);\n"
    "}\n";

/* Each %s is a step that differs between faces. A letter of a style is 22 / 128 of the light map's value. A
 * fullbright texel's channel that is at its top goes past it, which only bloom and tone curves can show. */
static const char wall[] =
    "vec3 moving_light(vec2 uv, vec3 style) {\n"
    "    ivec2 at = ivec2(mod(floor(kiln_time * 10.0) + 0.5, style.y), style.x);\n"
    "    float letter = texelFetch(kiln_metallic_roughness_map, at, 0).r * 255.0;\n"
    "    return texture(kiln_light_map, uv + vec2(style.z, 0.0)).rgb * (letter * 22.0 / 128.0);\n"
    "}\n"
    "void surface(inout Surface s) {\n"
    "    vec4 texel = texture(kiln_base_color_map, s.uv0%s);\n"
    "    vec3 light = %s%s;\n"
    "    float bright = max(texel.a * (255.0 / 127.0) - (128.0 / 127.0), 0.0) * has_fullbrights;\n"
    "    s.emissive = kiln_decode(texel.rgb * mix(light, vec3(1.0), bright)) + step(0.998, texel.rgb * "
    "bright);\n"
    "    s.base_color = vec4(kiln_decode(texel.rgb), alpha%s);\n"
    "    s.baked = vec3(0.0);\n"
    "}\n";
static const char warp[] = " + 0.125 * sin(s.uv0.yx * 3.14159265 + mod(kiln_time, 6.28318531))";
static const char steady_light[] = "texture(kiln_light_map, s.uv1).rgb * (12.0 * 22.0 / 128.0)";
static const char holes[] = " * min(texel.a * 2.0, 1.0)";

static void draw_sky(kiln_builder *builder, const kiln_quake_shading *shading, kiln_material_desc *material)
{
    kiln_param haze = { "haze", .components = 4 };
    memcpy(haze.value, &shading->haze, sizeof haze.value);
    material->shading = KILN_SHADING_UNLIT;
    material->flags |= KILN_MATERIAL_SKY;
    material->base_color_map.filter = KILN_FILTER_NO_MIPMAPS;
    material->emissive_map = material->base_color_map;
    material->emissive_map.texture = shading->texture->clouds;
    const char *surface = kiln_builder_print(builder, sky, builder->keeps_axes ? "xyz" : "zxy");
    kiln_builder_set_shader(builder, material,
                            (kiln_shader_desc){ .surface = surface, .params = &haze, .param_count = 1 });
}

static void set_wall_maps(const kiln_quake_shading *shading, kiln_texture style_table,
                          kiln_material_desc *material)
{
    const kiln_quake_texture *texture = shading->texture;
    material->base_color_map.filter = KILN_FILTER_MAG_NEAREST;
    material->pages = texture->pages;
    material->page_count = texture->page_count > 1 ? texture->page_count : 0;
    material->light_map.texture = shading->light_map;
    material->light_map.uv_set = 1;
    material->light_map.filter = material->metallic_roughness_map.filter = KILN_FILTER_NO_MIPMAPS;
    material->light_map.wrap_u = material->light_map.wrap_v = KILN_WRAP_CLAMP;
    if (shading->moving_count)
        material->metallic_roughness_map.texture = style_table;
}

static void draw_wall(kiln_builder *builder, const kiln_quake_shading *shading, kiln_material_desc *material)
{
    static const char *const style_names[KILN_QUAKE_STYLES] = { "style1", "style2", "style3", "style4" };
    const kiln_quake_kind kind = shading->texture->kind;
    kiln_param params[2 + KILN_QUAKE_STYLES] = {
        { "alpha", .value = { shading->alpha } },
        { "has_fullbrights", .value = { shading->texture->picture.texels != NULL } },
    };
    const char *moving = "";
    for (uint32_t i = 0; i < shading->moving_count; i++) {
        const float length = (float)strlen(kiln_quake_style_letters(shading->moving[i]));
        const float column = (float)(i + 1) / (float)(shading->moving_count + 1);
        params[2 + i] =
            (kiln_param){ style_names[i], { shading->moving[i], length, column }, .components = 3 };
        moving = kiln_builder_print(builder, "%s + moving_light(s.uv1, %s)", moving, style_names[i]);
    }
    material->alpha_mode = shading->alpha < 1         ? KILN_ALPHA_BLEND
                           : kind == KILN_QUAKE_FENCE ? KILN_ALPHA_MASK
                                                      : KILN_ALPHA_OPAQUE;
    const char *source = kiln_builder_print(builder, wall, kind == KILN_QUAKE_LIQUID ? warp : "",
                                            shading->light_map.id ? steady_light : "vec3(1.0)", moving,
                                            kind == KILN_QUAKE_FENCE ? holes : "");
    kiln_builder_set_shader(
        builder, material,
        (kiln_shader_desc){ .surface = source, .params = params, .param_count = 2 + shading->moving_count });
}

uint32_t kiln_quake_add_material(kiln_builder *builder, const kiln_quake_shading *shading,
                                 kiln_texture style_table)
{
    kiln_material_desc material = kiln_game_matt(shading->texture->name);
    material.shading = KILN_SHADING_MATTE;
    material.base_color_map.texture = shading->texture->texture;
    if (shading->texture->kind == KILN_QUAKE_SKY) {
        draw_sky(builder, shading, &material);
    } else {
        set_wall_maps(shading, style_table, &material);
        draw_wall(builder, shading, &material);
    }
    return kiln_builder_add_material(builder, material);
}
