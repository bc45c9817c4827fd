/* empty.c: nothing at all, which leaves the cost of a round trip. */
#include "bench/scene.h"

const bench_scene bench_empty = { "empty", "Nothing: the cost of a round trip", .width = 64, .height = 64 };
