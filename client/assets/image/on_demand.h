/* on_demand.h: the libraries of rare formats, loaded when a file first needs one. Linking to them would cost
 * every program some milliseconds at start-up. */
#pragma once

#include <kiln/types.h>

/* Finds a function for each name, up to a NULL, and fills `table`, a struct of as many pointers. The library
 * then stays for the life of the process. Any thread may call this. */
kiln_status kiln_library_load(const char *soname, const char *const *names, void *table, kiln_error *err);
