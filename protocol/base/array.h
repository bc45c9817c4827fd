/* array.h: a growing array whose item type the compiler checks.
 *
 *     KILN_ARRAY(kiln_light) lights = { 0 };      // zero is empty
 *     kiln_light *light = kiln_array_push(&lights);
 *     lights.items[lights.count - 1]              // growing moves the items
 *
 * Each KILN_ARRAY is a type of its own, so one that is passed to a function needs a typedef. Whatever adds
 * items gives NULL or false if memory, or the thread's allowance, runs out, and leaves the array as it was.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    void *items; /* aligned as malloc aligns */
    size_t count, capacity;
    uint32_t idle_clears; /* how many clears in a row found it mostly unused */
} kiln_untyped_array;

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): these take types, and pointers' too */
#define KILN_ARRAY(type)                                                                                     \
    union {                                                                                                  \
        kiln_untyped_array untyped;                                                                          \
        struct {                                                                                             \
            type *items;                                                                                     \
            size_t count, capacity;                                                                          \
        };                                                                                                   \
    }

#define KILN_UNTYPED(array) &(array)->untyped, sizeof *(array)->items
#define KILN_ITEMS_OF(array, pointer) ((__typeof__((array)->items))(pointer))

/* Room for `n` more items, which are not counted. Gives the first. */
#define kiln_array_reserve(array, n) KILN_ITEMS_OF(array, kiln_untyped_reserve(KILN_UNTYPED(array), n))
/* Adds `n` items that are not set. */
#define kiln_array_grow(array, n) KILN_ITEMS_OF(array, kiln_untyped_grow(KILN_UNTYPED(array), n))
/* Adds copies of `n` items, or zeroed ones if `from` is NULL. */
#define kiln_array_append(array, from, n)                                                                    \
    KILN_ITEMS_OF(array, kiln_untyped_append(KILN_UNTYPED(array), true ? (from) : (array)->items, n))
/* Adds one zeroed item. */
#define kiln_array_push(array) KILN_ITEMS_OF(array, kiln_untyped_append(KILN_UNTYPED(array), NULL, 1))
/* Sets the count. Any new items are zeroed. */
#define kiln_array_resize(array, n) kiln_untyped_resize(KILN_UNTYPED(array), n)
/* Takes out `n` items, from the one that `first` points to, and closes the gap. */
#define kiln_array_remove(array, first, n)                                                                   \
    kiln_untyped_remove(KILN_UNTYPED(array), (first) - (array)->items, n)
/* Gives back the memory past its count and `spare` more items, if that is most of it. */
#define kiln_array_trim(array, spare) kiln_untyped_trim(KILN_UNTYPED(array), spare)
/* Empties it for reuse. The memory is kept, unless it has long been far more than is needed. */
#define kiln_array_clear(array) kiln_untyped_clear(KILN_UNTYPED(array))
#define kiln_array_finish(array) kiln_untyped_finish(&(array)->untyped)
/* What the items take, and what is allocated for them. */
#define kiln_array_bytes(array) ((array)->count * sizeof *(array)->items)
#define kiln_array_held_bytes(array) ((array)->capacity * sizeof *(array)->items)

#define kiln_array_for_each(type, item, array)                                                               \
    for (type *item = (array)->items; item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */

void *kiln_untyped_reserve(kiln_untyped_array *array, size_t item_bytes, size_t n);
void *kiln_untyped_grow(kiln_untyped_array *array, size_t item_bytes, size_t n);
void *kiln_untyped_append(kiln_untyped_array *array, size_t item_bytes, const void *from, size_t n);
bool kiln_untyped_resize(kiln_untyped_array *array, size_t item_bytes, size_t n);
void kiln_untyped_remove(kiln_untyped_array *array, size_t item_bytes, size_t first, size_t n);
void kiln_untyped_trim(kiln_untyped_array *array, size_t item_bytes, size_t spare);
void kiln_untyped_clear(kiln_untyped_array *array, size_t item_bytes);
void kiln_untyped_finish(kiln_untyped_array *array);

#define KILN_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define KILN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KILN_MAX(a, b) ((a) > (b) ? (a) : (b))
