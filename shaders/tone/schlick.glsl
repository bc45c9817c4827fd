// Schlick 1994, "Quantization techniques for visualization of high dynamic range pictures". Unless p is set,
// it puts the adapted level on the key; the paper pins the darkest pixel instead, which flickers.
Tone tone(vec3 c, float L)
{
    float p = ONCE(0, max(1.0, post.schlick_p > 0.0 ? post.schlick_p : K * (H / A - 1.0) / (1.0 - K)));
    return Tone(colour(c, L, p * L / ((p - 1.0) * L + H)), H);
}
