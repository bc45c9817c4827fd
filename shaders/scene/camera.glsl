// Rays through the view's camera.
#include "scene/view.glsl"
#define view kiln_view

// Across the image plane, to a point in pixels: per metre of depth, or in metres if orthographic.
vec3 offset_to_pixel(vec2 pixel)
{
    vec2 across = (pixel - view.lens.zw) / view.lens.xy;
    return view.right * across.x - view.up * across.y;
}

vec3 ray_through_pixel(vec2 pixel)
{
    return offset_to_pixel(pixel) * (1.0 - view.is_orthographic) - view.back;
}

vec3 into_environment(vec3 d)
{
    return d * view.environment_axes;
}
