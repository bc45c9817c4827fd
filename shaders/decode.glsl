// From sRGB, to a seventeenth of a level, with no pow. From 1 to 2 it is within 3%.
vec3 decode_srgb_quickly(vec3 c)
{
    vec3 x = clamp(c, 0.0, 1.0), over = max(c, 1.0);
    vec3 curve = 0.00106112 + x * (0.02795148 + x * (0.5638482 + x * (0.51824115 - x * 0.11110195)));
    return mix(curve * over * over * (0.74 + 0.26 * over), x * (1.0 / 12.92), lessThan(x, vec3(0.04045)));
}
