#include "pose.h"
#include "items.h"
#include "resource/world.h"

static layer_entity *entity_at(const kiln_layer *layer, size_t number)
{
    return &layer->entities.items[number - 1];
}

/* NULL if memory runs out. */
static posed_entity *make_posed(kiln_layer *layer, layer_entity *entity)
{
    if (!entity->posed && kiln_array_push(&layer->posed))
        entity->posed = layer->posed.count;
    return entity->posed ? &layer->posed.items[entity->posed - 1] : NULL;
}

kiln_status kiln_layer_note_pose(kiln_layer *layer, const kiln_entity *entity, kiln_error *err)
{
    const size_t number = layer->entities.count;
    KILN_TRY(kiln_rig_check_pose(&entity_at(layer, number)->model->rig, &entity->pose, err));
    if (entity->parent >= number)
        return kiln_fail(err, KILN_ERR_INVALID, "parent is %u; use an earlier entity, or 0", entity->parent);
    if (entity->joint && !entity->parent)
        return kiln_fail(err, KILN_ERR_INVALID, "joint is %u, but it has no parent", entity->joint);
    if (entity->parent) {
        layer_entity *parent = entity_at(layer, entity->parent);
        KILN_TRY(kiln_rig_check_node(&parent->model->rig, "joint", entity->joint, err));
        posed_entity *mount = make_posed(layer, parent);
        if (!mount)
            return kiln_fail_memory(err);
        mount->ridden |= entity->joint != 0;
    }
    return make_posed(layer, entity_at(layer, number)) ? KILN_OK : kiln_fail_memory(err);
}

/* The entity that a record names, where 0 is the latest. */
static kiln_status find_entity(const kiln_layer *layer, uint32_t number, layer_entity **out, kiln_error *err)
{
    const size_t count = layer->entities.count;
    if (!count || number > count)
        return kiln_fail(err, KILN_ERR_INVALID, "entity is %u, but %zu come before it", number, count);
    *out = entity_at(layer, number ? number : count);
    return KILN_OK;
}

static kiln_status check_edit(const model_resource *model, const pose_edit *edit, kiln_error *err)
{
    if (edit->type == KILN_RECORD_JOINT)
        return kiln_rig_check_node(&model->rig, "node", edit->joint.node, err);
    if (edit->type == KILN_RECORD_WEIGHT)
        return kiln_rig_check_morph(&model->rig, edit->weight.morph, err);
    if (edit->part.part >= model->parts.count)
        return kiln_fail(err, KILN_ERR_INVALID, "part is %u, but the model has %zu, counted from 0",
                         edit->part.part, model->parts.count);
    return KILN_OK;
}

static kiln_status add_edit(kiln_layer *layer, pose_edit *edit, kiln_error *err)
{
    layer_entity *entity = NULL;
    KILN_TRY(find_entity(layer,
                         edit->type == KILN_RECORD_JOINT    ? edit->joint.entity
                         : edit->type == KILN_RECORD_WEIGHT ? edit->weight.entity
                                                            : edit->part.entity,
                         &entity, err));
    KILN_TRY(check_edit(entity->model, edit, err));
    if (edit->type == KILN_RECORD_PART_CHANGE)
        edit->material =
            kiln_handles_find(&layer->store->handles, edit->part.material.id, KILN_KIND_MATERIAL);
    posed_entity *posed = make_posed(layer, entity);
    if (!posed || !kiln_layer_use(layer, edit->material) || !kiln_array_append(&layer->edits, edit, 1))
        return kiln_fail_memory(err);
    uint32_t *link = posed->last_edit ? &layer->edits.items[posed->last_edit - 1].next : &posed->first_edit;
    *link = posed->last_edit = layer->edits.count;
    return KILN_OK;
}

kiln_status kiln_layer_read_pose_edits(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    for (size_t i = 0; i < record->count; i++) {
        pose_edit edit = { .type = record->type };
        KILN_TRY(kiln_read_item(layer->store, record, i, i, &edit.joint, err));
        KILN_TRY(kiln_blame_item(add_edit(layer, &edit, err), record->type, i, err));
    }
    return KILN_OK;
}

kiln_status kiln_layer_read_inputs(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    for (size_t i = 0; i < record->count; i++) {
        kiln_entity_inputs given;
        layer_entity *entity = NULL;
        KILN_TRY(kiln_read_item(layer->store, record, i, i, &given, err));
        KILN_TRY(kiln_blame_item(find_entity(layer, given.entity, &entity, err), record->type, i, err));
        posed_entity *posed = entity ? make_posed(layer, entity) : NULL;
        if (!posed || !kiln_array_append(&layer->inputs, &given.inputs, 1))
            return kiln_fail_memory(err);
        posed->inputs = layer->inputs.count;
    }
    return KILN_OK;
}

static kiln_status add_portal_change(kiln_layer *layer, kiln_portal_change *change, kiln_error *err)
{
    layer_entity *entity = NULL;
    KILN_TRY(find_entity(layer, change->entity, &entity, err));
    const size_t portals = entity->model->world ? entity->model->world->portals.count : 0;
    if (change->portal >= portals)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "portal is %u, but the entity's model has %zu, counted from 0", change->portal,
                         portals);
    change->entity = entity - layer->entities.items + 1;
    return kiln_array_append(&layer->portal_changes, change, 1) ? KILN_OK : kiln_fail_memory(err);
}

kiln_status kiln_layer_read_portal_changes(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    KILN_TRY(kiln_check_item_count(record, layer->portal_changes.count, KILN_MAX_PORTAL_CHANGES, err));
    for (size_t i = 0; i < record->count; i++) {
        kiln_portal_change change;
        KILN_TRY(kiln_read_item(layer->store, record, i, i, &change, err));
        KILN_TRY(kiln_blame_item(add_portal_change(layer, &change, err), record->type, i, err));
    }
    return KILN_OK;
}

/* A lasting layer may have a model that has since been redefined, or broken. Its pose is then forgotten. */
static bool is_as_checked(const kiln_layer *layer, const model_resource *model)
{
    return model->defined_at < layer->serial && model->version == layer->store->geometry_version;
}

const kiln_poser *kiln_layer_solve_pose(const kiln_layer *layer, const layer_entity *entity)
{
    kiln_poser *poser = &layer->store->registry->poser;
    const bool posed = entity->posed && is_as_checked(layer, entity->model);
    const kiln_pose pose = posed ? kiln_entity_read(entity->record, entity->stride).pose : (kiln_pose){ 0 };
    if (!kiln_poser_begin(poser, &entity->model->rig, &pose))
        return NULL;
    for (uint32_t next = posed ? layer->posed.items[entity->posed - 1].first_edit : 0; next;) {
        const pose_edit *e = &layer->edits.items[next - 1];
        if (e->type == KILN_RECORD_JOINT)
            kiln_poser_set_joint(poser, &e->joint);
        else if (e->type == KILN_RECORD_WEIGHT)
            poser->weights[e->weight.morph] = e->weight.weight;
        next = e->next;
    }
    kiln_poser_solve(poser);
    return poser;
}

static bool pose(kiln_layer *layer, const layer_entity *entity, posed_entity *posed, box *bounds)
{
    const kiln_poser *poser = kiln_layer_solve_pose(layer, entity);
    posed->nodes = layer->nodes.count;
    posed->parts = layer->part_poses.count + 1;
    return poser &&
           (!posed->ridden || kiln_array_append(&layer->nodes, poser->nodes, poser->rig->node_count + 1)) &&
           kiln_model_pose(entity->model, poser, &layer->part_poses, &layer->data, bounds);
}

static void change_parts(kiln_layer *layer, const posed_entity *posed)
{
    for (uint32_t next = posed->parts ? posed->first_edit : 0; next;
         next = layer->edits.items[next - 1].next) {
        const pose_edit *edit = &layer->edits.items[next - 1];
        if (edit->type != KILN_RECORD_PART_CHANGE)
            continue;
        kiln_part_pose *part = &layer->part_poses.items[posed->parts - 1 + edit->part.part];
        part->hidden |= edit->part.flags & KILN_PART_HIDDEN;
        part->replacement = edit->material ? edit->material : part->replacement;
    }
}

static bool pose_materials(kiln_layer *layer, const model_resource *model, const kiln_pose *pose,
                           const posed_entity *posed)
{
    if (!model->material_animation.materials.count || !(pose->clip || pose->next_clip))
        return true;
    const uint32_t before = layer->materials.count;
    kiln_part_pose *part_pose = &layer->part_poses.items[posed->parts - 1];
    kiln_array_for_each(const model_part, part, &model->parts)
        (part_pose++)->material = part->moved_material ? before + part->moved_material : 0;
    return kiln_material_animation_pose(&model->material_animation, &model->rig, pose, &layer->materials);
}

static affine place(const kiln_layer *layer, const kiln_entity *entity)
{
    affine own = affine_load(entity->transform);
    if (!entity->parent)
        return own;
    const posed_entity *mount = &layer->posed.items[entity_at(layer, entity->parent)->posed - 1];
    if (entity->joint && mount->parts)
        own = affine_times(&layer->nodes.items[mount->nodes + entity->joint], &own);
    return affine_times(&mount->transform, &own);
}

static kiln_status check_effort(const kiln_layer *layer, kiln_error *err)
{
    size_t things = 0;
    kiln_array_for_each(const layer_entity, entity, &layer->entities) {
        const model_resource *model = entity->model;
        if (entity->posed)
            things += model->rig.node_count + model->rig.bone_count + model->rig.morph_count +
                      model->rig.busiest_clip + kiln_material_animation_effort(&model->material_animation) +
                      model->parts.count;
    }
    if (things > KILN_MAX_POSED)
        return kiln_fail(
            err, KILN_ERR_LIMIT,
            "the frame's posed entities have %zu nodes, bones, morphs, channels and parts; the limit is %d",
            things, KILN_MAX_POSED);
    return KILN_OK;
}

kiln_status kiln_layer_pose(kiln_layer *layer, kiln_error *err)
{
    if (!layer->posed.count)
        return KILN_OK;
    KILN_TRY(check_effort(layer, err));
    layer->bounds = BOX_EMPTY;
    layer->part_poses.count = layer->nodes.count = layer->materials.count = layer->data.units.count = 0;
    kiln_array_for_each(layer_entity, entity, &layer->entities) {
        if (entity->posed) {
            posed_entity *posed = &layer->posed.items[entity->posed - 1];
            const kiln_entity given = kiln_entity_read(entity->record, entity->stride);
            const bool moves = given.pose.clip || given.pose.next_clip || posed->first_edit || posed->ridden;
            box bounds = box_is_empty(entity->bounds) ? BOX_EMPTY : entity->model->bounds;
            posed->parts = 0;
            if (moves && is_as_checked(layer, entity->model) &&
                !(pose(layer, entity, posed, &bounds) &&
                  pose_materials(layer, entity->model, &given.pose, posed)))
                return kiln_fail_memory(err);
            change_parts(layer, posed);
            posed->transform = place(layer, &given);
            entity->bounds = box_is_empty(bounds) ? bounds : box_transform(&posed->transform, bounds);
        }
        layer->bounds = box_join(layer->bounds, entity->bounds);
    }
    return KILN_OK;
}
