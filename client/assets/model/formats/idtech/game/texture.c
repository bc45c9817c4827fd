#include "texture.h"

#include "resolve.h"

uint32_t kiln_game_image(kiln_builder *builder, const char *name, const char *suffix)
{
    const char *path = kiln_resolve_image(&builder->search, name, suffix);
    return path ? kiln_builder_add_image_file(builder, name, path) : 0;
}
