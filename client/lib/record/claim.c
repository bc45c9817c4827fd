#include "claim.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_content(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size;
}

/* KILN_ERR_BUSY if the file is another's. */
static kiln_status lock(int file, const char *path, bool replace, kiln_error *err)
{
    if (file >= 0 &&
        ((flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || (!replace && has_content(path))))
        return kiln_fail(err, KILN_ERR_BUSY, "%s: another client is recording to it", path);
    if (file < 0 || (has_content(path) && ftruncate(file, 0) != 0))
        return kiln_fail(err, KILN_ERR_FILE, "%s: cannot write the recording: %s", path, strerror(errno));
    return KILN_OK;
}

/* Takes the path. One that is passed over is not opened, since it may be read-only. */
static kiln_status take(kiln_claim *claim, char *path, bool replace, kiln_error *err)
{
    if (!path)
        return kiln_fail_memory(err);
    const bool passed = !replace && has_content(path);
    const int file = passed ? -1 : open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    const kiln_status status = passed ? KILN_ERR_BUSY : lock(file, path, replace, err);
    if (!status) {
        *claim = (kiln_claim){ file, path };
        return KILN_OK;
    }
    if (file >= 0)
        close(file);
    free(path);
    return status;
}

kiln_status kiln_claim_replace(kiln_claim *claim, const char *path, kiln_error *err)
{
    return take(claim, strdup(path), true, err);
}

static char *numbered(const char *path, uint32_t number)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    const int stem = (int)(dot && dot != name ? (size_t)(dot - path) : strlen(path));
    char *text;
    return asprintf(&text, "%.*s.%u%s", stem, path, number, path + stem) < 0 ? NULL : text;
}

kiln_status kiln_claim_next(kiln_claim *claim, const char *path, kiln_error *err)
{
    kiln_status status = take(claim, strdup(path), false, err);
    for (uint32_t number = 2; status == KILN_ERR_BUSY; number++)
        status = take(claim, numbered(path, number), false, err);
    return status;
}

void kiln_claim_finish(kiln_claim *claim, bool discard)
{
    /* The path may be a link or a device, or mean another file since the program changed its folder. */
    struct stat named, held;
    if (discard && lstat(claim->path, &named) == 0 && fstat(claim->file, &held) == 0 &&
        S_ISREG(named.st_mode) && named.st_dev == held.st_dev && named.st_ino == held.st_ino)
        unlink(claim->path);
    flock(claim->file, LOCK_UN); /* a forked child would keep the lock */
    close(claim->file);
    free(claim->path);
    claim->file = -1;
    claim->path = NULL;
}
