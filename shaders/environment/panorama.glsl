// An equirectangular picture has +X in the middle and +Y at the top.

vec2 panorama_place(vec3 d)
{
    return vec2(0.5 + atan(d.z, d.x) / (2.0 * PI), atan(length(d.xz), d.y) / PI);
}

vec3 panorama_direction(vec2 uv)
{
    float turn = (uv.x - 0.5) * 2.0 * PI, drop = uv.y * PI;
    return vec3(sin(drop) * cos(turn), cos(drop), sin(drop) * sin(turn));
}
