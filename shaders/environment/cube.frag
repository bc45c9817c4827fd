// From a panorama to a cube map. Four taps a texel, so that a sun of one pixel keeps its light.
#include "constants.glsl"
#include "environment/face.glsl"
#include "environment/panorama.glsl"

layout(binding = 0) uniform sampler2D panorama;
layout(location = 0) out vec4 o_color;

void main()
{
    float level = max(floor(log2(float(textureSize(panorama, 0).x) / (4.0 * size.x))), 0.0);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 pixel = gl_FragCoord.xy + vec2(i % 2, i / 2) * 0.5 - 0.25;
        sum += textureLod(panorama, panorama_place(face_direction(pixel)), level).rgb;
    }
    o_color = vec4(sum / 4.0, 1.0);
}
