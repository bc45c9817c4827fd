#include "texture.h"

#include "resolve.h"

uint32_t kiln_game_image(kiln_form *form, const char *name, const char *suffix)
{
    const char *path = kiln_resolve_image(&form->search, name, suffix);
    return path ? kiln_form_add_image_file(form, name, path) : 0;
}
