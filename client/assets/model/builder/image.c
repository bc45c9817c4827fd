/* image.c: the form's images, and the textures to be made of them. */
#include "builder.h"
#include "resolve.h"

#include <string.h>

static uint32_t add_image(kiln_form *form, const char *name, kiln_form_image image)
{
    image.name = kiln_form_copy_text(form, name);
    return kiln_form_push(form, &form->images, &image, "images");
}

static uint32_t find_image_file(const kiln_form *form, const char *path)
{
    uint32_t number = 0;
    kiln_array_for_each(const kiln_form_image, image, &form->images) {
        number++;
        if (image->path && strcmp(image->path, path) == 0)
            return number;
    }
    return 0;
}

uint32_t kiln_form_add_image_file(kiln_form *form, const char *name, const char *path)
{
    path = path ? path : kiln_resolve_image(&form->search, name, "");
    const uint32_t known = path ? find_image_file(form, path) : 0;
    if (known)
        return known;
    kiln_error problem;
    if (!path)
        kiln_error_format(&problem, KILN_ERR_FILE, "%s was not found", name);
    else if (kiln_access_check(&form->search.access, path, KILN_USE_IMAGE, &problem) == KILN_OK)
        return add_image(form, name, (kiln_form_image){ .path = kiln_form_copy_text(form, path) });
    const uint32_t image = add_image(form, name, (kiln_form_image){ 0 });
    kiln_form_lose_image(form, image, problem.message);
    return image;
}

kiln_status kiln_form_read_image(const kiln_form *form, const char *path, kiln_image *out, kiln_error *err)
{
    *out = (kiln_image){ 0 };
    KILN_TRY(kiln_access_check(&form->search.access, path, KILN_USE_IMAGE, err));
    return kiln_image_read(path, 0, out, err);
}

uint32_t kiln_form_add_image_bytes(kiln_form *form, const char *name, kiln_bytes bytes)
{
    return add_image(form, name, (kiln_form_image){ .bytes = bytes });
}

void kiln_form_lose_image(kiln_form *form, uint32_t image, const char *why)
{
    if (!image || form->images.items[image - 1].lost)
        return;
    form->images.items[image - 1].lost = true;
    kiln_form_warn(form, "a texture is left out: %s", why);
}

kiln_texture kiln_form_add_texture(kiln_form *form, kiln_recipe recipe, uint32_t image, uint32_t second)
{
    if (!image && !second)
        return (kiln_texture){ 0 };
    uint32_t number = 0;
    kiln_array_for_each(const kiln_form_texture, known, &form->textures) {
        number++;
        if (known->recipe == recipe && known->images[0] == image && known->images[1] == second)
            return (kiln_texture){ number };
    }
    const kiln_form_texture texture = { .recipe = recipe, .images = { image, second } };
    return (kiln_texture){ kiln_form_push(form, &form->textures, &texture, "textures") };
}

kiln_texture kiln_form_add_pixels(kiln_form *form, kiln_recipe recipe, const char *name, kiln_image pixels)
{
    return kiln_form_add_texture(form, recipe, add_image(form, name, (kiln_form_image){ .pixels = pixels }),
                                 0);
}

void kiln_form_use_texture(kiln_form *form, kiln_texture texture)
{
    if (texture.id)
        form->textures.items[texture.id - 1].uses++;
}
