/* uniforms.h: what the front end writes for shaders to read. Each struct is laid out as std140 lays out its
 * twin in the GLSL, which says what the fields mean. */
#pragma once

#include "settings.h"
#include "variant.h"

enum { KILN_SUNS = 2 }; /* directional lights that programs handle without a loop */

/* LightData in shaders/scene/view.glsl. */
typedef struct {
    float position[3], inverse_range_squared;
    float color[3], is_local;
    float direction[3], spot_scale;
    float spot_offset, first_map, map_count, padding;
} kiln_light_data;

/* Read by shaders/scene/shadow.glsl. */
typedef struct {
    float matrix[16];
    float texel_size, reach, padding[2];
} kiln_shadow_data;

/* View in shaders/scene/view.glsl. */
typedef struct {
    float to_clip[16];
    float eye[3], eye_padding;
    float right[3], fog_start;
    float up[3], plane_opacity;
    float back[3], is_orthographic;
    float lens[4];
    float size[2], slice_scale, slice_bias;
    float environment_axes[3][4];
    float environment_gain, padding[3];
    float fog_color[3], fog_density;
    float background[4];
    float plane[4];
    int32_t tile_shift, columns, rows, slices;
    int32_t light_count, global_lights, first_shadow_texel, more_padding;
    kiln_light_data suns[KILN_SUNS];
} kiln_view_uniforms;

/* Material in shaders/scene/material.glsl. */
typedef struct {
    float base_color[4];
    float emissive[3], alpha_cutoff;
    float metallic, roughness, normal_scale, occlusion_strength;
    float specular_color[3], specular;
    float ior, shininess, clearcoat, clearcoat_roughness;
    float sheen_color[3], sheen_roughness;
    float absorption[3], transmission;
    float thickness, clearcoat_normal_scale, iridescence, iridescence_ior;
    float iridescence_thickness[2], anisotropy_direction[2];
    float anisotropy, light_map_gain, dispersion, padding;
    float map_transforms[KILN_MAP_COUNT][2][4];
} kiln_material_uniforms;

typedef struct {
    float to_box[3][4];
    float color[3], ramp;
    float density, padding[3];
} kiln_fog_data;

typedef struct {
    int32_t first_texel, first_row, shift, last_quad;
} kiln_list_place;

/* Place in shaders/scene/world.glsl. */
typedef struct {
    float ambient[4], directed[4], toward[4];
    float portal[4];
    kiln_list_place list; /* the back end's to fill in */
    kiln_fog_data fogs[2];
} kiln_world_uniforms;

/* Params in shaders/scene/custom.glsl. */
typedef struct {
    float values[KILN_MAX_PARAMS][4];
    float time_s, padding[3];
} kiln_param_uniforms;

/* Post in shaders/post/common.glsl. */
typedef struct {
    kiln_tone_settings settings;
    float background[3], exposure;
    float texel[2], quarter_texel[2];
    int32_t last_pixel[2];
    float elapsed_s;                  /* negative resets the adaptation */
    int32_t list_shift, list_rect[4]; /* these and the next are the back end's to fill in */
    float list_texel[2], padding[2];
} kiln_post_uniforms;

/* The attributes of one instance, in shaders/scene/scene.vert. */
typedef struct {
    float rows[3][4];
    float tint[4];
    uint32_t id;
    uint32_t pose[3];
} kiln_instance;

/* Beside the public flags: a beam whose width is in pixels, and a sprite that shows a part of its texture. */
enum { KILN_SPRITE_LINE = 256, KILN_SPRITE_CROPPED = 512 };
enum { KILN_SPRITE_TEXTURES = 4 }; /* of one draw */

/* Sprite in shaders/scene/sprite.vert. */
typedef struct {
    float position[3], rotation;
    float end[3];
    uint32_t flags;
    float color[4], uv[4], size[2];
    uint32_t texture, padding;
} kiln_sprite_data;
typedef KILN_ARRAY(kiln_sprite_data) kiln_sprite_array;
