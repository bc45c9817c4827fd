/* fail.h: filling a kiln_error. Every function here accepts a NULL err. */
#pragma once

#include <kiln/types.h>

void kiln_error_format(kiln_error *err, kiln_status code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These put text in front of the message, to say where the fault was, and after it. */
void kiln_error_prefix(kiln_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
void kiln_error_append(kiln_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fills err and gives the code. A macro, so that static analysis sees that the result is a failure. */
#define kiln_fail(err, code, ...) (kiln_error_format(err, code, __VA_ARGS__), (code))
#define kiln_fail_memory(err) kiln_fail(err, KILN_ERR_MEMORY, "out of memory")

/* Returns from the caller if the call fails. */
#define KILN_TRY(call)                                                                                       \
    do {                                                                                                     \
        kiln_status tried_ = (call);                                                                         \
        if (tried_ != KILN_OK)                                                                               \
            return tried_;                                                                                   \
    } while (0)
