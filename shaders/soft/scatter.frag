// Puts the list of shaded pixels into a picture, with their depths, for the driver to draw more into.
#include "post/common.glsl"
#include "post/source.glsl"

layout(binding = KILN_VISIBLE_PIXELS_UNIT) uniform samplerBuffer depths;
layout(location = 0) out vec4 o_color;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if SAMPLES > 1
    int index = gl_SampleID;
#else
    int index = 0;
#endif
    o_color = FETCH(pixel, index);
    gl_FragDepth = texelFetch(depths, slot_index(pixel) * SAMPLES + index).r;
}
