#include "replace.h"

#include "fail.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static kiln_status fail_to_write(int cause, kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_FILE, "cannot be written: %s", strerror(cause));
}

/* The path of `name` in the folder that holds `path`. */
static kiln_status beside(const char *path, const char *name, char out[PATH_MAX], kiln_error *err)
{
    const char *slash = strrchr(path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash - path) + 1 : 0;
    if (snprintf(out, PATH_MAX, "%.*s%s", folder_length, path, name) >= PATH_MAX)
        return fail_to_write(ENAMETOOLONG, err);
    return KILN_OK;
}

/* Unlike realpath, this follows a link to a file that is not there yet. */
static kiln_status follow_links(const char *path, char out[PATH_MAX], kiln_error *err)
{
    KILN_TRY(beside("", path, out, err));
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX] = "", next[PATH_MAX];
        if (readlink(out, link, sizeof link - 1) < 0)
            return KILN_OK;
        KILN_TRY(beside(out, link, next, err));
        memcpy(out, next, sizeof next);
    }
    return fail_to_write(ELOOP, err);
}

static bool is_stream(mode_t mode)
{
    return mode != 0 && !S_ISREG(mode);
}

/* Finds where the bytes will go, and the mode of what is there: 0 for nothing. */
static kiln_status locate(const char *path, char target[PATH_MAX], mode_t *mode, kiln_error *err)
{
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (!exists && errno != ENOENT)
        return fail_to_write(errno, err);
    *mode = exists ? info.st_mode : 0;
    if (S_ISDIR(*mode))
        return fail_to_write(EISDIR, err);
    /* A rename would get round the protection of a read-only file. */
    if (exists && access(path, W_OK) != 0)
        return fail_to_write(errno, err);
    if (is_stream(*mode))
        return KILN_OK;

    char folder[PATH_MAX];
    KILN_TRY(follow_links(path, target, err));
    KILN_TRY(beside(target, ".", folder, err));
    if (access(folder, W_OK | X_OK) != 0)
        return kiln_fail(err, KILN_ERR_FILE, "its folder cannot be written to: %s", strerror(errno));
    return KILN_OK;
}

/* Not mkstemp, whose file is private: a new picture's mode should come from the umask. */
static kiln_status open_temporary(kiln_replacement *file, mode_t old_mode, kiln_error *err)
{
    uint64_t unique;
    if (getrandom(&unique, sizeof unique, 0) != sizeof unique)
        return fail_to_write(errno, err);
    char name[32], path[PATH_MAX];
    snprintf(name, sizeof name, ".kiln-%016" PRIx64, unique);
    KILN_TRY(beside(file->path, name, path, err));
    file->stream = fopen(path, "wxe");
    if (!file->stream)
        return fail_to_write(errno, err);
    memcpy(file->temporary, path, sizeof path);
    /* File systems that have no modes refuse this, and then there is none to keep. */
    if (old_mode)
        (void)fchmod(fileno(file->stream), old_mode & ACCESSPERMS);
    return KILN_OK;
}

kiln_status kiln_replacement_check(const char *path, kiln_error *err)
{
    char target[PATH_MAX];
    mode_t mode;
    return locate(path, target, &mode, err);
}

kiln_status kiln_replacement_init(kiln_replacement *file, const char *path, kiln_error *err)
{
    *file = (kiln_replacement){ 0 };
    mode_t mode;
    KILN_TRY(locate(path, file->path, &mode, err));
    if (!is_stream(mode))
        return open_temporary(file, mode, err);
    file->stream = fopen(path, "we");
    return file->stream ? KILN_OK : fail_to_write(errno, err);
}

kiln_status kiln_replacement_commit(kiln_replacement *file, kiln_error *err)
{
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return fail_to_write(errno, err);
    int closed = fclose(file->stream);
    file->stream = NULL;
    if (closed != 0 || (file->temporary[0] && rename(file->temporary, file->path) != 0))
        return fail_to_write(errno, err);
    file->temporary[0] = 0;
    return KILN_OK;
}

void kiln_replacement_finish(kiln_replacement *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->temporary[0])
        unlink(file->temporary);
    *file = (kiln_replacement){ 0 };
}
