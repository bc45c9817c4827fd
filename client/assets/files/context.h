/* context.h: what the parts of a search share: memory that lasts until its end, and a listener for faults. */
#pragma once

#include "buffer.h"

#include <kiln/types.h>

typedef KILN_ARRAY(const char *) kiln_string_array;

typedef struct {
    /* KILN_OK makes the message a warning. Running out of memory is reported here too. */
    void (*report)(void *listener, kiln_status code, const char *message);
    void *listener;
    KILN_ARRAY(void *) blocks;
} kiln_context;

void kiln_context_finish(kiln_context *context);

void kiln_context_report(const kiln_context *context, kiln_status code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Takes over a block from malloc, and gives it back. NULL stays NULL. */
void *kiln_context_keep(kiln_context *context, void *block);
/* Zeroed; NULL if memory runs out. */
void *kiln_context_alloc(kiln_context *context, size_t bytes);
/* "" if memory runs out. */
const char *kiln_context_print(kiln_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Reports that memory has run out if `block` is NULL. Returns `block`. */
void *kiln_context_check_memory(const kiln_context *context, void *block);
/* Copies one item to the end of a KILN_ARRAY. NULL if memory runs out. */
#define kiln_context_push(context, array, ...)                                                               \
    kiln_context_check_memory(context, kiln_array_append(array, (__VA_ARGS__), 1))
/* Takes over an array, and ends it with NULL. */
const char *const *kiln_context_keep_list(kiln_context *context, kiln_string_array *list);
