// The built-in environment: soft boxes in a grey room, neutral in colour. It lights a white matt surface to
// about 1 from the front and above.
#include "constants.glsl"
#include "environment/panorama.glsl"

layout(location = 0) uniform vec2 size;
layout(location = 0) out vec4 o_color;

// 1 inside a rounded panel that lies toward `middle`, with half-sizes given as tangents.
float soft_box(vec3 d, vec3 middle, vec2 half_size)
{
    vec3 forward = normalize(middle), right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec2 across = vec2(dot(d, right), dot(d, cross(right, forward))) / max(dot(d, forward), 1e-3);
    float outside = length(max(abs(across) - half_size + 0.08, 0.0));
    return 1.0 - smoothstep(0.05, 0.11, outside);
}

void main()
{
    vec3 d = panorama_direction(gl_FragCoord.xy / size);
    float room = mix(0.22, 0.42, smoothstep(-0.25, 0.05, d.y)) + 0.12 * d.y;
    float key = 7.0 * soft_box(d, vec3(-0.55, 0.62, 0.62), vec2(0.34, 0.26));
    float fill = 2.2 * soft_box(d, vec3(0.92, 0.18, 0.40), vec2(0.24, 0.42));
    float rim = 6.0 * soft_box(d, vec3(0.45, 0.42, -0.80), vec2(0.13, 0.40));
    float side = 2.0 * soft_box(d, vec3(-0.80, 0.15, -0.55), vec2(0.22, 0.34));
    float top = 1.2 * soft_box(d, vec3(0.05, 1.0, -0.1), vec2(0.45, 0.30));
    o_color = vec4(vec3(room + key + fill + rim + side + top), 1.0);
}
