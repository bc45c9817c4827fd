// The pictures of debug.view.

// A band for each two stops of exposed luminance, with middle grey in the grey one.
vec3 false_colour(float L)
{
    const vec3 bands[9] = vec3[](vec3(0.05, 0.0, 0.12), vec3(0.0, 0.03, 0.6), vec3(0.0, 0.35, 0.55), vec3(0.02, 0.4, 0.04),
                                 vec3(0.3), vec3(0.9, 0.75, 0.02), vec3(1.0, 0.22, 0.0), vec3(0.75, 0.0, 0.03), vec3(1.0, 0.55, 1.0));
    float place = clamp(log2(max(L, 1e-10) / 0.18) / 2.0 + 4.5, 0.0, 8.999);
    return L > 0.0 ? bands[int(place)] * mix(0.6, 1.0, fract(place)) : vec3(0.0);
}

// The picture in dim grey, with overflow from red, for a little, through yellow to white at bloom.limit.
vec3 overflow_colour(vec3 display, vec3 over)
{
    float heat = log2(1.0 + LARGEST(over)) / log2(1.0 + post.bloom_limit);
    return LARGEST(over) > 0.0 ? SATURATE(vec3(0.5, -0.3, -2.0) + vec3(3.0, 2.0, 3.0) * heat) : vec3(0.15 * luminance(display));
}
