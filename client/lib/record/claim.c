#include "claim.h"
#include "file.h"
#include "recording_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACL_ATTRIBUTE "system.posix_acl_access"

/* The path may be a link or a device, or mean another file since the program changed its folder. */
static bool is_named(int file, const char *path)
{
    struct stat named, held;
    return lstat(path, &named) == 0 && fstat(file, &held) == 0 && S_ISREG(named.st_mode) &&
           named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

static bool is_recording(int file)
{
    kiln_file_head head;
    return pread(file, head.magic, sizeof head.magic, 0) == sizeof head.magic &&
           memcmp(head.magic, KILN_FILE_MAGIC, sizeof head.magic) == 0;
}

/* ---- Locks ---- */

static kiln_status fail_as_busy(const char *path, kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_BUSY, "%s: another client is recording to it", path);
}

static void unlock_and_close(int file)
{
    flock(file, LOCK_UN); /* a forked child would keep the lock */
    close(file);
}

/* ---- Taking a file ---- */

/* KILN_ERR_BUSY if the file is another's. One with content is not opened, since it may be read-only. */
static kiln_status take(kiln_claim *claim, const char *path, mode_t mode, kiln_error *err)
{
    if (kiln_recording_file_has_content(path))
        return fail_as_busy(path, err);
    const bool created = access(path, F_OK) != 0;
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, mode);
    if (file < 0)
        return kiln_recording_file_fail(path, err);
    const bool is_free = kiln_recording_file_lock(file) && !kiln_recording_file_has_content(path);
    if (!is_free || !(claim->path = strdup(path))) {
        close(file);
        return is_free ? kiln_fail_memory(err) : fail_as_busy(path, err);
    }
    claim->file = file;
    claim->created = created;
    return KILN_OK;
}

static kiln_status take_numbered(kiln_claim *claim, const char *path, uint32_t number, mode_t mode,
                                 kiln_error *err)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    const int stem = (int)(dot && dot != name ? (size_t)(dot - path) : strlen(path));
    char *numbered;
    if (asprintf(&numbered, "%.*s.%u%s", stem, path, number, path + stem) < 0)
        return kiln_fail_memory(err);
    const kiln_status status = take(claim, numbered, mode, err);
    free(numbered);
    return status;
}

/* What the old file granted to its group is not passed on to another group. File systems that have no
 * permissions refuse all this, and then there are none to keep. */
static void copy_permissions(const char *from, int to)
{
    struct stat old;
    if (stat(from, &old) != 0)
        return;
    const bool same_group = fchown(to, old.st_uid, old.st_gid) == 0 || fchown(to, -1, old.st_gid) == 0;
    char acl[4096];
    const ssize_t size = getxattr(from, ACL_ATTRIBUTE, acl, sizeof acl);
    if (same_group && size > 0)
        fsetxattr(to, ACL_ATTRIBUTE, acl, size, 0);
    else
        fremovexattr(to, ACL_ATTRIBUTE); /* the folder's default */
    fchmod(to, old.st_mode & (same_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
}

kiln_status kiln_claim_next(kiln_claim *claim, const char *path, bool inherit, kiln_error *err)
{
    kiln_status status = take(claim, path, DEFFILEMODE, err);
    if (status != KILN_ERR_BUSY)
        return status;
    for (uint32_t number = 2; status == KILN_ERR_BUSY; number++)
        status = take_numbered(claim, path, number, inherit ? S_IRUSR | S_IWUSR : DEFFILEMODE, err);
    if (!status && inherit)
        copy_permissions(path, claim->file);
    return status;
}

static kiln_status check_replaceable(int old_file, const char *path, kiln_error *err)
{
    if (old_file < 0)
        return kiln_recording_file_fail(path, err);
    if (!kiln_recording_file_lock(old_file))
        return fail_as_busy(path, err);
    if (!is_recording(old_file))
        return kiln_fail(err, KILN_ERR_FILE,
                         "%s: it is not a Kiln recording; remove it, or record to another name", path);
    return KILN_OK;
}

/* One that is in no folder, such as a memfd, has no name for another to take. */
static kiln_status empty_in_place(const char *path, kiln_error *err)
{
    const int file = open(path, O_RDWR | O_CLOEXEC);
    kiln_status status = check_replaceable(file, path, err);
    if (!status && ftruncate(file, 0) != 0)
        status = kiln_recording_file_fail(path, err);
    if (file >= 0)
        unlock_and_close(file);
    return status;
}

kiln_status kiln_claim_replace(kiln_claim *claim, const char *path, kiln_error *err)
{
    struct stat info;
    if (kiln_recording_file_has_content(path) && stat(path, &info) == 0 && info.st_nlink == 0)
        KILN_TRY(empty_in_place(path, err));
    if (!kiln_recording_file_has_content(path))
        return take(claim, path, DEFFILEMODE, err);
    claim->replaces = realpath(path, NULL);
    claim->old_file = claim->replaces ? open(path, O_RDWR | O_CLOEXEC) : -1; /* so not if it is read-only */
    KILN_TRY(check_replaceable(claim->old_file, path, err));
    return kiln_claim_next(claim, claim->replaces, true, err);
}

/* ---- Letting it go ---- */

kiln_status kiln_claim_commit(const kiln_claim *claim, kiln_error *err)
{
    if (!claim->replaces)
        return KILN_OK;
    if (kiln_recording_file_has_content(claim->replaces) &&
        !(is_named(claim->old_file, claim->replaces) && is_recording(claim->old_file)))
        return kiln_fail(err, KILN_ERR_FILE,
                         "%s: another file has been saved there since the recording began", claim->replaces);
    return kiln_recording_file_rename(claim->file, claim->path, claim->replaces, err);
}

void kiln_claim_finish(kiln_claim *claim, bool discard)
{
    if (claim->path) {
        /* An empty file that the user made is emptied again, to keep its permissions. */
        if (discard && is_named(claim->file, claim->path) &&
            (claim->created || ftruncate(claim->file, 0) != 0))
            unlink(claim->path);
        unlock_and_close(claim->file);
    }
    if (claim->replaces && claim->old_file >= 0)
        unlock_and_close(claim->old_file);
    free(claim->path);
    free(claim->replaces);
    *claim = (kiln_claim){ 0 };
}
