/* upload.h: turns a form into a client's model. It knows no file format. */
#pragma once

#include "builder.h"

/* Creates resources in the form's order, whatever the timing of the decoders. The model is all that the
 * client is left holding; after a failure, nothing is. Adds a warning for each image that is left out. */
kiln_status kiln_form_upload(kiln_client *client, kiln_form *form, kiln_model *out, kiln_error *err);
