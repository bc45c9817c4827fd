// A client's panorama, with nothing in it that filtering would spread as NaN.
//
// FOR_CUBE keeps light past half-float range, as an unclipped sun has. It also widens texels toward the
// poles, where they are slivers that the cube map's taps would hit or miss by chance.
#include "constants.glsl"
#include "environment/panorama.glsl"

layout(location = 0) uniform vec2 size;
layout(location = 1) uniform vec4 sun; // to leave out: its direction and the cosine of its radius, or 0
layout(location = 2) uniform float ceiling;
layout(binding = 0) uniform sampler2D panorama;
layout(location = 0) out vec4 o_color;

vec3 read_texel(int offset)
{
    int width = int(size.x);
    vec3 color = texelFetch(panorama, ivec2((int(gl_FragCoord.x) + offset + width) % width, gl_FragCoord.y), 0).rgb;
    bvec3 kept = lessThan(color, vec3(FOR_CUBE ? 1e20 : HALF_MAX));
    color = mix(vec3(0.0), mix(vec3(HALF_MAX), color, kept), greaterThan(color, vec3(0.0)));
    bool is_sun = dot(panorama_direction((gl_FragCoord.xy + vec2(offset, 0.0)) / size), sun.xyz) > sun.w;
    return is_sun ? color * min(ceiling / max(LUMINANCE(color), 1e-20), 1.0) : color;
}

void main()
{
    float reach = FOR_CUBE ? min(1.0 / sin(PI * gl_FragCoord.y / size.y), size.x) / 2.0 : 0.5;
    int last = int(ceil(reach - 0.51));
    vec4 sum = vec4(0.0);
    for (int i = -last; i <= last; i++)
        sum += vec4(read_texel(i), 1.0) * SATURATE(reach + 0.5 - abs(float(i)));
    o_color = sum / sum.a;
}
