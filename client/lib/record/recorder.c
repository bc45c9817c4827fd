#include "recorder.h"
#include "claim.h"
#include "client.h"
#include "clock.h"
#include "writer.h"

#include <errno.h>
#include <kiln/record.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

struct kiln_recorder {
    kiln_claim claim;
    kiln_writer writer;
    pid_t owner;
    bool by_environment;
    atomic_bool has_frames;
    LIST_ENTRY(kiln_recorder) open;

    double start_ms, own_ms, work_ms;
    double resumed_ms, resumed_cpu_ms;
    pthread_t resumed_by;
};

/* ---- A program that exits without disconnecting still ends its recordings. ---- */

static LIST_HEAD(, kiln_recorder) open_recorders;
static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_open(void)
{
    pthread_mutex_lock(&open_lock);
}

static void unlock_open(void)
{
    pthread_mutex_unlock(&open_lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(lock_open, unlock_open, unlock_open);
}

/* One that drew nothing, such as a probe for a daemon, would only take the name that the user expects. */
static void release_file(kiln_recorder *recorder)
{
    if (recorder->claim.path)
        kiln_claim_finish(&recorder->claim, recorder->by_environment && !recorder->has_frames);
}

__attribute__((destructor)) static void end_open_recordings(void)
{
    kiln_recorder *recorder;
    lock_open();
    LIST_FOREACH(recorder, &open_recorders, open) {
        if (recorder->owner != getpid())
            continue;
        kiln_writer_end(&recorder->writer, NULL);
        release_file(recorder);
    }
    unlock_open();
}

/* ---- Starting and stopping ---- */

/* Settings that the daemon already has shape the pictures as much as those that the client changes. */
static kiln_status describe(kiln_client *client, const kiln_connect_desc *desc, char **out, kiln_error *err)
{
    json_t *settings = NULL, *state = NULL;
    kiln_status status = kiln_request_call(client, KILN_MSG_SETTINGS, json_object(), &settings, err);
    if (!status)
        status = kiln_request_call(client, KILN_MSG_STATUS, json_object(), &state, err);
    json_t *about = json_pack(
        "{s:o, s:s, s:O?, s:o?}", "client",
        kiln_json_text(desc->name ? desc->name : program_invocation_short_name), "version", KILN_VERSION,
        "device", json_object_get(json_object_get(state, "device"), "renderer"), "settings", settings);
    *out = status ? NULL : json_dumps(about, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(about);
    json_decref(state);
    return status || *out ? status : kiln_fail_memory(err);
}

static kiln_status open_file(kiln_recorder *recorder, const char *path, const char *about, kiln_error *err)
{
    KILN_TRY((recorder->by_environment ? kiln_claim_next : kiln_claim_replace)(&recorder->claim, path, err));
    KILN_TRY(kiln_writer_start(&recorder->writer, recorder->claim.file, recorder->claim.path, err));
    kiln_writer_add(&recorder->writer, (kiln_entry){ .kind = KILN_ENTRY_ABOUT },
                    &(kiln_blob){ about, strlen(about) }, 1);
    const kiln_status status = kiln_writer_flush(&recorder->writer, err);
    if (status)
        kiln_writer_finish(&recorder->writer);
    else if (strcmp(path, recorder->claim.path) != 0)
        fprintf(stderr, "kiln: %s is taken, so this client is recorded to %s, if it draws\n", path,
                recorder->claim.path);
    return status;
}

kiln_status kiln_recorder_start(kiln_client *client, const kiln_connect_desc *desc, kiln_error *err)
{
    const char *path = desc->record ? desc->record : secure_getenv("KILN_RECORD");
    if (!path || !*path)
        return KILN_OK;
    kiln_recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder)
        return kiln_fail_memory(err);
    recorder->owner = getpid();
    recorder->by_environment = !desc->record;
    char *about;
    kiln_status status = describe(client, desc, &about, err);
    if (!status)
        status = open_file(recorder, path, about, err);
    free(about);
    if (status) {
        release_file(recorder);
        free(recorder);
        return status;
    }
    lock_open();
    LIST_INSERT_HEAD(&open_recorders, recorder, open);
    unlock_open();
    recorder->start_ms = kiln_now_ms();
    kiln_recorder_resume(recorder, NULL);
    client->link.recorder = recorder;
    return KILN_OK;
}

kiln_status kiln_record_stop(kiln_client *client, kiln_error *err)
{
    kiln_recorder *recorder = client->link.recorder;
    client->link.recorder = NULL;
    if (!recorder || recorder->owner != getpid()) /* a forked child has the file, but not the thread */
        return KILN_OK;
    lock_open();
    LIST_REMOVE(recorder, open);
    unlock_open();
    const kiln_status status = kiln_writer_end(&recorder->writer, err);
    kiln_writer_finish(&recorder->writer);
    release_file(recorder);
    free(recorder);
    return status;
}

/* ---- Traffic ---- */

static uint32_t count_views(kiln_blob body)
{
    uint32_t views = 0;
    for (kiln_record record; body.size && !kiln_record_next(&body, &record, NULL);)
        views += record.type == KILN_RECORD_VIEW ? record.count : 0;
    return views;
}

static bool was_dropped(kiln_blob body)
{
    kiln_timings timings = { 0 };
    for (kiln_record record; body.size && !kiln_record_next(&body, &record, NULL);)
        if (record.type == KILN_RECORD_TIMINGS && record.count)
            memcpy(&timings, record.items, KILN_MIN(record.stride, sizeof timings));
    return timings.dropped;
}

void kiln_recorder_request(kiln_recorder *recorder, const kiln_header *header, kiln_blob body,
                           const kiln_blobs *blobs)
{
    if (!recorder || recorder->owner != getpid())
        return;
    kiln_recorder_pause(recorder);
    const uint32_t count = 1 + (blobs ? blobs->count : 0);
    uint32_t sizes[2 + KILN_MAX_BLOBS] = { count };
    kiln_blob parts[2 + KILN_MAX_BLOBS] = { { sizes, (1 + count) * sizeof *sizes } };
    for (uint32_t i = 1; i <= count; i++) {
        parts[i] = i == 1 ? body : blobs->items[i - 2];
        sizes[i] = parts[i].size;
    }
    const kiln_entry entry = { .kind = KILN_ENTRY_REQUEST,
                               .type = header->type,
                               .request = header->request,
                               .views = header->type == KILN_MSG_FRAME ? count_views(body) : 0,
                               .at_us = (uint64_t)(1e3 * (kiln_now_ms() - recorder->start_ms)),
                               .own_us = (uint64_t)(1e3 * recorder->own_ms),
                               .work_us = (uint64_t)(1e3 * recorder->work_ms) };
    if (entry.views)
        recorder->has_frames = true;
    kiln_writer_add(&recorder->writer, entry, parts, 1 + count);
    kiln_recorder_resume(recorder, NULL);
}

/* The daemon sizes a window's target, so a replay needs these. What the user types is never kept. */
static bool is_resize(kiln_blob body)
{
    json_t *event = NULL;
    kiln_json_parse(body, &event, NULL);
    const char *type = json_string_value(json_object_get(event, "type"));
    const bool resize = type && strcmp(type, "resize") == 0;
    json_decref(event);
    return resize;
}

/* What the client is about to learn is put in the file first, so that a crash that it causes is recorded. */
static void note_reply(kiln_writer *writer, const kiln_reply *reply)
{
    const uint32_t request = reply->header.request;
    const kiln_blob body = kiln_reply_part(reply, 0);
    if (reply->header.type == KILN_MSG_ERROR) {
        kiln_writer_add(writer, (kiln_entry){ .kind = KILN_ENTRY_REFUSED, .request = request }, &body, 1);
        kiln_writer_flush(writer, NULL);
    } else if (reply->header.type == KILN_MSG_RESULT && was_dropped(body)) {
        kiln_writer_add(writer, (kiln_entry){ .kind = KILN_ENTRY_DROPPED, .request = request }, NULL, 0);
    } else if (reply->header.type == KILN_MSG_RESULT) {
        kiln_writer_await(writer, request);
    } else if (reply->header.type == KILN_MSG_EVENT && is_resize(body)) {
        kiln_writer_add(writer, (kiln_entry){ .kind = KILN_ENTRY_EVENT }, &body, 1);
    }
}

void kiln_recorder_pause(kiln_recorder *recorder)
{
    if (!recorder)
        return;
    const double own_ms = kiln_now_ms() - recorder->resumed_ms;
    const bool same_thread = pthread_equal(recorder->resumed_by, pthread_self());
    const double work_ms =
        same_thread ? kiln_clock_ms(CLOCK_THREAD_CPUTIME_ID) - recorder->resumed_cpu_ms : own_ms;
    recorder->own_ms += own_ms;
    recorder->work_ms += fmax(0, work_ms);
}

void kiln_recorder_resume(kiln_recorder *recorder, const kiln_reply *reply)
{
    if (!recorder)
        return;
    if (reply && recorder->owner == getpid())
        note_reply(&recorder->writer, reply);
    recorder->resumed_by = pthread_self();
    recorder->resumed_cpu_ms = kiln_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    recorder->resumed_ms = kiln_now_ms();
}
