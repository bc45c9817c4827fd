/* checksums.c: the layouts are those of PKWARE's APPNOTE, section 4.3. */
#include "checksums.h"

#include <errno.h>
#include <libdeflate.h>
#include <string.h>
#include <unistd.h>

enum { END_BYTES = 22, END_SIZE_AT = 12, MAX_COMMENT_BYTES = 65535 };
enum { END64_BYTES = 56 + 20 /* with its locator */, END64_SIZE_AT = 40 };
enum { ENTRY_BYTES = 46, ENTRY_CRC_AT = 16, ENTRY_LENGTHS_AT = 28 };

static uint64_t number_at(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    while (size--)
        number = number << 8 | bytes[size];
    return number;
}

/* The bytes before `end`, or none. */
static kiln_file read_before(const kiln_source *source, uint64_t end, uint64_t size)
{
    kiln_file file = { 0 };
    if (kiln_file_allocate(size, end, &file, NULL) != KILN_OK ||
        TEMP_FAILURE_RETRY(pread(source->fd, file.bytes, size, end - size)) != (ssize_t)size)
        kiln_file_finish(&file);
    return file;
}

/* It lies just before the records that end the file, which give its size. */
static kiln_file read_directory(const kiln_source *source)
{
    const uint64_t size = source->status.st_size;
    kiln_file tail = read_before(source, size, KILN_MIN(size, END64_BYTES + END_BYTES + MAX_COMMENT_BYTES));
    ptrdiff_t at = (ptrdiff_t)tail.size - END_BYTES;
    while (at >= 0 && memcmp(tail.bytes + at, "PK\5\6", 4) != 0)
        at--;
    uint64_t bytes = at >= 0 ? number_at(tail.bytes + at + END_SIZE_AT, 4) : 0;
    if (at >= END64_BYTES && memcmp(tail.bytes + at - END64_BYTES, "PK\6\6", 4) == 0) {
        at -= END64_BYTES;
        bytes = number_at(tail.bytes + at + END64_SIZE_AT, 8);
    }
    const uint64_t end = size - tail.size + at;
    kiln_file_finish(&tail);
    return read_before(source, end, bytes);
}

/* A pak may end with a zip that is one of its files. */
static bool is_pak(const kiln_source *source)
{
    char magic[4];
    return pread(source->fd, magic, sizeof magic, 0) == sizeof magic &&
           memcmp(magic, "PACK", sizeof magic) == 0;
}

void kiln_checksums_read(const kiln_source *source, kiln_checksum_array *checksums)
{
    kiln_file directory = is_pak(source) ? (kiln_file){ 0 } : read_directory(source);
    size_t at = 0;
    while (at + ENTRY_BYTES <= directory.size && memcmp(directory.bytes + at, "PK\1\2", 4) == 0) {
        const uint8_t *entry = directory.bytes + at, *lengths = entry + ENTRY_LENGTHS_AT;
        const uint32_t checksum = number_at(entry + ENTRY_CRC_AT, 4);
        if (!kiln_array_append(checksums, &checksum, 1))
            break;
        at += ENTRY_BYTES + number_at(lengths, 2) + number_at(lengths + 2, 2) + number_at(lengths + 4, 2);
    }
    if (at != directory.size) /* a partial list would refuse sound files */
        kiln_array_finish(checksums);
    kiln_file_finish(&directory);
}

bool kiln_checksums_match(const kiln_checksum_array *checksums, kiln_file file)
{
    if (!checksums->count)
        return true;
    const uint32_t own = libdeflate_crc32(0, file.bytes, file.size);
    kiln_array_for_each(const uint32_t, checksum, checksums)
        if (*checksum == own)
            return true;
    return false;
}
