// What the passes after the scene share. docs/tone.md has the maths.
#include "constants.glsl"

layout(std140, binding = 3) uniform Post {
#include "layout/tone.glsl"
#include "layout/post.glsl"
} post;

#define LEAST_METERED 1e-6 // a black backdrop must not drag the metering down

float luminance(vec3 color)
{
    return LUMINANCE(color);
}

// pow, where 0 to any power but 0 is 0.
#define POWER(x, y) ((x) > 0.0 ? pow(x, y) : float((y) == 0.0))
