/* recording_fuzzer.c: opens the input as a recording, and unpacks every request. Its checks are mended first,
 * or nearly every change would stop at them. */
#include "promise.h"
#include "record/recording.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_UNPACKED_BYTES = 16 << 20 }; /* the reader allows more than is quick */

static void mend_checks(char *bytes, size_t size)
{
    kiln_file_head head = { 0 };
    memcpy(&head, bytes, KILN_MIN(size, sizeof head));
    const size_t head_bytes = head.entry_head_bytes;
    kiln_entry entry;
    for (size_t at = sizeof head; head_bytes >= sizeof entry && at + head_bytes <= size;
         at += head_bytes + entry.stored_bytes) {
        memcpy(&entry, bytes + at, sizeof entry);
        if (entry.reserved) /* so that bad checks are tried too */
            continue;
        if (entry.bytes <= KILN_MAX_ENTRY_BYTES)
            entry.bytes %= MOST_UNPACKED_BYTES;
        if (entry.stored_bytes <= size - at - head_bytes)
            entry.payload_check = kiln_file_check(bytes + at + head_bytes, entry.stored_bytes);
        memcpy(bytes + at, &entry, sizeof entry);
        entry.head_check = kiln_entry_check(bytes + at, head_bytes);
        memcpy(bytes + at, &entry, sizeof entry);
    }
}

static void assert_within(kiln_blob part, const kiln_buffer *whole)
{
    const size_t at = (const char *)part.data - (const char *)whole->data;
    if (at > whole->size || part.size > whole->size - at)
        abort();
}

/* The reader must agree with the outline about every frame. */
static void read_frames(const kiln_recording *recording)
{
    kiln_reader reader = { .recording = recording };
    kiln_recorded_request request;
    kiln_error err;
    for (uint32_t frame = 0, views; frame < recording->info.frames; frame += views != 0) {
        if (kiln_reader_next(&reader, &request, &views, &err))
            break;
        if (views && views != kiln_recording_get_frame(recording, frame)->views)
            abort();
        if (request.type != KILN_MSG_EVENT)
            assert_within(request.body, &reader.payload);
        for (uint32_t i = 0; i < request.blobs.count; i++)
            assert_within(request.blobs.items[i], &reader.payload);
    }
    kiln_reader_finish(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *bytes = malloc(size + 1), path[32];
    const int file = memfd_create("recording", 0);
    memcpy(bytes, data, size);
    mend_checks(bytes, size);
    if (write(file, bytes, size) != (ssize_t)size)
        abort();
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    kiln_recording *recording;
    kiln_error err;
    if (!kiln_recording_open(path, &recording, &err))
        read_frames(recording);
    kiln_recording_close(recording);
    close(file);
    free(bytes);
    return 0;
}
