/* pieces.h: gives the device a heavy frame a little at a time.
 *
 * A device finishes what it has been given before it looks at anything else, and cannot be stopped. So the
 * work of each draw is estimated (cost.h), and when a piece's worth has been issued, the worker waits for the
 * piece before, and pauses. A draw that is more than a piece is divided, into runs of primitives or into
 * strips of the picture. Each pixel gets the same fragments in the same order, and so the same bytes.
 *
 * Work is in nanoseconds of one core running a software driver. */
#pragma once

#include "device.h"

#include <GL/glew.h>

struct kiln_gl;
typedef void kiln_pause(void *context);

typedef struct {
    float primitive_ns, fragment_ns;
    bool moves_vertices; /* so that nothing is known of what they cover */
} kiln_cost;

typedef struct {
    double most_ns; /* in a piece, on this device */
    double length;  /* how many times that is allowed now */
    double share;   /* of that which is used now; it falls when the estimates prove too low */
    double spent_ns;
    /* The share of the picture that each primitive with moved vertices is taken to cover. It starts at all of
     * it for a new program, and follows the time that the pieces which have such primitives take. */
    double doubt;
    double doubtful_ns; /* what those of this piece would take if they did cover all of it */
    struct {
        double doubtful_ns, start_ms;
    } before;
    GLsync fence;      /* of the piece before */
    kiln_cost cost;    /* of the current program */
    kiln_pause *pause; /* may be NULL */
    void *context;
    uint32_t pauses_barred; /* above 0 during work that others wait for, or that must not be left half done */
} kiln_pieces;

/* The same run of primitives in each of some instances. */
typedef struct {
    uint32_t first_instance, instances, first, count;
} kiln_draw_part;

typedef struct {
    /* About how many fragments the part makes. */
    double (*count_fragments)(const struct kiln_gl *gl, const void *context, kiln_draw_part part);
    void (*issue)(const void *context, kiln_draw_part part);
    const void *context;
    float primitives_each; /* what one of a part's `count` stands for */
} kiln_divisible_draw;

kiln_pieces kiln_pieces_for(const kiln_device *device);
/* For each frame. */
void kiln_pieces_begin(kiln_pieces *pieces, kiln_pause *pause, void *context);
/* Before the first draw of a program whose `cost` is a guess. */
void kiln_pieces_go_carefully(kiln_pieces *pieces);
/* While nothing else is likely to want the device, pieces are longer. */
void kiln_pieces_set_alone(kiln_pieces *pieces, bool alone);
void kiln_pieces_pause(kiln_pieces *pieces);

/* Before work that cannot be divided. */
void kiln_pieces_spend(struct kiln_gl *gl, double ns);
/* With the current program, target and scissor. It stops at an error. */
void kiln_pieces_issue(struct kiln_gl *gl, const kiln_divisible_draw *draw, kiln_draw_part part);
