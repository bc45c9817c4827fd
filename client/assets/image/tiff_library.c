#include "tiff_library.h"

#include "buffer.h"
#include "on_demand.h"

#include <string.h>

static tmsize_t on_read(thandle_t user, void *bytes, tmsize_t wanted)
{
    kiln_tiff *tiff = user;
    const size_t at = KILN_MIN(tiff->at, tiff->in->size),
                 count = KILN_MIN((size_t)wanted, tiff->in->size - at);
    tiff->overran |= count < (size_t)wanted;
    memcpy(bytes, tiff->in->bytes + at, count);
    tiff->at += count;
    return (tmsize_t)count;
}

static toff_t on_seek(thandle_t user, toff_t offset, int whence)
{
    kiln_tiff *tiff = user;
    return tiff->at = offset + (whence == SEEK_CUR ? tiff->at : whence == SEEK_END ? tiff->in->size : 0);
}

static toff_t on_size(thandle_t user)
{
    return ((const kiln_tiff *)user)->in->size;
}

static int on_close(thandle_t user)
{
    (void)user;
    return 0;
}

/* It is never asked to write or to map. */
#define CALLBACKS on_read, on_read, on_seek, on_close, on_size, NULL, NULL

#ifdef KILN_TIFF_HAS_HANDLERS
/* Errors come with a `user`, and warnings without. */
__attribute__((format(printf, 4, 0))) static int on_message(TIFF *file, void *user, const char *module,
                                                            const char *format, va_list values)
{
    (void)file;
    (void)module;
    kiln_tiff *tiff = user;
    if (tiff && !*tiff->complaint)
        vsnprintf(tiff->complaint, sizeof tiff->complaint, format, values);
    return 1;
}

static TIFF *open_file(kiln_tiff *tiff)
{
    TIFFOpenOptions *options = tiff->call.OpenOptionsAlloc();
    if (!options)
        return NULL;
    tiff->call.OpenOptionsSetErrorHandlerExtR(options, on_message, tiff);
    tiff->call.OpenOptionsSetWarningHandlerExtR(options, on_message, NULL);
    TIFF *file = tiff->call.ClientOpenExt("TIFF", "rm", tiff, CALLBACKS, options);
    tiff->call.OpenOptionsFree(options);
    return file;
}
#else
static TIFF *open_file(kiln_tiff *tiff)
{
    return tiff->call.ClientOpen("TIFF", "rm", tiff, CALLBACKS);
}
#endif

kiln_status kiln_tiff_open(kiln_tiff *tiff, const kiln_encoded *in, kiln_error *err)
{
#define NAME(name) "TIFF" #name,
    static const char *const names[] = { KILN_TIFF_FUNCTIONS(NAME) NULL };
    KILN_TRY(kiln_library_load(KILN_TIFF_SONAME, names, &tiff->call, err));
    tiff->in = in;
    tiff->file = open_file(tiff);
    return tiff->file ? KILN_OK : kiln_tiff_fail(tiff, err);
}

void kiln_tiff_close(kiln_tiff *tiff)
{
    if (tiff->file)
        tiff->call.Close(tiff->file);
}

kiln_status kiln_tiff_fail(const kiln_tiff *tiff, kiln_error *err)
{
    if (tiff->overran)
        return kiln_fail_truncated(err);
    return kiln_fail(err, KILN_ERR_FILE, "the TIFF cannot be decoded%s%.*s", *tiff->complaint ? ": " : "",
                     (int)strcspn(tiff->complaint, "\n"), tiff->complaint);
}
