#include "archive.h"

#include "checksums.h"
#include "fail.h"
#include "library.h"
#include "source.h"
#include "text.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXTENSION_BYTES = 4 };

struct kiln_archive {
    kiln_archive *next;
    size_t users;
    kiln_checksum_array checksums;
    char name[128]; /* of the mount and of its folder: it tells this state of this file from any other */
};

/* One call's use of an archive. The lock is held from its start to its end. */
typedef struct {
    kiln_source source;
    kiln_archive *archive;
    const char *entry;
} visit;

/* Guards these, and keeps a fork from catching PhysicsFS with its own locks taken. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static kiln_archive *mounted;
static kiln_physfs physfs;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void guard_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

/* Not strncasecmp: images are read in the host program's locale. */
static bool same_letters(const char *a, const char *b, size_t length)
{
    while (length && kiln_ascii_lower(a[length - 1]) == kiln_ascii_lower(b[length - 1]))
        length--;
    return !length;
}

/* Whether the first `length` bytes of a name end as an archive's does. */
static bool is_archive_name(const char *name, size_t length)
{
    static const char *const extensions[] = { ".pk3", ".pk4", ".pak", ".zip" };
    for (size_t i = 0; length > EXTENSION_BYTES && i < KILN_LENGTH(extensions); i++)
        if (same_letters(name + length - EXTENSION_BYTES, extensions[i], EXTENSION_BYTES))
            return true;
    return false;
}

size_t kiln_archive_prefix(const char *path)
{
    for (const char *slash = path; (slash = strpbrk(slash, "/\\")) && slash - path < PATH_MAX; slash++) {
        if (!is_archive_name(path, slash - path))
            continue;
        char front[PATH_MAX];
        struct stat status;
        snprintf(front, sizeof front, "%.*s", (int)(slash - path), path);
        if (stat(front, &status) == 0 && S_ISREG(status.st_mode))
            return slash - path;
    }
    return 0;
}

static kiln_status mount(const kiln_archive *wanted, kiln_error *err)
{
    if (!mounted)
        KILN_TRY(kiln_physfs_start(&physfs, err));
    kiln_archive *archive = malloc(sizeof *archive);
    PHYSFS_Io *stream = kiln_source_new_stream();
    if (archive && stream && physfs.mountIo(stream, wanted->name, wanted->name, 1)) {
        *archive = *wanted;
        archive->next = mounted;
        mounted = archive;
        return KILN_OK;
    }
    free(archive);
    if (stream)
        stream->destroy(stream);
    if (!mounted)
        physfs.deinit();
    return kiln_fail(err, KILN_ERR_FILE, "the archive is cut off, damaged, or neither a zip nor a Quake pak");
}

static kiln_status share_mount(visit *v, const char *extension, kiln_error *err)
{
    const struct stat *s = &v->source.status;
    kiln_archive wanted = { 0 };
    snprintf(wanted.name, sizeof wanted.name, "%lx-%lx-%lx-%lx-%lx%s", s->st_dev, s->st_ino, s->st_size,
             s->st_ctim.tv_sec, s->st_ctim.tv_nsec, strcasecmp(extension, ".pak") == 0 ? ".pak" : ".zip");
    for (v->archive = mounted; v->archive && strcmp(v->archive->name, wanted.name) != 0;)
        v->archive = v->archive->next;
    if (!v->archive) {
        KILN_TRY(mount(&wanted, err));
        v->archive = mounted;
        kiln_checksums_read(&v->source, &mounted->checksums);
    }
    v->archive->users++;
    return KILN_OK;
}

static void leave_mount(kiln_archive *archive)
{
    if (--archive->users)
        return;
    kiln_archive **link = &mounted;
    while (*link != archive)
        link = &(*link)->next;
    *link = archive->next;
    physfs.unmount(archive->name);
    kiln_array_finish(&archive->checksums);
    free(archive);
    if (!mounted)
        physfs.deinit();
}

static kiln_status start_visit(visit *v, const char *path, kiln_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    const size_t length = kiln_archive_prefix(path);
    char front[PATH_MAX];
    snprintf(front, sizeof front, "%.*s", (int)length, path);
    if (!kiln_source_open(&v->source, front))
        return kiln_fail(err, KILN_ERR_FILE, "the archive cannot be read: %s", strerror(errno));
    v->entry = path + length + 1;
    take_lock();
    const kiln_status status = share_mount(v, front + length - EXTENSION_BYTES, err);
    if (status != KILN_OK) {
        drop_lock();
        kiln_source_close(&v->source);
    }
    return status;
}

static void end_visit(visit *v)
{
    leave_mount(v->archive);
    drop_lock();
    kiln_source_close(&v->source);
}

kiln_status kiln_archive_hold(const char *path, kiln_archive **out, kiln_error *err)
{
    visit v;
    *out = NULL;
    KILN_TRY(start_visit(&v, path, err));
    v.archive->users++;
    *out = v.archive;
    end_visit(&v);
    return KILN_OK;
}

void kiln_archive_release(kiln_archive *archive)
{
    if (!archive)
        return;
    take_lock();
    leave_mount(archive);
    drop_lock();
}

/* Gives PhysicsFS's name for the entry, with no empty steps, "." or "..". */
static bool name_entry(const visit *v, char name[PATH_MAX])
{
    char *end = stpcpy(name, v->archive->name);
    if (strlen(v->entry) >= PATH_MAX - sizeof v->archive->name - 1)
        return false;
    for (const char *step = v->entry; *(step += strspn(step, "/\\"));) {
        const int length = (int)strcspn(step, "/\\");
        if (length == 2 && strncmp(step, "..", 2) == 0) {
            if (!(end = strrchr(name, '/')))
                return false;
            *end = '\0';
        } else if (length != 1 || *step != '.') {
            end += sprintf(end, "/%.*s", length, step);
        }
        step += length;
    }
    return true;
}

/* Respells the steps from `slash` on until the name is a file's. A zip may hold both Maps/ and maps/. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each step */
static bool respell(char *name, char *slash)
{
    PHYSFS_Stat status;
    if (physfs.stat(name, &status) && status.filetype != PHYSFS_FILETYPE_DIRECTORY)
        return true;
    if (!*slash)
        return false;
    *slash = '\0';
    char **siblings = physfs.enumerateFiles(name);
    *slash = '/';
    const size_t length = strcspn(slash + 1, "/");
    bool found = false;
    for (char **sibling = siblings; sibling && *sibling && !found; sibling++)
        if (strlen(*sibling) == length && same_letters(*sibling, slash + 1, length))
            found = respell(name, (char *)memcpy(slash + 1, *sibling, length) + length);
    physfs.freeList(siblings);
    return found;
}

static bool find_entry(const visit *v, char name[PATH_MAX])
{
    return name_entry(v, name) && respell(name, name + strlen(v->archive->name));
}

char *kiln_archive_find(const char *path)
{
    visit v;
    char name[PATH_MAX], *found = NULL;
    if (start_visit(&v, path, NULL) != KILN_OK)
        return NULL;
    if (find_entry(&v, name) &&
        asprintf(&found, "%.*s%s", (int)(v.entry - 1 - path), path, strchr(name, '/')) < 0)
        found = NULL;
    end_visit(&v);
    return found;
}

void kiln_archive_list(const char *path, kiln_buffer *names)
{
    visit v;
    char name[PATH_MAX];
    if (start_visit(&v, path, NULL) != KILN_OK)
        return;
    char **children = name_entry(&v, name) ? physfs.enumerateFiles(name) : NULL;
    for (char **child = children; child && *child; child++)
        kiln_buffer_append(names, *child, strlen(*child) + 1);
    physfs.freeList(children);
    end_visit(&v);
}

static kiln_status fail_entry(kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_FILE, "cannot be unpacked: %s", kiln_physfs_problem(&physfs));
}

static kiln_status unpack(const visit *v, PHYSFS_File *file, size_t max_bytes, kiln_file *out,
                          kiln_error *err)
{
    KILN_TRY(kiln_file_allocate(physfs.fileLength(file), max_bytes, out, err));
    drop_lock(); /* so that threads inflate side by side */
    const bool is_whole = physfs.readBytes(file, out->bytes, out->size) == (PHYSFS_sint64)out->size;
    const bool is_sound = is_whole && kiln_checksums_match(&v->archive->checksums, *out);
    take_lock();
    if (!is_whole)
        return fail_entry(err);
    return is_sound ? KILN_OK
                    : kiln_fail(err, KILN_ERR_FILE, "the archive is damaged: this file's checksum is wrong");
}

kiln_status kiln_archive_read(const char *path, size_t max_bytes, kiln_file *out, kiln_error *err)
{
    visit v;
    char name[PATH_MAX];
    KILN_TRY(start_visit(&v, path, err));
    const bool exists = find_entry(&v, name);
    PHYSFS_File *file = exists ? physfs.openRead(name) : NULL;
    const kiln_status status = file     ? unpack(&v, file, max_bytes, out, err)
                               : exists ? fail_entry(err)
                                        : kiln_fail(err, KILN_ERR_FILE, "the archive has no such file");
    if (file)
        physfs.close(file);
    end_visit(&v);
    return status;
}
