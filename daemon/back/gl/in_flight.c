#include "in_flight.h"
#include "format.h"
#include "object.h"
#include "vector.h"

#include <string.h>

enum { LEAST_MAPPING_BYTES = 64 << 10, USES_BEFORE_SHRINK = 64, READING_ALIGNMENT = 16 };

/* The part of kiln_stats that the device keeps. */
#define STATS_BYTES (sizeof(kiln_stats) - offsetof(kiln_stats, log_average))

typedef struct kiln_reading {
    kiln_image_record record;
    kiln_gl_image image; /* to read directly; if there is none, the bytes are in `returns` */
    size_t offset;
    /* If the image is a list: its rows, and which of its texels each pixel of a rectangle takes. */
    uint32_t rows;
    kiln_rect rect;
    const uint32_t *slots;
    uint32_t background;
} reading;

static void fit(kiln_gl *gl, kiln_mapping *mapping, size_t bytes, GLbitfield access)
{
    const bool idle = mapping->capacity > LEAST_MAPPING_BYTES && bytes < mapping->capacity / 4;
    mapping->idle_uses = idle ? mapping->idle_uses + 1 : 0;
    if (mapping->name && bytes <= mapping->capacity && mapping->idle_uses < USES_BEFORE_SHRINK)
        return;
    glDeleteBuffers(1, &mapping->name);
    *mapping = (kiln_mapping){ .capacity = KILN_MAX(bytes + bytes / 4, LEAST_MAPPING_BYTES) };
    access |= GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glCreateBuffers(1, &mapping->name);
    glNamedBufferStorage(mapping->name, (GLsizeiptr)mapping->capacity, NULL,
                         access | (access & GL_MAP_READ_BIT ? GL_CLIENT_STORAGE_BIT : 0));
    mapping->bytes = glMapNamedBufferRange(mapping->name, 0, (GLsizeiptr)mapping->capacity, access);
    if (!mapping->bytes) {
        mapping->capacity = 0;
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room for %zu bytes of this frame",
                          bytes);
    }
}

static void rest(kiln_mapping *mapping)
{
    if (mapping->capacity > LEAST_MAPPING_BYTES && ++mapping->idle_uses >= USES_BEFORE_SHRINK) {
        glDeleteBuffers(1, &mapping->name);
        *mapping = (kiln_mapping){ 0 };
    }
}

/* A GPU copies an image into a buffer while we go on. A software driver would stop to do it, and we would
 * then copy it again, so there we keep the image and read it after the fence. */
static bool reads_directly(const kiln_gl *gl, const kiln_frame_view *view)
{
    return gl->device.software && view->cpu_path;
}

void kiln_flight_load(kiln_flight *flight, kiln_gl *gl)
{
    size_t returns = 0;
    kiln_array_for_each(const kiln_frame_view, view, &gl->frame->views)
        returns +=
            STATS_BYTES + (KILN_IMAGE_OUTPUTS + 1) * READING_ALIGNMENT +
            (reads_directly(gl, view) ? 0 : kiln_outputs_bytes(view->outputs, view->width, view->height));
    fit(gl, &flight->returns, returns, GL_MAP_READ_BIT);
    fit(gl, &flight->stream, gl->frame->stream.size, GL_MAP_WRITE_BIT);
    if (flight->stream.bytes)
        memcpy(flight->stream.bytes, gl->frame->stream.data, gl->frame->stream.size);
    flight->returned = 0;
    gl->stream = flight->stream.name;
    gl->stream_bytes = flight->stream.bytes;
    for (size_t i = 0; i < KILN_LENGTH(flight->lists); i++)
        if (i >= gl->frame->views.count || !gl->frame->views.items[i].list.pass.count)
            rest(&flight->lists[i]);
}

void kiln_flight_list(kiln_flight *flight, kiln_gl *gl, uint32_t index)
{
    const kiln_frame_view *view = &gl->frame->views.items[index];
    kiln_mapping *mapping = &flight->lists[index];
    const size_t bytes = kiln_lister_rasterise(&gl->lister, gl->frame, view);
    if (bytes)
        fit(gl, mapping, bytes, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    else
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "there is no memory to rasterise the view");
    if (!gl->error->code)
        kiln_lister_write(&gl->lister, gl->frame, view, mapping->bytes);
    gl->list_buffer = mapping->name;
}

static size_t bytes_of(const kiln_image_record *record)
{
    return record->output == KILN_OUTPUT_STATS
               ? STATS_BYTES
               : kiln_outputs_bytes(record->output, record->width, record->height);
}

/* NULL after an error. */
static reading *add_reading(kiln_flight *flight, kiln_gl *gl, kiln_image_record record, bool buffered)
{
    reading *added = gl->error->code ? NULL : kiln_array_push(&flight->readings);
    if (!added && !gl->error->code)
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
    if (added)
        *added = (reading){ .record = record, .offset = flight->returned };
    if (added && buffered)
        flight->returned +=
            (bytes_of(&record) + READING_ALIGNMENT - 1) / READING_ALIGNMENT * READING_ALIGNMENT;
    return added;
}

static uint32_t width_of(kiln_gl_image image)
{
    return image.shape.width * (image.shape.format == KILN_WIDE_FORMAT ? 4 : 1);
}

static void read_image(kiln_gl_image image, const kiln_image_record *record, void *out)
{
    const kiln_gl_format wide = { KILN_WIDE_FORMAT, GL_RGBA_INTEGER, GL_UNSIGNED_INT },
                         format =
                             image.shape.format == wide.stored ? wide : kiln_gl_format_of(record->format);
    /* In bands, since GL counts bytes in an int. */
    const size_t row = record->width * kiln_pixel_bytes(record->format), band = INT32_MAX / KILN_MAX(row, 1);
    for (size_t y = 0; y < record->height; y += band) {
        const size_t rows = KILN_MIN(band, record->height - y);
        glGetTextureSubImage(image.texture, 0, 0, (GLint)y, 0, (GLsizei)image.shape.width, (GLsizei)rows, 1,
                             format.layout, format.type, (GLsizei)(rows * row),
                             (void *)((uintptr_t)out + y * row));
    }
}

void kiln_flight_return_image(kiln_flight *flight, kiln_gl *gl, uint32_t view, kiln_output output,
                              kiln_gl_image image)
{
    const bool direct = reads_directly(gl, &gl->frame->views.items[view]);
    const kiln_image_record record = { view, output, width_of(image), image.shape.height,
                                       kiln_output_format(output) };
    reading *added = add_reading(flight, gl, record, !direct);
    if (added && direct) {
        added->image = image;
        return;
    }
    if (added) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, flight->returns.name);
        read_image(image, &record, (void *)added->offset);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    kiln_pool_give(&gl->pool, image);
}

void kiln_flight_return_list(kiln_flight *flight, kiln_gl *gl, uint32_t index, kiln_gl_image list)
{
    const kiln_frame_view *view = &gl->frame->views.items[index];
    const kiln_image_record record = { index, KILN_OUTPUT_COLOR, view->width, view->height,
                                       KILN_FORMAT_SRGBA8 };
    reading *added = add_reading(flight, gl, record, false);
    if (!added) {
        kiln_pool_give(&gl->pool, list);
        return;
    }
    added->image = list;
    added->rows = gl->lister.list.rows;
    added->rect = view->list.rect;
    added->slots = (const uint32_t *)(flight->lists[index].bytes + gl->lister.list.slots.offset);
    memcpy(&added->background, view->background_bytes, sizeof added->background);
}

void kiln_flight_return_stats(kiln_flight *flight, kiln_gl *gl, uint32_t view, GLuint eye)
{
    const reading *added =
        add_reading(flight, gl, (kiln_image_record){ .view = view, .output = KILN_OUTPUT_STATS }, true);
    if (added)
        glCopyNamedBufferSubData(eye, flight->returns.name, 0, (GLintptr)added->offset, STATS_BYTES);
}

bool kiln_flight_has_arrived(const kiln_flight *flight, uint64_t timeout_ns)
{
    return !flight->fence || glClientWaitSync(flight->fence, 0, timeout_ns) != GL_TIMEOUT_EXPIRED;
}

KILN_HOT static void unpack(const reading *done, const uint32_t *list, uint32_t *restrict out)
{
    const kiln_rect rect = done->rect;
    const uint32_t *slots = done->slots;
    const int32_t width = (int32_t)done->record.width, end = KILN_MIN(rect.x1, width);
    const f4 background = (f4)((i4){ 0 } + (int32_t)done->background);
    for (int32_t y = 0; y < (int32_t)done->record.height; y++, out += width) {
        int32_t x = 0;
        for (; x + 4 <= width; x += 4)
            memcpy(out + x, &background, sizeof background);
        for (; x < width; x++)
            out[x] = done->background;
        if (y < rect.y0 || y >= rect.y1)
            continue;
        for (x = rect.x0; x < end; x++)
            out[x] = list[slots[x - rect.x0]];
        slots += rect.x1 - rect.x0;
    }
}

static bool read_list(kiln_flight *flight, const reading *done, void *out)
{
    const kiln_image_record record = { .width = width_of(done->image),
                                       .height = done->rows,
                                       .format = done->record.format };
    kiln_array_clear(&flight->list);
    uint32_t *list = kiln_array_grow(&flight->list, (size_t)record.width * record.height);
    if (!list)
        return false;
    read_image(done->image, &record, list);
    list[0] = done->background;
    unpack(done, list, out);
    return true;
}

static bool unload_reading(kiln_flight *flight, const reading *done, kiln_pixel_pool *pool)
{
    kiln_job *job = flight->drawing;
    if (done->record.output == KILN_OUTPUT_STATS) {
        kiln_stats stats = { .view = done->record.view };
        memcpy((char *)&stats + offsetof(kiln_stats, log_average), flight->returns.bytes + done->offset,
               STATS_BYTES);
        return kiln_array_append(&job->stats, &stats, 1);
    }
    kiln_pixels *pixels =
        kiln_array_reserve(&job->pixels, 1) ? kiln_pixels_acquire(pool, bytes_of(&done->record)) : NULL;
    if (!pixels)
        return false;
    kiln_array_append(&job->pixels, &pixels, 1);
    if (done->rows && !read_list(flight, done, pixels->bytes))
        return false;
    if (!done->image.texture)
        memcpy(pixels->bytes, flight->returns.bytes + done->offset, pixels->size);
    else if (!done->rows)
        read_image(done->image, &done->record, pixels->bytes);
    kiln_gl_check(&job->error);
    return kiln_array_append(&job->images, &done->record, 1);
}

void kiln_flight_unload(kiln_flight *flight, kiln_gl *gl, kiln_pixel_pool *pixels)
{
    kiln_array_for_each(const reading, done, &flight->readings) {
        if (!flight->drawing->error.code && !unload_reading(flight, done, pixels))
            kiln_error_format(&flight->drawing->error, KILN_ERR_MEMORY,
                              "there is no memory for the frame's images");
        kiln_pool_give(&gl->pool, done->image);
    }
    flight->readings.count = 0;
    glDeleteSync(flight->fence);
    flight->fence = NULL;
}

void kiln_flight_rest(kiln_flight *flight)
{
    rest(&flight->stream);
    rest(&flight->returns);
    for (size_t i = 0; i < KILN_LENGTH(flight->lists); i++)
        rest(&flight->lists[i]);
    kiln_array_clear(&flight->list);
}

void kiln_flight_finish(kiln_flight *flight)
{
    kiln_array_finish(&flight->readings);
    kiln_array_finish(&flight->list);
}
