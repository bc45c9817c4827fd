/* crowd.c: rows of animated characters, each between two frames of its own. */
#include "bench/column.h"

#include <stdlib.h>

enum { COLUMNS = 9, ROWS = 7, RANK = COLUMNS * ROWS };
enum { SKINNED, KEYED, TENFOLD };

#define DISTANCE_M 9.0F
#define RANK_STEP_M 0.1F /* small, so that every rank is about as large on screen as the first */

static kiln_entity place(kiln_model model, uint32_t index, uint32_t ranks)
{
    const uint32_t column = index % COLUMNS, row = index % RANK / COLUMNS, rank = index / RANK;
    const float x = column - (COLUMNS - 1) / 2.0F + RANK_STEP_M * (rank - (ranks - 1) / 2.0F);
    const float y = row - ROWS / 2.0F, z = -DISTANCE_M - RANK_STEP_M * rank;
    /* The model's +Z is up, and its +X faces the camera. */
    return (kiln_entity){ { 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, x, y, z, 1 }, model, .pose.clip = 1 };
}

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    const uint32_t ranks = harness->amount == TENFOLD ? 10 : 1;
    kiln_model model;
    KILN_TRY(bench_column_create(harness->client, harness->amount == KEYED, &model, err));
    harness->count = ranks * RANK;
    kiln_entity *crowd = harness->state = calloc(harness->count, sizeof *crowd);
    if (!crowd)
        return kiln_fail_memory(err);
    for (uint32_t i = 0; i < harness->count; i++)
        crowd[i] = place(model, i, ranks);
    return KILN_OK;
}

static kiln_status advance(bench_harness *harness, uint32_t frame, kiln_error *err)
{
    (void)err;
    kiln_entity *crowd = harness->state;
    for (uint32_t i = 0; i < harness->count; i++)
        crowd[i].pose.time_s = bench_column_time_s(frame + i);
    kiln_frame_add_entities(harness->client, crowd, harness->count, sizeof *crowd);
    return KILN_OK;
}

const bench_scene bench_crowd = {
    "crowd",
    "63 skinned characters, then the same from key frames, then 630 skinned",
    640,
    480,
    create,
    advance,
    .steps = { { "skinned", .amount = SKINNED },
               { "keyed", .amount = KEYED },
               { "tenfold", .amount = TENFOLD } },
    .relative = true,
};
