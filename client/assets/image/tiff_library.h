/* tiff_library.h: libtiff, loaded on demand, reading a file that is in memory. */
#pragma once

#include "codec.h"

#include <tiffio.h>

/* From 4.5 on, each file can have its own handlers. Before, libtiff prints what is wrong. */
#if TIFFLIB_VERSION >= 20221213
#define KILN_TIFF_HAS_HANDLERS 1
#define KILN_TIFF_OPENERS(X)                                                                                 \
    X(ClientOpenExt)                                                                                         \
    X(OpenOptionsAlloc)                                                                                      \
    X(OpenOptionsFree) X(OpenOptionsSetErrorHandlerExtR) X(OpenOptionsSetWarningHandlerExtR)
#else
#define KILN_TIFF_OPENERS(X) X(ClientOpen)
#endif
#define KILN_TIFF_FUNCTIONS(X)                                                                               \
    KILN_TIFF_OPENERS(X)                                                                                     \
    X(Close)                                                                                                 \
    X(GetField)                                                                                              \
    X(GetFieldDefaulted) X(IsTiled) X(ReadEncodedStrip) X(ReadEncodedTile) X(ReadRGBAImageOriented)

typedef struct {
    struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it makes a declaration */
#define KILN_TIFF_POINTER(name) __typeof__(TIFF##name) *name;
        KILN_TIFF_FUNCTIONS(KILN_TIFF_POINTER)
    } call;
    TIFF *file;
    const kiln_encoded *in;
    uint64_t at;
    bool overran;
    char complaint[160]; /* libtiff's first */
} kiln_tiff;

/* Takes a zeroed struct, which must then stay where it is. Close it even after a failure. */
kiln_status kiln_tiff_open(kiln_tiff *tiff, const kiln_encoded *in, kiln_error *err);
void kiln_tiff_close(kiln_tiff *tiff);
/* Says why a call failed. */
kiln_status kiln_tiff_fail(const kiln_tiff *tiff, kiln_error *err);
