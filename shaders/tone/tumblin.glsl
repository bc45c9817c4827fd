// Tumblin, Hodgins and Guenter 1999, "Two methods for display of high contrast images".
#define SENSITIVITY(nits) clamp(1.855 + 0.4 * log((nits) + 2.3e-5) / log(10.0), 0.3, 2.655)

Tone tone(vec3 c, float L)
{
    float e = ONCE(0, SENSITIVITY(U * A) / SENSITIVITY(post.display_adapt_nits));
    float m = ONCE(1, pow(post.tumblin_contrast, (e - 1.0) / 2.0) * post.display_adapt_nits / post.display_nits);
    return Tone(colour(c, L, m * pow(max(L * ONCE(2, 1.0 / A), 1e-30), e)), ONCE(3, A * pow(m, -1.0 / e)));
}
