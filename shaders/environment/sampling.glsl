// Evenly spread samples of a GGX lobe.

// The index-th of `count` points on a Fibonacci spiral, which is even however few they are.
vec2 spread_point(int index, int count)
{
    return vec2((index + 0.5) / count, fract(index * 0.618034));
}

// A facet's normal about +Z, drawn in proportion to its projected area.
vec3 ggx_facet(vec2 point, float alpha)
{
    float cosine2 = (1.0 - point.x) / (1.0 + (alpha * alpha - 1.0) * point.x), sine = sqrt(max(1.0 - cosine2, 0.0));
    return vec3(sine * cos(2.0 * PI * point.y), sine * sin(2.0 * PI * point.y), sqrt(cosine2));
}
