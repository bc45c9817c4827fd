// A thin film: Belcour and Barla 2017, "A practical extension to microfacet theory for the modeling of
// varying iridescence", with the constants of KHR_materials_iridescence.

// The eye's response to a path difference, from Gaussian fits of the colour matching functions' transforms.
vec3 film_response(float path_nm, vec3 shift)
{
    const vec4 weight = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14) / 1.0685e-7;
    const vec4 centre = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const vec4 variance = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const mat3 xyz_to_rgb = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259,
                                 -0.4985314, 0.0415560, 1.0572252);
    float phase = 2.0 * PI * path_nm * 1e-9;
    vec4 lobes = weight * sqrt(2.0 * PI * variance) * cos(centre * phase + shift.xyzx) * exp(-phase * phase * variance);
    return xyz_to_rgb * (lobes.xyz + vec3(lobes.w, 0.0, 0.0));
}

// What the film reflects, lying on a base that reflects f0 head on.
vec3 film_reflectance(float cosine, float thickness_nm, float film_ior, vec3 f0)
{
    float ior = mix(1.0, film_ior, smoothstep(0.0, 0.03, thickness_nm));
    float inner_cosine = sqrt(SATURATE(1.0 - (1.0 - cosine * cosine) / (ior * ior)));
    vec3 root = sqrt(clamp(f0, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);

    float top = mix(SQUARE((ior - 1.0) / (ior + 1.0)), 1.0, schlick_weight(cosine)), through = 1.0 - top;
    vec3 bottom = mix(SQUARE((base_ior - ior) / (base_ior + ior)), vec3(1.0), schlick_weight(inner_cosine));
    vec3 shift = PI + PI * vec3(lessThan(base_ior, vec3(ior)));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999), from_below = through * through * bottom / (1.0 - round_trip);

    vec3 total = top + from_below, amplitude = from_below - through;
    for (int order = 1; order <= 2; order++) {
        amplitude *= sqrt(round_trip);
        total += 2.0 * amplitude * film_response(order * 2.0 * ior * thickness_nm * inner_cosine, order * shift);
    }
    return SATURATE(total);
}
