#include "recorder.h"
#include "claim.h"
#include "client.h"
#include "clock.h"
#include "recording_file.h"
#include "redact.h"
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

/* One that drew nothing, such as a probe for a daemon, must neither take the name that the user expects nor
 * replace a recording. Exiting and disconnecting report nothing, so stderr says what was not replaced. */
static kiln_status end_file(kiln_recorder *recorder, kiln_error *err)
{
    kiln_claim *claim = &recorder->claim;
    kiln_status status = kiln_writer_end(&recorder->writer, err);
    const bool discard = claim->replaces ? !kiln_recording_file_has_frame(claim->path)
                                         : recorder->by_environment && !recorder->has_frames;
    if (!status && !discard)
        status = kiln_claim_commit(claim, err);
    if (claim->replaces && (status || discard))
        fprintf(stderr, "kiln: %s is kept as it was; the new recording %s%s\n", claim->replaces,
                discard ? "holds no frame" : "is in ", discard ? "" : claim->path);
    kiln_claim_finish(claim, discard);
    return status;
}

__attribute__((destructor)) static void end_open_recordings(void)
{
    kiln_recorder *recorder;
    lock_open();
    LIST_FOREACH(recorder, &open_recorders, open) {
        if (recorder->owner == getpid())
            end_file(recorder, NULL);
    }
    unlock_open();
}

/* ---- Starting and stopping ---- */

/* Settings that the daemon already has shape the pictures as much as those that the client changes, and so do
 * those that others change later. A daemon that cannot report these refuses to watch. */
static kiln_status watch_settings(kiln_client *client, json_t **settings, kiln_error *err)
{
    static const char *const paths[] = { "shaders.folder", "remote.key", "remote.clients" };
    if (kiln_request_call(client, KILN_MSG_TUNE, json_pack("{s:b}", "watch", true), settings, NULL))
        KILN_TRY(kiln_request_call(client, KILN_MSG_SETTINGS, json_object(), settings, err));
    for (size_t i = 0; i < KILN_LENGTH(paths); i++)
        json_object_del(*settings, paths[i]);
    return KILN_OK;
}

static kiln_status describe(kiln_client *client, const kiln_connect_desc *desc, char **out, kiln_error *err)
{
    json_t *settings = NULL, *state = NULL;
    kiln_status status = watch_settings(client, &settings, err);
    if (!status)
        status = kiln_request_call(client, KILN_MSG_STATUS, json_object(), &state, err);
    json_t *about =
        json_pack("{s:o, s:s, s:O?, s:o?, s:b}", "client",
                  kiln_json_text(desc->name ? desc->name : program_invocation_short_name), "version",
                  KILN_VERSION, "device", json_object_get(json_object_get(state, "device"), "renderer"),
                  "settings", settings, "staged", desc->stage && *desc->stage);
    *out =
        status || !kiln_redact_json(about) ? NULL : json_dumps(about, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(about);
    json_decref(state);
    return status || *out ? status : kiln_fail_memory(err);
}

/* The process of `kiln record`, or 0. It gives the files their names, once the program has ended. */
static pid_t find_supervisor(const kiln_recorder *recorder)
{
    const char *pid = recorder->by_environment ? secure_getenv("KILN_RECORD_PID") : NULL;
    return pid ? (pid_t)strtol(pid, NULL, 10) : 0;
}

static kiln_status open_file(kiln_recorder *recorder, const char *path, const char *about, kiln_error *err)
{
    kiln_claim *claim = &recorder->claim;
    const pid_t supervisor = find_supervisor(recorder);
    KILN_TRY(recorder->by_environment ? kiln_claim_next(claim, path, supervisor, err)
                                      : kiln_claim_replace(claim, path, err));
    KILN_TRY(kiln_writer_start(&recorder->writer, claim->file, claim->path, supervisor, err));
    kiln_writer_add(&recorder->writer, (kiln_entry){ .kind = KILN_ENTRY_ABOUT },
                    &(kiln_blob){ about, strlen(about) }, 1);
    const kiln_status status = kiln_writer_flush(&recorder->writer, err);
    if (status)
        kiln_writer_finish(&recorder->writer);
    else if (claim->replaces)
        fprintf(stderr, "kiln: recording to %s, which replaces %s once it is complete\n", claim->path, path);
    else if (!supervisor && strcmp(path, claim->path) != 0)
        fprintf(stderr, "kiln: %s is taken, so this client is recorded to %s, if it draws\n", path,
                claim->path);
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
        kiln_claim_finish(&recorder->claim, true);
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
    const bool is_own = recorder && recorder->owner == getpid(); /* a forked child lacks the thread */
    if (is_own)
        kiln_client_drain(client, NULL); /* for what became of the last frames */
    client->link.recorder = NULL;
    if (!is_own)
        return KILN_OK;
    lock_open();
    LIST_REMOVE(recorder, open);
    unlock_open();
    const kiln_status status = end_file(recorder, err);
    kiln_writer_finish(&recorder->writer);
    free(recorder);
    return status;
}

/* ---- Traffic ---- */

/* A frame that only compiles has no picture, so it is kept as a request like any other. */
static uint32_t count_views(kiln_blob body)
{
    if (kiln_frame_flags(body) & KILN_FRAME_COMPILE_ONLY)
        return 0;
    uint32_t views = 0;
    for (kiln_record record; body.size && !kiln_record_next(&body, &record, NULL);)
        views += record.type == KILN_RECORD_VIEW ? record.count : 0;
    return views;
}

static void add_request(kiln_recorder *recorder, const kiln_header *header, kiln_blob body,
                        const kiln_blobs *blobs)
{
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
}

/* These change no picture, and the clipboard may hold a password. */
static bool is_left_out(kiln_message_type type)
{
    return type == KILN_MSG_CURSOR || type == KILN_MSG_CLIPBOARD_GET || type == KILN_MSG_CLIPBOARD_SET;
}

void kiln_recorder_request(kiln_recorder *recorder, const kiln_header *header, kiln_blob body,
                           const kiln_blobs *blobs)
{
    if (!recorder || recorder->owner != getpid() || is_left_out(header->type))
        return;
    kiln_recorder_pause(recorder);
    char *redacted = NULL;
    kiln_error error;
    if (header->type != KILN_MSG_FRAME && kiln_redact_body(body, &redacted, &error))
        kiln_writer_fail(&recorder->writer, error.message);
    else
        add_request(recorder, header, redacted ? (kiln_blob){ redacted, strlen(redacted) } : body,
                    header->type == KILN_MSG_MEASURE ? NULL : blobs); /* a string that is not drawn */
    free(redacted);
    kiln_recorder_resume(recorder, NULL);
}

/* Only those that shape pictures. What the user types is never kept. */
static void note_event(kiln_writer *writer, kiln_blob body)
{
    json_t *event = NULL;
    const char *type = "";
    json_int_t request = 0;
    kiln_json_parse(body, &event, NULL);
    json_unpack(event, "{s:s, s?I}", "type", &type, "request", &request);
    if (strcmp(type, "resize") == 0)
        kiln_writer_add(writer, (kiln_entry){ .kind = KILN_ENTRY_EVENT }, &body, 1);
    if (strcmp(type, "settings") == 0) {
        kiln_writer_add(writer, (kiln_entry){ .kind = KILN_ENTRY_SETTINGS, .request = request }, &body, 1);
        kiln_writer_flush(writer, NULL);
    }
    json_decref(event);
}

/* Without the message, which quotes labels and values. */
static void note_refusal(kiln_writer *writer, uint32_t request, kiln_blob body)
{
    json_t *error = NULL;
    const char *code = "";
    char text[64];
    kiln_json_parse(body, &error, NULL);
    json_unpack(error, "{s:s}", "code", &code);
    snprintf(text, sizeof text, "{\"code\":\"%.32s\"}", code);
    json_decref(error);
    kiln_writer_add(writer, (kiln_entry){ .kind = KILN_ENTRY_REFUSED, .request = request },
                    &(kiln_blob){ text, strlen(text) }, 1);
    kiln_writer_flush(writer, NULL);
}

/* What the client is about to learn is put in the file first, so that a crash that it causes is recorded. */
static void note_reply(kiln_writer *writer, const kiln_reply *reply)
{
    const uint32_t request = reply->header.request;
    const kiln_blob body = kiln_reply_part(reply, 0);
    if (reply->header.type == KILN_MSG_ERROR) {
        note_refusal(writer, request, body);
    } else if (reply->header.type == KILN_MSG_RESULT && kiln_result_was_dropped(body)) {
        kiln_writer_add(writer, (kiln_entry){ .kind = KILN_ENTRY_DROPPED, .request = request }, NULL, 0);
    } else if (reply->header.type == KILN_MSG_RESULT) {
        kiln_writer_await(writer, request);
    } else if (reply->header.type == KILN_MSG_EVENT) {
        note_event(writer, body);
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
