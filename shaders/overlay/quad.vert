// Six vertices for each quad, with no attributes: the rectangle of pixels that it may touch.
#include "overlay/quad.glsl"

struct Quad {
    uvec2 area;
    uint color, flags_page;
    vec2 origin, half_size;
    vec4 shape; // its x axis, radius and border
    vec4 uv;
};

layout(std430, binding = 0) readonly buffer Quads { Quad quads[]; };
layout(location = 0) uniform vec2 target_size;

flat out vec4 v_color;
flat out vec4 v_place; // origin, flags, page
#if SHAPED || IMAGE
flat out vec4 v_shape;
flat out vec2 v_half_size;
flat out vec4 v_uv;
#endif

void main()
{
    Quad quad = quads[gl_VertexID / 6];
    int corner = gl_VertexID % 6;
    uint across = quad.area[0x32 >> corner & 1], down = quad.area[0x2c >> corner & 1];
    gl_Position = vec4(vec2(across & 0xffffu, down >> 16) / target_size * 2.0 - 1.0, 0.0, 1.0);
    v_color = unpackUnorm4x8(quad.color);
    v_place = vec4(quad.origin, quad.flags_page & 0xffffu, quad.flags_page >> 16);
#if SHAPED || IMAGE
    v_shape = quad.shape;
    v_half_size = quad.half_size;
    v_uv = quad.uv;
#endif
}
