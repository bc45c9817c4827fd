/* texture.c: textures from the caller's pixels, sent in bands of rows. */
#include "check.h"
#include "format.h"
#include "resource.h"

#include <stdlib.h>
#include <string.h>

size_t kiln_format_bytes(uint32_t format)
{
    return kiln_pixel_bytes(format);
}

kiln_status kiln_texture_send(kiln_client *client, kiln_texture texture, const kiln_texture_desc *shape,
                              const kiln_texture_patch *patch, kiln_error *err)
{
    const size_t row = patch->width * kiln_pixel_bytes(shape->format);
    const size_t stride = patch->row_bytes ? patch->row_bytes : row;
    kiln_texture_write write = {
        patch->x, patch->y, patch->width, patch->height, { NULL, row * patch->height }
    };
    KILN_TRY(kiln_check_texture_write(shape, &write, err));
    if (!write.pixels.size)
        return KILN_OK;
    if (!patch->pixels)
        return kiln_fail(err, KILN_ERR_INVALID, "pixels is NULL");
    if (stride < row)
        return kiln_fail(err, KILN_ERR_INVALID, "row_bytes is %zu, less than the %zu of one row", stride,
                         row);

    const uint32_t band = KILN_CHUNK_BYTES / row; /* the widest row is half a chunk */
    char *packed = stride == row ? NULL : malloc(KILN_CHUNK_BYTES);
    kiln_status status = stride == row || packed ? KILN_OK : kiln_fail_memory(err);
    for (uint32_t done = 0; !status && done < patch->height; done += band) {
        const char *rows = (const char *)patch->pixels + done * stride;
        write.y = patch->y + done;
        write.height = KILN_MIN(band, patch->height - done);
        for (size_t y = 0; packed && y < write.height; y++)
            memcpy(packed + y * row, rows + y * stride, row);
        write.pixels = (kiln_blob){ packed ? packed : rows, write.height * row };
        status = kiln_request_send(client, KILN_MSG_TEXTURE_WRITE, texture.id, &write, err);
    }
    free(packed);
    return status;
}

static kiln_status create(kiln_client *client, const kiln_texture_desc *desc, kiln_texture *out,
                          kiln_error *err)
{
    KILN_TRY(kiln_client_ready(client, err));
    KILN_TRY(kiln_limit_image(&client->limits, desc->width, desc->height, err));
    KILN_TRY(kiln_resource_create(client, KILN_MSG_TEXTURE, desc, &(kiln_shape){ .texture = *desc }, &out->id,
                                  err));
    const kiln_texture_patch all = { .width = desc->width, .height = desc->height, .pixels = desc->pixels };
    kiln_status status = desc->pixels ? kiln_texture_send(client, *out, desc, &all, err) : KILN_OK;
    if (status) {
        kiln_texture_destroy(client, *out, NULL);
        out->id = 0;
    }
    return status;
}

kiln_status kiln_texture_create(kiln_client *client, const kiln_texture_desc *given, kiln_texture *out,
                                kiln_error *err)
{
    out->id = 0;
    kiln_texture_desc desc = { 0 };
    kiln_status status = kiln_desc_read(&desc, sizeof desc, given, err);
    return kiln_resource_prefix_error(status ? status : create(client, &desc, out, err), KILN_KIND_TEXTURE,
                                      desc.label, err);
}

kiln_status kiln_texture_update(kiln_client *client, kiln_texture texture, const kiln_texture_patch *given,
                                kiln_error *err)
{
    kiln_shape *shape;
    kiln_texture_patch patch;
    KILN_TRY(kiln_resource_find(client, texture.id, KILN_KIND_TEXTURE, &shape, err));
    KILN_TRY(kiln_desc_read(&patch, sizeof patch, given, err));
    return kiln_texture_send(client, texture, &shape->texture, &patch, err);
}

kiln_status kiln_texture_destroy(kiln_client *client, kiln_texture texture, kiln_error *err)
{
    return kiln_resource_destroy(client, texture.id, KILN_KIND_TEXTURE, err);
}
