/* pipeline.h: the way from a session to the device: a frame builder, two frames, and a worker with its own GL
 * context. Sessions have one each, while there are few enough, so that nothing that one makes the driver do,
 * such as compiling, holds up another. */
#pragma once

#include "state.h"

struct kiln_pipeline {
    kiln_frame_builder *builder;
    kiln_layer_array stage_layers; /* scratch */
    kiln_queue queue;
    kiln_worker *worker;
    uint64_t user;     /* the session whose frames it was last given */
    bool is_recording; /* in a turn that has yielded */
};

/* Opens the first. */
kiln_status kiln_pipelines_init(kiln_server *server, kiln_error *err);
/* Once the sessions are closed: waits for their last frames. False if a worker is stuck in the driver. */
bool kiln_pipelines_drain(kiln_server *server);
void kiln_pipelines_finish(kiln_server *server);

/* Gives the session a pipeline, or another if its own is slow with someone else's frame. */
kiln_pipeline *kiln_pipeline_of(kiln_server *server, kiln_session *session);
/* A frame of that pipeline for it to fill, or NULL if it must wait. */
kiln_frame *kiln_pipeline_acquire(kiln_server *server, kiln_session *session);
void kiln_pipeline_submit(kiln_server *server, kiln_session *session, kiln_frame *frame);

/* Runs the worker that has no thread, if there is one. Returns whether it had anything to do. */
bool kiln_pipelines_step(kiln_server *server);
/* Closes those that nobody needs. */
void kiln_pipelines_sweep(kiln_server *server);
/* Over all the workers. `running` is the oldest. */
kiln_worker_state kiln_pipelines_get_state(const kiln_server *server);
