// The rods and cones of Pattanaik et al. 2000, for the two operators that use them. Dim scenes lose their
// colour, and their black lifts. Levels here are in nits.

#define STEEPNESS 0.73
// The display, adapted to 25 nits: its half-saturation level, and its responses to its white and its black.
#define DISPLAY_HALF 646.1058
#define DISPLAY_HIGH 0.2316293
#define DISPLAY_LOW 0.02345078
#define NO_WHITE 1e20

// The levels at which cones and rods, adapted to x, give half of their response.
float cone_half(float x)
{
    float k4 = SQUARE(SQUARE(1.0 / (5.0 * x + 1.0)));
    return 12.9223 * x / (k4 * x + 0.171 * SQUARE(1.0 - k4) * pow(x, 1.0 / 3.0));
}

float rod_half(float x)
{
    float j2 = SQUARE(1.0 / (5e5 * x + 1.0));
    return 2.5874 * x / (19000.0 * j2 * x + 0.2615 * SQUARE(SQUARE(1.0 - j2)) * pow(x, 1.0 / 6.0));
}

// Of cones and of rods. Both levels are already raised to STEEPNESS.
vec2 responses(vec2 level, vec2 half_level)
{
    return vec2(eye.cone_pigment, eye.rod_pigment) * level / (level + half_level);
}

float response_to_adapted(float times, vec2 half_level)
{
    vec2 both = responses(pow(times * U * vec2(eye.cone, eye.rod), vec2(STEEPNESS)), half_level);
    return both.x + both.y;
}

float level_for(float response, float half_level, float pigment)
{
    return pigment > response ? half_level * pow(max(response / (pigment - response), 1e-20), 1.0 / STEEPNESS) : NO_WHITE;
}

Tone retina(vec3 c, float L)
{
    float cone = ONCE(0, cone_half(U * eye.cone)), rod = ONCE(1, rod_half(U * eye.rod));
    vec2 half_level = vec2(ONCE(2, pow(cone, STEEPNESS)), ONCE(3, pow(rod, STEEPNESS)));
    float high = ONCE(4, response_to_adapted(5.0, half_level)), low = ONCE(5, response_to_adapted(5.0 / 32.0, half_level));
    float slope = ONCE(6, min(1.0, (DISPLAY_HIGH - DISPLAY_LOW) / (high - low)));
    float shift = ONCE(7, high > DISPLAY_HIGH ? DISPLAY_HIGH - slope * high : max(0.0, DISPLAY_LOW - slope * low));
    float at_white = ONCE(8, (DISPLAY_HIGH - shift) / slope);
    float white = ONCE(9, min(level_for(at_white, cone, eye.cone_pigment), level_for(at_white, rod, eye.rod_pigment)) / U);

    vec2 both = responses(vec2(pow(max(U * L, 1e-30), STEEPNESS)), half_level);
    float total = both.x + both.y, rod_share = L > 0.0 ? both.y / total : 1.0;
    float display = level_for(clamp(slope * total + shift, 0.0, 0.99), DISPLAY_HALF, 1.0) / 125.0;
    return Tone(colour(c, L, (1.0 - rod_share) * display) + rod_share * display, white);
}
