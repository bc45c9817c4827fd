// Drawing one face of a cube map.

layout(location = 0) uniform vec2 size;
layout(location = 1) uniform int face;

// On the cube whose faces run from -1 to 1.
vec3 cube_point(int index, vec2 p)
{
    float side = index % 2 == 0 ? 1.0 : -1.0;
    return index < 2 ? vec3(side, -p.y, -side * p.x) : index < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}

vec3 face_direction(vec2 pixel)
{
    return normalize(cube_point(face, pixel / size * 2.0 - 1.0));
}
