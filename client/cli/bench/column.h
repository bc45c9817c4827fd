/* column.h: the crowd's character, a swaying column 1 m tall along +Z. It has 3,840 triangles in two meshes,
 * 31 joints, two weights a vertex, a white texture and one looping clip. */
#pragma once

#include "scene.h"

enum { BENCH_COLUMN_FRAMES = 60, BENCH_COLUMN_FPS = 30 };

/* `keyed` gives the same motion with no joints: the vertices of every frame are stored. */
kiln_status bench_column_create(kiln_client *client, bool keyed, kiln_model *out, kiln_error *err);
