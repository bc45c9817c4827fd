/* uniforms.h: what the front end writes for shaders to read.
 *
 * The members of each struct are a file of GLSL in shaders/layout/, which the shaders include too. The macros
 * below give GLSL's types the sizes and alignments of std140, so the two sides cannot disagree. An array
 * there must be of vec4s or of structs, since std140 pads any other kind. */
#pragma once

#include "settings.h"
#include "variant.h"

enum { KILN_CASCADE_BLENDS = 8 }; /* the last of so many parts of a cascade fades into the next */
enum { KILN_AXES_IN_GROUP = 16 }; /* that one program traces along */
enum { KILN_GRID_SIDE = 64 };     /* of the grid of radiance, in cells */
enum { KILN_SURFEL_SIDE = 512 };  /* of the image that holds them */
enum { KILN_SUNS = 2 };           /* directional lights that programs handle without a loop */

typedef float kiln_float2[2], kiln_float3[3], kiln_float4[4], kiln_float3x4[3][4], kiln_float4x4[4][4];
typedef int32_t kiln_int2[2], kiln_int4[4];

#define uint uint32_t
#define vec2 _Alignas(8) kiln_float2
#define vec3 _Alignas(16) kiln_float3
#define vec4 _Alignas(16) kiln_float4
#define ivec2 _Alignas(8) kiln_int2
#define ivec4 _Alignas(16) kiln_int4
#define mat3 _Alignas(16) kiln_float3x4
#define mat3x4 _Alignas(16) kiln_float3x4
#define mat4 _Alignas(16) kiln_float4x4

typedef struct {
#include "layout/light.glsl"
} kiln_light_data, kiln_LightData;

typedef struct {
#include "layout/view.glsl"
} kiln_view_uniforms;

typedef struct {
#include "layout/material.glsl"
} kiln_material_uniforms;

typedef struct {
#include "layout/fog.glsl"
} kiln_fog_data, kiln_Fog;

typedef struct {
#include "layout/probe.glsl"
} kiln_probe_light, kiln_ProbeLight;

typedef struct {
#include "layout/world.glsl"
} kiln_world_uniforms;

typedef struct {
#include "layout/params.glsl"
} kiln_param_uniforms;

typedef struct {
    kiln_tone_settings settings;
#include "layout/post.glsl"
} kiln_post_uniforms;

typedef struct {
#include "layout/visibility.glsl"
} kiln_visibility_uniforms;

typedef struct {
#include "layout/sprite.glsl"
} kiln_sprite_data;
typedef KILN_ARRAY(kiln_sprite_data) kiln_sprite_array;

typedef struct {
#include "layout/axis.glsl"
} kiln_ray_axis, kiln_Axis;

typedef struct {
#include "layout/rays.glsl"
} kiln_ray_uniforms;

#undef uint
#undef vec2
#undef vec3
#undef vec4
#undef ivec2
#undef ivec4
#undef mat3
#undef mat3x4
#undef mat4

/* shaders/scene/shadow.glsl reads this as five texels. */
typedef struct {
    float matrix[16];
    float texel_size, layer;
    float cascade_scale,
        cascade_bias; /* of a light's first: a depth's cascade is log2(depth) * scale + bias */
} kiln_shadow_data;

/* The attributes of one instance, in shaders/scene/scene.vert. */
typedef struct {
    float rows[3][4];
    float tint[4];
    uint32_t id;
    uint32_t pose[3];
} kiln_instance;

/* Beside the public flags: a beam whose width is in pixels, and a sprite that shows a part of its texture. */
enum { KILN_SPRITE_LINE = 256, KILN_SPRITE_CROPPED = 512 };
enum { KILN_REPEATS_U = 1 << 29, KILN_REPEATS_V = 1 << 30 }; /* beside the device id in a sprite's texture */
enum { KILN_SPRITE_TEXTURES = 4 };                           /* of one draw */
