// The environment as the background.
#include "constants.glsl"
#include "scene/camera.glsl"
#include "environment/panorama.glsl"

layout(binding = 0) uniform sampler2D panorama;
layout(location = 0) out vec4 o_color;

void main()
{
    float texels_per_pixel = float(textureSize(panorama, 0).x) / (2.0 * PI * view.lens.y);
    vec2 place = panorama_place(into_environment(ray_through_pixel(gl_FragCoord.xy)));
    vec3 color = textureLod(panorama, place, log2(texels_per_pixel) * (1.0 - view.is_orthographic)).rgb;
    o_color = vec4(min(color * view.environment_gain, HALF_MAX), 1.0);
}
