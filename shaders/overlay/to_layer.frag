#include "overlay/layer.glsl"

void main()
{
    o_color = read_picture();
}
