// One level of a pyramid, from the next. Both ways are one program, since a software driver takes as long to
// compile the smallest as to draw several frames.
//
// Down, it halves with the weights 1 3 3 1, as four bilinear taps, and outside reads 0. Up, it doubles with one
// tap that stays inside.
layout(location = 0) uniform bool is_down;
layout(binding = 0) uniform sampler2D next;
layout(location = 0) out vec4 o_color;

void main()
{
    vec2 size = vec2(textureSize(next, 0)), texel = 1.0 / size;
    vec2 first = is_down ? 2.0 * gl_FragCoord.xy - 0.75 : clamp(gl_FragCoord.xy / 2.0, vec2(0.5), size - 0.5);
    int taps = is_down ? 4 : 1, i = 0;
    vec4 sum = vec4(0.0);
    do
        sum += textureLod(next, (first + vec2(i & 1, i >> 1) * 1.5) * texel, 0.0);
    while (++i < taps);
    o_color = sum * (is_down ? 0.25 : 1.0);
}
