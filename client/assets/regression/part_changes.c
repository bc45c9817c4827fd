/* part_changes.c: pairs each old part with a new one, whatever their order, and says how they differ. */
#include "changes.h"

#include <stdio.h>
#include <stdlib.h>

#define PLACE_SHARE 0.002F /* of a part's own diagonal: a few steps of 11 bits */
#define SUM_SHARE 0.01F    /* of its area or its volume */
#define FACING 0.005F

typedef struct {
    const char *name, *material, *primitive;
    json_int_t count;
    box bounds;
    float area, volume;
    f4 facing;
    float slack; /* how far its bounds may move */
    bool is_paired;
} part;

typedef struct {
    part *items;
    size_t count;
} parts;

static parts read_parts(const json_t *list, float noise, f4 shift)
{
    parts all = { .items = calloc(json_array_size(list) + 1, sizeof(part)) };
    for (; all.items && all.count < json_array_size(list); all.count++) {
        const json_t *json = json_array_get(list, all.count);
        const box bounds = kiln_member_bounds(json);
        all.items[all.count] = (part){ kiln_member_text(json, "name"),
                                       kiln_member_text(json, "material"),
                                       kiln_member_text(json, "primitive"),
                                       json_integer_value(json_object_get(json, "count")),
                                       { bounds.min + shift, bounds.max + shift },
                                       kiln_member_number(json, "area"),
                                       kiln_member_number(json, "volume"),
                                       kiln_member_vector(json, "facing"),
                                       .slack = noise + PLACE_SHARE * length3(bounds.max - bounds.min) };
    }
    return all;
}

/* ---- Ways to be alike ---- */

/* Exporters name what had no name. */
static bool keeps(const char *name, const char *now)
{
    return !*name || strcmp(name, now) == 0;
}

static bool same_place(const part *a, const part *b)
{
    return largest3(max4(abs4(a->bounds.min - b->bounds.min), abs4(a->bounds.max - b->bounds.max))) <=
           a->slack;
}

static bool same_count(const part *a, const part *b)
{
    return a->count == b->count && strcmp(a->primitive, b->primitive) == 0;
}

static bool same_area(const part *a, const part *b)
{
    return fabsf(a->area - b->area) <=
           SUM_SHARE * a->area + a->slack * length3(a->bounds.max - a->bounds.min);
}

/* With a sign of -1, whether one is the other with every face turned. */
static bool same_facing(const part *a, const part *b, float sign)
{
    return fabsf(a->volume - sign * b->volume) <= SUM_SHARE * fabsf(a->volume) + a->slack * a->area / 4 &&
           length3(a->facing - b->facing * sign) <= FACING;
}

static bool is_unchanged(const part *a, const part *b)
{
    return same_place(a, b) && same_count(a, b) && keeps(a->name, b->name) &&
           keeps(a->material, b->material) && same_area(a, b) && same_facing(a, b, 1);
}

static bool is_in_its_stead(const part *a, const part *b)
{
    return same_place(a, b) && (same_count(a, b) || !strcmp(a->name, b->name));
}

/* ---- Words ---- */

static const char *title(const part *p, char room[200])
{
    const f4 middle = box_centre(p->bounds) + 0.0F;
    if (*p->name)
        snprintf(room, 200, "part %.150s", p->name);
    else
        snprintf(room, 200, "the part at (%.4g, %.4g, %.4g)", middle[0], middle[1], middle[2]);
    return room;
}

static void say_moved(kiln_changes *c, const char *it, const part *a, const part *b)
{
    const float before = length3(a->bounds.max - a->bounds.min),
                after = length3(b->bounds.max - b->bounds.min);
    const float moved = length3(box_centre(b->bounds) - box_centre(a->bounds));
    if (fabsf(after - before) > fmaxf(a->slack, SUM_SHARE * moved))
        kiln_changes_say(c, "%s was %.4g m across, and is now %.4g m", it, before, after);
    else if (moved > a->slack)
        kiln_changes_say(c, "%s moved by %.4g m", it, moved);
    else
        kiln_changes_say(c, "%s has turned, or changed its shape", it);
}

static void say_changed(kiln_changes *c, const part *a, const part *b)
{
    char room[200];
    const char *it = title(a, room);
    if (!keeps(a->name, b->name))
        kiln_changes_say(c, "%s is now called \"%s\"", it, b->name);
    if (!keeps(a->material, b->material))
        kiln_changes_say(c, "%s had the material \"%s\", and now has \"%s\"", it, a->material, b->material);
    if (!same_count(a, b))
        kiln_changes_say(c, "%s had %lld %s, and now has %lld %s", it, a->count, a->primitive, b->count,
                         b->primitive);
    else if (!same_place(a, b))
        say_moved(c, it, a, b);
    else if (!same_area(a, b))
        kiln_changes_say(c, "%s had an area of %.4g m2, and now has %.4g m2", it, a->area, b->area);
    else if (!same_facing(a, b, 1))
        kiln_changes_say(c, "%s %s", it,
                         same_facing(a, b, -1) ? "is inside out"
                                               : "has changed its shape, or some of its faces have turned");
}

static void say_unpaired(kiln_changes *c, parts all, const char *what)
{
    char room[200];
    for (const part *p = all.items; p < all.items + all.count; p++)
        if (!p->is_paired)
            kiln_changes_say(c, "%s %s", title(p, room), what);
    kiln_changes_end(c, "part");
}

/* ---- Pairing. Both lists are sorted, so that only neighbours need be tried. ---- */

/* Along a slant, since parts often stand in rows. */
static double rank(const part *p)
{
    return 0.5 * p->bounds.min[0] + 0.31 * p->bounds.min[1] + 0.19 * p->bounds.min[2];
}

static int by_rank(const void *a, const void *b)
{
    return (rank(a) > rank(b)) - (rank(a) < rank(b));
}

static void pair_by_place(kiln_changes *c, parts was, parts now, bool (*alike)(const part *, const part *))
{
    for (part *a = was.items; a < was.items + was.count; a++) {
        size_t first = 0;
        for (size_t end = now.count; first < end;)
            if (rank(&now.items[(first + end) / 2]) < rank(a) - a->slack)
                first = (first + end) / 2 + 1;
            else
                end = (first + end) / 2;
        for (part *b = now.items + first;
             !a->is_paired && b < now.items + now.count && rank(b) <= rank(a) + a->slack; b++)
            if (!b->is_paired && alike(a, b)) {
                a->is_paired = b->is_paired = true;
                say_changed(c, a, b);
            }
    }
}

/* A part that has no name goes by its count. Those that are paired come last. */
static int by_identity(const part *a, const part *b)
{
    if (a->is_paired || b->is_paired)
        return a->is_paired - b->is_paired;
    return *a->name || *b->name ? strcmp(a->name, b->name) : (a->count > b->count) - (a->count < b->count);
}

static int by_identity_and_rank(const void *a, const void *b)
{
    const int order = by_identity(a, b);
    return order ? order : by_rank(a, b);
}

static void pair_by_identity(kiln_changes *c, parts was, parts now)
{
    part *a = was.items, *b = now.items;
    while (a < was.items + was.count && b < now.items + now.count && !a->is_paired && !b->is_paired) {
        const int order = by_identity(a, b);
        if (order == 0) {
            a->is_paired = b->is_paired = true;
            say_changed(c, a, b);
        }
        a += order <= 0;
        b += order >= 0;
    }
}

static void compare(kiln_changes *c, parts was, parts now)
{
    if (was.count != now.count)
        json_array_append_new(c->sentences,
                              kiln_json_print("the parts went from %zu to %zu", was.count, now.count));
    qsort(was.items, was.count, sizeof(part), by_rank);
    qsort(now.items, now.count, sizeof(part), by_rank);
    pair_by_place(c, was, now, is_unchanged);
    pair_by_place(c, was, now, is_in_its_stead);
    qsort(was.items, was.count, sizeof(part), by_identity_and_rank);
    qsort(now.items, now.count, sizeof(part), by_identity_and_rank);
    pair_by_identity(c, was, now);
    kiln_changes_end(c, "part");
    say_unpaired(c, was, "is gone");
    say_unpaired(c, now, "is new");
}

void kiln_changes_of_parts(kiln_changes *changes, const json_t *was, const json_t *now)
{
    const parts before = read_parts(was, changes->noise, (f4){ 0 }),
                after = read_parts(now, changes->noise, changes->shift);
    if (before.items && after.items)
        compare(changes, before, after);
    else
        kiln_changes_say(changes, "there is no memory to compare the parts");
    free(before.items);
    free(after.items);
}
