#include "texture.h"
#include "check.h"
#include "format.h"

#include <math.h>

enum { FILTERED_ENVIRONMENT_BYTES = 16 << 20 }; /* with its sun, and without */

kiln_status kiln_texture_define(const kiln_change *change, kiln_error *err)
{
    const kiln_texture_desc *desc = &change->body->texture;
    KILN_TRY(kiln_limit_image(&change->store->registry->limits, desc->width, desc->height, err));
    /* Three floats are stored as four. */
    const size_t bytes = kiln_bytes_with_mipmaps(
        desc->width, desc->height,
        kiln_pixel_bytes(desc->format == KILN_FORMAT_RGB32F ? KILN_FORMAT_RGBA32F : desc->format));
    if (!kiln_allowance_take(bytes))
        return kiln_fail_memory(err);
    kiln_op *op;
    texture_resource *texture =
        kiln_resource_create_on_device(change, KILN_KIND_TEXTURE, sizeof *texture, KILN_OP_TEXTURE, &op);
    if (!texture)
        return kiln_fail_memory(err);
    op->texture = texture->desc =
        (kiln_texture_desc){ 0, desc->width, desc->height, desc->format, desc->flags, NULL, NULL };
    kiln_resource_set_bytes(&texture->base, sizeof *texture + bytes);
    kiln_resource_publish(change, &texture->base, desc->label);
    return KILN_OK;
}

kiln_status kiln_texture_change(const kiln_change *change, kiln_error *err)
{
    const texture_resource *texture = change->live;
    KILN_TRY(kiln_check_texture_write(&texture->desc, &change->body->texture_write, err));
    kiln_op *op =
        kiln_frame_add_op(change->frame, KILN_OP_TEXTURE_WRITE, texture->base.device_id, change->job);
    if (!op)
        return kiln_fail_memory(err);
    op->texture_write = change->body->texture_write;
    return KILN_OK;
}

static void finish_environment(kiln_resource *resource)
{
    free(((environment_resource *)resource)->sky);
}

kiln_status kiln_environment_define(const kiln_change *change, kiln_error *err)
{
    const kiln_environment_desc *desc = &change->body->environment;
    const texture_resource *panorama =
        kiln_handles_find(&change->store->handles, desc->panorama.id, KILN_KIND_TEXTURE);
    const size_t bytes =
        FILTERED_ENVIRONMENT_BYTES +
        (panorama ? kiln_bytes_with_mipmaps(panorama->desc.width, panorama->desc.height, 8) : 0);
    if (!kiln_allowance_take(bytes))
        return kiln_fail_memory(err);
    kiln_op *op;
    kiln_resource *environment = kiln_resource_create_on_device(
        change, KILN_KIND_ENVIRONMENT, sizeof(environment_resource), KILN_OP_ENVIRONMENT, &op);
    if (!environment)
        return kiln_fail_memory(err);
    environment->finish = finish_environment;
    op->panorama = panorama ? panorama->base.device_id : 0;
    kiln_resource_set_bytes(environment, bytes);
    kiln_resource_publish(change, environment, desc->label);
    return KILN_OK;
}
