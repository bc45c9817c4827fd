#include "changes.h"

enum { MAX_OF_A_KIND = 6 };

#define NOISE 1e-4F         /* of the extent: a step of 14 bits */
#define BOUNDS_SHARE 0.002F /* of the extent */
#define MORPH_SHARE 0.02F   /* of its distance */
#define MORPH_PLACE 0.005F  /* of the extent */
#define MOTION_RAD 0.02F
#define MOTION_SHARE 0.005F
#define PATH_EXTENTS 0.005F
#define PATH_SHARE 0.02F /* of how far things have moved */
#define TURN_RAD 0.01F
#define LENS_SHARE 0.01F
#define DURATION_S 0.002F

void kiln_changes_say(kiln_changes *changes, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (changes->said++ < MAX_OF_A_KIND)
        json_array_append_new(changes->sentences, kiln_json_vprint(format, values));
    va_end(values);
}

void kiln_changes_end(kiln_changes *changes, const char *kind)
{
    if (changes->said > MAX_OF_A_KIND)
        json_array_append_new(changes->sentences, kiln_json_print("and %zu more among the %ss",
                                                                  changes->said - MAX_OF_A_KIND, kind));
    changes->said = 0;
}

static void compare_bounds(kiln_changes *c, box was, box now)
{
    const f4 before = was.max - was.min, after = now.max - now.min, growth = abs4(after - before);
    const float allowed = c->noise + BOUNDS_SHARE * c->extent,
                moved = length3(box_centre(now) - box_centre(was) + c->shift);
    const int axis = growth[0] >= fmaxf(growth[1], growth[2]) ? 0 : growth[1] >= growth[2] ? 1 : 2;
    if (growth[axis] > allowed)
        kiln_changes_say(c, "the bounds %s from %.4g m to %.4g m along %c",
                         after[axis] > before[axis] ? "grew" : "shrank", before[axis], after[axis],
                         'X' + axis);
    else if (moved > allowed)
        kiln_changes_say(c, "the bounds moved by %.4g m", moved);
    kiln_changes_end(c, "bound");
}

static void compare_morph(kiln_changes *c, const char *kind, const json_t *was, const json_t *now)
{
    const float before = kiln_member_number(was, "distance"), after = kiln_member_number(now, "distance");
    const float least = c->noise / 10, allowed = least + MORPH_SHARE * before;
    const char *name = kiln_member_text(was, "name");
    if (fabsf(after - before) > allowed)
        kiln_changes_say(c, "%s %s moved the surface by %.3g m, and now by %.3g m", kind, name, before,
                         after);
    else if (length3(kiln_member_vector(now, "shift") - kiln_member_vector(was, "shift")) > allowed)
        kiln_changes_say(c, "%s %s moves the surface another way", kind, name);
    else if (before > least && length3(kiln_member_vector(now, "centre") - kiln_member_vector(was, "centre") +
                                       c->shift) > c->noise + MORPH_PLACE * c->extent)
        kiln_changes_say(c, "%s %s acts in another place", kind, name);
}

static f4 numbers_at(const json_t *clip, const char *key, size_t index)
{
    const json_t *item = json_array_get(json_object_get(clip, key), index);
    f4 numbers = { (float)json_number_value(item) };
    for (size_t i = 0; i < json_array_size(item) && i < 4; i++)
        numbers[i] = (float)json_number_value(json_array_get(item, i));
    return numbers;
}

/* By how much two clips differ at a sample, past what is allowed. */
static float excess_at(const json_t *was, const json_t *now, size_t sample)
{
    const float rest = numbers_at(was, "motion", sample)[0];
    const float excess =
        fabsf(numbers_at(now, "motion", sample)[0] - rest) - MOTION_RAD - MOTION_SHARE * rest;
    if (sample % KILN_PATH_STRIDE != KILN_PATH_STRIDE - 1)
        return excess;
    const f4 path = numbers_at(was, "path", sample / KILN_PATH_STRIDE);
    const f4 change = numbers_at(now, "path", sample / KILN_PATH_STRIDE) - path;
    return fmaxf(excess, sqrtf(dot4(change, change)) - PATH_EXTENTS - PATH_SHARE * path[3]);
}

static void compare_clip(kiln_changes *c, const char *kind, const json_t *was, const json_t *now)
{
    const float before_s = kiln_member_number(was, "duration_s"),
                after_s = kiln_member_number(now, "duration_s");
    const char *name = kiln_member_text(was, "name");
    if (!json_equal(json_object_get(was, "loops"), json_object_get(now, "loops")))
        kiln_changes_say(c, "%s %s %s", kind, name,
                         json_is_true(json_object_get(now, "loops")) ? "now loops" : "no longer loops");
    if (fabsf(after_s - before_s) > DURATION_S) {
        kiln_changes_say(c, "%s %s lasted %.4g s, and now lasts %.4g s", kind, name, before_s, after_s);
        return;
    }
    size_t worst = 0;
    float most = 0;
    for (size_t sample = 0; sample <= KILN_CLIP_SAMPLES; sample++) {
        const float excess = excess_at(was, now, sample);
        worst = excess > most ? sample : worst;
        most = fmaxf(excess, most);
    }
    if (most > 0)
        kiln_changes_say(c, "%s %s moves differently, most at %.3g s", kind, name,
                         kiln_clip_sample_s(after_s, worst));
}

static float distance_between(const kiln_changes *c, const json_t *was, const json_t *now)
{
    const bool are_placed = json_object_get(was, "position") && json_object_get(now, "position");
    return are_placed
               ? length3(kiln_member_vector(now, "position") - kiln_member_vector(was, "position") + c->shift)
               : 0;
}

static float turn_between(const json_t *was, const json_t *now)
{
    return length3(kiln_member_vector(now, "back") - kiln_member_vector(was, "back")) +
           length3(kiln_member_vector(now, "up") - kiln_member_vector(was, "up"));
}

/* As a share of the old one. */
static float change_of_lens(const json_t *was, const json_t *now)
{
    const float lens = kiln_member_number(was, "lens");
    return lens > 0 ? fabsf(kiln_member_number(now, "lens") - lens) / lens : 0;
}

/* For a camera, or a node that marks a place. */
static void compare_placed(kiln_changes *c, const char *kind, const json_t *was, const json_t *now)
{
    const char *name = *kiln_member_text(was, "name") ? kiln_member_text(was, "name") : "with no name";
    const float moved = distance_between(c, was, now);
    if (moved > c->noise + BOUNDS_SHARE * c->extent)
        kiln_changes_say(c, "%s %s moved by %.4g m", kind, name, moved);
    if (turn_between(was, now) > TURN_RAD)
        kiln_changes_say(c, "%s %s has turned", kind, name);
    if (change_of_lens(was, now) > LENS_SHARE)
        kiln_changes_say(c, "%s %s has another lens", kind, name);
}

/* ---- Lists of names, or of things that have them ---- */

typedef void comparer(kiln_changes *changes, const char *kind, const json_t *was, const json_t *now);

static const char *name_of(const json_t *item)
{
    return json_is_string(item) ? json_string_value(item) : kiln_member_text(item, "name");
}

/* For each name, a list of the items that have it. */
static json_t *by_name(const json_t *items)
{
    json_t *groups = json_object(), *item;
    size_t i;
    json_array_foreach(items, i, item) {
        if (!json_object_get(groups, name_of(item)))
            json_object_set_new(groups, name_of(item), json_array());
        json_array_append(json_object_get(groups, name_of(item)), item);
    }
    return groups;
}

static void say_of(kiln_changes *c, const char *kind, const char *name, const char *what)
{
    if (*name)
        kiln_changes_say(c, "%s %s %s", kind, name, what);
    else
        kiln_changes_say(c, "a %s with no name %s", kind, what);
}

/* Of several that share a name, the most alike. */
static const json_t *counterpart(const kiln_changes *c, const json_t *item, const json_t *group)
{
    const json_t *nearest = json_array_get(group, 0), *other;
    float least = INFINITY;
    size_t i;
    json_array_foreach(group, i, other) {
        const float distance = distance_between(c, item, other) +
                               c->extent * (turn_between(item, other) + change_of_lens(item, other));
        nearest = distance < least ? other : nearest;
        if ((least = fminf(least, distance)) <= c->noise)
            break;
    }
    return nearest;
}

/* Exporters name what had no name, so `unnamed`, the fall in the count of those, is how many new names may
 * pass. */
static void compare_named(kiln_changes *c, const char *kind, const json_t *was, const json_t *now,
                          comparer *compare, double unnamed)
{
    json_t *before = by_name(was), *after = by_name(now), *group, *item;
    const char *name;
    const double listed = (double)json_array_size(json_object_get(before, "")) -
                          (double)json_array_size(json_object_get(after, ""));
    double named = 0;
    size_t i;
    json_object_foreach(after, name, group)
        if (json_array_size(json_object_get(before, name)) < json_array_size(group) &&
            ++named > unnamed + listed)
            say_of(c, kind, name, "is new");
    json_object_foreach(before, name, group) {
        const json_t *others = json_object_get(after, name);
        const bool has_fewer = json_array_size(others) < json_array_size(group);
        if (has_fewer && (*name || listed > named))
            say_of(c, kind, name, "is gone");
        if (compare && !has_fewer)
            json_array_foreach(group, i, item)
                compare(c, kind, item, counterpart(c, item, others));
    }
    json_decref(before);
    json_decref(after);
    kiln_changes_end(c, kind);
}

void kiln_changes_list(const json_t *was, const json_t *now, json_t *sentences)
{
    static const struct {
        const char *key, *kind;
        comparer *compare;
    } lists[] = {
        { "scenes", "scene", NULL },
        { "variants", "variant", NULL },
        { "clips", "clip", compare_clip },
        { "morphs", "morph", compare_morph },
        { "key_frames", "key frame", compare_morph },
        { "cameras", "camera", compare_placed },
    };
    const box bounds = kiln_member_bounds(was);
    const float farthest = largest3(max4(abs4(bounds.min), abs4(bounds.max)));
    kiln_changes c = { sentences, .extent = length3(bounds.max - bounds.min) };
    c.noise = NOISE * c.extent + 4 * FLT_EPSILON * farthest;
    c.shift = kiln_member_vector(now, "origin") - kiln_member_vector(was, "origin");
    compare_bounds(&c, bounds, kiln_member_bounds(now));
    kiln_changes_of_parts(&c, json_object_get(was, "parts"), json_object_get(now, "parts"));
    if (kiln_member_number(was, "lights") != kiln_member_number(now, "lights"))
        json_array_append_new(sentences, kiln_json_print("the lights went from %.0f to %.0f",
                                                         kiln_member_number(was, "lights"),
                                                         kiln_member_number(now, "lights")));
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        compare_named(&c, lists[i].kind, json_object_get(was, lists[i].key),
                      json_object_get(now, lists[i].key), lists[i].compare, 0);
    compare_named(
        &c, "node", json_object_get(was, "nodes"), json_object_get(now, "nodes"), compare_placed,
        fmaxf(0, kiln_member_number(was, "unnamed_nodes") - kiln_member_number(now, "unnamed_nodes")));
}
