// Screen-space ambient occlusion: how much of each pixel's hemisphere its neighbours within a radius hide.
#define IN_QUARTERS
#include "rays/gathered.glsl"

#define TAPS 6

layout(location = 0) out vec4 o_blocked;

void main()
{
    Point p = read_point(PIXEL);
    float pixels = min(rays.occlusion_radius / metres_per_pixel(p), 0.15 * view.size.y), radius = pixels * metres_per_pixel(p);
    float hidden = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float number = float(4 * i + quarter.z + 2 * quarter.w), angle = number * 2.39996;
        vec2 pixel = floor(vec2(PIXEL) + 0.5 + vec2(cos(angle), sin(angle)) * (1.0 + pixels * (number + 0.5) / (4 * TAPS))) + 0.5;
        uvec4 texel = textureLod(guide, pixel / view.size, 0.0);
        vec3 offset = position_at(pixel, uintBitsToFloat(texel.x)) - p.position;
        float rise = SATURATE(dot(UNIT(offset), p.face_normal) - 0.15);
        hidden += texel.y != 0u ? rise * SATURATE(1.0 - dot(offset, offset) / SQUARE(radius)) : 0.0;
    }
    o_blocked = vec4(0.0, p.exists ? min(2.0 * hidden / TAPS, 0.9) : 0.0, 0.0, 0.0);
}
