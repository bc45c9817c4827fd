#include "resource.h"
#include "check.h"
#include "misuse.h"

#include <stdlib.h>

kiln_status kiln_resource_prefix_error(kiln_status status, kiln_kind kind, const char *label, kiln_error *err)
{
    if (status != KILN_ERR_INVALID && status != KILN_ERR_LIMIT)
        return status;
    if (label)
        kiln_error_prefix(err, "%s \"%.100s\": ", kiln_kind_name(kind), label);
    else
        kiln_error_prefix(err, "%s: ", kiln_kind_name(kind));
    return status;
}

static kiln_status next_handle(kiln_client *client, uint64_t *out, kiln_error *err)
{
    size_t slots = KILN_MAX(client->handles.slots.count, 1);
    if (client->free_slots.count) {
        uint32_t slot = client->free_slots.items[--client->free_slots.count];
        *out = client->handles.slots.items[slot].id + (1U << KILN_SLOT_BITS);
        return KILN_OK;
    }
    /* The last slot is still unused if the request that it was made for failed. */
    *out = slots > 1 && !client->handles.slots.items[slots - 1].id ? slots - 1 : slots;
    if (*out >> KILN_SLOT_BITS)
        return kiln_fail(err, KILN_ERR_LIMIT, "a client can have at most %u resources",
                         (1U << KILN_SLOT_BITS) - 1);
    return kiln_handles_prepare(&client->handles, *out, err);
}

kiln_status kiln_resource_create(kiln_client *client, kiln_message_type type, const void *body,
                                 const kiln_shape *shape, uint64_t *out, kiln_error *err)
{
    uint64_t id;
    KILN_TRY(next_handle(client, &id, err));
    kiln_shape *kept = malloc(sizeof *kept);
    kiln_status status = kept ? kiln_request_send(client, type, id, body, err) : kiln_fail_memory(err);
    if (status) {
        const uint32_t slot = kiln_handle_slot(id);
        if (id != slot) /* it came from the free list */
            kiln_array_append(&client->free_slots, &slot, 1);
        free(kept);
        return status;
    }
    *kept = shape ? *shape : (kiln_shape){ 0 };
    kiln_handles_put(&client->handles, id, kiln_message_find(type)->kinds, kept);
    *out = id;
    return KILN_OK;
}

kiln_status kiln_resource_find(kiln_client *client, uint64_t id, kiln_kind kind, kiln_shape **out,
                               kiln_error *err)
{
    *out = kiln_handles_find(&client->handles, id, kind);
    if (*out)
        return KILN_OK;
    kiln_handles_check(&client->handles, id, kind, err);
    kiln_error_prefix(err, "%s", kiln_kind_name(kind));
    return KILN_ERR_INVALID;
}

void kiln_shape_destroy(kiln_shape *shape, kiln_kind kind)
{
    if (kind == KILN_KIND_MODEL)
        kiln_rig_finish(&shape->rig);
    free(shape);
}

kiln_status kiln_resource_destroy(kiln_client *client, uint64_t id, kiln_kind kind, kiln_error *err)
{
    kiln_shape *shape;
    const uint32_t slot = kiln_handle_slot(id);
    KILN_TRY(kiln_resource_find(client, id, kind, &shape, err));
    if (!kiln_array_reserve(&client->free_slots, 1))
        return kiln_fail_memory(err);
    KILN_TRY(kiln_request_send(client, KILN_MSG_DESTROY, id, NULL, err));
    kiln_shape_destroy(kiln_handles_remove(&client->handles, id), kind);
    if (!client->recovery) /* whose journal frees the slot, once nothing uses the resource */
        kiln_array_append(&client->free_slots, &slot, 1);
    return KILN_OK;
}

/* Creates a resource that one message describes in full or, if `id` is NULL, redefines `live`. */
static kiln_status define(kiln_client *client, kiln_message_type type, const void *desc, uint64_t live,
                          uint64_t *id, kiln_error *err)
{
    const kiln_message_row *row = kiln_message_find(type);
    kiln_body body;
    kiln_shape *shape = &(kiln_shape){ .rig = { 0 } };
    if (id)
        *id = 0;
    else
        KILN_TRY(kiln_resource_find(client, live, row->kinds, &shape, err));
    KILN_TRY(
        kiln_resource_prefix_error(kiln_desc_read(&body, row->body->size, desc, err), row->kinds, NULL, err));
    KILN_TRY(kiln_client_ready(client, err));

    kiln_status status = KILN_OK;
    kiln_shape next = { .rig = { 0 } };
    if (type == KILN_MSG_TARGET) {
        status =
            kiln_limit_target(&client->limits, body.target.width, body.target.height, body.target.flags, err);
        next.target = body.target;
    }
    if (!status && !(status = kiln_layout_check(row->body, &body, &client->handles, err)))
        status = kiln_misuse_check_body(type, &body, err);
    if (!status && type == KILN_MSG_MODEL)
        status = kiln_rig_init(&next.rig, &body.model, err);
    if (!status)
        status = id ? kiln_resource_create(client, type, &body, &next, id, err)
                    : kiln_request_send(client, type, live, &body, err);
    if (type == KILN_MSG_MODEL)
        kiln_rig_finish(status ? &next.rig : &shape->rig);
    if (!status)
        *shape = next;
    const char *label = *(const char **)((char *)&body + kiln_layout_find(row->body, "label")->offset);
    return kiln_resource_prefix_error(status, row->kinds, label, err);
}

kiln_status kiln_material_create(kiln_client *client, const kiln_material_desc *desc, kiln_material *out,
                                 kiln_error *err)
{
    return define(client, KILN_MSG_MATERIAL, desc, 0, &out->id, err);
}

kiln_status kiln_material_update(kiln_client *client, kiln_material material, const kiln_material_desc *desc,
                                 kiln_error *err)
{
    return define(client, KILN_MSG_MATERIAL, desc, material.id, NULL, err);
}

kiln_status kiln_material_destroy(kiln_client *client, kiln_material material, kiln_error *err)
{
    return kiln_resource_destroy(client, material.id, KILN_KIND_MATERIAL, err);
}

kiln_status kiln_model_create(kiln_client *client, const kiln_model_desc *desc, kiln_model *out,
                              kiln_error *err)
{
    return define(client, KILN_MSG_MODEL, desc, 0, &out->id, err);
}

kiln_status kiln_model_from_mesh(kiln_client *client, kiln_mesh mesh, kiln_material material, kiln_model *out,
                                 kiln_error *err)
{
    const kiln_part part = { .mesh = mesh, .material = material };
    return kiln_model_create(
        client, KILN_DESC(kiln_model_desc, .parts = &part, .part_count = 1, .part_stride = sizeof part), out,
        err);
}

kiln_status kiln_model_update(kiln_client *client, kiln_model model, const kiln_model_desc *desc,
                              kiln_error *err)
{
    return define(client, KILN_MSG_MODEL, desc, model.id, NULL, err);
}

kiln_status kiln_model_destroy(kiln_client *client, kiln_model model, kiln_error *err)
{
    return kiln_resource_destroy(client, model.id, KILN_KIND_MODEL, err);
}

kiln_status kiln_environment_create(kiln_client *client, const kiln_environment_desc *desc,
                                    kiln_environment *out, kiln_error *err)
{
    const kiln_environment_desc studio = { .size = sizeof studio };
    return define(client, KILN_MSG_ENVIRONMENT, desc ? desc : &studio, 0, &out->id, err);
}

kiln_status kiln_environment_destroy(kiln_client *client, kiln_environment environment, kiln_error *err)
{
    return kiln_resource_destroy(client, environment.id, KILN_KIND_ENVIRONMENT, err);
}

kiln_status kiln_target_create(kiln_client *client, const kiln_target_desc *desc, kiln_target *out,
                               kiln_error *err)
{
    return define(client, KILN_MSG_TARGET, desc, 0, &out->id, err);
}

kiln_status kiln_target_update(kiln_client *client, kiln_target target, const kiln_target_desc *desc,
                               kiln_error *err)
{
    return define(client, KILN_MSG_TARGET, desc, target.id, NULL, err);
}

kiln_status kiln_target_destroy(kiln_client *client, kiln_target target, kiln_error *err)
{
    return kiln_resource_destroy(client, target.id, KILN_KIND_TARGET, err);
}

kiln_status kiln_shader_create(kiln_client *client, const kiln_shader_desc *desc, kiln_shader *out,
                               kiln_error *err)
{
    return define(client, KILN_MSG_SHADER, desc, 0, &out->id, err);
}

kiln_status kiln_shader_update(kiln_client *client, kiln_shader shader, const kiln_shader_desc *desc,
                               kiln_error *err)
{
    return define(client, KILN_MSG_SHADER, desc, shader.id, NULL, err);
}

kiln_status kiln_shader_set(kiln_client *client, kiln_shader shader, const kiln_param *params, size_t count,
                            size_t stride, kiln_error *err)
{
    kiln_shape *shape;
    KILN_TRY(kiln_resource_find(client, shader.id, KILN_KIND_SHADER, &shape, err));
    const kiln_shader_desc body = { .params = params,
                                    .param_count = KILN_MIN(count, UINT32_MAX),
                                    .param_stride = stride };
    return kiln_request_send(client, KILN_MSG_SHADER_SET, shader.id, &body, err);
}

kiln_status kiln_shader_destroy(kiln_client *client, kiln_shader shader, kiln_error *err)
{
    return kiln_resource_destroy(client, shader.id, KILN_KIND_SHADER, err);
}
