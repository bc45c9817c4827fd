/* formats.h: reads a model file, in whichever format its name says. */
#pragma once

#include "builder.h"

/* Fills a new form with the reader for its path. An error names the file. */
kiln_status kiln_form_read(kiln_form *form, const kiln_asset_desc *desc);

/* Reads another model file, and adds its clips for the nodes and morphs that have the same names here. */
void kiln_form_borrow_clips(kiln_form *form, const kiln_asset_desc *desc, const char *path);
