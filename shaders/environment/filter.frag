// One level of an environment: the cube map as a surface of that roughness reflects it head on.
#include "constants.glsl"
#include "environment/face.glsl"
#include "environment/levels.glsl"
#include "environment/sampling.glsl"

#define COARSE_SIDE 16

layout(location = 2) uniform vec2 level; // this one, and the last
layout(location = 3) uniform int samples;
layout(binding = 0) uniform samplerCube source;
layout(location = 0) out vec4 o_color;

// For a narrow lobe. Each sample reads the mipmap whose texels are as large as its share of the lobe
// (Krivanek and Colbert 2008), so that a few samples see all of the light.
vec4 sample_lobe(vec3 n, float alpha)
{
    vec3 t = normalize(cross(abs(n.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0), n));
    mat3 frame = mat3(t, cross(n, t), n);
    float a2 = alpha * alpha, texel_angle = 4.0 * PI / (6.0 * SQUARE(float(textureSize(source, 0).x)));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < samples; i++) {
        // Only the facets within 45 degrees reflect light from above the surface.
        vec3 h = ggx_facet(spread_point(i, samples) * vec2(1.0 / (1.0 + a2), 1.0), alpha), l = reflect(vec3(0, 0, -1), h);
        float density = a2 / (4.0 * PI * SQUARE(h.z * h.z * (a2 - 1.0) + 1.0)) * (1.0 + a2);
        float mipmap = 0.5 * log2(1.0 / (samples * density * texel_angle)) + 1.0;
        sum += vec4(textureLod(source, frame * l, mipmap).rgb, 1.0) * max(l.z, 0.0);
    }
    return sum;
}

// For a wide one, where that would blur too much: every texel of a coarse mipmap, by its solid angle.
vec4 sum_lobe(vec3 n, float alpha)
{
    float mipmap = log2(float(textureSize(source, 0).x / COARSE_SIDE));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 6 * SQUARE(COARSE_SIDE); i++) {
        vec2 place = (vec2(i % COARSE_SIDE, i / COARSE_SIDE % COARSE_SIDE) + 0.5) / COARSE_SIDE;
        vec3 point = cube_point(i / SQUARE(COARSE_SIDE), place * 2.0 - 1.0);
        float nearness = inversesqrt(dot(point, point)), nl = dot(n, point) * nearness;
        float weight = max(nl, 0.0) * nearness * SQUARE(nearness) / SQUARE((1.0 + nl) / 2.0 * (alpha * alpha - 1.0) + 1.0);
        sum += vec4(textureLod(source, point, mipmap).rgb, 1.0) * weight;
    }
    return sum;
}

void main()
{
    vec3 n = face_direction(gl_FragCoord.xy);
    float alpha = SQUARE(ROUGHNESS_OF_LEVEL(level.x, level.y));
    vec4 sum = WIDE ? sum_lobe(n, alpha) : sample_lobe(n, alpha);
    o_color = sum / sum.a;
}
