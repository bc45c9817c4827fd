// Shadow maps. Each has five texels in kiln_lights, as kiln_shadow_data has them: a matrix; then the size of
// a texel, at a distance of 1 unless orthographic, and the depth that a cascade reaches.

layout(binding = KILN_SHADOW_UNIT) uniform sampler2DArrayShadow kiln_shadow_maps;

vec4 shadow_datum(int map, int texel)
{
    return texelFetch(kiln_lights, view.first_shadow_texel + 5 * map + texel);
}

int pick_shadow_map(kiln_LightData light)
{
    int first = max(int(light.first_map), 0), count = int(light.map_count), cascade = 0;
    for (int i = 0; i < 3; i++)
        cascade += int(i < count - 1 && -dot(v_position, view.back) > shadow_datum(first + max(min(i, count - 1), 0), 4).y);

    vec3 away = v_position - light.position, size = abs(away);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    int face = 2 * axis + int((axis == 0 ? away.x : axis == 1 ? away.y : away.z) < 0.0);
    return first + (light.is_local == 0.0 ? cascade : count == 6 ? face : 0);
}

// The share of the light that gets here. `normal` is the surface's own, unbent by any map.
float shadow_passing(kiln_LightData light, vec3 to_light, vec3 normal)
{
    int map = pick_shadow_map(light);
    // Step off the surface by about the filter's reach, so that it does not shade itself.
    vec4 facts = shadow_datum(map, 4); // its texel size, its reach and its layer
    float texel = facts.x * mix(1.0, distance(v_position, light.position), light.is_local);
    float facing = dot(normal, to_light), slope = sqrt(SATURATE(1.0 - facing * facing));
    vec3 point = v_position + (normal * (facing < 0.0 ? -2.2 : 2.2) * slope + to_light) * texel;

    vec4 clip = mat4(shadow_datum(map, 0), shadow_datum(map, 1), shadow_datum(map, 2), shadow_datum(map, 3)) * vec4(point, 1.0);
    vec3 place = clip.xyz / clip.w * vec3(0.5, 0.5, 1.0) + vec3(0.5, 0.5, 0.0);
    vec2 half_texel = 0.5 / vec2(textureSize(kiln_shadow_maps, 0).xy);
    float lit = 0.0;
    for (int i = 0; i < 4; i++)
        lit += texture(kiln_shadow_maps, vec4(place.xy + half_texel * vec2(i % 2 * 2 - 1, i / 2 * 2 - 1), facts.z, place.z));
    return light.first_map < 0.0 ? 1.0 : lit / 4.0;
}
