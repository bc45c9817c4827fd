// The cube map of the scene. Its alpha is how much of the environment is hidden.
layout(binding = KILN_REFLECTIONS_UNIT) uniform samplerCube kiln_reflections;

// It is taken to lie on the walls of the region.
vec3 reflection_from(vec3 position, vec3 direction, float roughness)
{
    vec3 walls = (mix(view.room_min, view.room_max, greaterThan(direction, vec3(0.0))) - position) / mix(direction, vec3(-1e-6), equal(direction, vec3(0.0)));
    vec3 seen = position + direction * max(-LARGEST(-walls), 0.0) - view.reflected_at;
    float texels = float(textureSize(kiln_reflections, 0).x) * SQUARE(roughness);
    return textureLod(kiln_reflections, seen, log2(max(texels, 1.0))).rgb;
}
