// The surfaces of those values of debug.view that show a scene's geometry.

// From blue at 0, through green, to red at 1.
vec3 spectrum(float t)
{
    return decode_srgb(SATURATE(1.5 - abs(4.0 * mix(0.15, 0.85, SATURATE(t)) - vec3(3.0, 2.0, 1.0))));
}

vec3 debug_color(Surface s)
{
    float relief = 0.55 + 0.45 * abs(dot(s.normal, s.to_eye));
    if (SHOW_NORMALS)
        return decode_srgb(s.normal * 0.5 + 0.5);
    if (SHOW_ORDER)
        return spectrum(uintBitsToFloat(v_id)) * relief;
    if (SHOW_WIRES)
        return vec3(0.1, 1.0, 0.3);
    if (!HAS_MAP(BASE_COLOR_MAP))
        return vec3(0.2 * relief);
    return spectrum(floor(textureQueryLod(SAMPLER_0, map_uv(BASE_COLOR_MAP)).x + 0.5) / 5.0) * relief;
}
