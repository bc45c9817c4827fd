// What a world adds to a draw, and all fog.

struct kiln_Fog {
#include "layout/fog.glsl"
};

struct kiln_ProbeLight {
#include "layout/probe.glsl"
};

layout(std140, binding = 5) uniform kiln_World {
#include "layout/world.glsl"
} kiln_world;

#ifdef WITH_PROBE_LIST
layout(std430, binding = 4) readonly buffer kiln_Probes { kiln_ProbeLight kiln_probes[]; };
#define PROBE kiln_probes[v_id]
#else
#define PROBE kiln_world.probe
#endif

#ifdef WITH_SMALL_TRIANGLES
vec3 v_position;
#endif

// Fog is the light that it adds, and the share that it lets through. This puts more of it in front.
vec4 fog_over(vec4 behind, vec3 color, float clear)
{
    return vec4(min(color, HALF_MAX) * (1.0 - clear) + behind.rgb * clear, behind.a * clear);
}

vec4 fog_volume(vec4 behind, kiln_Fog fog, vec3 start, float travelled)
{
    vec3 from = vec4(start, 1.0) * fog.to_box, along = vec4(v_position - start, 0.0) * fog.to_box;
    vec3 pace = 1.0 / mix(along, vec3(1e-12), lessThan(abs(along), vec3(1e-12)));
    vec3 enters = min(-from * pace, (1.0 - from) * pace), leaves = -max(-from * pace, (1.0 - from) * pace);
    float metres = max(min(-LARGEST(leaves), 1.0) - max(LARGEST(enters), 0.0), 0.0) * travelled;
    return fog_over(behind, fog.color, SATURATE(1.0 - metres * fog.ramp) * exp(-metres * fog.density));
}

vec4 fog_before()
{
    float travelled = ORTHOGRAPHIC ? -dot(v_position, view.back) : length(v_position);
    vec3 start = ORTHOGRAPHIC ? v_position + view.back * travelled : vec3(0.0);
    vec4 fog = vec4(0.0, 0.0, 0.0, 1.0);
    if (FOG_VOLUME)
        fog = fog_volume(fog, kiln_world.fogs[0], start, travelled);
    if (SECOND_FOG_VOLUME)
        fog = fog_volume(fog, kiln_world.fogs[1], start, travelled);
    return FOG ? fog_over(fog, view.fog_color, exp(-view.fog_density * max(travelled - view.fog_start, 0.0))) : fog;
}
