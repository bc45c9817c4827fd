// Drago, Myszkowski, Annen and Chiba 2003, "Adaptive logarithmic mapping". sRGB replaces its gamma.
Tone tone(vec3 c, float L)
{
    float s = ONCE(0, pow(post.drago_bias + 0.15, 5.0) / A), scale = ONCE(1, log(10.0) / log(1.0 + s * H));
    float base = 2.0 + 8.0 * pow(clamp(L * ONCE(2, 1.0 / H), 1e-30, 1.0), ONCE(3, -log2(post.drago_bias)));
    return Tone(colour(c, L, scale * log2(1.0 + s * L) / log2(base)), H);
}
