/* pvs.h: the scene's world as one camera sees it: which cells, which surfaces, and through which fog.
 * Of several worlds, the largest counts, and the others are plain models. */
#pragma once

#include "camera.h"
#include "item.h"
#include "resource/world.h"
#include "scene/scene.h"

typedef KILN_ARRAY(kiln_span) kiln_span_array;

typedef struct {
    const kiln_world *world; /* NULL if the scene has none */
    const kiln_layer *layer;
    const layer_entity *entity;
    const kiln_part_pose *poses;
    affine from_model, to_model; /* the other side of each is relative to the eye */
    bool confined;               /* the eye is among cells that do not see everything */
    uint32_t open_portal;        /* whose place has been drawn for this camera, counted from 1, */
    f4 portal_map;               /* and from a pixel to that picture: a scale and an offset */

    KILN_ARRAY(uint8_t) cells;
    KILN_ARRAY(bool) surfaces;
    KILN_ARRAY(int32_t) stack;
    KILN_ARRAY(struct kiln_found_surface) found;
    uint32_t fog_count;
    uint8_t fogs[KILN_MAX_FOGS]; /* those in view, counted from 0 */
    kiln_span_array spans;       /* of indices, for items to point into */
} kiln_pvs;

/* `from`, which is relative to the eye, holds every point where a ray starts; NULL for the camera's own.
 * These two are false if memory runs out. */
bool kiln_pvs_update(kiln_pvs *pvs, const kiln_scene *scene, kiln_view_mask mask, const kiln_camera *camera,
                     const box *from);

/* The surfaces of one part that are seen through the same fog. */
typedef struct {
    kiln_span spans; /* among the PVS's */
    kiln_fog_pair fogs;
} kiln_visible_range;
typedef KILN_ARRAY(kiln_visible_range) kiln_visible_range_array;

typedef struct {
    const kiln_camera *camera; /* NULL keeps what is out of view too */
    const affine *placed;      /* from the model to that camera's space */
    bool hide, fog;
} kiln_range_query;

/* Replaces the kiln_visible_range items of `out`. */
bool kiln_pvs_gather(kiln_pvs *pvs, kiln_span surfaces, const kiln_range_query *plan,
                     kiln_visible_range_array *out);

/* Boxes here are relative to the eye. False only if it lies wholly in cells that cannot be seen. */
bool kiln_pvs_reaches(const kiln_pvs *pvs, box bounds);
kiln_fog_pair kiln_pvs_fogs(const kiln_pvs *pvs, box bounds);
void kiln_pvs_finish(kiln_pvs *pvs);
