/* tree.h: mounts laid over each other as one tree of names, in which letter case plays no part. A folder is
 * read once, when a name first leads to it. The memory is the context's. */
#pragma once

#include "mounts.h"

typedef struct kiln_tree kiln_tree;

kiln_tree *kiln_tree_create(kiln_context *context, const kiln_mount *mounts, size_t count);
/* The path of the file, or NULL. */
const char *kiln_tree_find(kiln_context *context, kiln_tree *tree, const char *name);
/* Appends, in order, a `const char *` for the path of each file in the folder that ends in `ending`. Hidden
 * ones, such as macOS leaves beside each file, are passed over. */
void kiln_tree_list(kiln_context *context, kiln_tree *tree, const char *folder, const char *ending,
                    kiln_string_array *paths);
