/* source.h: the daemon's own GLSL: built in, or read from a folder while it is being worked on. */
#pragma once

#include "buffer.h"
#include "fail.h"

#include <stdatomic.h>

typedef struct {
    const char *name, *text;
} kiln_source_file;

/* Made from shaders/ at build time. It ends in a row of zeros. */
extern const kiln_source_file kiln_embedded_sources[];

typedef struct {
    const char *folder; /* NULL for none */
    int watch_fd;
    atomic_uint generation; /* rises when a file in the folder changes */
} kiln_sources;

kiln_status kiln_sources_init(kiln_sources *sources, const char *folder, kiln_error *err);
void kiln_sources_finish(kiln_sources *sources);
/* Brings the generation up to date. */
void kiln_sources_refresh(kiln_sources *sources);
/* Appends a file's text with its #include lines expanded. `#include OPERATOR` means the file `tone`.
 * A file that the folder lacks is the built-in one. */
kiln_status kiln_sources_expand(const kiln_sources *sources, const char *name, const char *tone,
                                kiln_buffer *out, kiln_error *err);
/* The file that a compiler's message means by a source number. */
const char *kiln_source_name(unsigned number);

bool kiln_text_add(kiln_buffer *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
