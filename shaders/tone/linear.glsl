Tone tone(vec3 c, float L)
{
    return Tone(c * ONCE(0, GAIN), ONCE(1, 1.0 / GAIN));
}
