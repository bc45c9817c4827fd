layout(location = 0) in vec3 a_position;
layout(location = 3) in vec2 a_uv;
layout(location = 5) in vec4 a_color;
layout(location = 0) uniform vec2 target_size;

out vec2 v_uv;
out vec4 v_color;

void main()
{
    gl_Position = vec4(a_position.xy / target_size * 2.0 - 1.0, 0.0, 1.0);
    v_uv = a_uv;
    v_color = a_color;
}
