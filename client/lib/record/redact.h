/* redact.h: keeps the user's folders out of a recording, which is made to be passed on. */
#pragma once

#include "wire.h"

#include <jansson.h>
#include <stdbool.h>

/* Cuts each path that is absolute, or that starts with ~ or .., down to its file's name, in every string but
 * a shader's source. False if memory runs out. */
bool kiln_redact_json(json_t *json);
/* The same for a request's JSON. Gives a text to free, or NULL if the body can be kept as it is. */
kiln_status kiln_redact_body(kiln_blob body, char **out, kiln_error *err);
