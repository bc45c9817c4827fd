// Doubles a level of a pyramid, and may add the level that was there on the way down.
layout(binding = 0) uniform sampler2D coarser;
layout(binding = 1) uniform sampler2D same;
layout(location = 0) out vec4 o_color;

void main()
{
    o_color = textureLod(coarser, gl_FragCoord.xy / 2.0 / vec2(textureSize(coarser, 0)), 0.0);
    if (ADDING)
        o_color += texelFetch(same, ivec2(gl_FragCoord.xy), 0);
}
