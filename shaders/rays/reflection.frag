// One face of the cube map of reflections: the scene, and the environment behind it.
#include "post/common.glsl"
#include "post/source.glsl"
#include "scene/camera.glsl"
#include "environment/face.glsl"

layout(binding = KILN_ENVIRONMENT_UNIT) uniform samplerCube environment;
layout(location = 0) out vec4 o_color;

void main()
{
    vec3 direction = face_direction(gl_FragCoord.xy);
    vec4 clip = view.to_clip * vec4(direction, 1.0);
    vec4 scene = EMPTY ? vec4(0.0) : read_raw(ivec2((clip.xy / clip.w * 0.5 + 0.5) * view.size), 0);
    vec3 sky = textureLod(environment, into_environment(direction), 0.0).rgb * view.environment_gain + view.ambient;
    o_color = vec4(min(scene.rgb + sky * max(1.0 - scene.a, 0.0), HALF_MAX), scene.a);
}
