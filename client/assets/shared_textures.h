/* shared_textures.h: textures that outlast one upload, so that the assets of a game decode each file once. */
#pragma once

#include "builder.h"

/* A texture made of one file. */
typedef struct {
    char *path;
    kiln_texture_usage usage;
    kiln_texture texture;
} kiln_shared_texture;

typedef KILN_ARRAY(kiln_shared_texture) kiln_shared_textures;

void kiln_shared_textures_finish(kiln_shared_textures *shared, kiln_client *client);

/* These take the builder's number for a texture, and accept NULL for `shared`. */
kiln_texture kiln_shared_textures_find(const kiln_shared_textures *shared, const kiln_builder *builder,
                                       size_t number);
/* Takes over the handle if the texture can be shared, which kiln_shared_textures_find then shows. */
void kiln_shared_textures_add(kiln_shared_textures *shared, const kiln_builder *builder, size_t number,
                              kiln_texture texture);
