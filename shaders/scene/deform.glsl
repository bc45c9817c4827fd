// Morphs and then skinning, for instanced meshes. daemon/front/deform.c does the same for merged ones.

#if defined(WITH_SKINNED) || defined(WITH_MORPHED)
layout(location = 15) in uvec3 a_pose; // its first bone and first morph among the units, and how many morphs
layout(std430, binding = 1) readonly buffer kiln_Poses { uvec4 pose_units[]; };
#endif

#ifdef WITH_MORPHED
layout(std430, binding = 2) readonly buffer kiln_Morphs { float morph_offsets[]; };

#define OFFSET_AT(i) vec3(morph_offsets[i], morph_offsets[i + 1], morph_offsets[i + 2])

void apply_morphs(inout Vertex v)
{
    uint stride = MORPHED_TANGENTS ? 9u : MORPHED_NORMALS ? 6u : 3u;
    for (uint i = 0u; i < a_pose.z; i++) {
        uvec2 morph = pose_units[a_pose.y + i].xy;
        uint at = morph.x + uint(gl_VertexID) * stride;
        float weight = uintBitsToFloat(morph.y);
        v.position += weight * OFFSET_AT(at);
        if (MORPHED_NORMALS && HAS_NORMALS)
            v.normal += weight * OFFSET_AT(at + 3u);
        if (MORPHED_TANGENTS && HAS_TANGENTS)
            v.tangent.xyz += weight * OFFSET_AT(at + 6u);
    }
}
#endif

#ifdef WITH_SKINNED
layout(location = 6) in uvec4 a_bones0;
layout(location = 7) in vec4 a_weights0;
layout(location = 8) in uvec4 a_bones1;
layout(location = 9) in vec4 a_weights1;

// A bone without weight may have any number, so it is not read.
mat4x3 weighted_bone(uint bone, float weight)
{
    uint at = a_pose.x + (weight > 0.0 ? 4u * bone : 0u);
    return weight * mat4x3(uintBitsToFloat(pose_units[at].xyz), uintBitsToFloat(pose_units[at + 1u].xyz),
                           uintBitsToFloat(pose_units[at + 2u].xyz), uintBitsToFloat(pose_units[at + 3u].xyz));
}

mat4x3 four_bones(uvec4 bones, vec4 weights)
{
    return weighted_bone(bones.x, weights.x) + weighted_bone(bones.y, weights.y) +
           weighted_bone(bones.z, weights.z) + weighted_bone(bones.w, weights.w);
}

void apply_skin(inout Vertex v)
{
    vec4 first = max(a_weights0, 0.0), second = EIGHT_BONES ? max(a_weights1, 0.0) : vec4(0.0);
    float sum = dot(first + second, vec4(1.0));
    mat4x3 skin = four_bones(sum > 0.0 ? a_bones0 : uvec4(0u), sum > 0.0 ? first / sum : vec4(1.0, 0.0, 0.0, 0.0));
    if (EIGHT_BONES)
        skin += four_bones(a_bones1, second / max(sum, 1e-30));
    v.position = skin * vec4(v.position, 1.0);
    turn_vertex(v, mat3(skin));
}
#endif
