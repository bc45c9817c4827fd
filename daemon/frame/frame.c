#include "frame.h"

#define BUFFERS(f)                                                                                           \
    {                                                                                                        \
        &(f)->ops, &(f)->deletes, &(f)->views, &(f)->shadows, &(f)->draws, &(f)->materials, &(f)->stream,    \
            &(f)->uploads, &(f)->portals, &(f)->fine.vertices, &(f)->fine.points, &(f)->fine.places,         \
            &(f)->fine.indices                                                                               \
    }

kiln_op *kiln_frame_add_op(kiln_frame *frame, kiln_op_type type, uint32_t id, kiln_job *job)
{
    kiln_op *op = KILN_PUSH(kiln_op, &frame->ops);
    if (op) {
        op->type = type;
        op->id = id;
        op->job = job;
    }
    return op;
}

void *kiln_frame_stream(kiln_frame *frame, size_t bytes, size_t *offset)
{
    const size_t gap = -frame->stream.size % KILN_STREAM_ALIGNMENT;
    *offset = frame->stream.size + gap;
    char *room = kiln_buffer_grow(&frame->stream, gap + bytes);
    return room ? room + gap : NULL;
}

void kiln_frame_drop_views(kiln_frame *frame)
{
    frame->views.size = frame->portals.size = frame->shadows.size = frame->draws.size =
        frame->materials.size = frame->stream.size = 0;
    frame->fine.vertices.size = frame->fine.points.size = frame->fine.places.size = frame->fine.indices.size =
        0;
    frame->drawing = NULL;
}

bool kiln_frame_is_empty(const kiln_frame *frame)
{
    return !frame->jobs.first && !frame->deletes.size && !frame->trim;
}

void kiln_frame_clear(kiln_frame *frame)
{
    kiln_buffer *buffers[] = BUFFERS(frame);
    for (size_t i = 0; i < KILN_LENGTH(buffers); i++)
        kiln_buffer_clear(buffers[i]);
    frame->jobs = (kiln_jobs){ 0 };
    frame->trim = false;
    frame->drawing = NULL;
}

void kiln_frame_finish(kiln_frame *frame)
{
    kiln_buffer *buffers[] = BUFFERS(frame);
    for (size_t i = 0; i < KILN_LENGTH(buffers); i++)
        kiln_buffer_finish(buffers[i]);
}
