// A copy of an image at the target's size: the next mipmap, or the average of its samples.
layout(location = 0) out vec4 o_color;

#if SAMPLES > 1
layout(binding = 0) uniform sampler2DMS source;

void main()
{
    o_color = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++)
        o_color += texelFetch(source, ivec2(gl_FragCoord.xy), i) / SAMPLES;
}
#else
layout(location = 0) uniform vec2 texel;
layout(binding = 0) uniform sampler2D source;

void main()
{
    o_color = textureLod(source, gl_FragCoord.xy * texel, 0.0);
}
#endif
