/* layer.h: the things in one frame of one session: read, checked and posed, but not culled.
 *
 * On a stage a layer outlasts its frame. It holds the resources that it uses, so destroying them does not
 * touch it, and it follows any change to them. */
#pragma once

#include "resource/model.h"
#include "vertices.h"

/* The rest of it stays in the message until it proves visible. */
typedef struct {
    box bounds; /* in the world; empty if it has nothing to draw */
    const char *record;
    model_resource *model;
    material_resource *material; /* in place of its parts' own; may be NULL */
    uint32_t stride;
    uint32_t posed; /* counted from 1; 0 for one that is at rest and rides on nothing */
} layer_entity;

typedef struct {
    affine transform;               /* into the world */
    uint32_t parts;                 /* its first part pose, counted from 1; 0 if it is at rest */
    uint32_t nodes;                 /* its first node, if it is ridden */
    uint32_t first_edit, last_edit; /* counted from 1 */
    uint32_t inputs;                /* among the layer's, counted from 1; 0 for none */
    bool ridden;                    /* at a joint */
} posed_entity;

/* A joint, a morph weight or a part that the frame sets. */
typedef struct {
    uint32_t next; /* of the same entity, counted from 1 */
    kiln_record_type type;
    material_resource *material; /* of a part; may be NULL */
    union {
        kiln_joint joint;
        kiln_weight weight;
        kiln_part_change part;
    };
} pose_edit;

/* Triangles that last for one frame, or one sprite with a material. */
typedef struct {
    kiln_part_pose pose;         /* only its bounds, which are in the world */
    material_resource *material; /* may be NULL */
    kiln_span corners;           /* a sprite has none, and `first` is its index in material_sprites */
    uint32_t id, flags;          /* as an entity's */
    uint32_t inputs;
} layer_transient;

/* The lists that masks apply to. */
typedef enum {
    KILN_ENTITIES,
    KILN_GROUPS,
    KILN_LIGHTS,
    KILN_SPRITES,
    KILN_TRANSIENTS,
    KILN_CLOSED_CELLS,
    KILN_MASKED_LISTS
} kiln_masked_list;

/* The things that have one mask run from here to the next section. */
typedef struct {
    uint32_t mask;
    uint32_t firsts[KILN_MASKED_LISTS];
} layer_section;

/* What a view sees. */
typedef struct {
    uint32_t show, hide;
} kiln_view_mask;

typedef struct kiln_layer {
    kiln_store *store;
    double time_s; /* of its frame, which its materials go by */
    KILN_ARRAY(layer_entity) entities;
    KILN_ARRAY(kiln_light) lights;
    KILN_ARRAY(struct kiln_group_resource *) groups;
    KILN_ARRAY(uint32_t) worlds; /* the entities whose models are worlds, counted from 0 */
    kiln_sprite_array sprites;   /* in the world and with device ids */
    KILN_ARRAY(layer_transient) transients;
    KILN_ARRAY(kiln_span) closed_cells;
    KILN_ARRAY(layer_section) sections; /* the last only marks the ends of the lists */
    box bounds, sprite_bounds;          /* of the entities; and of the transients and where the sprites are */

    /* Its first view that is not of an image or for a sampled target, for other sessions to start from. */
    bool has_view;
    kiln_view view;
    kiln_overrides settings;
    const kiln_resource *environment;

    kiln_vertex_array corners;
    kiln_sprite_array material_sprites;
    KILN_ARRAY(kiln_shader_inputs) inputs;
    KILN_ARRAY(kiln_portal_change) portal_changes; /* their entities are counted from 1 */

    /* While it is read: what the sprites that follow are drawn with, if that has a material. */
    layer_transient sprite_style;

    KILN_ARRAY(posed_entity) posed;
    KILN_ARRAY(pose_edit) edits; /* chained by entity */
    kiln_part_pose_array part_poses;
    KILN_ARRAY(affine) nodes;      /* into their model's space */
    kiln_material_array materials; /* the posed entities' copies of those that clips move */
    kiln_pose_data data;

    kiln_buffer body;                 /* a copy of the message, if it must last */
    KILN_ARRAY(kiln_resource *) held; /* in the order of their ranks */
    uint64_t serial, geometry_version;
    uint32_t first_rank; /* in the scene being drawn */
} kiln_layer;
typedef KILN_ARRAY(kiln_layer *) kiln_layer_array;

void kiln_layer_begin(kiln_layer *layer, kiln_store *store);
/* Takes a record of any type that a layer can hold, and refuses the others. The layer then points into it. */
kiln_status kiln_layer_add(kiln_layer *layer, const kiln_record *record, const kiln_vertex_source *vertices,
                           kiln_error *err);
/* Poses the entities, once all the records are in. */
kiln_status kiln_layer_end(kiln_layer *layer, kiln_error *err);
/* A layer of one record, of which it has a copy, for a resource to keep. It is set even on failure. */
kiln_status kiln_layer_keep(kiln_store *store, kiln_record_type type, kiln_blob items, uint32_t stride,
                            kiln_layer **out, kiln_error *err);
/* Holds the resource and ranks it, the first time. Accepts NULL. False if memory runs out. */
bool kiln_layer_use(kiln_layer *layer, void *resource);
/* Follows the changes to meshes and models since it was read. What can no longer be drawn is left out. */
void kiln_layer_refresh(kiln_layer *layer);
/* Releases what it holds, after which it must not be drawn. */
void kiln_layer_release_resources(kiln_layer *layer);
/* These two accept NULL. */
void kiln_layer_destroy(kiln_layer *layer);
size_t kiln_layer_bytes(const kiln_layer *layer);
/* docs/stages.md lists the fields. */
json_t *kiln_layer_describe(kiln_layer *layer, const kiln_settings *daemon);

static inline bool kiln_layer_is_empty(const kiln_layer *layer)
{
    return !layer->entities.count && !layer->groups.count && !layer->lights.count && !layer->sprites.count &&
           !layer->transients.count;
}

static inline bool kiln_mask_sees(kiln_view_mask view, uint32_t mask)
{
    return mask & view.show && !(mask & view.hide);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
/* The index of each thing in one of a layer's lists that a view sees. `break` does not leave it. */
#define KILN_EACH_SEEN(index, layer, list, view_mask)                                                        \
    for (const layer_section *section_ = (layer)->sections.items;                                            \
         section_ + 1 < (layer)->sections.items + (layer)->sections.count; section_++)                       \
        for (size_t index = section_->firsts[list],                                                          \
                    end_ = kiln_mask_sees(view_mask, section_->mask) ? section_[1].firsts[list] : 0;         \
             index < end_; index++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Of the entity with this index. */
uint32_t kiln_layer_entity_mask(const kiln_layer *layer, size_t index);

static inline kiln_entity kiln_entity_read(const char *record, size_t stride)
{
    kiln_entity entity = { 0 };
    memcpy(&entity, record, KILN_MIN(stride, sizeof entity));
    return entity;
}

/* The fields that every entity is asked for. Its transform is at the start of its record. */
typedef struct {
    f4 tint;
    uint64_t model, material;
    uint32_t id, flags;
} kiln_entity_head;

/* Copying a whole entity that stops short would cost as much as all else that is done with it. */
static inline __attribute__((always_inline)) kiln_entity_head kiln_entity_read_head(const char *record,
                                                                                    size_t stride)
{
#define READ(field) memcpy(&head.field, record + offsetof(kiln_entity, field), sizeof head.field)
    kiln_entity_head head = { 0 };
    if (stride != offsetof(kiln_entity, id) && stride != offsetof(kiln_entity, material) &&
        stride < offsetof(kiln_entity, pose)) {
        const kiln_entity e = kiln_entity_read(record, stride);
        return (kiln_entity_head){ load4(e.tint), e.model.id, e.material.id, e.id, e.flags };
    }
    READ(model);
    if (stride > offsetof(kiln_entity, id)) {
        READ(id);
        READ(flags);
    }
    if (stride > offsetof(kiln_entity, material)) {
        READ(material);
        READ(tint);
    }
    return head;
#undef READ
}

/* One for each part of the entity's model. */
static inline const kiln_part_pose *kiln_layer_poses(const kiln_layer *layer, const layer_entity *entity)
{
    const uint32_t first = entity->posed ? layer->posed.items[entity->posed - 1].parts : 0;
    return first ? &layer->part_poses.items[first - 1] : entity->model->rest.items;
}

/* From the entity's model to the world. */
static inline affine kiln_layer_place(const kiln_layer *layer, const layer_entity *entity)
{
    return entity->posed ? layer->posed.items[entity->posed - 1].transform : affine_load(entity->record);
}
