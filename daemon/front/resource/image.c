#include "image.h"
#include "check.h"
#include "format.h"

#include <math.h>

enum { FILTERED_ENVIRONMENT_BYTES = 8 << 20 };

static size_t with_mipmaps(uint32_t width, uint32_t height, size_t pixel_bytes)
{
    return (size_t)width * height * pixel_bytes * 4 / 3;
}

kiln_status kiln_texture_define(const kiln_change *change, kiln_error *err)
{
    const kiln_texture_desc *desc = &change->body->texture;
    KILN_TRY(kiln_limit_image(&change->store->registry->limits, desc->width, desc->height, err));
    /* Three floats are stored as four. */
    const size_t bytes = with_mipmaps(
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

kiln_status kiln_environment_define(const kiln_change *change, kiln_error *err)
{
    const kiln_environment_desc *desc = &change->body->environment;
    const texture_resource *panorama =
        kiln_handles_find(&change->store->handles, desc->panorama.id, KILN_KIND_TEXTURE);
    const size_t bytes = FILTERED_ENVIRONMENT_BYTES +
                         (panorama ? with_mipmaps(panorama->desc.width, panorama->desc.height, 8) : 0);
    if (!kiln_allowance_take(bytes))
        return kiln_fail_memory(err);
    kiln_op *op;
    kiln_resource *environment = kiln_resource_create_on_device(
        change, KILN_KIND_ENVIRONMENT, sizeof *environment, KILN_OP_ENVIRONMENT, &op);
    if (!environment)
        return kiln_fail_memory(err);
    op->panorama = panorama ? panorama->base.device_id : 0;
    kiln_resource_set_bytes(environment, bytes);
    kiln_resource_publish(change, environment, desc->label);
    return KILN_OK;
}

void kiln_target_publish(const kiln_change *change, target_resource *target)
{
    if (!change->live || change->body->target.label)
        kiln_resource_publish(change, &target->base, change->body->target.label);
}

kiln_status kiln_target_check(const kiln_change *change, kiln_error *err)
{
    const kiln_target_desc *desc = &change->body->target;
    const target_resource *target = change->live;
    if (target && desc->flags & ~target->flags && !change->store->is_replay)
        return kiln_fail(err, KILN_ERR_INVALID, "flags has one that it was made without; make a new target");
    return kiln_limit_image(&change->store->registry->limits, desc->width, desc->height, err);
}

kiln_status kiln_target_define(const kiln_change *change, kiln_error *err)
{
    const kiln_target_desc *desc = &change->body->target;
    target_resource *target = change->live;
    KILN_TRY(kiln_target_check(change, err));
    const bool sampled = (target ? target->flags : desc->flags) & KILN_TARGET_SAMPLED;
    const size_t bytes = sizeof *target + (sampled ? with_mipmaps(desc->width, desc->height, 4) : 0);
    if (!kiln_allowance_take(bytes - KILN_MIN(bytes, target ? target->base.bytes : 0)))
        return kiln_fail_memory(err);

    kiln_op *op = NULL;
    if (target)
        op = kiln_frame_add_op(change->frame, KILN_OP_TARGET, target->base.device_id, change->job);
    else if ((target = kiln_resource_create_on_device(change, KILN_KIND_TARGET, sizeof *target,
                                                      KILN_OP_TARGET, &op)))
        target->adapted_at_s = NAN;
    if (!target || !op)
        return kiln_fail_memory(err);
    target->width = desc->width;
    target->height = desc->height;
    target->flags |= change->live ? 0 : desc->flags;
    if (!change->live && desc->flags & KILN_TARGET_OWN_SETTINGS)
        target->overrides = kiln_overrides_default();
    if (sampled)
        op->texture = (kiln_texture_desc){ .width = desc->width, .height = desc->height };
    kiln_resource_set_bytes(&target->base, bytes);
    kiln_target_publish(change, target);
    return KILN_OK;
}
