// A camera and what surrounds it. Positions are in the world, but relative to the eye.
mat4 to_clip;
vec3 eye;
vec3 right; float fog_start;
vec3 up;    float plane_opacity;
vec3 back;  float is_orthographic;
vec4 lens;                                   // fx, fy, cx, cy
vec2 size;  float slice_scale, slice_bias;   // a depth's slice is log2(depth) * scale + bias
mat3 environment_axes;                       // in the world
float environment_gain, background_gain, background_blur;
float fog_reach;                             // to the far side of the scene
vec3 fog_color; float fog_density;
vec4 background;                             // linear; alpha is 0 unless it is a plain colour
vec4 plane;                                  // of the planar shadow
int tile_shift, columns, rows, slices;       // the grid of light cells
int light_count, global_lights, first_shadow_texel;
float light_spread;                          // the tangent of half a light's apparent width
kiln_LightData suns[KILN_SUNS];
float noise_phase, indirect_scale;           // the second is from pixels to those of the indirect light
vec2 shift;                                  // of this pass, in pixels
vec3 reflected_at, room_min, room_max;       // where the reflections were captured, and the box that they show
vec3 ambient;                                // the plain light from all around
