/* locate.h: finds the files that a model names, however the machine that saved it spelled them. */
#pragma once

#include "builder.h"

/* Starts the builder's search, and changes its path to where the model is found. Errors go to the builder.
 */
void kiln_locate_model(kiln_builder *builder, const kiln_asset_desc *desc);

/* Each of these gives the path of a regular file, which the caller frees, or NULL. It may be a file that the
 * model must not read, so open it only through the builder, which refuses those. */

/* For a name in the model's own file. */
char *kiln_locate(kiln_builder *builder, const char *name);
/* For a name in the file `from`, whose folder is tried before the model's. */
char *kiln_locate_from(kiln_builder *builder, const char *from, const char *name);
/* For a URI, whose %XX escapes are taken first as escapes and then as they stand. */
char *kiln_locate_uri(kiln_builder *builder, const char *uri);
