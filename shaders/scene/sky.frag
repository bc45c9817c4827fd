// The environment as the background.
#include "constants.glsl"
#include "srgb.glsl"
#include "scene/camera.glsl"
#include "environment/levels.glsl"
#include "environment/panorama.glsl"

layout(binding = 0) uniform sampler2D panorama;
layout(binding = 1) uniform samplerCube filtered;
layout(location = 0) out vec4 o_color;

// The cube map's first level is coarser than the panorama, so a slight blur fades from one to the other.
vec3 blurred(vec3 sharp, vec3 direction)
{
    float level = LEVEL_OF_ROUGHNESS(view.background_blur, float(textureQueryLevels(filtered) - 1));
    return mix(sharp, textureLod(filtered, direction, level).rgb, SATURATE(3.0 * level));
}

// To the sky, fog is a layer that reaches as far as the scene does, and is thin enough to leave the zenith clear.
vec3 fogged(vec3 color, float rise)
{
    float reach = max(view.fog_reach - view.fog_start, 0.0), height = 0.15 * min(reach, 1.0 / view.fog_density);
    float travelled = rise > 0.0 ? min(height / rise - height, reach) : reach;
    vec3 fog = min(ENCODED_FOG ? decode_srgb(view.fog_color) : view.fog_color, HALF_MAX);
    return mix(fog, color, exp(-view.fog_density * travelled));
}

void main()
{
    float texels_per_pixel = float(textureSize(panorama, 0).x) / (2.0 * PI * view.lens.y);
    vec3 direction = into_environment(ray_through_pixel(gl_FragCoord.xy));
    vec3 color = textureLod(panorama, panorama_place(direction), log2(texels_per_pixel) * (1.0 - view.is_orthographic)).rgb;
    color = min((BLURRED ? blurred(color, direction) : color) * view.background_gain, HALF_MAX);
    o_color = vec4(FOGGED ? fogged(color, normalize(direction).y) : color, 1.0);
}
