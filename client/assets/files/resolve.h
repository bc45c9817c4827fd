/* resolve.h: finds a file by the name that a model gives it, however the machine that saved it had things
 * laid out. docs/models.md gives the order. Results are as in search.h. */
#pragma once

#include "lookup.h"

/* `from` is the file that holds the name. It warns if a relative name takes a file from another folder. */
const char *kiln_resolve_file(kiln_search *search, const char *from, const char *name);

/* As a game finds an image: from its root first, with the name's own extension and then with any other.
 * `suffix` goes before that: "" for the name itself, or such as "_n". */
const char *kiln_resolve_image(kiln_search *search, const char *name, const char *suffix);
