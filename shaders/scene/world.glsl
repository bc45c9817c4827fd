// What a world adds to a draw, as kiln_world_uniforms has it; and all fog.

struct kiln_Fog {
    mat3x4 to_box; // rows, into a cube from 0 to 1
    vec3 color;    float ramp; // its cover grows by this for each metre,
    float density;             // and by this
};

layout(std140, binding = 5) uniform kiln_World {
    vec3 ambient, directed, toward;
    vec4 portal; // from a pixel to the picture behind it, as a scale and an offset; all 0 if it is shut
    int first_texel, first_row, row_shift, last_quad; // of its listed pixels
    kiln_Fog fogs[2];
} kiln_world;

#ifdef WITH_LISTED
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
