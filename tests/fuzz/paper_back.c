#include "paper_back.h"
#include "format.h"
#include "promise.h"

#include <string.h>

typedef struct paper_object {
    bool live;
    size_t bytes[KILN_MESH_BUFFERS];
    kiln_texture_desc texture;
} object;

static void require_within(size_t offset, size_t bytes, size_t whole, const char *what)
{
    require(offset <= whole && bytes <= whole - offset, "a range lies within its array", what);
}

static object *object_of(kiln_back *back, uint32_t id)
{
    kiln_array_resize(&back->objects, KILN_MAX(back->objects.count, id + (size_t)1));
    return &back->objects.items[id];
}

static void apply(kiln_back *back, const kiln_frame *frame, const kiln_op *op)
{
    object *it = object_of(back, op->id);
    back->object_count += op->id && !it->live;
    it->live = op->id != 0;
    require(!op->job->timings.dropped, "an op's job is still there", "");
    if (op->type == KILN_OP_MESH)
        memcpy(it->bytes, op->mesh_bytes, sizeof it->bytes);
    if (op->type == KILN_OP_TEXTURE)
        it->texture = op->texture;
    if (op->type == KILN_OP_MESH_WRITE) {
        const kiln_mesh_upload_op *write = &op->mesh_write;
        require_within(write->upload, write->bytes, frame->uploads.size, "a mesh's upload");
        require_within(write->offset, write->bytes, it->bytes[write->buffer], "a mesh's buffer");
    }
    if (op->type == KILN_OP_TEXTURE_WRITE) {
        const kiln_texture_write *write = &op->texture_write;
        require_within(write->x, write->width, it->texture.width, "a texture's width");
        require_within(write->y, write->height, it->texture.height, "a texture's height");
        free(memcpy(malloc(write->pixels.size), write->pixels.data,
                    kiln_pixel_bytes(it->texture.format) * write->width * write->height));
    }
    if (op->type == KILN_OP_GLYPH)
        require_within(op->glyph.upload, sizeof(uint32_t) * op->glyph.width * op->glyph.height,
                       frame->uploads.size, "a glyph");
}

/* Spans may overlap, so their sum can be more than the mesh has. */
static void check_mesh_indices(const kiln_frame *frame, const kiln_draw *draw, size_t whole)
{
    if (!draw->spans.bytes) {
        require_within(draw->indices, draw->index_count * sizeof(uint32_t), whole, "a mesh's indices");
        return;
    }
    require_within(draw->spans.offset, draw->spans.bytes, frame->stream.size, "spans");
    const kiln_span_command *spans = (const void *)kiln_buffer_at(&frame->stream, draw->spans.offset);
    for (size_t i = 0; i < draw->spans.bytes / sizeof *spans; i++)
        require_within(spans[i].first_index, spans[i].index_count, whole / sizeof(uint32_t), "a span");
}

static void check_draw(kiln_back *back, const kiln_frame *frame, const kiln_draw *draw)
{
    const size_t stream = frame->stream.size, index_bytes = draw->index_count * sizeof(uint32_t);
    require_within(draw->material, 1, frame->materials.count, "a material");
    require_within(draw->poses.offset, draw->poses.bytes, stream, "poses");
    if (draw->variant.features & KILN_WITH(SPRITES))
        return;
    if (draw->unindexed) {
        require_within(draw->vertices, draw->index_count * sizeof(kiln_vertex), stream, "corners");
        require_within(draw->instances, sizeof(kiln_instance), stream, "an instance");
        return;
    }
    if (draw->mesh) {
        check_mesh_indices(frame, draw, object_of(back, draw->mesh)->bytes[KILN_INDEX_BUFFER]);
        require_within(draw->instances, draw->instance_count * sizeof(kiln_instance), stream, "instances");
        return;
    }
    const size_t stride = kiln_vertex_offset(draw->layout, KILN_VERTEX_END) * sizeof(float);
    require_within(draw->indices, index_bytes, stream, "merged indices");
    const uint32_t *indices = (const uint32_t *)kiln_buffer_at(&frame->stream, draw->indices);
    for (size_t i = 0; i < draw->index_count; i++)
        require_within(draw->vertices + indices[i] * stride, stride, stream, "a merged vertex");
}

static void read_back(kiln_back *back, const kiln_frame *frame, const kiln_frame_view *view,
                      kiln_output output)
{
    const kiln_image_record record = { view->number, output, view->width, view->height,
                                       kiln_output_format(output) };
    kiln_pixels *pixels =
        kiln_pixels_acquire(back->pixels, kiln_outputs_bytes(output, view->width, view->height));
    memset(pixels->bytes, 0, pixels->size);
    pixels->bytes[0] = 1; /* so that a pick finds something */
    kiln_array_append(&frame->drawing->pixels, &pixels, 1);
    kiln_array_append(&frame->drawing->images, &record, 1);
}

static void check_attachments(const kiln_frame *frame, const kiln_frame_view *view, const kiln_pass *pass)
{
    for (kiln_attachment each = 0; each < KILN_ATTACHMENTS; each++) {
        const uint32_t id = view->attachments[each];
        require(id || !(pass->uses.writes >> each & 1), "a pass has what it writes", "");
        if (!id || !(kiln_pass_attachments(pass) >> each & 1))
            continue;
        require_within(id - 1, 1, frame->attachments.count, "an attachment");
        const kiln_frame_attachment *attachment = &frame->attachments.items[id - 1];
        require(attachment->last_pass >= pass - frame->passes.items, "an attachment lasts until it is used",
                "");
        if (pass->kind == KILN_PASS_SHADOW)
            require_within(pass->layer, 1, attachment->layers, "a shadow map");
    }
}

static void run_pass(kiln_back *back, const kiln_frame *frame, const kiln_pass *pass)
{
    require(frame->drawing, "passes belong to a job", "");
    require_within(pass->view, 1, frame->views.count, "a view");
    const kiln_frame_view *view = &frame->views.items[pass->view];
    check_attachments(frame, view, pass);
    require_within(pass->draws.first, pass->draws.count, frame->draws.count, "a pass's draws");
    for (size_t i = 0; pass->kind != KILN_PASS_SMALL_TRIANGLES && i < pass->draws.count; i++)
        check_draw(back, frame, &frame->draws.items[pass->draws.first + i]);
    require_within(view->lights.offset, view->lights.bytes, frame->stream.size, "lights");
    require_within(view->cells.offset, view->cells.bytes, frame->stream.size, "cells");
    if (pass->kind == KILN_PASS_OVERLAY)
        require_within(pass->overlay.quads.offset, pass->overlay.quads.bytes, frame->stream.size,
                       "overlay quads");
    if (pass->kind == KILN_PASS_READ_BACK)
        read_back(back, frame, view, pass->output);
    if (pass->kind == KILN_PASS_READ_RASTER) {
        require_within(pass->raster.runs.first, pass->raster.runs.count, frame->soft.runs.count,
                       "raster runs");
        for (uint32_t left = pass->raster.outputs; left; left &= left - 1)
            read_back(back, frame, view, left & -left);
    }
}

bool paper_back_step(kiln_back *back)
{
    const kiln_timeline *timeline = back->queues[0]->timeline;
    if (!timeline->count)
        return false;
    kiln_queue *queue = back->queues[timeline->frames[0].order.pipeline];
    kiln_frame *frame = kiln_queue_take(queue, 0);
    kiln_array_for_each(const kiln_op, op, &frame->ops)
        apply(back, frame, op);
    kiln_array_for_each(const kiln_pass, pass, &frame->passes)
        run_pass(back, frame, pass);
    kiln_array_for_each(const uint32_t, id, &frame->deletes) {
        back->object_count -= object_of(back, *id)->live;
        *object_of(back, *id) = (object){ 0 };
    }
    for (kiln_job *job = frame->jobs.first; job && back->fails; job = job->next)
        kiln_error_format(&job->error, KILN_ERR_MEMORY, "the device is out of memory");
    back->fails = false;
    kiln_timeline_deliver(queue->timeline, frame->order, frame->jobs);
    kiln_queue_release(queue, frame);
    return true;
}

const kiln_device *kiln_back_device(const kiln_back *back)
{
    return &back->device;
}

size_t kiln_back_count_objects(const kiln_back *back)
{
    return back->object_count;
}

struct kiln_worker {
    bool threaded;
};

kiln_worker *kiln_worker_create(kiln_back *back, kiln_queue *queue)
{
    back->queues[queue->pipeline] = queue;
    return calloc(1, sizeof(kiln_worker));
}

void kiln_worker_destroy(kiln_worker *worker)
{
    free(worker);
}

bool kiln_worker_set_threaded(kiln_worker *worker, bool threaded)
{
    worker->threaded = threaded;
    return true;
}

bool kiln_worker_is_threaded(const kiln_worker *worker)
{
    return worker->threaded;
}

kiln_worker_state kiln_worker_get_state(const kiln_worker *worker)
{
    (void)worker;
    return (kiln_worker_state){ 0 };
}

void kiln_worker_step(kiln_worker *worker)
{
    (void)worker;
}
