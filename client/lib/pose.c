/* pose.c: questions about a model's nodes and clips, answered from the client's own copy of its rig. */
#include "resource.h"
#include "text.h"

#include <strings.h>

static const kiln_rig *rig_of(const kiln_client *client, kiln_model model)
{
    static const kiln_rig none;
    const kiln_shape *shape = kiln_handles_find(&client->handles, model.id, KILN_KIND_MODEL);
    return shape ? &shape->rig : &none;
}

/* Among items that start with their name. */
static uint32_t find(const void *items, uint32_t count, size_t stride, const char *name)
{
    uint32_t alike = 0;
    for (uint32_t i = 1; name && i <= count; i++) {
        const char *own = *(const char *const *)((const char *)items + i * stride);
        if (strcmp(own, name) == 0)
            return i;
        if (!alike && kiln_same_but_for_case(own, name))
            alike = i;
    }
    return alike;
}

uint32_t kiln_model_find_node(const kiln_client *client, kiln_model model, const char *name)
{
    const kiln_rig *rig = rig_of(client, model);
    return find(rig->node_names, rig->node_count, sizeof(char *), name);
}

uint32_t kiln_model_find_morph(const kiln_client *client, kiln_model model, const char *name)
{
    const kiln_rig *rig = rig_of(client, model);
    return find(rig->morph_names, rig->morph_count, sizeof(char *), name);
}

uint32_t kiln_model_find_clip(const kiln_client *client, kiln_model model, const char *name)
{
    const kiln_rig *rig = rig_of(client, model);
    return find(rig->clips, rig->clip_count, sizeof(kiln_clip), name);
}

const kiln_clip *kiln_model_get_clip(const kiln_client *client, kiln_model model, uint32_t clip)
{
    const kiln_rig *rig = rig_of(client, model);
    return clip && clip <= rig->clip_count ? &rig->clips[clip] : NULL;
}

static kiln_status begin_pose(kiln_client *client, kiln_model model, const kiln_pose *pose, uint32_t node,
                              kiln_error *err)
{
    kiln_shape *shape;
    KILN_TRY(kiln_resource_find(client, model.id, KILN_KIND_MODEL, &shape, err));
    KILN_TRY(kiln_rig_check_pose(&shape->rig, pose, err));
    KILN_TRY(kiln_rig_check_node(&shape->rig, "node", node, err));
    return kiln_poser_begin(&client->poser, &shape->rig, pose) ? KILN_OK : kiln_fail_memory(err);
}

kiln_status kiln_model_get_joint(kiln_client *client, kiln_model model, const kiln_pose *pose, uint32_t node,
                                 float out[16], kiln_error *err)
{
    memset(out, 0, sizeof(float[16]));
    KILN_TRY(begin_pose(client, model, pose ? pose : &(kiln_pose){ 0 }, node, err));
    kiln_poser_solve(&client->poser);
    affine_store(out, &client->poser.nodes[node]);
    return KILN_OK;
}

/* Finds an entity of the frame being built, and poses it with the joints that follow it. */
static kiln_status pose_entity(kiln_client *client, uint32_t number, uint32_t node, kiln_entity *entity,
                               kiln_error *err)
{
    kiln_blob rest = { client->frame->bytes.data, client->frame->bytes.size };
    kiln_record record;
    for (uint32_t seen = 0; rest.size && !kiln_record_next(&rest, &record, NULL);) {
        if (record.type == KILN_RECORD_ENTITY && number > seen && number - seen <= record.count) {
            KILN_RECORD_PEEK(entity, &record, number - seen - 1);
            KILN_TRY(begin_pose(client, entity->model, &entity->pose, node, err));
        }
        seen += record.type == KILN_RECORD_ENTITY ? record.count : 0;
        for (size_t i = 0; record.type == KILN_RECORD_JOINT && seen >= number && i < record.count; i++) {
            kiln_joint joint;
            KILN_RECORD_PEEK(&joint, &record, i);
            if ((joint.entity ? joint.entity : seen) != number)
                continue;
            KILN_TRY(kiln_rig_check_node(client->poser.rig, "a joint's node", joint.node, err));
            kiln_poser_set_joint(&client->poser, &joint);
        }
    }
    kiln_poser_solve(&client->poser);
    return KILN_OK;
}

kiln_status kiln_frame_get_joint(kiln_client *client, uint32_t entity, uint32_t node, float out[16],
                                 kiln_error *err)
{
    memset(out, 0, sizeof(float[16]));
    if (client->frame_error.code)
        return kiln_fail(err, client->frame_error.code, "%s", client->frame_error.message);
    if (!client->frame || !entity || entity > client->entity_count)
        return kiln_fail(err, KILN_ERR_INVALID, "entity is %u, but the frame being built has %u", entity,
                         client->frame ? client->entity_count : 0);
    affine place = AFFINE_IDENTITY;
    while (entity) {
        kiln_entity found = { 0 };
        KILN_TRY(pose_entity(client, entity, node, &found, err));
        if (found.parent >= entity)
            return kiln_fail(err, KILN_ERR_INVALID, "entity %u has the parent %u; use an earlier one", entity,
                             found.parent);
        const affine own = affine_load(found.transform),
                     within = affine_times(&client->poser.nodes[node], &place);
        place = affine_times(&own, &within);
        entity = found.parent;
        node = found.joint;
    }
    affine_store(out, &place);
    return KILN_OK;
}
