#include "props.h"
#include "shapes.h"
#include "textures.h"

#include <stdlib.h>
#include <string.h>

#define INDOOR_SKY_SHARE 0.004F

/* clang-format off */
static const float vase[][2] = {
    { 0, 0 }, { 0.17, 0 }, { 0.16, 0.03 }, { 0.13, 0.06 }, { 0.22, 0.3 }, { 0.34, 0.58 }, { 0.26, 0.75 },
    { 0.09, 0.8 }, { 0.085, 0.92 }, { 0.17, 0.99 }, { 0.15, 1.01 }, { 0.06, 0.93 }, { 0.06, 0.7 }, { 0, 0.7 } };
static const float jar[][2] = {
    { 0, 0 }, { 0.24, 0 }, { 0.24, 0.04 }, { 0.48, 0.22 }, { 0.53, 0.55 }, { 0.36, 0.78 }, { 0.2, 0.82 },
    { 0.22, 0.89 }, { 0.25, 0.92 }, { 0.19, 0.92 }, { 0.16, 0.8 }, { 0.4, 0.5 }, { 0.3, 0.1 }, { 0, 0.1 } };
static const float bottle[][2] = {
    { 0, 0 }, { 0.14, 0 }, { 0.14, 0.02 }, { 0.28, 0.14 }, { 0.27, 0.34 }, { 0.07, 0.52 }, { 0.04, 0.75 },
    { 0.045, 0.96 }, { 0.075, 1 }, { 0.04, 1.005 }, { 0.025, 0.9 }, { 0, 0.9 } };
static const float bowl[][2] = {
    { 0, 0 }, { 0.2, 0 }, { 0.19, 0.05 }, { 0.2, 0.06 }, { 0.42, 0.16 }, { 0.5, 0.38 }, { 0.505, 0.42 },
    { 0.475, 0.42 }, { 0.47, 0.37 }, { 0.38, 0.17 }, { 0.15, 0.09 }, { 0, 0.09 } };
/* clang-format on */

static kiln_status make_ball(kiln_client *client, kiln_model *out, kiln_error *err)
{
    enum { POINTS = 13 };
    float arc[POINTS][2];
    for (int i = 0; i < POINTS; i++) {
        const float angle = GLM_PIf * i / (POINTS - 1);
        glm_vec2_copy((vec2){ sinf(angle) / 2, (1 - cosf(angle)) / 2 }, arc[i]);
    }
    return demo_lathe(client, (const float(*)[2])arc, POINTS, out, err);
}

static kiln_status make_shapes(kiln_client *client, kiln_model *models, kiln_error *err)
{
    const float joint = 0.008F, paved = DEMO_FLAGSTONE_SIDE - joint;
    const vec3 brick = { DEMO_BRICK_LENGTH - joint, DEMO_BRICK_HEIGHT - joint, 0.16F };
    KILN_TRY(demo_lathe(client, vase, KILN_LENGTH(vase), &models[DEMO_VASE], err));
    KILN_TRY(demo_lathe(client, jar, KILN_LENGTH(jar), &models[DEMO_JAR], err));
    KILN_TRY(demo_lathe(client, bottle, KILN_LENGTH(bottle), &models[DEMO_BOTTLE], err));
    KILN_TRY(demo_lathe(client, bowl, KILN_LENGTH(bowl), &models[DEMO_BOWL], err));
    KILN_TRY(make_ball(client, &models[DEMO_BALL], err));
    KILN_TRY(demo_block(client, brick, 0.012F, &models[DEMO_BRICK], err));
    KILN_TRY(demo_block(client, (vec3){ paved, 0.1F, paved }, 0.012F, &models[DEMO_FLAGSTONE], err));
    return demo_block(client, GLM_VEC3_ONE, 0.001F, &models[DEMO_CUBE], err);
}

static kiln_status make_materials(kiln_client *client, kiln_material *materials, kiln_error *err)
{
    /* At the walk's `fast` quality nothing blocks the sky's light, so indoors a one-texel map does. */
    kiln_map mottle = { 0 }, bumps = { 0 }, roofed = { 0 };
    KILN_TRY(demo_grain_create(client, &mottle.texture, &bumps.texture, err));
    KILN_TRY(
        kiln_texture_create(client,
                            KILN_DESC(kiln_texture_desc, .width = 1, .height = 1, .format = KILN_FORMAT_R32F,
                                      .pixels = &(float){ INDOOR_SKY_SHARE }),
                            &roofed.texture, err));
    kiln_material_desc descs[DEMO_MATERIAL_COUNT] = {
        [DEMO_CLAY] = { .roughness = 0.85F,
                        .base_color_map = mottle,
                        .normal_map = bumps,
                        .normal_scale = 0.6F },
        [DEMO_PAVING] = { .roughness = 0.55F,
                          .base_color_map = mottle,
                          .normal_map = bumps,
                          .normal_scale = 0.18F },
        [DEMO_GLAZE] = { .roughness = 0.4F, .clearcoat = 1, .clearcoat_roughness = 0.12F },
        [DEMO_METAL] = { .metallic = 1, .roughness = 0.13F },
        [DEMO_BRUSHED_METAL] = { .metallic = 1, .roughness = 0.32F },
        [DEMO_GLOW] = { .shading = KILN_SHADING_UNLIT, .flags = KILN_MATERIAL_DOUBLE_SIDED },
        [DEMO_JOINT] = { .shading = KILN_SHADING_UNLIT, .base_color = { 0, 0, 0, 1 } },
        [DEMO_INDOOR_CLAY] = { .roughness = 0.85F, .base_color_map = mottle, .occlusion_map = roofed },
        [DEMO_INDOOR_GLAZE] = { .roughness = 0.2F, .occlusion_map = roofed },
    };
    for (size_t i = 0; i < KILN_LENGTH(descs); i++) {
        descs[i].size = sizeof descs[i];
        KILN_TRY(kiln_material_create(client, &descs[i], &materials[i], err));
    }
    return KILN_OK;
}

kiln_status demo_props_init(demo_props *props, kiln_client *client, kiln_error *err)
{
    *props = (demo_props){ .client = client };
    KILN_TRY(make_materials(client, props->materials, err));
    return make_shapes(client, props->models, err);
}

float demo_chance(demo_props *props)
{
    return (float)(2 * erand48(props->dice) - 1);
}

/* No two bricks are quite the same colour, or lie quite straight. */
static void weather(demo_props *props, demo_piece *piece)
{
    const float tone = 1 + 0.4F * piece->weathering * demo_chance(props);
    const float warmth = 1 + 0.15F * piece->weathering * demo_chance(props);
    glm_vec3_mul(piece->color, (vec3){ tone * warmth, tone, tone / warmth }, piece->color);
    for (int i = 0; i < 3; i++)
        piece->angles[i] += 0.025F * piece->weathering * demo_chance(props);
    /* Turned end for end, it shows another part of the texture. */
    piece->angles[2] += demo_chance(props) < 0 ? GLM_PIf : 0;
}

void demo_put(demo_props *props, demo_piece piece)
{
    if (piece.weathering)
        weather(props, &piece);
    for (int i = 0; i < 3; i++)
        piece.scale[i] = piece.scale[i] ? piece.scale[i] : i ? piece.scale[i - 1] : 1;
    mat4 transform;
    glm_euler_yxz(piece.angles, transform);
    glm_scale(transform, piece.scale);
    glm_vec3_copy(piece.position, transform[3]);

    kiln_entity entity = { .model = props->models[piece.shape],
                           .material = props->materials[piece.material],
                           .flags = piece.material == DEMO_GLOW ? KILN_ENTITY_NO_SHADOW : 0,
                           .tint = { piece.color[0], piece.color[1], piece.color[2], 1 } };
    memcpy(entity.transform, transform, sizeof transform);
    kiln_frame_add_entities(props->client, &entity, 1, sizeof entity);
}

void demo_light(demo_props *props, kiln_light light)
{
    kiln_frame_add_lights(props->client, &light, 1, sizeof light);
}
