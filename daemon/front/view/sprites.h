/* sprites.h: the sprites of one view. They are sorted among the see-through parts, and a run of them is one
 * draw. */
#pragma once

#include "camera.h"
#include "scene/scene.h"
#include "scene/sprites.h"
#include "sort.h"

/* The sprites that one view sees, far first. Zero is ready for use. */
typedef struct {
    kiln_sprite_array extra;       /* the view's own, added before it is gathered */
    KILN_ARRAY(kiln_sorted) keys;  /* whose riders are textures */
    kiln_range seen;               /* kiln_sprite_data, in the frame's stream */
    uint32_t flags[2];             /* that any has, of those in the scene and of those over everything */
    const kiln_sorted *next, *end; /* those still to draw */
} kiln_sprite_queue;

/* A key is that of a see-through part at the same depth; this bit is added for those over everything. */
#define KILN_ON_TOP_KEY (1ULL << 32)

/* These two are false if memory runs out. */
bool kiln_sprites_gather(kiln_sprite_queue *queue, const kiln_scene *scene, kiln_view_mask mask,
                         const kiln_camera *camera, kiln_frame *frame);
/* Adds to the frame's last list the draws of those whose keys are under `limit`. */
bool kiln_sprites_draw(kiln_sprite_queue *queue, uint64_t limit, uint32_t view_features, kiln_frame *frame,
                       kiln_draw_list *list, kiln_timings *stats);
void kiln_sprite_queue_finish(kiln_sprite_queue *queue);

static inline uint64_t kiln_sprites_next_key(const kiln_sprite_queue *queue)
{
    return queue && queue->next < queue->end ? queue->next->key : UINT64_MAX;
}

/* Rises with the depth. */
static inline uint32_t kiln_depth_key(float depth)
{
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}
