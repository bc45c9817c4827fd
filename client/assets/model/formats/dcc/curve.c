#include "curve.h"

#include <math.h>

void kiln_curve_drop_bad_keys(kiln_curve *curve)
{
    size_t kept = 0;
    for (size_t i = 0; i < curve->count; i++) {
        const kiln_curve_key key = curve->keys[i];
        if (isfinite(key.time_s) && isfinite(key.value) &&
            (!kept || key.time_s >= curve->keys[kept - 1].time_s))
            curve->keys[kept++] = key;
    }
    curve->count = kept;
}

static double bezier(double a, double b, double c, double d, double t)
{
    const double u = 1 - t;
    return u * u * (u * a + 3 * t * b) + t * t * (3 * u * c + t * d);
}

/* The parameter at which a segment has gone `share` of its time. Handles that stay within the segment make
 * time rise with it. */
static double find_parameter(double out_share, double in_share, double share)
{
    const double even = 1.0 / 3, tolerance = 1e-4;
    if (fabs(out_share - even) < tolerance && fabs(in_share - even) < tolerance)
        return share;
    double low = 0, high = 1;
    for (int step = 0; step < 30; step++) {
        const double middle = (low + high) / 2;
        *(bezier(0, out_share, 1 - in_share, 1, middle) < share ? &low : &high) = middle;
    }
    return low;
}

static double between(const kiln_curve_key *from, const kiln_curve_key *to, double time_s)
{
    const double span_s = to->time_s - from->time_s, share = (time_s - from->time_s) / span_s;
    switch (from->segment) {
    case KILN_SEGMENT_LINEAR: return from->value + share * ((double)to->value - from->value);
    case KILN_SEGMENT_HOLD: return from->value;
    case KILN_SEGMENT_JUMP: return to->value;
    case KILN_SEGMENT_BEZIER: break;
    }
    const double t = find_parameter(fmin(fmax(from->out.time_s / span_s, 0), 1),
                                    fmin(fmax(-to->in.time_s / span_s, 0), 1), share);
    return bezier(from->value, (double)from->value + from->out.value, (double)to->value + to->in.value,
                  to->value, t);
}

static double within(const kiln_curve *curve, double time_s)
{
    size_t before = 0;
    for (size_t left = curve->count; left > 1; left -= left / 2)
        before += curve->keys[before + left / 2].time_s <= time_s ? left / 2 : 0;
    const kiln_curve_key *key = &curve->keys[before];
    return before + 1 < curve->count && key[1].time_s > time_s && time_s >= key->time_s
               ? between(key, key + 1, time_s)
               : key->value;
}

static double end_slope(const kiln_curve *curve, bool is_after)
{
    const kiln_curve_key *from = &curve->keys[is_after ? curve->count - 2 : 0], *to = from + 1;
    const kiln_curve_handle handle = is_after ? to->in : from->out;
    const double slope = from->segment == KILN_SEGMENT_BEZIER ? handle.value / handle.time_s
                         : from->segment == KILN_SEGMENT_LINEAR
                             ? (to->value - from->value) / (to->time_s - from->time_s)
                             : 0;
    return isfinite(slope) ? slope : 0;
}

static double beyond(const kiln_curve *curve, double time_s, bool is_after)
{
    const kiln_curve_key *first = curve->keys, *last = first + curve->count - 1;
    const kiln_curve_key *near = is_after ? last : first, *far = is_after ? first : last;
    const kiln_extrapolation extrapolation = is_after ? curve->after : curve->before;
    const double span_s = near->time_s - far->time_s;
    if (extrapolation.how == KILN_EXTEND_HOLD || !(extrapolation.repeats > 0) || span_s == 0)
        return near->value;
    if (extrapolation.how == KILN_EXTEND_SLOPE)
        return near->value + end_slope(curve, is_after) * (time_s - near->time_s);
    const double spans = fmin((time_s - near->time_s) / span_s, extrapolation.repeats);
    const double repeat = ceil(spans), share = spans - repeat + 1;
    const bool is_backwards = extrapolation.how == KILN_EXTEND_MIRROR && fmod(repeat, 2) == 1;
    const double value = within(curve, far->time_s + span_s * (is_backwards ? 1 - share : share));
    return extrapolation.how == KILN_EXTEND_ACCUMULATE ? value + repeat * (near->value - far->value) : value;
}

double kiln_curve_at(const kiln_curve *curve, double time_s, double rest)
{
    if (!curve->count)
        return rest;
    const bool is_after = time_s > curve->keys[curve->count - 1].time_s;
    return is_after || time_s < curve->keys->time_s ? beyond(curve, time_s, is_after) : within(curve, time_s);
}

bool kiln_curve_leaves(const kiln_curve *curve, double value)
{
    for (size_t i = 0; i < curve->count; i++)
        if (fabs(curve->keys[i].value - value) > 1e-5 * fabs(value))
            return true;
    return false;
}
