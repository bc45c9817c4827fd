// From the sums to light: each pixel takes in its neighbours' axes, and divides by the weights.
#include "rays/gathered.glsl"
#include "rays/reflections.glsl"
#include "environment/levels.glsl"

layout(binding = 2) uniform sampler2DArray gathered;
layout(binding = KILN_ENVIRONMENT_UNIT) uniform samplerCube environment;
layout(binding = KILN_IRRADIANCE_UNIT) uniform samplerCube irradiance;

layout(location = 0) out vec4 o_diffuse;
layout(location = 1) out vec4 o_specular;
layout(location = 2) out vec2 o_extra; // how far to smooth the diffuse light, in pixels; and the share that is not occluded

Point p;
mat4 sums = mat4(0.0);
float total = 0.0;

void add_neighbour(int x, int y)
{
    ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), ivec2(view.size) - 1);
    vec2 size = vec2(textureSize(gathered, 0).xy), place = (vec2(pixel >> 1) + 0.5) / size + 0.5 * vec2(pixel & 1);
    Point other = read_point(pixel);
    float weight = (2 - abs(x)) * (2 - abs(y)) * (likeness(p, other, 4.0 * metres_per_pixel(p)) + (other.exists ? 1e-3 : 0.0));
    for (int layer = 0; layer < 4; layer++)
        sums[layer] += textureLod(gathered, vec3(place, layer), 0.0) * weight;
    total += weight;
}

bool is_in_a_room()
{
    float hidden = 0.0;
    for (int face = 0; face < 6; face++)
        hidden += textureLod(kiln_reflections, vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 * 2 - 1), 16.0).a;
    return hidden > 0.8 * 6.0;
}

// There, a smooth surface shows the cube map, as much dimmer as it is darker here. A negative alpha says so.
vec4 in_a_room(vec4 diffuse, vec4 specular)
{
    float level = LEVEL_OF_ROUGHNESS(max(p.roughness, 0.4), float(textureQueryLevels(environment) - 1));
    vec3 gathered = specular.rgb + specular.a * view.environment_gain * textureLod(environment, into_environment(lobe_direction(p)), level).rgb;
    gathered += specular.a * view.ambient;
    vec3 here = diffuse.rgb + diffuse.a * view.environment_gain * textureLod(irradiance, into_environment(p.normal), 0.0).rgb;
    here += diffuse.a * view.ambient;
    float gain = SATURATE(1.5 * LUMINANCE(here) / max(LUMINANCE(textureLod(kiln_reflections, p.normal, 16.0).rgb), 1e-20));
    float rough = smoothstep(0.25, 0.55, p.roughness);
    return vec4(gathered * rough, -gain * (1.0 - rough));
}

void main()
{
    p = read_point(ivec2(gl_FragCoord.xy));
    add_neighbour(-1, -1); add_neighbour(0, -1); add_neighbour(1, -1);
    add_neighbour(-1, 0);  add_neighbour(0, 0);  add_neighbour(1, 0);
    add_neighbour(-1, 1);  add_neighbour(0, 1);  add_neighbour(1, 1);

    // Surfaces whose light is not known are taken to be like the rest.
    float unknown = sums[3].w > 0.0 ? min(sums[3].z / sums[3].w, 8.0) : 1.0;
    bool has_rays = p.exists && sums[0].a > 0.0;
    o_diffuse = has_rays ? vec4(sums[0].rgb * unknown / sums[0].a, sums[2].x / sums[2].y) : vec4(0.0, 0.0, 0.0, 1.0);
    o_specular = has_rays ? vec4(sums[1].rgb / sums[1].a, sums[2].z / sums[2].w) : vec4(0.0, 0.0, 0.0, 1.0);

    // A bright surface bounces back most of what it hides, and a white one all.
    float open = p.exists ? 1.0 - sums[3].y / total : 1.0;
    open /= 1.0 - p.albedo * (1.0 - open);
    if (REFLECTIONS && is_in_a_room())
        o_specular = p.exists ? in_a_room(o_diffuse, o_specular) : vec4(0.0, 0.0, 0.0, -1.0);
    o_specular = min(o_specular * open, HALF_MAX);
    o_diffuse = clamp(o_diffuse, -HALF_MAX, HALF_MAX);
    // Light changes over about the harmonic mean of the distances to what blocks it (Ward 1988).
    float reach = rays.spacing * sums[0].a / max(sums[3].x, 1e-20) / metres_per_pixel(p);
    o_extra = vec2(min(reach, 0.06 * view.size.y), open);
}
