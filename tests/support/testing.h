/* testing.h: cmocka, and what every C test adds to it. */
#pragma once

#include <kiln/types.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* It needs the headers above. */
#include <cmocka.h>

/* cmocka's failures jump out of the test, which static analysis cannot see without the abort. */
#define fail_test(...)                                                                                       \
    do {                                                                                                     \
        fail_msg(__VA_ARGS__);                                                                               \
        abort();                                                                                             \
    } while (0)

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Both take a call that may name `err`, which they provide. */
#define assert_ok(call) assert_refused(call, KILN_OK, "")
#define assert_refused(call, expected, cause)                                                                \
    do {                                                                                                     \
        kiln_error error_ = { 0 }, *err = &error_;                                                           \
        const kiln_status status_ = (call);                                                                  \
        if (status_ != (expected) || (status_ && (err->code != status_ || !strstr(err->message, cause))))    \
            fail_test("%s gave %d, \"%s\"; expected %d, \"%s\"", #call, status_, err->message, expected,     \
                      cause);                                                                                \
    } while (0)

/* A seeded sequence that is the same everywhere. */
typedef struct {
    unsigned short state[3];
} rng;

static inline uint32_t random_below(rng *d, uint64_t bound)
{
    return (uint32_t)(erand48(d->state) * (double)bound);
}

static inline double random_between(rng *d, double least, double most)
{
    return least + erand48(d->state) * (most - least);
}

static inline void random_bytes(rng *d, void *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] = random_below(d, 256);
}
