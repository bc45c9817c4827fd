#include "array.h"
#include "allowance.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_BYTES = 64, ALWAYS_KEPT_BYTES = 64 << 10, CLEARS_BEFORE_SHRINK = 64 };

static bool reallocate(kiln_untyped_array *array, size_t item_bytes, size_t bytes)
{
    void *items = realloc(array->items, bytes);
    if (!items)
        return false;
    array->items = items;
    array->capacity = bytes / item_bytes;
    return true;
}

void *kiln_untyped_reserve(kiln_untyped_array *array, size_t item_bytes, size_t n)
{
    if (!array->items || n > array->capacity - array->count) {
        if (n > SIZE_MAX / 4 / item_bytes - array->count)
            return NULL;
        const size_t least = KILN_MAX((array->count + n) * item_bytes, LEAST_BYTES);
        const size_t held = array->capacity * item_bytes;
        const size_t granted = kiln_allowance_grow(held, least, KILN_MAX(least, held + held / 2));
        if (!granted || !reallocate(array, item_bytes, granted))
            return NULL;
    }
    return (char *)array->items + array->count * item_bytes;
}

void *kiln_untyped_grow(kiln_untyped_array *array, size_t item_bytes, size_t n)
{
    void *room = kiln_untyped_reserve(array, item_bytes, n);
    if (room)
        array->count += n;
    return room;
}

void *kiln_untyped_append(kiln_untyped_array *array, size_t item_bytes, const void *from, size_t n)
{
    void *room = kiln_untyped_grow(array, item_bytes, n);
    if (!room)
        return NULL;
    return from ? memcpy(room, from, n * item_bytes) : memset(room, 0, n * item_bytes);
}

bool kiln_untyped_resize(kiln_untyped_array *array, size_t item_bytes, size_t n)
{
    if (n >= array->count)
        return kiln_untyped_append(array, item_bytes, NULL, n - array->count) != NULL;
    array->count = n;
    return true;
}

void kiln_untyped_remove(kiln_untyped_array *array, size_t item_bytes, size_t first, size_t n)
{
    char *gap = (char *)array->items + first * item_bytes;
    array->count -= n;
    memmove(gap, gap + n * item_bytes, (array->count - first) * item_bytes);
}

void kiln_untyped_trim(kiln_untyped_array *array, size_t item_bytes, size_t spare)
{
    const size_t bytes = KILN_MAX((array->count + spare) * item_bytes, LEAST_BYTES);
    if (bytes < array->capacity * item_bytes / 2 && reallocate(array, item_bytes, bytes))
        array->idle_clears = 0;
}

void kiln_untyped_clear(kiln_untyped_array *array, size_t item_bytes)
{
    const bool idle = array->capacity * item_bytes > ALWAYS_KEPT_BYTES && array->count < array->capacity / 4;
    array->idle_clears = idle ? array->idle_clears + 1 : 0;
    array->count = 0;
    if (array->idle_clears == CLEARS_BEFORE_SHRINK)
        kiln_untyped_finish(array);
}

void kiln_untyped_finish(kiln_untyped_array *array)
{
    free(array->items);
    *array = (kiln_untyped_array){ 0 };
}
