#include "file.h"

#include "fail.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static kiln_status fail_to_read(kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_FILE, "cannot be read: %s", strerror(errno));
}

static kiln_status measure(int fd, size_t max_bytes, size_t *size, kiln_error *err)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return fail_to_read(err);
    if (S_ISDIR(info.st_mode))
        return kiln_fail(err, KILN_ERR_FILE, "is a directory, not a file");
    if (!S_ISREG(info.st_mode))
        return kiln_fail(err, KILN_ERR_FILE, "is a pipe or a device, not a regular file");
    *size = (size_t)info.st_size;
    if (*size == 0)
        return kiln_fail(err, KILN_ERR_FILE, "the file is empty");
    if (*size > max_bytes)
        return kiln_fail(err, KILN_ERR_LIMIT, "the file is too large: %zu bytes, and the limit is %zu", *size,
                         max_bytes);
    return KILN_OK;
}

/* A copy and not a mapping, which would raise SIGBUS if an editor saved over the file meanwhile. */
static kiln_status read_all(int fd, size_t max_bytes, kiln_file *out, kiln_error *err)
{
    size_t size;
    KILN_TRY(measure(fd, max_bytes, &size, err));
    out->bytes = malloc(size + 1);
    if (!out->bytes)
        return kiln_fail_memory(err);
    while (out->size < size) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, out->bytes + out->size, size - out->size));
        if (got < 0)
            return fail_to_read(err);
        if (got == 0)
            return kiln_fail(err, KILN_ERR_FILE, "the file was truncated while it was being read");
        out->size += (size_t)got;
    }
    out->bytes[size] = 0;
    return KILN_OK;
}

kiln_status kiln_file_read(const char *path, size_t max_bytes, kiln_file *out, kiln_error *err)
{
    *out = (kiln_file){ 0 };
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    kiln_status status = fd < 0 ? fail_to_read(err) : read_all(fd, max_bytes, out, err);
    if (fd >= 0)
        close(fd);
    if (status != KILN_OK) {
        kiln_file_finish(out);
        kiln_error_prefix(err, "%s: ", path);
    }
    return status;
}

void kiln_file_finish(kiln_file *file)
{
    free(file->bytes);
    *file = (kiln_file){ 0 };
}
