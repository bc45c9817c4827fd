#include "shared_textures.h"

#include <stdlib.h>
#include <string.h>

void kiln_shared_textures_finish(kiln_shared_textures *shared, kiln_client *client)
{
    kiln_array_for_each(kiln_shared_texture, known, shared) {
        kiln_texture_destroy(client, known->texture, NULL);
        free(known->path);
    }
    kiln_array_finish(shared);
}

/* NULL unless the texture is all of one file. */
static const char *path_of(const kiln_builder *builder, const kiln_builder_texture *texture)
{
    const kiln_builder_image *image =
        texture->images[0] ? &builder->images.items[texture->images[0] - 1] : NULL;
    return image && !image->lost && !texture->images[1] ? image->path : NULL;
}

kiln_texture kiln_shared_textures_find(const kiln_shared_textures *shared, const kiln_builder *builder,
                                       size_t number)
{
    const kiln_builder_texture *texture = &builder->textures.items[number - 1];
    const char *path = path_of(builder, texture);
    for (size_t i = 0; shared && path && i < shared->count; i++)
        if (shared->items[i].usage == texture->usage && strcmp(shared->items[i].path, path) == 0)
            return shared->items[i].texture;
    return (kiln_texture){ 0 };
}

void kiln_shared_textures_add(kiln_shared_textures *shared, const kiln_builder *builder, size_t number,
                              kiln_texture texture)
{
    const kiln_builder_texture *made = &builder->textures.items[number - 1];
    const char *path = shared ? path_of(builder, made) : NULL;
    const kiln_shared_texture added = { path ? strdup(path) : NULL, made->usage, texture };
    if (added.path && !kiln_array_append(shared, &added, 1))
        free(added.path);
}
