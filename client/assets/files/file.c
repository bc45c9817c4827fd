#include "file.h"

#include "archive.h"
#include "limit.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static kiln_status fail_to_read(kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_FILE, "cannot be read: %s", strerror(errno));
}

kiln_status kiln_file_allocate(size_t size, size_t max_bytes, kiln_file *out, kiln_error *err)
{
    if (size == 0)
        return kiln_fail(err, KILN_ERR_FILE, "the file is empty");
    if (size > max_bytes)
        return kiln_fail(err, KILN_ERR_LIMIT, "the file is too large: %zu bytes, and the limit is %zu", size,
                         max_bytes);
    KILN_TRY(kiln_limit_unpacked(size, err));
    *out = (kiln_file){ malloc(size + 1), size };
    if (!out->bytes)
        return kiln_fail_memory(err);
    out->bytes[size] = 0;
    return KILN_OK;
}

/* A copy and not a mapping, which would raise SIGBUS if an editor saved over the file meanwhile. */
static kiln_status read_all(int fd, size_t max_bytes, kiln_file *out, kiln_error *err)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return fail_to_read(err);
    if (S_ISDIR(info.st_mode))
        return kiln_fail(err, KILN_ERR_FILE, "is a directory, not a file");
    if (!S_ISREG(info.st_mode))
        return kiln_fail(err, KILN_ERR_FILE, "is a pipe or a device, not a regular file");
    KILN_TRY(kiln_file_allocate((size_t)info.st_size, max_bytes, out, err));
    for (size_t done = 0; done < out->size;) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, out->bytes + done, out->size - done));
        if (got < 0)
            return fail_to_read(err);
        if (got == 0)
            return kiln_fail(err, KILN_ERR_FILE, "the file was truncated while it was being read");
        done += (size_t)got;
    }
    return KILN_OK;
}

static kiln_status read_loose(const char *path, size_t max_bytes, kiln_file *out, kiln_error *err)
{
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fail_to_read(err);
    const kiln_status status = read_all(fd, max_bytes, out, err);
    close(fd);
    return status;
}

kiln_status kiln_file_read(const char *path, size_t max_bytes, kiln_file *out, kiln_error *err)
{
    *out = (kiln_file){ 0 };
    const kiln_status status =
        (kiln_archive_prefix(path) ? kiln_archive_read : read_loose)(path, max_bytes, out, err);
    if (status != KILN_OK) {
        kiln_file_finish(out);
        kiln_error_prefix(err, "%s: ", path);
    }
    return status;
}

char *kiln_file_find(const char *path)
{
    struct stat info;
    if (kiln_archive_prefix(path))
        return kiln_archive_find(path);
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) ? strdup(path) : NULL;
}

char *kiln_file_make_absolute(const char *path)
{
    char front[PATH_MAX], real[PATH_MAX], *whole = NULL;
    for (int length = (int)strnlen(path, PATH_MAX - sizeof "."); length >= 0; length--) {
        if (length && path[length - 1] != '/')
            continue;
        snprintf(front, sizeof front, "%.*s.", length, path);
        if (realpath(front, real))
            return asprintf(&whole, "%s/%s", real[1] ? real : "", path + length) < 0 ? NULL : whole;
    }
    return NULL;
}

void kiln_file_list(const char *folder, kiln_buffer *names)
{
    if (kiln_archive_prefix(folder)) {
        kiln_archive_list(folder, names);
        return;
    }
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            kiln_buffer_append(names, entry->d_name, strlen(entry->d_name) + 1);
    closedir(entries);
}

void kiln_file_finish(kiln_file *file)
{
    free(file->bytes);
    *file = (kiln_file){ 0 };
}
