// Merged vertices arrive in eye-relative space. Instanced ones are in their mesh's own.
#include "constants.glsl"
#include "scene/names.glsl"
#include "scene/camera.glsl"
#include "scene/hooks.glsl"
#include "scene/light.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_tangent;
layout(location = 3) in vec2 a_uv0;
layout(location = 4) in vec2 a_uv1;
layout(location = 5) in vec4 a_color;
layout(location = 10) in uint a_id;
layout(location = 11) in mat3x4 a_rows;
layout(location = 14) in vec4 a_tint;

out vec3 v_position;
centroid out vec3 v_normal;
centroid out vec4 v_tangent;
out vec2 v_uv0;
out vec2 v_uv1;
out vec4 v_color;
flat out uint v_id;
flat out vec3 v_scale;
invariant gl_Position; // a surface is tested against the depths that another variant drew for it

void vertex(inout Vertex v);
bool kiln_end_loops();

// Takes the normal and the tangent through a matrix of any scale.
void turn_vertex(inout Vertex v, mat3 axes)
{
    vec3 sizes = max(max(abs(axes[0]), abs(axes[1])), abs(axes[2]));
    axes /= max(LARGEST(sizes), 1e-30);
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float handedness = dot(cofactors[2], axes[2]) < 0.0 ? -1.0 : 1.0;
    v.normal = cofactors * v.normal * handedness;
    v.tangent = vec4(axes * v.tangent.xyz, v.tangent.w * handedness);
}

#include "scene/deform.glsl"

void place_instance(inout Vertex v)
{
    mat3 axes = transpose(mat3(a_rows));
    v_scale = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
    v.position = vec4(v.position, 1.0) * a_rows;
    v.color *= a_tint;
    turn_vertex(v, axes);
}

#ifdef WITH_SIZED_POINTS
#include "scene/factors.glsl"

flat out vec3 v_disc; // its centre and its radius, in pixels

// GL drops a point whose centre is out of view. So one whose rim is in view is moved to the edge, where its
// square still covers all that can be seen of its disc.
void size_point()
{
    float least = material.point_size_px * (SHADE_GUIDE ? view.indirect_scale : 1.0);
    float projected = material.point_size_m * LARGEST(v_scale) * view.lens.y / gl_Position.w;
    gl_PointSize = clamp(max(least, projected), 1.0, KILN_MAX_POINT_PX);
    v_disc = vec3((gl_Position.xy / gl_Position.w * 0.5 + 0.5) * view.size, 0.5 * gl_PointSize);
    vec2 inside = clamp(v_disc.xy, vec2(0.01), view.size - 0.01);
    if (inside != v_disc.xy && distance(inside, v_disc.xy) < v_disc.z)
        gl_Position.xy = (inside / view.size * 2.0 - 1.0) * gl_Position.w;
}
#endif

void main()
{
    Vertex v = Vertex(a_position, HAS_NORMALS ? a_normal : vec3(0.0), HAS_TANGENTS ? a_tangent : vec4(0.0),
                      HAS_UV0 ? a_uv0 : vec2(0.0), HAS_UV1 ? a_uv1 : vec2(0.0), HAS_COLORS ? a_color : vec4(1.0),
                      mat4(transpose(a_rows)), a_id);
#ifdef WITH_MORPHED
    apply_morphs(v);
#endif
#ifdef WITH_SKINNED
    apply_skin(v);
#endif
#ifdef WITH_CUSTOM_VERTEX
    v.to_world[3].xyz += view.eye;
    vertex(v);
    kiln_end_loops();
#endif
    v_scale = vec3(1.0);
    if (INSTANCED)
        place_instance(v);

    v_position = v.position;
    v_normal = UNIT(v.normal);
    v_tangent = vec4(UNIT(v.tangent.xyz), v.tangent.w);
    v_uv0 = v.uv0;
    v_uv1 = v.uv1;
    v_color = v.color;
    v_id = a_id;
    gl_Position = view.to_clip * vec4(v.position, 1.0);
#ifdef WITH_SIZED_POINTS
    size_point();
#endif
}
