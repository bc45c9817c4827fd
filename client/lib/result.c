/* result.c: a frame's result. Its images point into the message that brought them, or into shared memory. */
#include "client.h"
#include "format.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t view, output;
    kiln_image image;
    void *copy; /* the pixels, if the message did not hold them aligned */
} result_image;

struct kiln_result {
    kiln_reply reply;
    kiln_timings timings;
    KILN_ARRAY(result_image) images;
    KILN_ARRAY(kiln_stats) stats;
    KILN_ARRAY(kiln_pick) picks;
};

static kiln_status add_image(kiln_result *result, const kiln_image_record *record, kiln_error *err)
{
    const kiln_blob pixels = kiln_reply_part(&result->reply, 1 + result->images.count);
    if (!pixels.size || record->width > KILN_MAX_SIDE || record->height > KILN_MAX_SIDE ||
        pixels.size != (size_t)record->width * record->height * kiln_pixel_bytes(record->format))
        return kiln_fail(err, KILN_ERR_PROTOCOL, "the daemon sent %zu bytes for an image of %ux%u",
                         pixels.size, record->width, record->height);
    result_image *image = kiln_array_push(&result->images);
    if (!image)
        return kiln_fail_memory(err);
    *image = (result_image){ record->view,
                             record->output,
                             { record->width, record->height, record->format, (void *)pixels.data },
                             NULL };
    if ((uintptr_t)pixels.data % sizeof(float) == 0)
        return KILN_OK;
    image->image.pixels = image->copy = malloc(pixels.size);
    if (!image->copy)
        return kiln_fail_memory(err);
    memcpy(image->copy, pixels.data, pixels.size);
    return KILN_OK;
}

/* Records and fields that a newer daemon adds are passed over. */
static kiln_status read_records(kiln_result *result, kiln_error *err)
{
    for (kiln_blob rest = kiln_reply_part(&result->reply, 0); rest.size;) {
        kiln_record record;
        KILN_TRY(kiln_record_next(&rest, &record, err));
        for (size_t i = 0; i < record.count; i++) {
            union {
                kiln_timings timings;
                kiln_image_record image;
                kiln_stats stats;
                kiln_pick pick;
            } item;
            KILN_RECORD_PEEK(&item, &record, i);
            if (record.type == KILN_RECORD_TIMINGS)
                result->timings = item.timings;
            if (record.type == KILN_RECORD_IMAGE)
                KILN_TRY(add_image(result, &item.image, err));
            if (record.type == KILN_RECORD_STATS && !kiln_array_append(&result->stats, &item.stats, 1))
                return kiln_fail_memory(err);
            if (record.type == KILN_RECORD_PICK && !kiln_array_append(&result->picks, &item.pick, 1))
                return kiln_fail_memory(err);
        }
    }
    return KILN_OK;
}

bool kiln_result_was_dropped(kiln_blob body)
{
    kiln_timings timings = { 0 };
    for (kiln_record record; body.size && !kiln_record_next(&body, &record, NULL);)
        if (record.type == KILN_RECORD_TIMINGS && record.count)
            KILN_RECORD_PEEK(&timings, &record, 0);
    return timings.dropped;
}

kiln_status kiln_result_create(kiln_reply *reply, kiln_result **out, kiln_error *err)
{
    kiln_result *result = calloc(1, sizeof *result);
    if (!result) {
        kiln_reply_finish(reply);
        return kiln_fail_memory(err);
    }
    result->reply = *reply;
    kiln_status status = read_records(result, err);
    if (status)
        kiln_result_destroy(result);
    else
        *out = result;
    return status;
}

const kiln_image *kiln_result_image(const kiln_result *result, uint32_t view, kiln_output output)
{
    kiln_array_for_each(const result_image, image, &result->images)
        if (image->view == view && image->output == output)
            return &image->image;
    return NULL;
}

const kiln_stats *kiln_result_stats(const kiln_result *result, uint32_t view)
{
    kiln_array_for_each(const kiln_stats, stats, &result->stats)
        if (stats->view == view)
            return stats;
    return NULL;
}

const kiln_pick *kiln_result_pick(const kiln_result *result, uint32_t view)
{
    kiln_array_for_each(const kiln_pick, pick, &result->picks)
        if (pick->view == view)
            return pick;
    return NULL;
}

const kiln_timings *kiln_result_timings(const kiln_result *result)
{
    return &result->timings;
}

void kiln_result_destroy(kiln_result *result)
{
    if (!result)
        return;
    kiln_array_for_each(result_image, image, &result->images)
        free(image->copy);
    kiln_array_finish(&result->images);
    kiln_array_finish(&result->stats);
    kiln_array_finish(&result->picks);
    kiln_reply_finish(&result->reply);
    free(result);
}
