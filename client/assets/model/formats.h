/* formats.h: reads a model file, in whichever format its name says. */
#pragma once

#include "builder.h"

/* Fills a new builder with the reader for its path. An error names the file. */
kiln_status kiln_builder_read(kiln_builder *builder, const kiln_asset_desc *desc);

/* Reads another model file, and adds its clips for the nodes and morphs that have the same names here. */
void kiln_builder_import_clips(kiln_builder *builder, const kiln_asset_desc *desc, const char *path);
