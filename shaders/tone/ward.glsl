// Ward 1994, "A contrast-based scalefactor for luminance display".
Tone tone(vec3 c, float L)
{
    float scale = ONCE(0, pow((1.219 + pow(post.display_adapt_nits, 0.4)) / (1.219 + pow(U * A, 0.4)), 2.5) * U / post.display_nits);
    return Tone(colour(c, L, L * scale), ONCE(1, 1.0 / scale));
}
