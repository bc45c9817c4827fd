/* versions.h: the objects that all workers share, by device id.
 *
 * A frame sees each as the frames before it in its group left it, though later ones may have overtaken it. So
 * an object that such a frame may still read is not changed, but replaced by a copy, and is not deleted until
 * the frame is done. Mostly there is no such frame, and an id has one version.
 *
 * Threads: any worker. Each function works at the ticket of `gl->order`. */
#pragma once

#include "gl.h"

typedef struct {
    GLuint radiance, irradiance; /* cube maps */
} kiln_filtered_sky;

/* What only a target's own frames use, and so all its versions share. */
typedef struct kiln_target_state {
    atomic_uint references;
    GLuint eyes;
    kiln_gl_image kept[KILN_ATTACHMENTS]; /* from earlier frames, but for its picture */
} kiln_target_state;

/* Each kind uses a few of these. What could not be made stays 0. */
typedef struct kiln_object {
    GLuint buffers[KILN_MESH_BUFFERS];
    kiln_gl_image image;     /* a texture; a sampled target's picture; an environment's panorama */
    uint32_t format;         /* the kiln_format that a texture's pixels come in */
    bool has_arrived;        /* its last row has been written */
    kiln_filtered_sky whole; /* an environment's */
    kiln_sun sun;
    kiln_target_state *target;
    kiln_custom *custom;

    /* Whichever frame first needs these brings them up to date, under the lock. */
    pthread_mutex_t lock;
    kiln_rect stale; /* where its mipmaps are out of date */
    kiln_filtered_sky sunless;

    /* Under the table's lock. The frames of its group see it from the ticket `born` up to `ends`. */
    uint32_t id;
    uint64_t group, born, ends;
    struct kiln_object *older, *next_ended;
} kiln_object;

typedef struct kiln_object_table {
    pthread_mutex_t lock;
    KILN_ARRAY(kiln_object *) newest;
    kiln_object *ended; /* those that wait to be deleted */

    atomic_size_t count; /* of those that have not ended */
} kiln_object_table;

/* With a context. */
void kiln_object_table_finish(kiln_object_table *table);

/* One that is all zeros, for an id that has no object. */
kiln_object *kiln_object_get(kiln_gl *gl, uint32_t id);
/* An empty one, in place of any that the id has. NULL after an error, like the next. */
kiln_object *kiln_object_create(kiln_gl *gl, uint32_t id);
/* One that no earlier frame will read. */
kiln_object *kiln_object_edit(kiln_gl *gl, uint32_t id);
/* Later frames do not see it. */
void kiln_object_delete(kiln_gl *gl, uint32_t id);
/* Deletes the versions that no frame can see any more. */
void kiln_objects_reap(kiln_gl *gl);
