/* provider.h: files that come through the caller's functions. Their paths are names from the caller's root.
 */
#pragma once

#include "context.h"
#include "file.h"

#include <kiln/assets.h>

/* The name with forward slashes and with no dots for steps; NULL if it leaves the root, or is no file. */
const char *kiln_provider_find(kiln_context *context, const kiln_files *files, const char *name);
/* Appends, in the caller's order, the path of each file in the folder that ends in `ending`. */
void kiln_provider_list(kiln_context *context, const kiln_files *files, const char *folder,
                        const char *ending, kiln_string_array *paths);
/* As kiln_file_read. */
kiln_status kiln_provider_read(const kiln_files *files, const char *path, kiln_file *out, kiln_error *err);
