// What the passes after the scene need, beside the settings of tone.glsl.
vec3 background; float exposure;
vec2 texel, quarter_texel; // a pixel, as a share of the picture and of a quarter-size image of it
ivec2 last_pixel;
float elapsed_s; // seconds since the eye last adapted; negative resets it
