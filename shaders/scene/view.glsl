// The view, as kiln_view_uniforms has it. Positions here are in the world, but relative to the eye.
// Clients' shaders see this file, hence the prefixes.

struct kiln_LightData {
    vec3 position;  float inverse_range_squared; // 0 for no range
    vec3 color;     float is_local;              // times the intensity; 0 if directional
    vec3 direction; float spot_scale;            // a spot fades as cos(angle) * scale + offset
    float spot_offset, first_map, map_count;     // of its shadow maps; the first is -1 if it has none
    float padding;
};

layout(std140, binding = 0) uniform kiln_View {
    mat4 to_clip;
    vec3 eye;   float eye_padding;
    vec3 right; float fog_start;
    vec3 up;    float plane_opacity;
    vec3 back;  float is_orthographic;
    vec4 lens;                                   // fx, fy, cx, cy
    vec2 size;  float slice_scale, slice_bias;   // a depth's slice is log2(depth) * scale + bias
    mat3 environment_axes;                       // in the world
    float environment_gain;
    vec3 fog_color; float fog_density;
    vec4 background;                             // linear; alpha is 0 unless it is a plain colour
    vec4 plane;                                  // of the planar shadow
    int tile_shift, columns, rows, slices;       // the grid of light cells
    int light_count, global_lights, first_shadow_texel, more_padding;
    kiln_LightData suns[2];
} kiln_view;

layout(binding = KILN_LIGHTS_UNIT) uniform samplerBuffer kiln_lights; // every light, then every shadow map

#define KILN_LIGHT_DATA(index, light) { \
    vec4 a = texelFetch(kiln_lights, 4 * (index)), b = texelFetch(kiln_lights, 4 * (index) + 1); \
    vec4 c = texelFetch(kiln_lights, 4 * (index) + 2), d = texelFetch(kiln_lights, 4 * (index) + 3); \
    light = kiln_LightData(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w, d.x, d.y, d.z, 0.0); }
