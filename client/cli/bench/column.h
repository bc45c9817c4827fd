/* column.h: the crowd's character, a swaying column 1 m tall along +Z. It has 3,840 triangles in two meshes,
 * 31 joints, two weights a vertex, a white texture and one looping clip. */
#pragma once

#include "scene.h"

enum { BENCH_COLUMN_FRAMES = 60, BENCH_COLUMN_FPS = 30 };

/* The clip's time at a frame, which repeats: halfway between two keys, so that they must be blended. */
static inline float bench_column_time_s(uint32_t frame)
{
    return ((float)(frame % BENCH_COLUMN_FRAMES) + 0.5F) / BENCH_COLUMN_FPS;
}

/* `keyed` gives the same motion with no joints: the vertices of every frame are stored. */
kiln_status bench_column_create(kiln_client *client, bool keyed, kiln_model *out, kiln_error *err);
