#include "in_flight.h"
#include "format.h"
#include "object.h"

#include <assert.h>

#include <string.h>

enum { LEAST_MAPPING_BYTES = 64 << 10, USES_BEFORE_SHRINK = 64, READ_BACK_ALIGNMENT = 16 };

/* The part of kiln_stats that the device keeps. */
#define STATS_BYTES (sizeof(kiln_stats) - offsetof(kiln_stats, log_average))

typedef struct kiln_read_back {
    kiln_image_record record;
    kiln_tile tile;
    kiln_gl_image image; /* to read directly; if there is none, the bytes are in `returns` */
    size_t offset;

    /* If the CPU has made it. Any `image` then goes over this. */
    kiln_pixels *pixels;
    uint32_t combines; /* so many read-backs, from this one's depths on, have such images */
    bool is_unwanted;  /* but for that */

    /* If the image is still in the order of a visibility buffer. */
    kiln_visibility_buffer visibility;
    const uint32_t *slots;

    /* If it lacks the background. */
    kiln_rect covered;
    uint32_t background;
} read_back;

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

static void idle_mapping(kiln_mapping *mapping)
{
    if (mapping->capacity > LEAST_MAPPING_BYTES && ++mapping->idle_uses >= USES_BEFORE_SHRINK) {
        glDeleteBuffers(1, &mapping->name);
        *mapping = (kiln_mapping){ 0 };
    }
}

/* A driver that must drop a channel does so on the CPU, and waits for the device first. So a buffer gets all
 * four. */
static uint32_t buffered_format(kiln_output output)
{
    const uint32_t format = kiln_output_format(output);
    return format == KILN_FORMAT_RGB32F ? KILN_FORMAT_RGBA32F : format;
}

static size_t buffered_bytes(kiln_output output, uint32_t width, uint32_t height)
{
    const size_t bytes = output == KILN_OUTPUT_STATS
                             ? STATS_BYTES
                             : kiln_pixel_bytes(buffered_format(output)) * (size_t)width * height;
    return (bytes + READ_BACK_ALIGNMENT - 1) / READ_BACK_ALIGNMENT * READ_BACK_ALIGNMENT;
}

void kiln_in_flight_begin(kiln_in_flight *in_flight, kiln_gl *gl)
{
    const kiln_frame *frame = gl->frame;
    size_t returns = 0;
    kiln_array_for_each(const kiln_pass, pass, &frame->passes) {
        const kiln_frame_view *view = &frame->views.items[pass->view];
        if (pass->kind == KILN_PASS_READ_STATS)
            returns += buffered_bytes(KILN_OUTPUT_STATS, 0, 0);
        if (pass->kind == KILN_PASS_READ_BACK && !view->shortcuts.reads_directly)
            returns += buffered_bytes(pass->output, view->width, view->height);
    }
    fit(gl, &in_flight->returns, returns, GL_MAP_READ_BIT);
    fit(gl, &in_flight->stream, frame->stream.size, GL_MAP_WRITE_BIT);
    if (in_flight->stream.bytes)
        memcpy(in_flight->stream.bytes, frame->stream.data, frame->stream.size);
    in_flight->returned = in_flight->scratch_used = 0;
    gl->in_flight = in_flight;
    gl->stream = in_flight->stream.name;
}

void kiln_in_flight_unmap(kiln_in_flight *in_flight)
{
    glFinish();
    in_flight->scratch_used--;
}

const kiln_mapping *kiln_in_flight_map(kiln_in_flight *in_flight, kiln_gl *gl, size_t bytes)
{
    assert(in_flight->scratch_used < KILN_LENGTH(in_flight->scratch));
    kiln_mapping *mapping = &in_flight->scratch[in_flight->scratch_used++];
    fit(gl, mapping, bytes, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    return mapping;
}

void kiln_in_flight_end(kiln_in_flight *in_flight)
{
    in_flight->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    for (size_t i = in_flight->scratch_used; i < KILN_LENGTH(in_flight->scratch); i++)
        idle_mapping(&in_flight->scratch[i]);
}

/* NULL after an error. */
static read_back *add_read_back(kiln_in_flight *in_flight, kiln_gl *gl, kiln_image_record record,
                                bool buffered)
{
    read_back *added = gl->error->code ? NULL : kiln_array_push(&in_flight->read_backs);
    if (!added && !gl->error->code)
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
    if (added)
        *added = (read_back){ .record = record, .tile = gl->view->tile, .offset = in_flight->returned };
    if (added && buffered)
        in_flight->returned += buffered_bytes(record.output, record.width, record.height);
    return added;
}

static uint32_t width_of(kiln_gl_image image)
{
    return image.shape.width * (image.shape.format == KILN_WIDE_FORMAT ? 4 : 1);
}

static kiln_gl_format format_of(kiln_gl_image image, const kiln_image_record *record)
{
    const kiln_gl_format wide = { KILN_WIDE_FORMAT, GL_RGBA_INTEGER, GL_UNSIGNED_INT };
    return image.shape.format == wide.stored ? wide : kiln_gl_format_of(record->format);
}

static void read_image(kiln_gl_image image, const kiln_image_record *record, void *out)
{
    const kiln_gl_format format = format_of(image, record);
    /* In bands, since GL counts bytes in an int. */
    const size_t row = record->width * kiln_pixel_bytes(record->format), band = INT32_MAX / KILN_MAX(row, 1);
    for (size_t y = 0; y < record->height; y += band) {
        const size_t rows = KILN_MIN(band, record->height - y);
        glGetTextureSubImage(image.texture, 0, 0, (GLint)y, 0, (GLsizei)image.shape.width, (GLsizei)rows, 1,
                             format.layout, format.type, (GLsizei)(rows * row),
                             (void *)((uintptr_t)out + y * row));
    }
}

void kiln_in_flight_return_image(kiln_in_flight *in_flight, kiln_gl *gl, kiln_output output,
                                 kiln_gl_image image)
{
    const kiln_frame_view *view = gl->view;
    const bool direct = view->shortcuts.reads_directly;
    kiln_image_record record = { view->number, output, view->width, view->height,
                                 kiln_output_format(output) };
    read_back *added = add_read_back(in_flight, gl, record, !direct);
    if (added && direct) {
        added->image = image;
        in_flight->images_held++;
        added->covered = kiln_rect_clip(view->covered, kiln_rect_of_size(view->width, view->height));
        memcpy(&added->background, view->background_bytes, sizeof added->background);
        if (image.content == KILN_SHADED_PIXELS) {
            added->visibility = gl->visibility;
            added->slots = (const uint32_t *)(gl->visibility_memory->bytes + gl->visibility.slots.offset);
        }
        return;
    }
    if (added) {
        record.format = buffered_format(output);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, in_flight->returns.name);
        read_image(image, &record, (void *)added->offset);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    kiln_pool_release(&gl->pool, image);
}

/* The client may be able to write to them, so nothing that is read from them may be trusted. */
static kiln_pixels *acquire_pixels(const kiln_job *job, const kiln_gl *gl, const kiln_image_record *record)
{
    return kiln_pixels_acquire_in(job->shared, gl->pixels,
                                  kiln_outputs_bytes(record->output, record->width, record->height));
}

kiln_data_images kiln_in_flight_return_data(kiln_in_flight *in_flight, kiln_gl *gl, uint32_t outputs,
                                            kiln_gl_image *drawn[3])
{
    static const kiln_output kinds[] = { KILN_OUTPUT_DEPTH, KILN_OUTPUT_IDS, KILN_OUTPUT_NORMALS };
    const kiln_frame_view *view = gl->view;
    const uint32_t made = outputs | (drawn[0]->texture ? KILN_OUTPUT_DEPTH : 0);
    void *memory[3] = { NULL };
    for (size_t i = 0; i < KILN_LENGTH(kinds); i++) {
        const kiln_image_record record = { view->number, kinds[i], view->width, view->height,
                                           kiln_output_format(kinds[i]) };
        read_back *added = made & kinds[i] ? add_read_back(in_flight, gl, record, false) : NULL;
        if (!added)
            continue;
        added->image = *drawn[i];
        *drawn[i] = KILN_NO_IMAGE;
        in_flight->images_held++;
        added->is_unwanted = !(outputs & kinds[i]);
        added->combines = i == 0 && added->image.texture ? __builtin_popcount(made) : 0;
        if ((added->pixels = acquire_pixels(in_flight->drawing, gl, &record)))
            memory[i] = added->pixels->bytes;
        else
            kiln_error_format(gl->error, KILN_ERR_MEMORY, "there is no memory for the frame's images");
    }
    return (kiln_data_images){ memory[0], memory[1], memory[2] };
}

void kiln_in_flight_return_stats(kiln_in_flight *in_flight, kiln_gl *gl, GLuint eyes)
{
    const read_back *added = add_read_back(
        in_flight, gl, (kiln_image_record){ .view = gl->view->number, .output = KILN_OUTPUT_STATS }, true);
    if (added)
        glCopyNamedBufferSubData(eyes, in_flight->returns.name, (GLintptr)gl->view->eye * KILN_EYE_BYTES,
                                 (GLintptr)added->offset, STATS_BYTES);
}

bool kiln_in_flight_is_done(const kiln_in_flight *in_flight, uint64_t timeout_ns)
{
    return kiln_gl_wait(in_flight->fence, timeout_ns);
}

static bool read_packed(kiln_in_flight *in_flight, const read_back *done, void *out)
{
    const kiln_image_record record = { .width = width_of(done->image),
                                       .height = done->visibility.rows,
                                       .format = done->record.format };
    kiln_array_clear(&in_flight->packed_texels);
    uint32_t *texels = kiln_array_grow(&in_flight->packed_texels, (size_t)record.width * record.height);
    if (!texels)
        return false;
    read_image(done->image, &record, texels);
    texels[0] = done->background;
    kiln_visibility_unpack(done->visibility.rect, done->slots, texels, done->record.width,
                           done->record.height, out);
    return true;
}

static void read_covered(const read_back *done, uint32_t *out)
{
    const kiln_rect in = done->covered;
    const size_t width = done->record.width;
    kiln_fill_around(in, done->background, width, done->record.height, out);
    if (kiln_rect_is_empty(in))
        return;
    const kiln_gl_format format = format_of(done->image, &done->record);
    const int32_t each = done->image.shape.format == KILN_WIDE_FORMAT ? 4 : 1, left = in.x0 / each;
    const size_t first = in.y0 * width + (size_t)left * each, rest = in.y1 * width - first;
    glPixelStorei(GL_PACK_ROW_LENGTH, (GLint)done->image.shape.width);
    glGetTextureSubImage(done->image.texture, 0, left, in.y0, 0, (in.x1 + each - 1) / each - left,
                         in.y1 - in.y0, 1, format.layout, format.type, (GLsizei)(rest * sizeof *out),
                         out + first);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
}

static void copy_from_buffer(const char *buffered, const kiln_image_record *record, char *out)
{
    const size_t count = (size_t)record->width * record->height;
    if (record->format != KILN_FORMAT_RGB32F) {
        memcpy(out, buffered, count * kiln_pixel_bytes(record->format));
        return;
    }
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * sizeof(float[3]), buffered + i * sizeof(float[4]), sizeof(float[3]));
}

static bool combine(kiln_in_flight *in_flight, const read_back *first)
{
    const size_t pixels = (size_t)first->record.width * first->record.height;
    void *under[3] = { NULL }, *over[3] = { NULL };
    kiln_array_clear(&in_flight->packed_texels);
    uint32_t *words = kiln_array_grow(&in_flight->packed_texels, pixels * (first->combines + 2));
    for (const read_back *each = first; words && each < first + first->combines; each++) {
        const size_t kind = each == first ? 0 : each->record.output == KILN_OUTPUT_IDS ? 1 : 2;
        under[kind] = each->pixels->bytes;
        read_image(each->image, &each->record, over[kind] = words + (each - first) * pixels);
    }
    if (words)
        kiln_data_combine((kiln_data_images){ under[0], under[1], under[2] },
                          (kiln_data_images){ over[0], over[1], over[2] }, pixels);
    return words != NULL;
}

/* Moves the job's last pixels into the picture that they are a tile of. */
static bool paste_tile(const kiln_gl *gl, kiln_job *job, const read_back *done)
{
    const kiln_tile *tile = &done->tile;
    kiln_pixels *part = job->pixels.items[--job->pixels.count];
    kiln_image_record whole = done->record;
    whole.width = tile->width;
    whole.height = tile->height;
    size_t index = 0;
    while (index < job->images.count && memcmp(&job->images.items[index], &whole, sizeof whole) != 0)
        index++;
    if (index == job->images.count && kiln_array_reserve(&job->images, 1) &&
        (job->pixels.items[index] = acquire_pixels(job, gl, &whole))) {
        job->pixels.count++;
        kiln_array_append(&job->images, &whole, 1);
    }
    const size_t bytes = kiln_pixel_bytes(whole.format);
    const kiln_rect kept = tile->kept;
    for (int32_t y = kept.y0; index < job->images.count && y < kept.y1; y++)
        memcpy(job->pixels.items[index]->bytes + ((size_t)y * whole.width + kept.x0) * bytes,
               part->bytes + ((size_t)(y - tile->y) * done->record.width + (kept.x0 - tile->x)) * bytes,
               (kept.x1 - kept.x0) * bytes);
    kiln_pixels_release(part);
    return index < job->images.count;
}

static bool copy_read_back(kiln_in_flight *in_flight, const kiln_gl *gl, const read_back *done)
{
    kiln_job *job = in_flight->drawing;
    if (done->record.output == KILN_OUTPUT_STATS) {
        kiln_stats stats = { .view = done->record.view };
        memcpy((char *)&stats + offsetof(kiln_stats, log_average), in_flight->returns.bytes + done->offset,
               STATS_BYTES);
        return kiln_array_append(&job->stats, &stats, 1);
    }
    if ((done->combines && !combine(in_flight, done)) || !kiln_array_reserve(&job->pixels, 1))
        return false;
    if (done->is_unwanted)
        return true;
    kiln_pixels *pixels =
        done->pixels ? kiln_pixels_share(done->pixels) : acquire_pixels(job, gl, &done->record);
    if (!pixels)
        return false;
    kiln_array_append(&job->pixels, &pixels, 1);
    if (done->slots && !read_packed(in_flight, done, pixels->bytes))
        return false;
    if (!done->image.texture && !done->pixels)
        copy_from_buffer(in_flight->returns.bytes + done->offset, &done->record, pixels->bytes);
    else if (done->image.content == KILN_COVERED_PIXELS)
        read_covered(done, (uint32_t *)pixels->bytes);
    else if (!done->pixels && !done->slots)
        read_image(done->image, &done->record, pixels->bytes);
    kiln_gl_check(&job->error);
    return done->tile.width ? paste_tile(gl, job, done)
                            : kiln_array_append(&job->images, &done->record, 1) != NULL;
}

static void copy_read_backs(kiln_in_flight *in_flight, kiln_gl *gl)
{
    kiln_array_for_each(const read_back, done, &in_flight->read_backs) {
        if (!in_flight->drawing->error.code && !copy_read_back(in_flight, gl, done))
            kiln_error_format(&in_flight->drawing->error, KILN_ERR_MEMORY,
                              "there is no memory for the frame's images");
        if (done->image.texture)
            kiln_pool_release(&gl->pool, done->image);
        if (done->pixels)
            kiln_pixels_release(done->pixels);
    }
    in_flight->read_backs.count = in_flight->images_held = 0;
}

void kiln_in_flight_make_room(kiln_in_flight *in_flight, kiln_gl *gl)
{
    if (!(gl->view && gl->view->tile.width) && in_flight->scratch_used < KILN_VIEWS_IN_FLIGHT &&
        in_flight->images_held < (size_t)KILN_VIEWS_IN_FLIGHT * KILN_IMAGE_OUTPUTS)
        return;
    glFinish();
    copy_read_backs(in_flight, gl);
    in_flight->scratch_used = 0;
}

void kiln_in_flight_take_back(kiln_in_flight *in_flight, kiln_gl *gl)
{
    kiln_job *job = in_flight->drawing;
    glFinish();
    copy_read_backs(in_flight, gl);
    kiln_array_for_each(kiln_pixels *, pixels, &job->pixels)
        kiln_pixels_release(*pixels);
    job->pixels.count = job->images.count = job->stats.count = 0;
    in_flight->returned = in_flight->scratch_used = 0;
}

void kiln_in_flight_read_back(kiln_in_flight *in_flight, kiln_gl *gl)
{
    copy_read_backs(in_flight, gl);
    kiln_timers_read(&in_flight->timers, in_flight->drawing);
}

void kiln_in_flight_idle(kiln_in_flight *in_flight)
{
    idle_mapping(&in_flight->stream);
    idle_mapping(&in_flight->returns);
    for (size_t i = 0; i < KILN_LENGTH(in_flight->scratch); i++)
        idle_mapping(&in_flight->scratch[i]);
    kiln_array_clear(&in_flight->packed_texels);
}

void kiln_in_flight_finish(kiln_in_flight *in_flight)
{
    kiln_array_finish(&in_flight->read_backs);
    kiln_array_finish(&in_flight->packed_texels);
    kiln_array_finish(&in_flight->timers);
    kiln_loops_finish(&in_flight->loops);
    glDeleteBuffers(2, (GLuint[]){ in_flight->stream.name, in_flight->returns.name });
    for (size_t i = 0; i < KILN_LENGTH(in_flight->scratch); i++)
        glDeleteBuffers(1, &in_flight->scratch[i].name);
    *in_flight = (kiln_in_flight){ 0 };
}
