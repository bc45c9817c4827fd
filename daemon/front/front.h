/* front.h: the front end. It keeps resources, and turns a submitted frame into the passes of a kiln_frame.
 *
 * Threads: the main thread only. Nothing here touches GL or a socket. */
#pragma once

#include "overlay/paragraph.h"
#include "scene/layer.h"
#include "scene/submission.h"
#include "thread_pool.h"

typedef struct kiln_front kiln_front;

/* NULL if memory runs out. */
kiln_front *kiln_front_create(const kiln_device *device, const kiln_limits *limits);
/* Accepts NULL. Every store must be finished. */
void kiln_front_destroy(kiln_front *front);

/* ---- Resources ---- */

/* For a new session. */
kiln_store kiln_front_new_store(kiln_front *front, uint32_t session);
/* Creates, changes or destroys a resource. Targets and shaders have more to them, and functions of their own.
 */
kiln_status kiln_front_change(kiln_front *front, kiln_message_type type, const kiln_change *change,
                              kiln_error *err);
kiln_status kiln_front_measure(kiln_front *front, const kiln_change *request, json_t **out, kiln_error *err);
size_t kiln_front_resource_bytes(const kiln_front *front);

/* The fonts and the shaper, for text that is in no frame. */
kiln_typesetter *kiln_front_typesetter(kiln_front *front);

/* ---- Frames ---- */

/* What one pipeline needs to record frames. A long recording yields its fiber, and others may record
 * meanwhile, but the resources and layers that it shows must be left alone. */
typedef struct kiln_frame_builder kiln_frame_builder;

/* NULL if memory runs out. */
kiln_frame_builder *kiln_frame_builder_create(kiln_front *front);
/* Accepts NULL. */
void kiln_frame_builder_destroy(kiln_frame_builder *builder);

typedef struct {
    kiln_frame_builder *builder;
    kiln_store *store;
    kiln_submission *submission;   /* checked */
    const kiln_layer_array *stage; /* as for kiln_scene_build; NULL if the session is on none */
    const kiln_settings *daemon;
    kiln_frame *frame;
    kiln_job *job;
    kiln_thread_pool *helpers; /* threads that may share the work, or NULL */
} kiln_frame_request;

/* Checks the rest of a frame and records its passes. That changes nothing that a later frame or another
 * session could see. Whatever the result, it is followed by one of the next two. */
kiln_status kiln_front_record(const kiln_frame_request *request, kiln_error *err);
/* Accepts the frame. On a stage, its layer takes the place of `*kept`. */
void kiln_front_commit(const kiln_frame_request *request, kiln_layer **kept);
/* Takes its passes back out. */
void kiln_front_abandon(const kiln_frame_request *request);
/* When a frame is back from the device: turns its images into picks, and adds it to its targets' histories.
 */
void kiln_front_conclude(const kiln_store *store, const kiln_submission *submission, kiln_job *job);
