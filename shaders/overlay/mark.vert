// Six vertices for each mark, with no attributes: the rectangle of pixels that it may touch.
#include "overlay/mark.glsl"

struct Mark {
    uvec2 area;
    uint color, flags_page;
    vec2 origin, half_size;
    vec4 shape; // its x axis, radius and border
    vec4 uv;
};

layout(std430, binding = 0) readonly buffer Marks { Mark marks[]; };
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
    Mark mark = marks[gl_VertexID / 6];
    int corner = gl_VertexID % 6;
    uint across = mark.area[0x32 >> corner & 1], down = mark.area[0x2c >> corner & 1];
    gl_Position = vec4(vec2(across & 0xffff, down >> 16) / target_size * 2.0 - 1.0, 0.0, 1.0);
    v_color = unpackUnorm4x8(mark.color);
    v_place = vec4(mark.origin, mark.flags_page & 0xffff, mark.flags_page >> 16);
#if SHAPED || IMAGE
    v_shape = mark.shape;
    v_half_size = mark.half_size;
    v_uv = mark.uv;
#endif
}
