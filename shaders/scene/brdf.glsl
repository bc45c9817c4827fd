// The microfacet terms of glTF and its extensions. `alpha` is the roughness squared; nl, nv, nh and vh are
// cosines between the normal, the light, the eye and their half vector.
// daemon/environment/bake/albedo.c compiles this file as C, so it has no vectors.

#define LEAST_ROUGHNESS 0.045 // any smoother, and a point light's highlight falls between the pixels

float schlick_weight(float cosine)
{
    float m = SATURATE(1.0 - cosine);
    return SQUARE(m * m) * m;
}

// Half of one over height-correlated Smith visibility.
float ggx_masking(float nl, float nv, float alpha)
{
    float a2 = alpha * alpha;
    return nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
}

// GGX times that visibility, with one division.
float ggx_lobe(float nl, float nv, float nh, float alpha)
{
    float a2 = alpha * alpha, d = (1.0 - min(nh * nh, 1.0)) + nh * nh * a2;
    return a2 / (2.0 * PI * d * d * max(ggx_masking(nl, nv, alpha), 1e-6));
}

// Estevez and Kulla 2017, "Production friendly microfacet sheen BRDF".
float sheen_fit(float x, float alpha)
{
    float t = SQUARE(1.0 - alpha);
    return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * pow(max(x, 1e-6), mix(0.19823, 0.16801, t))) +
           mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

float sheen_shadowing(float cosine, float alpha)
{
    return exp(cosine < 0.5 ? sheen_fit(cosine, alpha) : 2.0 * sheen_fit(0.5, alpha) - sheen_fit(1.0 - cosine, alpha));
}

float sheen_lobe(float nl, float nv, float nh, float alpha)
{
    float density = (2.0 + 1.0 / alpha) * pow(max(1.0 - nh * nh, 1e-6), 0.5 / alpha) / (2.0 * PI);
    float hidden = 1.0 + sheen_shadowing(nv, alpha) + sheen_shadowing(nl, alpha);
    return density * SATURATE(1.0 / (hidden * max(4.0 * nl * nv, 1e-6)));
}
