// One pass's share of the mean.
#include "post/common.glsl"
#include "post/source.glsl"

layout(location = 0) uniform float weight;
layout(location = 0) out vec4 o_color;

void main()
{
    o_color = read_raw(ivec2(gl_FragCoord.xy), 0) * weight;
}
