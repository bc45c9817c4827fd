// Stephen Hill's fit, with the 1 / 0.6 exposure that three.js gives it. The matrices are written by rows.
Tone tone(vec3 c, float L)
{
    vec3 x = c * ONCE(0, GAIN / 0.6) * mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    vec3 y = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
    return Tone(y * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602),
                ONCE(1, 3.867 / GAIN));
}
