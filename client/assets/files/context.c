#include "context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void kiln_context_finish(kiln_context *context)
{
    kiln_array_for_each(void *, block, &context->blocks)
        free(*block);
    kiln_array_finish(&context->blocks);
}

void kiln_context_report(const kiln_context *context, kiln_status code, const char *format, ...)
{
    kiln_error problem;
    va_list args;
    va_start(args, format);
    vsnprintf(problem.message, sizeof problem.message, format, args);
    va_end(args);
    context->report(context->listener, code, problem.message);
}

void *kiln_context_check_memory(const kiln_context *context, void *block)
{
    if (!block)
        context->report(context->listener, KILN_ERR_MEMORY, "out of memory");
    return block;
}

void *kiln_context_keep(kiln_context *context, void *block)
{
    if (!block || kiln_context_push(context, &context->blocks, &block))
        return block;
    free(block);
    return NULL;
}

void *kiln_context_alloc(kiln_context *context, size_t bytes)
{
    return kiln_context_keep(context, kiln_context_check_memory(context, calloc(1, bytes)));
}

const char *kiln_context_print(kiln_context *context, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = NULL;
    if (vasprintf(&text, format, args) < 0)
        text = NULL;
    va_end(args);
    text = kiln_context_keep(context, kiln_context_check_memory(context, text));
    return text ? text : "";
}

const char *const *kiln_context_keep_list(kiln_context *context, kiln_string_array *list)
{
    static const char *const none[] = { NULL };
    const bool is_ended = kiln_context_push(context, list, NULL);
    const char *const *kept = kiln_context_keep(context, list->items);
    *list = (kiln_string_array){ 0 };
    return is_ended && kept ? kept : none;
}
