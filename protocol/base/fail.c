#include "fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void kiln_error_format(kiln_error *err, kiln_status code, const char *format, ...)
{
    if (!err)
        return;
    va_list args;
    va_start(args, format);
    err->code = code;
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void kiln_error_prefix(kiln_error *err, const char *format, ...)
{
    if (!err)
        return;
    const kiln_error inner = *err;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    size_t used = strlen(err->message);
    snprintf(err->message + used, sizeof err->message - used, "%s", inner.message);
}

void kiln_error_append(kiln_error *err, const char *format, ...)
{
    if (!err)
        return;
    const size_t used = strlen(err->message);
    va_list args;
    va_start(args, format);
    vsnprintf(err->message + used, sizeof err->message - used, format, args);
    va_end(args);
}
