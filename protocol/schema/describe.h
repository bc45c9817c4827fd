/* describe.h: a field's type and range in words, for help texts and the manual. */
#pragma once

#include "field.h"

#include <stdio.h>

/* `binary` words it for a record, where names are numbers. */
void kiln_field_describe(FILE *out, const kiln_field *field, bool binary);
