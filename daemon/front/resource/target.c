#include "target.h"
#include "texture.h"

void kiln_target_reset_adaptation(target_resource *target)
{
    for (size_t eye = 0; eye < KILN_EYES; eye++)
        target->adapted_at_s[eye] = NAN;
}

void kiln_target_commit_probes(target_resource *target, uint64_t serial)
{
    kiln_kept_probes *next = target->next_probes;
    if (!next || next->serial != serial)
        return;
    target->next_probes = target->probes;
    target->probes = next;
    const size_t bytes = KILN_MAX(
        target->probe_bytes, kiln_ray_map_bytes(next->probes.side, next->probes.groups * KILN_AXES_IN_GROUP) +
                                 KILN_RADIANCE_BYTES);
    kiln_resource_set_bytes(&target->base, target->base.bytes - target->probe_bytes + bytes);
    target->probe_bytes = bytes;
}

static void free_probes(kiln_kept_probes *probes)
{
    if (probes)
        kiln_array_finish(&probes->things);
    free(probes);
}

static void finish(kiln_resource *resource)
{
    free_probes(((target_resource *)resource)->probes);
    free_probes(((target_resource *)resource)->next_probes);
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
    return kiln_limit_target(&change->store->registry->limits, desc->width, desc->height,
                             target ? target->flags : desc->flags, err);
}

kiln_status kiln_target_define(const kiln_change *change, kiln_error *err)
{
    const kiln_target_desc *desc = &change->body->target;
    target_resource *target = change->live;
    KILN_TRY(kiln_target_check(change, err));
    const bool sampled = (target ? target->flags : desc->flags) & KILN_TARGET_SAMPLED;
    const size_t bytes = sizeof *target + (target ? target->probe_bytes : 0) +
                         (sampled ? kiln_bytes_with_mipmaps(desc->width, desc->height, 4) : 0);
    if (!kiln_allowance_take(bytes - KILN_MIN(bytes, target ? target->base.bytes : 0)))
        return kiln_fail_memory(err);

    kiln_op *op = NULL;
    if (target)
        op = kiln_frame_add_op(change->frame, KILN_OP_TARGET_RESIZE, target->base.device_id, change->job);
    else if ((target = kiln_resource_create_on_device(change, KILN_KIND_TARGET, sizeof *target,
                                                      KILN_OP_TARGET, &op)))
        kiln_target_reset_adaptation(target);
    if (!target || !op)
        return kiln_fail_memory(err);
    target->base.finish = finish;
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

void kiln_target_fit_window(target_resource *target, uint32_t width, uint32_t height, float scale)
{
    target->width = width;
    target->height = height;
    target->scale = scale;
}
