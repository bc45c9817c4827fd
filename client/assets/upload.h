/* upload.h: creates a client's model from what a builder holds. It knows no file format. */
#pragma once

#include "builder.h"

/* Creates resources in the builder's order, whatever the timing of the decoders. The model is all that the
 * client is left holding; after a failure, nothing is. Adds a warning for each image that is left out. */
kiln_status kiln_builder_upload(kiln_client *client, kiln_builder *builder, kiln_model *out, kiln_error *err);
