/* image.c: the builder's images, and the textures to be made of them. */
#include "builder.h"
#include "resolve.h"

#include <string.h>

static uint32_t add_image(kiln_builder *builder, const char *name, kiln_builder_image image)
{
    image.name = kiln_builder_copy_text(builder, name);
    return kiln_builder_push(builder, &builder->images, &image, "images");
}

static uint32_t find_image_file(const kiln_builder *builder, const char *path)
{
    uint32_t number = 0;
    kiln_array_for_each(const kiln_builder_image, image, &builder->images) {
        number++;
        if (image->path && strcmp(image->path, path) == 0)
            return number;
    }
    return 0;
}

/* The caller's functions are not for the decoders' threads, so what they give is read at once. */
static kiln_status open_image(kiln_builder *builder, const char *path, kiln_builder_image *out,
                              kiln_error *err)
{
    KILN_TRY(kiln_access_check(&builder->search.access, path, KILN_USE_IMAGE, err));
    const kiln_file file =
        builder->search.files.read ? kiln_builder_open(builder, path, err) : (kiln_file){ 0 };
    if (builder->search.files.read && !file.bytes)
        return err->code;
    *out = (kiln_builder_image){ .path = kiln_builder_copy_text(builder, path),
                                 .bytes = { file.bytes, file.size } };
    return KILN_OK;
}

uint32_t kiln_builder_add_image_file(kiln_builder *builder, const char *name, const char *path)
{
    path = path ? path : kiln_resolve_image(&builder->search, name, "");
    const uint32_t known = path ? find_image_file(builder, path) : 0;
    if (known)
        return known;
    kiln_error problem;
    kiln_builder_image opened;
    if (!path)
        kiln_error_format(&problem, KILN_ERR_FILE, "%s was not found", name);
    else if (open_image(builder, path, &opened, &problem) == KILN_OK)
        return add_image(builder, name, opened);
    const uint32_t image = add_image(builder, name, (kiln_builder_image){ 0 });
    kiln_builder_lose_image(builder, image, problem.message);
    return image;
}

kiln_status kiln_builder_read_image(const kiln_builder *builder, const char *path, kiln_image *out,
                                    kiln_error *err)
{
    *out = (kiln_image){ 0 };
    KILN_TRY(kiln_access_check(&builder->search.access, path, KILN_USE_IMAGE, err));
    if (!builder->search.files.read)
        return kiln_image_read(path, 0, out, err);
    kiln_file file;
    KILN_TRY(kiln_search_read(&builder->search, path, &file, err));
    const kiln_status status = kiln_image_decode(path, file.bytes, file.size, 0, out, err);
    kiln_file_finish(&file);
    return status;
}

uint32_t kiln_builder_add_image_bytes(kiln_builder *builder, const char *name, kiln_bytes bytes)
{
    return add_image(builder, name, (kiln_builder_image){ .bytes = bytes });
}

void kiln_builder_lose_image(kiln_builder *builder, uint32_t image, const char *why)
{
    if (!image || builder->images.items[image - 1].lost)
        return;
    builder->images.items[image - 1].lost = true;
    kiln_builder_warn(builder, "a texture is left out: %s", why);
}

kiln_texture kiln_builder_add_texture(kiln_builder *builder, kiln_texture_usage usage, uint32_t image,
                                      uint32_t second)
{
    if (!image && !second)
        return (kiln_texture){ 0 };
    uint32_t number = 0;
    kiln_array_for_each(const kiln_builder_texture, known, &builder->textures) {
        number++;
        if (known->usage == usage && known->images[0] == image && known->images[1] == second)
            return (kiln_texture){ number };
    }
    const kiln_builder_texture texture = { .usage = usage, .images = { image, second } };
    return (kiln_texture){ kiln_builder_push(builder, &builder->textures, &texture, "textures") };
}

kiln_texture kiln_builder_add_pixels(kiln_builder *builder, kiln_texture_usage usage, const char *name,
                                     kiln_image pixels)
{
    return kiln_builder_add_texture(builder, usage,
                                    add_image(builder, name, (kiln_builder_image){ .pixels = pixels }), 0);
}

void kiln_builder_use_texture(kiln_builder *builder, kiln_texture texture)
{
    if (texture.id)
        builder->textures.items[texture.id - 1].uses++;
}

kiln_texture kiln_builder_add_video(kiln_builder *builder, const char *name)
{
    uint32_t image = find_image_file(builder, name);
    if (!image)
        image =
            add_image(builder, name, (kiln_builder_image){ .path = kiln_builder_copy_text(builder, name) });
    return kiln_builder_add_texture(builder, KILN_USAGE_VIDEO, image, 0);
}
