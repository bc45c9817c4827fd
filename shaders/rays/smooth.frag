// Blurs the diffuse light along each surface, by about the gaps between the axes' separate shadows.
#include "rays/gathered.glsl"

#define TAPS 8

layout(binding = 2) uniform sampler2D diffuse;
layout(binding = 3) uniform sampler2D extra;
layout(location = 0) uniform float turns; // that came before, of two; the second reaches half as far
layout(location = 0) out vec4 o_diffuse;

void main()
{
    Point p = read_point(ivec2(gl_FragCoord.xy));
    vec2 facts = textureLod(extra, gl_FragCoord.xy / view.size, 0.0).xy;
    float radius = facts.x * exp2(-turns), slack = (0.15 * radius + 1.0) * metres_per_pixel(p), total = 1.0;
    float turn = 2.0 * PI * fract(52.9829189 * fract(dot(floor(gl_FragCoord.xy), vec2(0.06711056, 0.00583715))) + 0.382 * turns);
    vec2 axis = vec2(cos(turn), sin(turn)) * radius;
    // The disc lies in the surface, and so is seen as an ellipse.
    vec2 tilt = vec2(dot(p.face_normal, view.right), -dot(p.face_normal, view.up));
    tilt = UNIT(tilt) * sqrt(SATURATE(1.0 - abs(dot(p.face_normal, toward_eye(p)))));
    vec4 sum = textureLod(diffuse, gl_FragCoord.xy / view.size, 0.0);
    for (int i = 0; i < TAPS; i++) {
        vec2 point = sqrt((i + 0.5) / TAPS) * vec2(cos(i * 2.39996), sin(i * 2.39996));
        vec2 offset = point.x * axis + point.y * vec2(-axis.y, axis.x);
        vec2 pixel = floor(gl_FragCoord.xy + offset - tilt * dot(offset, tilt));
        float weight = likeness(p, read_point(ivec2(pixel)), slack);
        sum += textureLod(diffuse, (pixel + 0.5) / view.size, 0.0) * weight;
        total += weight;
    }
    o_diffuse = p.exists ? clamp(sum / total * (turns > 0.0 ? facts.y : 1.0), -HALF_MAX, HALF_MAX) : vec4(0.0, 0.0, 0.0, 1.0);
}
