/* recording.c: opening a file, and making its outline from the heads of its entries. */
#include "recording.h"
#include "codec.h"
#include "limit.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

kiln_status kiln_recording_fail(uint64_t offset, const char *fault, kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_FILE,
                     "the recording is damaged at byte %" PRIu64 ": %s; a copy cut off there plays up to it",
                     offset, fault);
}

static kiln_status read_at(const kiln_recording *recording, uint64_t offset, void *out, size_t size,
                           kiln_error *err)
{
    const ssize_t count = pread(recording->file, out, size, (off_t)offset);
    if (count != (ssize_t)size)
        return kiln_fail(err, KILN_ERR_FILE, "cannot read the recording: %s",
                         count < 0 ? strerror(errno) : "it has shrunk since it was opened");
    return KILN_OK;
}

kiln_status kiln_recording_load(const kiln_recording *recording, uint64_t offset, const kiln_entry *entry,
                                kiln_buffer *out, kiln_error *err)
{
    kiln_buffer_clear(out);
    if (!kiln_buffer_grow(out, entry->stored_bytes))
        return kiln_fail_memory(err);
    KILN_TRY(read_at(recording, offset + recording->head.entry_head_bytes, out->data, out->size, err));
    if (kiln_file_check(out->data, out->size) != entry->payload_check)
        return kiln_recording_fail(offset, "an entry does not match its checksum", err);
    return KILN_OK;
}

static kiln_status read_head(kiln_recording *recording, kiln_error *err)
{
    struct stat info;
    recording->file = open(recording->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (recording->file < 0 || fstat(recording->file, &info) != 0)
        return kiln_fail(err, KILN_ERR_FILE, "%s", strerror(errno));
    if (!S_ISREG(info.st_mode))
        return kiln_fail(err, KILN_ERR_FILE, "it is not a file");
    recording->file_bytes = info.st_size;
    kiln_file_head *head = &recording->head;
    if (recording->file_bytes >= sizeof *head)
        KILN_TRY(read_at(recording, 0, head, sizeof *head, err));
    if (memcmp(head->magic, KILN_FILE_MAGIC, sizeof head->magic) != 0)
        return kiln_fail(err, KILN_ERR_FILE, info.st_size ? "it is not a Kiln recording" : "it is empty");
    if (head->least_version > KILN_FILE_VERSION || head->protocol > KILN_PROTOCOL_VERSION)
        return kiln_fail(
            err, KILN_ERR_UNSUPPORTED,
            "it needs a newer Kiln: it has format %u and protocol %u, and this one knows %d and %d",
            head->least_version, head->protocol, KILN_FILE_VERSION, KILN_PROTOCOL_VERSION);
    if (head->entry_head_bytes < sizeof(kiln_entry) || head->entry_head_bytes > KILN_MAX_ENTRY_HEAD_BYTES)
        return kiln_fail(err, KILN_ERR_FILE, "the recording's header is damaged");
    return KILN_OK;
}

/* Gives kind 0 where the file stops short. A machine that loses power can leave zeros there. */
static kiln_status read_entry(const kiln_recording *recording, uint64_t offset, kiln_entry *out,
                              kiln_error *err)
{
    static const char zeros[KILN_MAX_ENTRY_HEAD_BYTES];
    char head[KILN_MAX_ENTRY_HEAD_BYTES] = { 0 };
    const size_t size = recording->head.entry_head_bytes;
    if (offset + size <= recording->file_bytes)
        KILN_TRY(read_at(recording, offset, head, size, err));
    memcpy(out, head, sizeof *out);
    if (memcmp(head, zeros, size) == 0)
        return KILN_OK;
    if (out->head_check != kiln_entry_check(head, size))
        return kiln_recording_fail(offset, "an entry does not match its checksum", err);
    const size_t limit = out->kind == KILN_ENTRY_ABOUT || out->kind == KILN_ENTRY_EVENT
                             ? KILN_MAX_NOTE_BYTES
                             : KILN_MAX_ENTRY_BYTES;
    if (out->bytes > limit || out->stored_bytes > ZSTD_COMPRESSBOUND(limit))
        return kiln_fail(err, KILN_ERR_LIMIT, "the entry at byte %" PRIu64 " has %u bytes; the limit is %zu",
                         offset, KILN_MAX(out->bytes, out->stored_bytes), limit);
    KILN_TRY(kiln_limit_unpacked(out->bytes, err));
    if (offset + size + out->stored_bytes > recording->file_bytes)
        out->kind = 0;
    return KILN_OK;
}

static kiln_status read_about(kiln_recording *recording, uint64_t offset, const kiln_entry *entry,
                              kiln_error *err)
{
    kiln_buffer text = { 0 };
    kiln_status status = kiln_recording_load(recording, offset, entry, &text, err);
    if (!status && kiln_json_parse((kiln_blob){ text.data, text.size }, &recording->about, NULL))
        status = kiln_recording_fail(offset, "its description is not JSON", err);
    kiln_buffer_finish(&text);
    return status;
}

static int by_request(const void *key, const void *item)
{
    const uint32_t a = *(const uint32_t *)key, b = ((const kiln_outlined_request *)item)->entry.request;
    return kiln_request_is_after(a, b) - kiln_request_is_after(b, a);
}

/* The earlier request that an entry speaks of, or NULL. */
static kiln_outlined_request *find_request(const kiln_recording *recording, const kiln_entry *entry)
{
    const size_t count = recording->requests.count;
    return count ? bsearch(&entry->request, recording->requests.items, count, sizeof(kiln_outlined_request),
                           by_request)
                 : NULL;
}

static void mark_outcome(kiln_recording *recording, const kiln_entry *outcome)
{
    kiln_outlined_request *request = find_request(recording, outcome);
    if (request)
        *(outcome->kind == KILN_ENTRY_REFUSED ? &request->refused : &request->dropped) = true;
}

/* Settings are written when the client hears of them, which is after the frame that they apply to. */
static kiln_status keep(kiln_recording *recording, kiln_outlined_request found, kiln_error *err)
{
    const kiln_outlined_request *frame =
        found.entry.kind == KILN_ENTRY_SETTINGS ? find_request(recording, &found.entry) : NULL;
    found.refused = found.entry.views > KILN_MAX_VIEWS; /* even if the client never heard so */
    found.after = frame ? frame->after : recording->requests.count;
    kiln_outlined_request_array *list =
        found.entry.kind == KILN_ENTRY_REQUEST ? &recording->requests : &recording->events;
    return kiln_array_append(list, &found, 1) ? KILN_OK : kiln_fail_memory(err);
}

static int by_effect(const void *left, const void *right)
{
    const kiln_outlined_request *a = left, *b = right;
    if (a->after != b->after)
        return a->after > b->after ? 1 : -1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Kinds that a later release adds are passed over: it raises least_version if they matter. */
static kiln_status read_outline(kiln_recording *recording, kiln_error *err)
{
    for (uint64_t offset = sizeof recording->head;;) {
        kiln_outlined_request found = { .offset = offset };
        const kiln_entry *entry = &found.entry;
        KILN_TRY(read_entry(recording, offset, &found.entry, err));
        recording->info.cut_short = !entry->kind;
        if (!entry->kind || entry->kind == KILN_ENTRY_END)
            return KILN_OK;
        if (entry->kind == KILN_ENTRY_ABOUT && !recording->about)
            KILN_TRY(read_about(recording, offset, entry, err));
        if (entry->kind == KILN_ENTRY_REQUEST || entry->kind == KILN_ENTRY_EVENT ||
            entry->kind == KILN_ENTRY_SETTINGS)
            KILN_TRY(keep(recording, found, err));
        if (entry->kind == KILN_ENTRY_REFUSED || entry->kind == KILN_ENTRY_DROPPED)
            mark_outcome(recording, entry);
        offset += (uint64_t)recording->head.entry_head_bytes + entry->stored_bytes;
    }
}

static double ms_between(uint64_t earlier_us, uint64_t later_us)
{
    return later_us > earlier_us ? 1e-3 * (double)(later_us - earlier_us) : 0;
}

static kiln_status list_frames(kiln_recording *recording, kiln_error *err)
{
    kiln_recording_info *info = &recording->info;
    kiln_entry before = { 0 };
    kiln_array_for_each(const kiln_outlined_request, request, &recording->requests) {
        const kiln_entry *entry = &request->entry;
        info->seconds = 1e-6 * (double)entry->at_us;
        info->refused += request->refused;
        info->dropped += request->dropped;
        if (!entry->views)
            continue;
        const double own_ms = ms_between(before.own_us, entry->own_us);
        const kiln_recorded_frame frame = { .at_ms = ms_between(0, entry->at_us),
                                            .own_ms = own_ms,
                                            .work_ms =
                                                fmin(own_ms, ms_between(before.work_us, entry->work_us)),
                                            .views = entry->views };
        before = *entry;
        if (!request->refused && !request->dropped && !kiln_array_append(&recording->frames, &frame, 1))
            return kiln_fail_memory(err);
    }
    info->frames = recording->frames.count;
    return KILN_OK;
}

static const char *about_text(const kiln_recording *recording, const char *key)
{
    const char *text = json_string_value(json_object_get(recording->about, key));
    return text ? text : "";
}

static kiln_status read_file(kiln_recording *recording, kiln_error *err)
{
    KILN_TRY(read_head(recording, err));
    KILN_TRY(read_outline(recording, err));
    if (recording->events.count)
        qsort(recording->events.items, recording->events.count, sizeof(kiln_outlined_request), by_effect);
    recording->info.staged = json_is_true(json_object_get(recording->about, "staged"));
    recording->info.client = about_text(recording, "client");
    recording->info.version = about_text(recording, "version");
    recording->info.device = about_text(recording, "device");
    return list_frames(recording, err);
}

kiln_status kiln_recording_open(const char *path, kiln_recording **out, kiln_error *err)
{
    *out = NULL;
    if (!path)
        return kiln_fail(err, KILN_ERR_INVALID, "the recording's path is NULL");
    kiln_recording *recording = malloc(sizeof *recording);
    if (!recording)
        return kiln_fail_memory(err);
    *recording = (kiln_recording){ .file = -1, .path = strdup(path) };
    const kiln_status status = recording->path ? read_file(recording, err) : kiln_fail_memory(err);
    if (status) {
        kiln_error_prefix(err, "%s: ", path);
        kiln_recording_close(recording);
        return status;
    }
    *out = recording;
    return KILN_OK;
}

const kiln_recording_info *kiln_recording_get_info(const kiln_recording *recording)
{
    return &recording->info;
}

const kiln_recorded_frame *kiln_recording_get_frame(const kiln_recording *recording, uint32_t index)
{
    return index < recording->info.frames ? &recording->frames.items[index] : NULL;
}

void kiln_recording_close(kiln_recording *recording)
{
    if (!recording)
        return;
    if (recording->file >= 0)
        close(recording->file);
    json_decref(recording->about);
    kiln_array_finish(&recording->requests);
    kiln_array_finish(&recording->events);
    kiln_array_finish(&recording->frames);
    free(recording->path);
    free(recording);
}
