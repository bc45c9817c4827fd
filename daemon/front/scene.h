/* scene.h: a frame's records, read and checked whole before anything is drawn. */
#pragma once

#include "model.h"

/* An entity that has something to draw. The rest of it stays in the message until it proves visible. */
typedef struct {
    box bounds; /* in the world */
    const char *record;
    uint32_t stride;
    bool unbounded;
    const model_resource *model;
} scene_entity;

typedef struct {
    const kiln_store *store;
    double time_s;        /* NaN if it has none */
    kiln_buffer entities; /* scene_entity */
    kiln_buffer lights;   /* kiln_light */
    kiln_buffer views;    /* kiln_view */
    box bounds;           /* of the entities */
    uint64_t serial;
    uint32_t ranks;
} kiln_scene;

/* The scene then points into the body. Without `contents`, only the time and the views are read. */
kiln_status kiln_scene_read(kiln_scene *scene, const kiln_store *store, kiln_blob body, bool contents,
                            kiln_error *err);
void kiln_scene_finish(kiln_scene *scene);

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
