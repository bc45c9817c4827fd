// One level of an environment: the cube map as a surface of that roughness reflects it head on. Each sample
// reads the mipmap whose texels are as large as its share of the lobe (Krivanek and Colbert 2008), so a few
// samples see all of the light.
#include "constants.glsl"
#include "environment/face.glsl"
#include "environment/levels.glsl"
#include "environment/sampling.glsl"

layout(location = 2) uniform vec2 level; // this one, and the last
layout(location = 3) uniform int samples;
layout(binding = 0) uniform samplerCube source;
layout(location = 0) out vec4 o_color;

void main()
{
    vec3 n = face_direction(gl_FragCoord.xy), t = normalize(cross(abs(n.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0), n));
    mat3 frame = mat3(t, cross(n, t), n);
    float alpha = SQUARE(ROUGHNESS_OF_LEVEL(level.x, level.y)), a2 = alpha * alpha;
    float texel_angle = 4.0 * PI / (6.0 * SQUARE(float(textureSize(source, 0).x)));

    vec4 sum = vec4(0.0);
    for (int i = 0; i < samples; i++) {
        // Only the facets within 45 degrees reflect light from above the surface.
        vec3 h = ggx_facet(spread_point(i, samples) * vec2(1.0 / (1.0 + a2), 1.0), alpha), l = reflect(vec3(0, 0, -1), h);
        float density = a2 / (4.0 * PI * SQUARE(h.z * h.z * (a2 - 1.0) + 1.0)) * (1.0 + a2);
        float mipmap = 0.5 * log2(1.0 / (samples * density * texel_angle)) + 0.5;
        sum += vec4(textureLod(source, frame * l, mipmap).rgb, 1.0) * max(l.z, 0.0);
    }
    o_color = vec4(min(sum.rgb / sum.a, HALF_MAX), 1.0);
}
