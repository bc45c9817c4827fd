/* context.h: what the parts of a search share: memory that lasts until its end, and a listener for faults. */
#pragma once

#include "buffer.h"

#include <kiln/types.h>

typedef struct {
    /* KILN_OK makes the message a warning. Running out of memory is reported here too. */
    void (*report)(void *listener, kiln_status code, const char *message);
    void *listener;
    kiln_buffer blocks; /* void * */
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
/* To a list of the caller's. False if memory runs out. */
bool kiln_context_append(const kiln_context *context, kiln_buffer *list, const void *item, size_t bytes);
/* Takes over a list of `const char *`, and ends it with NULL. */
const char *const *kiln_context_keep_list(kiln_context *context, kiln_buffer *list);
