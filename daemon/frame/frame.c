#include "frame.h"

#include <string.h>

#define EACH_ARRAY(apply, f)                                                                                 \
    (apply(&(f)->ops), apply(&(f)->deletes), apply(&(f)->views), apply(&(f)->shadows), apply(&(f)->draws),   \
     apply(&(f)->materials), apply(&(f)->portals), apply(&(f)->fine.points), apply(&(f)->fine.places),       \
     apply(&(f)->fine.indices))

kiln_op *kiln_frame_add_op(kiln_frame *frame, kiln_op_type type, uint32_t id, kiln_job *job)
{
    kiln_op *op = kiln_array_push(&frame->ops);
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

bool kiln_frame_stream_copy(kiln_frame *frame, const void *bytes, size_t size, kiln_range *out)
{
    void *room = kiln_frame_stream(frame, out->bytes = size, &out->offset);
    if (room && size)
        memcpy(room, bytes, size);
    return room != NULL;
}

void kiln_frame_drop_views(kiln_frame *frame)
{
    frame->views.count = frame->portals.count = frame->shadows.count = frame->draws.count =
        frame->materials.count = frame->stream.size = 0;
    frame->fine.vertices.size = frame->fine.points.count = frame->fine.places.count =
        frame->fine.indices.count = 0;
    frame->drawing = NULL;
}

bool kiln_frame_is_empty(const kiln_frame *frame)
{
    return !frame->jobs.first && !frame->deletes.count && !frame->trim;
}

void kiln_frame_clear(kiln_frame *frame)
{
    EACH_ARRAY(kiln_array_clear, frame);
    kiln_buffer_clear(&frame->stream);
    kiln_buffer_clear(&frame->uploads);
    kiln_buffer_clear(&frame->fine.vertices);
    frame->jobs = (kiln_jobs){ 0 };
    frame->trim = false;
    frame->drawing = NULL;
}

void kiln_frame_finish(kiln_frame *frame)
{
    EACH_ARRAY(kiln_array_finish, frame);
    kiln_buffer_finish(&frame->stream);
    kiln_buffer_finish(&frame->uploads);
    kiln_buffer_finish(&frame->fine.vertices);
}
