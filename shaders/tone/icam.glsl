// iCAM06 (Kuang, Johnson and Fairchild 2007), on luminance alone: no rods, white balance or IPT step.

// CIECAM02's F_L.
float luminance_factor(float nits)
{
    float k4 = SQUARE(SQUARE(1.0 / (5.0 * nits + 1.0)));
    return k4 * nits + 0.1 * SQUARE(1.0 - k4) * pow(5.0 * nits, 1.0 / 3.0);
}

float cone_response(float base, float white)
{
    float t = pow(luminance_factor(0.2 * U * A * white) * base / white, post.icam_p);
    return t / (27.13 + t);
}

Tone tone(vec3 c, float L)
{
    float base = nearby(fine_surround, L, 0.806), white = exp(surround(icam_surround));
    float m = cone_response(base, white) * ONCE(0, K / cone_response(1.0, 1.0));
    float e = sqrt(sqrt(luminance_factor(0.2 * U * A * base) + 0.8));
    return Tone(colour(c, L, m * pow(max(L / (base * A), 1e-30), e)), base * A * pow(m, -1.0 / e));
}
