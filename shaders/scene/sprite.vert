// The corners of each sprite, beam, flare or line, pulled from its record.
#include "constants.glsl"
#include "scene/view.glsl"
#define view kiln_view

struct Sprite {
#include "layout/sprite.glsl"
};
layout(std430, binding = 1) readonly buffer Sprites { Sprite sprites[]; };
const uint ADDITIVE = 1u, BEAM = 2u, FLARE = 4u, LINE = 256u;

out vec2 v_uv;
out vec2 v_round;       // reaches length 1 where a soft spot ends; 0 for any other
flat out vec4 v_color;
flat out vec4 v_haze;   // what fog adds, and how far it hides what is behind
flat out uint v_slot;
#ifdef WITH_CROPPED
flat out vec4 v_crop;   // the least and greatest uv of its picture; far out where that is the texture's edge
#endif

#ifdef WITH_FLARES
#ifdef WITH_MULTISAMPLED
layout(binding = KILN_BEHIND_UNIT) uniform sampler2DMS scene_depth;
#else
layout(binding = KILN_BEHIND_UNIT) uniform sampler2D scene_depth;
#endif

// The share of a small patch round its middle that nothing hides. It is tested a little nearer than it is, so
// that a flare on a lamp is not hidden by the lamp.
float in_sight(Sprite s)
{
    vec3 toward = view.is_orthographic > 0.0 ? view.back : -UNIT(s.position);
    vec4 clip = view.to_clip * vec4(s.position + toward * min(0.1 * s.size.x, 0.5 * length(s.position)), 1.0);
    ivec2 middle = ivec2(floor((clip.xy / clip.w * 0.5 + 0.5) * view.size));
    float seen = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 pixel = middle + 2 * ivec2(i % 3 - 1, i / 3 - 1), kept = clamp(pixel, ivec2(0), ivec2(view.size) - 1);
        seen += float(pixel == kept && texelFetch(scene_depth, kept, 0).r <= clip.z / clip.w);
    }
    return clip.w > 0.0 ? seen / 9.0 : 0.0;
}
#endif

// Its breadth is square to the plane that holds it and the eye. A line's grows with depth, to stay one width.
vec3 beam_point(Sprite s, vec2 corner)
{
    vec3 point = corner.x < 0.0 ? s.position : s.end;
    vec3 side = cross(s.end - s.position, view.is_orthographic > 0.0 ? view.back : -s.position);
    float width = s.size.x;
    if ((s.flags & LINE) != 0u) {
        side -= view.back * dot(side, view.back);
        if (view.is_orthographic == 0.0) {
            // An end behind the eye is drawn in to just before it, or the width would turn negative.
            vec3 other = corner.x < 0.0 ? s.end : s.position;
            float depth = -dot(point, view.back), other_depth = -dot(other, view.back), least = 1e-5 * other_depth;
            point = depth < least && other_depth > 0.0 ? mix(point, other, (least - depth) / (other_depth - depth)) : point;
            width *= max(depth, least);
        }
        width /= view.lens.y;
    }
    return point + UNIT(side) * (0.5 * width * corner.y);
}

void main()
{
    uint index = uint(gl_VertexID);
    Sprite s = sprites[index >> 5];
    v_slot = index >> 2 & 7u; // counted from 1
    vec2 corner = vec2(index & 1u, index >> 1 & 1u) * 2.0 - 1.0; // y is down
    vec2 offset = 0.5 * s.size * vec2(corner.x, -corner.y);
    float cosine = cos(s.rotation), sine = sin(s.rotation);
    vec3 point = s.position + view.right * (cosine * offset.x - sine * offset.y) + view.up * (sine * offset.x + cosine * offset.y);
    v_round = v_slot == 0u ? corner : vec2(0.0);
    if (BEAMS && (s.flags & BEAM) != 0u) {
        point = beam_point(s, corner);
        v_round *= vec2(0.0, (s.flags & LINE) == 0u);
    }
    v_uv = mix(s.uv.xy, s.uv.zw, corner * 0.5 + 0.5);
#ifdef WITH_CROPPED
    v_crop = vec4(min(s.uv.xy, s.uv.zw), max(s.uv.xy, s.uv.zw));
    v_crop += 1e3 * vec4(-step(v_crop.xy, vec2(0.0)), step(vec2(1.0), v_crop.zw));
#endif
    v_color = vec4(min(s.color.rgb, HALF_MAX), min(s.color.a, 1.0));
    v_haze = vec4(0.0, 0.0, 0.0, (s.flags & ADDITIVE) == 0u);
    if (FOG && (s.flags & LINE) == 0u) {
        float travelled = view.is_orthographic > 0.0 ? -dot(s.position, view.back) : length(s.position);
        float clear = exp(-view.fog_density * max(travelled - view.fog_start, 0.0));
        v_color.rgb *= SRGB_BLENDING ? pow(clear, 2.2) : clear;
        v_haze.rgb = min(view.fog_color, HALF_MAX) * (1.0 - clear) * v_haze.a;
    }
#ifdef WITH_FLARES
    if ((s.flags & FLARE) != 0u)
        v_color.a *= in_sight(s);
#endif
    gl_Position = v_color.a > 0.0 ? view.to_clip * vec4(point, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
