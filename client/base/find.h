/* find.h: the files that a glob names. `*`, `?` and `[...]` match within a name, in any letter case, and `**`
 * matches any run of folders. Hidden files and folders match only a dot that is written out. */
#pragma once

#include "disk.h"

bool kiln_is_glob(const char *pattern);
bool kiln_glob_matches(const char *pattern, const char *path);
/* The length of the folders in front that have no wildcard, with their last slash. */
size_t kiln_glob_stem(const char *pattern);

/* Is given a path below the folder that is searched. */
typedef kiln_status kiln_glob_visitor(void *context, const char *below, kiln_error *err);

/* Visits the files in order of name, following links. A folder that is not there has none. */
kiln_status kiln_glob_find(const char *folder, const char *pattern, kiln_glob_visitor *visit, void *context,
                           kiln_error *err);
