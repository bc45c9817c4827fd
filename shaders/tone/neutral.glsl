// Khronos PBR Neutral, 2024. Like the other curves that level off, its white is the grey that reaches 0.95.
Tone tone(vec3 c, float L)
{
    vec3 v = c * ONCE(0, GAIN);
    float least = min(min(v.r, v.g), v.b);
    v -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(LARGEST(v), 0.76), top = 1.0 - 0.0576 / (peak - 0.52);
    // top (q v / peak + 1 - q), where q = 1 / (fade + 1), over one denominator.
    float fade = 0.15 * (peak - top);
    vec3 compressed = (v + fade * peak) * (top / (peak * (fade + 1.0)));
    return Tone(peak > 0.76 ? compressed : v, ONCE(1, 1.712 / GAIN));
}
