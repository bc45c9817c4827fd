/* arena.h: memory that a reader gives back all at once. Until then it counts against the builder's limit. */
#pragma once

#include "builder.h"

typedef struct {
    kiln_builder *builder;
    KILN_ARRAY(void *) blocks;
    KILN_ARRAY(kiln_untyped_array *) arrays;
    kiln_untyped_array none; /* always empty, since a failed builder appends nothing */
    char *spare;
    size_t spare_bytes, held_bytes;
} kiln_arena;

/* Zeroed. NULL once the builder has failed. */
void *kiln_arena_alloc(kiln_arena *arena, size_t count, size_t item_bytes);
/* A zero follows the copy, so that text stays text. */
void *kiln_arena_copy(kiln_arena *arena, const void *bytes, size_t size);
/* An empty KILN_ARRAY of any type, which is finished with the arena. Never NULL: grow it only through the
 * builder. */
void *kiln_arena_array(kiln_arena *arena);
void kiln_arena_finish(kiln_arena *arena);

#define KILN_NEW(type, arena, count) ((type *)kiln_arena_alloc(arena, count, sizeof(type)))
