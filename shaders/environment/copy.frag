// An environment's own copy of a client's panorama, with nothing in it that filtering would spread as NaN.
#include "constants.glsl"

layout(binding = 0) uniform sampler2D panorama;
layout(location = 0) out vec4 o_color;

void main()
{
    vec3 color = texelFetch(panorama, ivec2(gl_FragCoord.xy), 0).rgb;
    o_color = vec4(CLEAN(vec3, color), 1.0);
}
