// Reinhard, Stark, Shirley and Ferwerda 2002, "Photographic tone reproduction", in its global form.
Tone tone(vec3 c, float L)
{
    float x = L * ONCE(0, K / A);
    return Tone(colour(c, L, x * (1.0 + x * ONCE(1, SQUARE(A / (K * H)))) / (1.0 + x)), H);
}
