// The end of the reduction. Then the eye adapts, and the operator works out its constants. Doing this on
// the device means that no frame waits for a read-back.
#include "post/common.glsl"
#include "post/sums.glsl"
#include "post/operator.glsl"

layout(local_size_x = 1) in;

bool resetting;

// The exact solution, so that many short steps equal one long one.
float approach(float value, float goal, float tau)
{
    float t = post.elapsed_s / tau;
    float share = t < 0.03 ? t * (1.0 - t / 2.0 * (1.0 - t / 3.0)) : 1.0 - exp(-t); // which would cancel
    return resetting || tau <= 0.0 ? goal : value * (t < 0.03 ? 1.0 - share : exp(-t)) + goal * share;
}

float follow(float value, float goal, float rod_share)
{
    vec2 ms = goal > value ? vec2(post.cone_light_ms, post.rod_light_ms) : vec2(post.cone_dark_ms, post.rod_dark_ms);
    return approach(value, goal, ((1.0 - rod_share) * ms.x + rod_share * ms.y) / 1000.0);
}

void adapt_to(float level)
{
    float rods = 0.04 / (0.04 + U * level), unbleached = 2e6 / (2e6 + U * level);
    eye.cone = follow(eye.cone, level, 0.0);
    eye.rod = follow(eye.rod, level, 1.0);
    eye.adapted = follow(eye.adapted, level, rods);
    eye.peak = follow(eye.peak, min(eye.most, level * exp2(post.white_ev)), rods);
    eye.cone_pigment = approach(eye.cone_pigment, unbleached, 110.0 * unbleached);
    eye.rod_pigment = approach(eye.rod_pigment, rods, 400.0 * rods);
    eye.white = max(eye.peak, 5.0 * eye.adapted);
}

void main()
{
    Sums total = NO_SUMS;
    ivec2 size = textureSize(block_sums, 0);
    for (int i = 0; i < size.x * size.y; i++)
        add_sums(total, read_sums(ivec2(i % size.x, i / size.x)));
    bool lit = total.sums.y > 0.0, covered = total.sums.w > 0.0;
    eye.log_average = lit ? exp(total.sums.x / total.sums.y) : 0.0;
    eye.mean = covered ? total.sums.z / total.sums.w : 0.0;
    eye.least = covered ? -total.extremes.x : 0.0;
    eye.most = covered ? total.extremes.y : 0.0;
    eye.reference = lit ? eye.log_average : 0.18;

    // In total darkness there is nothing to adapt to, and a reset is put off until there is.
    resetting = post.elapsed_s < 0.0 || eye.is_set == 0.0;
    if (lit || resetting) {
        adapt_to(eye.reference);
        eye.is_set = float(lit);
    }
    tone_pixel(ivec2(0), vec3(1.0));
}
