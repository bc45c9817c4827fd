// From four pixels a texel, as tone_map.frag writes them if WIDE, to an ordinary picture.
layout(binding = 0) uniform usampler2D wide;
layout(location = 0) out vec4 o_color;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec4 four = texelFetch(wide, ivec2(pixel.x >> 2, pixel.y), 0);
    uvec2 two = (pixel.x & 2) == 0 ? four.xy : four.zw;
    o_color = unpackUnorm4x8((pixel.x & 1) == 0 ? two.x : two.y);
}
