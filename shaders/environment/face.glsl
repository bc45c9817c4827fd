// Drawing one face of a cube map.

layout(location = 0) uniform vec2 size;
layout(location = 1) uniform int face;

vec3 face_direction(vec2 pixel)
{
    vec2 p = pixel / size * 2.0 - 1.0;
    float side = face % 2 == 0 ? 1.0 : -1.0;
    return normalize(face < 2 ? vec3(side, -p.y, -side * p.x) : face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side));
}
