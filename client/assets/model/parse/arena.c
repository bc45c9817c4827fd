#include "arena.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16, MAX_SHARED_BYTES = BLOCK_BYTES / 16, ALIGNMENT = _Alignof(max_align_t) };

static void *add_block(kiln_arena *arena, size_t count, size_t item_bytes)
{
    void *block = kiln_builder_scratch(arena->builder, count, item_bytes);
    if (!kiln_builder_append(arena->builder, &arena->blocks, &block, 1)) {
        free(block);
        return NULL;
    }
    arena->held_bytes += count * item_bytes;
    arena->builder->allocated_bytes += count * item_bytes;
    return block;
}

void *kiln_arena_alloc(kiln_arena *arena, size_t count, size_t item_bytes)
{
    if (count > MAX_SHARED_BYTES / item_bytes)
        return add_block(arena, count, item_bytes);
    const size_t bytes = (KILN_MAX(count * item_bytes, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > arena->spare_bytes) {
        arena->spare = add_block(arena, BLOCK_BYTES, 1);
        arena->spare_bytes = BLOCK_BYTES;
    }
    if (!arena->spare || !kiln_builder_ok(arena->builder))
        return NULL;
    arena->spare += bytes;
    arena->spare_bytes -= bytes;
    return arena->spare - bytes;
}

void *kiln_arena_copy(kiln_arena *arena, const void *bytes, size_t size)
{
    void *copy = kiln_arena_alloc(arena, size + 1, 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

void *kiln_arena_array(kiln_arena *arena)
{
    kiln_untyped_array *array = KILN_NEW(kiln_untyped_array, arena, 1);
    return kiln_builder_append(arena->builder, &arena->arrays, &array, 1) ? array : &arena->none;
}

void kiln_arena_finish(kiln_arena *arena)
{
    kiln_array_for_each(kiln_untyped_array *, array, &arena->arrays)
        kiln_untyped_finish(*array);
    kiln_array_for_each(void *, block, &arena->blocks)
        free(*block);
    kiln_array_finish(&arena->arrays);
    kiln_array_finish(&arena->blocks);
    arena->builder->allocated_bytes -= arena->held_bytes;
    *arena = (kiln_arena){ .builder = arena->builder };
}
