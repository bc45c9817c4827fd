/* upload.h: creates a client's resources from what a builder holds. It knows no file format.
 *
 * Resources are created in the builder's order, whatever the timing of the decoders. The client is left
 * holding only what is given out or shared. A warning is added for each image that is left out. */
#pragma once

#include "shared_textures.h"

/* Set one of the three outputs. They start as 0, and are 0 after a failure. */
typedef struct {
    kiln_client *client;
    kiln_shared_textures *shared; /* may be NULL */
    kiln_model *model;
    kiln_model *node_models; /* as in kiln_asset_upload_nodes */
    kiln_material *material; /* the builder's first */
} kiln_upload_job;

kiln_status kiln_builder_upload(kiln_builder *builder, kiln_upload_job job, kiln_error *err);
