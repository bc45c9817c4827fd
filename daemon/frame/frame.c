#include "frame.h"
#include "format.h"

#include <string.h>

#define EACH_OF_PASSES(apply, f)                                                                             \
    (apply(&(f)->passes), apply(&(f)->views), apply(&(f)->attachments), apply(&(f)->draws),                  \
     apply(&(f)->materials), apply(&(f)->soft.points), apply(&(f)->soft.places), apply(&(f)->soft.indices),  \
     apply(&(f)->soft.runs))
#define EACH_ARRAY(apply, f) (apply(&(f)->ops), apply(&(f)->deletes), EACH_OF_PASSES(apply, f))

enum {
    INDIRECT_BYTES_A_PIXEL = 128, /* the guide, the sums, and the light at each step of denoising */
    BYTES_A_SAMPLE = 16,          /* colour, depth and stencil */
    POST_BYTES_A_PIXEL = 24,      /* the resolved image, what glass sees, the glow and the finished picture */
};

enum { KEPT_UPLOAD_BYTES = 16 << 20 };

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

bool kiln_frame_add_pass(kiln_frame *frame, kiln_frame_view *view, kiln_pass pass)
{
#define USES(kind, name, ...) { __VA_ARGS__ },
    static const kiln_pass_uses always[] = { KILN_PASSES(USES) };
    pass.view = view->index;
    pass.uses.reads |= always[pass.kind].reads;
    pass.uses.samples |= always[pass.kind].samples;
    pass.uses.writes |= always[pass.kind].writes;
    if (always[pass.kind].fills_view)
        view->covered = kiln_rect_of_size(view->width, view->height);
    for (kiln_attachment each = 0; each < KILN_ATTACHMENTS; each++) {
        uint32_t *id = &view->attachments[each];
        if (!*id && pass.uses.writes >> each & 1) {
            if (!kiln_array_push(&frame->attachments))
                return false;
            *id = frame->attachments.count;
        }
        if (*id && kiln_pass_attachments(&pass) >> each & 1)
            frame->attachments.items[*id - 1].last_pass = frame->passes.count;
    }
    return kiln_array_append(&frame->passes, &pass, 1);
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

/* The back end uses the same images again for a view of the same shape. */
static uint64_t view_bytes(const kiln_frame *frame, const kiln_frame_view *view)
{
    for (const kiln_frame_view *other = frame->views.items; other < view; other++)
        if (other->width == view->width && other->height == view->height && other->samples == view->samples &&
            other->is_portal == view->is_portal)
            return 0;
    return (uint64_t)view->width * view->height * (view->samples * BYTES_A_SAMPLE + POST_BYTES_A_PIXEL);
}

static uint64_t array_bytes(const kiln_frame *frame, const kiln_frame_attachment *maps)
{
    for (const kiln_frame_attachment *other = frame->attachments.items; maps->layers && other < maps; other++)
        if (other->layers == maps->layers && other->side == maps->side)
            return 0;
    return (uint64_t)maps->texel_bytes * maps->layers * maps->side * maps->side;
}

uint64_t kiln_frame_image_bytes(const kiln_frame *frame)
{
    uint64_t bytes = 0;
    kiln_array_for_each(const kiln_frame_view, view, &frame->views)
        bytes += view_bytes(frame, view);
    kiln_array_for_each(const kiln_frame_attachment, attachment, &frame->attachments)
        bytes += array_bytes(frame, attachment);
    /* What is returned is first on the device, and then in the reply. */
    kiln_array_for_each(const kiln_pass, pass, &frame->passes) {
        const kiln_frame_view *view = &frame->views.items[pass->view];
        if (pass->kind == KILN_PASS_GUIDE)
            bytes += (uint64_t)view->width * view->height * INDIRECT_BYTES_A_PIXEL;
        if (pass->kind == KILN_PASS_BOUNCE && !pass->rays.step)
            bytes += 2 * KILN_RADIANCE_BYTES + 6 * sizeof(f4) * KILN_SURFEL_SIDE * KILN_SURFEL_SIDE;
        if (pass->kind == KILN_PASS_READ_RASTER)
            bytes += 2 * kiln_outputs_bytes(pass->raster.outputs, view->width, view->height);
        if (pass->kind == KILN_PASS_READ_BACK)
            bytes += 2 * kiln_outputs_bytes(pass->output, view->width, view->height);
    }
    return bytes;
}

void kiln_frame_drop_passes(kiln_frame *frame)
{
#define EMPTY(array) ((array)->count = 0)
    EACH_OF_PASSES(EMPTY, frame);
    frame->stream.size = frame->soft.vertices.size = 0;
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
    if (frame->uploads.size > KEPT_UPLOAD_BYTES)
        kiln_buffer_finish(&frame->uploads);
    kiln_buffer_clear(&frame->uploads);
    kiln_buffer_clear(&frame->soft.vertices);
    frame->jobs = (kiln_jobs){ 0 };
    frame->trim = frame->has_loops = false;
    frame->drawing = NULL;
}

void kiln_frame_finish(kiln_frame *frame)
{
    EACH_ARRAY(kiln_array_finish, frame);
    kiln_buffer_finish(&frame->stream);
    kiln_buffer_finish(&frame->uploads);
    kiln_buffer_finish(&frame->soft.vertices);
}
