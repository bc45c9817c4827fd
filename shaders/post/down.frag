// Halves a level of a pyramid with the weights 1 3 3 1, as four bilinear taps. Outside reads 0.
layout(binding = 0) uniform sampler2D finer;
layout(location = 0) out vec4 o_color;

void main()
{
    vec2 texel = 1.0 / vec2(textureSize(finer, 0));
    o_color = vec4(0.0);
    for (int i = 0; i < 4; i++)
        o_color += textureLod(finer, (2.0 * gl_FragCoord.xy + vec2(i % 2, i / 2) * 1.5 - 0.75) * texel, 0.0) / 4.0;
}
