// What lobe_albedo reads: the lobes integrated over the hemisphere, by the cosine of the view along x and
// the roughness along y. The first and last texels are at exactly 0 and 1.
#include "constants.glsl"
#include "environment/sampling.glsl"
#include "scene/brdf.glsl"

#define SAMPLES 256

layout(location = 0) uniform vec2 size;
layout(location = 0) out vec4 o_color;

void main()
{
    vec2 place = floor(gl_FragCoord.xy) / (size - 1.0);
    float nv = max(place.x, 0.01), alpha = SQUARE(max(place.y, LEAST_ROUGHNESS)), a2 = alpha * alpha;
    vec3 v = vec3(sqrt(1.0 - nv * nv), 0.0, nv), sum = vec3(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        vec2 point = spread_point(i, SAMPLES);
        vec3 h = ggx_facet(point, alpha);
        float vh = SATURATE(dot(v, h)), nl = SATURATE(reflect(-v, h).z), edge = schlick_weight(vh);
        float masking = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
        sum.xy += vec2(1.0 - edge, edge) * (2.0 * nl * vh / (h.z * masking));

        // Sheen is broad, so its samples are spread evenly over the hemisphere.
        vec3 l = vec3(sqrt(1.0 - point.x * point.x) * vec2(cos(2.0 * PI * point.y), sin(2.0 * PI * point.y)), point.x);
        sum.z += sheen_lobe(l.z, nv, normalize(l + v).z, max(alpha, 0.0049)) * l.z * 2.0 * PI;
    }
    sum /= SAMPLES;
    o_color = vec4(sum.xy / max(sum.x + sum.y, 1.0), min(sum.z, 1.0), 1.0);
}
