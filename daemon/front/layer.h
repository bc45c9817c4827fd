/* layer.h: the things in one frame of one session: read, checked and posed, but not culled. */
#pragma once

#include "model.h"

/* The rest of it stays in the message until it proves visible. */
typedef struct {
    box bounds; /* in the world; empty if it has nothing to draw */
    const char *record;
    const model_resource *model;
    uint32_t stride;
    uint32_t posed; /* counted from 1; 0 for one that is at rest and rides on nothing */
} layer_entity;

typedef struct {
    affine transform;               /* into the world */
    uint32_t parts;                 /* its first part pose, counted from 1; 0 if it is at rest */
    uint32_t nodes;                 /* its first node, if it is ridden */
    uint32_t first_edit, last_edit; /* counted from 1 */
    bool ridden;                    /* at a joint */
} posed_entity;

typedef struct {
    kiln_store *store;
    kiln_buffer entities; /* layer_entity */
    kiln_buffer lights;   /* kiln_light */
    box bounds;           /* of the entities */

    kiln_buffer posed;      /* posed_entity */
    kiln_buffer edits;      /* private: joints and weights, chained by entity */
    kiln_buffer part_poses; /* kiln_part_pose */
    kiln_buffer nodes;      /* affine, into their model's space */
    kiln_pose_data data;

    uint64_t serial;
    uint32_t ranks;
} kiln_layer;

void kiln_layer_begin(kiln_layer *layer, kiln_store *store);
/* Takes a record of any type that a layer can hold, and refuses the others. The layer then points into it. */
kiln_status kiln_layer_add(kiln_layer *layer, const kiln_record *record, kiln_error *err);
/* Poses the entities, once all the records are in. */
kiln_status kiln_layer_end(kiln_layer *layer, kiln_error *err);
void kiln_layer_finish(kiln_layer *layer);

static inline kiln_entity kiln_entity_read(const char *record, size_t stride)
{
    kiln_entity entity;
    if (stride >= sizeof entity) {
        memcpy(&entity, record, sizeof entity);
    } else {
        /* In words: memcpy with a size that is not constant would be a call for every entity. */
        entity = (kiln_entity){ 0 };
        for (size_t i = 0; i < sizeof entity; i += 4)
            if (i < stride)
                memcpy((char *)&entity + i, record + i, 4);
    }
    return entity;
}
