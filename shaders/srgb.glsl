#ifndef KILN_SRGB
#define KILN_SRGB

vec3 encode_srgb(vec3 v)
{
    return mix(1.055 * pow(max(v, 1e-10), vec3(1.0 / 2.4)) - 0.055, 12.92 * v, lessThanEqual(v, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 v)
{
    return mix(pow((max(v, 0.0) + 0.055) / 1.055, vec3(2.4)), v / 12.92, lessThanEqual(v, vec3(0.04045)));
}

// From 0 to 1, to a hundredth of a level, with no pow.
vec3 encode_srgb_quickly(vec3 v)
{
    vec3 root = sqrt(v), fourth = sqrt(root);
    vec3 curve = 1.11749947 * root + 0.07845539 * v - 0.06480366 + fourth * (0.1978328 - 0.32898399 * root);
    return mix(curve, 12.92 * v, lessThanEqual(v, vec3(0.0031308)));
}

#include "decode.glsl"

#endif
