// Shadow maps. Each has five texels in kiln_lights, as kiln_shadow_data has them: a matrix; then the size of
// a texel, at a distance of 1 unless orthographic; its layer; and the scale and bias from the logarithm of a depth to a cascade.
layout(binding = KILN_SHADOW_UNIT) uniform sampler2DArrayShadow kiln_shadow_maps;
layout(binding = KILN_SHADOW_DEPTH_UNIT) uniform sampler2DArray kiln_shadow_depths;

#define WIDEST_PENUMBRA 7.0 // its radius, in texels
#define FILTER_TAPS (SUPERSAMPLED ? 2 : 5)

vec4 shadow_datum(int map, int texel)
{
    return texelFetch(kiln_lights, view.first_shadow_texel + 5 * map + texel);
}

vec3 shadow_place(vec4 clip)
{
    return clip.xyz / clip.w * vec3(0.5, 0.5, 1.0) + vec3(0.5, 0.5, 0.0);
}

// The index-th of `count` points that cover the unit disc evenly, turned by a different angle at each pixel.
vec2 disc_point(int index, int count, vec2 turn)
{
    vec2 point = sqrt((index + 0.5) / count) * vec2(cos(index * 2.39996), sin(index * 2.39996));
    return vec2(point.x * turn.x - point.y * turn.y, point.x * turn.y + point.y * turn.x);
}

// Percentage-closer soft shadows (Fernando 2005): the farther the caster is from here, the wider the filter.
// `steps` are a texel long as the light sees them, but lie in the surface, which so cannot shade itself.
//
// At the foot of a thin wall, the filter would reach round it. So a point `nearer` the eye, which is surely on this
// side, is tested too: if that is close under a caster, this is in its shadow.
float soft_shadow(vec3 place, vec3 nearer, mat2x3 steps, float layer, float texels_per_depth)
{
    float angle = 2.0 * PI * pixel_noise();
    float near_gap = textureLod(kiln_shadow_depths, vec3(nearer.xy, layer), 0.0).r - nearer.z;
    vec2 turn = vec2(cos(angle), sin(angle)), gaps = near_gap > 0.0 ? vec2(near_gap, 1.0) : vec2(0.0);
    for (int i = 0; i < 3; i++) {
        vec3 tap = place + steps * disc_point(i, 3, turn) * (0.7 * WIDEST_PENUMBRA);
        float gap = textureLod(kiln_shadow_depths, vec3(tap.xy, layer), 0.0).r - tap.z;
        gaps += gap > 0.0 ? vec2(gap, 1.0) : vec2(0.0);
    }
    float radius = clamp(gaps.x / max(gaps.y, 1.0) * texels_per_depth * view.light_spread, 1.3, WIDEST_PENUMBRA), lit = 0.0;
    for (int i = 0; i < FILTER_TAPS; i++) {
        vec3 tap = place + steps * disc_point(i, FILTER_TAPS, turn) * radius;
        lit += texture(kiln_shadow_maps, vec4(tap.xy, layer, tap.z));
    }
    float clearance = (near_gap > 0.0 ? near_gap : gaps.x / max(gaps.y, 1.0)) * texels_per_depth;
    return min(lit / FILTER_TAPS, texture(kiln_shadow_maps, vec4(nearer.xy, layer, nearer.z)) + smoothstep(8.0, 20.0, clearance));
}

float shadow_in_map(int map, kiln_LightData light, vec3 to_light, vec3 normal)
{
    // Step off the surface by about the filter's reach, so that it does not shade itself.
    vec2 facts = shadow_datum(map, 4).xy;
    float texel = facts.x * mix(1.0, distance(v_position, light.position), light.is_local);
    float facing = dot(normal, to_light), slope = sqrt(SATURATE(1.0 - facing * facing));
    vec3 point = v_position + (normal * (facing < 0.0 ? -1.0 : 1.0) * (SOFT_SHADOWS ? 1.6 : 2.2) * slope + to_light) * texel;
    point += SHADE_SURFEL ? TOWARD_MIDDLE(v_position, normal) * (4.0 * texel) : vec3(0.0);
    mat4 matrix = mat4(shadow_datum(map, 0), shadow_datum(map, 1), shadow_datum(map, 2), shadow_datum(map, 3));
    vec4 clip = matrix * vec4(point, 1.0);
    vec3 place = shadow_place(clip);
    if (SOFT_SHADOWS) {
        vec3 level = normalize(cross(normal, to_light) + 1e-6), uphill = cross(level, normal) / max(abs(facing), 0.15);
        mat2x3 steps = mat2x3(shadow_place(clip + matrix * vec4(level * texel, 0.0)) - place,
                              shadow_place(clip + matrix * vec4(uphill * texel, 0.0)) - place);
        float depth_per_metre = light.is_local > 0.0 ? place.z / clip.w : length(vec3(matrix[0].z, matrix[1].z, matrix[2].z));
        vec3 to_eye = ORTHOGRAPHIC ? view.back : -UNIT(v_position), nearer = shadow_place(clip + matrix * vec4((2.5 * to_eye - to_light) * texel, 0.0));
        return soft_shadow(place, nearer, steps, facts.y, 1.0 / max(depth_per_metre * texel, 1e-30));
    }
    vec2 half_texel = 0.5 / vec2(textureSize(kiln_shadow_maps, 0).xy);
    float lit = 0.0;
    for (int i = 0; i < 4; i++)
        lit += texture(kiln_shadow_maps, vec4(place.xy + half_texel * vec2(i % 2 * 2 - 1, i / 2 * 2 - 1), facts.y, place.z));
    return lit / 4.0;
}

int cube_face(vec3 away)
{
    vec3 size = abs(away);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return 2 * axis + int((axis == 0 ? away.x : axis == 1 ? away.y : away.z) < 0.0);
}

// The share of the light that gets here. `normal` is the surface's own, unbent by any map.
float shadow_passing(kiln_LightData light, vec3 to_light, vec3 normal)
{
    int map = max(int(light.first_map), 0);
    map += light.is_local > 0.0 && light.map_count > 1.0 ? cube_face(v_position - light.position) : 0;
    float lit = 0.0;
    if (CASCADES) {
        // Toward its far end, a cascade fades into the next. Only those pixels go round twice.
        vec2 scale = shadow_datum(map, 4).zw;
        float along = log2(max(-dot(v_position, view.back), 1e-20)) * scale.x + scale.y;
        along = clamp(along, 0.0, max(light.map_count - 1.0, 0.0)) * (1.0 - light.is_local);
        float blend = SATURATE((fract(along) - 1.0) * KILN_CASCADE_BLENDS + 1.0);
        int i = 0;
        do // a software driver would run the body of a `for` once more, with no lanes
            lit += shadow_in_map(map + int(along) + i, light, to_light, normal) * (i == 0 ? 1.0 - blend : blend);
        while (float(i++) < blend);
    } else {
        lit = shadow_in_map(map, light, to_light, normal);
    }
    return light.first_map < 0.0 ? 1.0 : lit;
}
