#include "store.h"

#include "fail.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define WRITING ".kiln-writing"

/* ---- Reading. Baselines arrive with other people's changes, so a link in one may lead anywhere. ---- */

static bool is_link(const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0 && S_ISLNK(info.st_mode);
}

static kiln_status check_not_link(const kiln_store *store, const char *inner, kiln_error *err)
{
    kiln_disk_path path;
    KILN_TRY(kiln_disk_join(path, store->folder, inner, err));
    return is_link(path)
               ? kiln_fail(err, KILN_ERR_FILE, "%s is a link, which no baseline has; remove it", path)
               : KILN_OK;
}

static kiln_status inner_path(const kiln_store *store, const char *inner, const char *file,
                              kiln_disk_path out, kiln_error *err)
{
    kiln_disk_path folder;
    KILN_TRY(kiln_disk_join(folder, store->folder, inner, err));
    return kiln_disk_join(out, folder, file, err);
}

static kiln_status locate(const kiln_store *store, const char *file, kiln_disk_path out, kiln_error *err)
{
    KILN_TRY(inner_path(store, KILN_STORE_COMMITTED, file, out, err));
    return kiln_disk_has(out) ? KILN_OK : kiln_disk_join(out, store->folder, file, err);
}

/* The one that is in place, whatever .new holds. `path` gets its file. */
static kiln_index_state read_committed(const kiln_store *store, kiln_disk_path path, json_t **out,
                                       kiln_error *why)
{
    kiln_disk_join(path, store->folder, KILN_INDEX_FILE, NULL);
    kiln_index_state state = kiln_index_read(path, out, why);
    if (state != KILN_INDEX_ABSENT)
        return state;
    kiln_disk_join(path, store->folder, KILN_INDEX_OF_PYTHON, NULL);
    state = kiln_index_read(path, out, why);
    return state == KILN_INDEX_FOREIGN ? KILN_INDEX_ABSENT : state;
}

static kiln_status read_index(kiln_store *store, kiln_error *err)
{
    kiln_disk_path path;
    KILN_TRY(inner_path(store, KILN_STORE_COMMITTED, KILN_INDEX_FILE, path, err));
    json_decref(store->index);
    store->state = kiln_index_read(path, &store->index, &store->why);
    if (store->state == KILN_INDEX_ABSENT)
        store->state = read_committed(store, path, &store->index, &store->why);
    return KILN_OK;
}

/* As when a build system has made links of them all. */
static bool is_kept_with_index(const kiln_store *store, const char *path)
{
    kiln_disk_path index, real_index, real;
    json_t *unused;
    read_committed(store, index, &unused, NULL);
    json_decref(unused);
    if (!realpath(path, real) || !realpath(index, real_index))
        return false;
    return kiln_disk_store_length(real) || strcmp(dirname(real), dirname(real_index)) == 0;
}

kiln_status kiln_store_read(const kiln_store *store, const char *file, kiln_image *out, kiln_error *err)
{
    kiln_disk_path path;
    KILN_TRY(locate(store, file, path, err));
    if (is_link(path) && !is_kept_with_index(store, path))
        return kiln_fail(err, KILN_ERR_FILE, "%s is a link out of the baseline, and is left unread", path);
    return kiln_image_read(path, KILN_IMAGE_IDS, out, err);
}

/* ---- Ending a change ---- */

static kiln_status remove_file(const char *folder, const char *file, kiln_error *err)
{
    kiln_disk_path path;
    KILN_TRY(kiln_disk_join(path, folder, file, err));
    return unlink(path) == 0 || errno == ENOENT ? KILN_OK : kiln_disk_fail(path, "removed", err);
}

static kiln_status remove_pictures(const kiln_store *store, const json_t *index, const json_t *kept,
                                   kiln_error *err)
{
    const char *name;
    const json_t *entry;
    json_object_foreach(json_object_get(index, "pictures"), name, entry)
        if (!kiln_index_has_file(kept, kiln_index_file(index, name)))
            KILN_TRY(remove_file(store->folder, kiln_index_file(index, name), err));
    return KILN_OK;
}

/* Removes the index that is in place, after those of its pictures that `kept` lacks. */
static kiln_status remove_committed(const kiln_store *store, const json_t *kept, kiln_error *err)
{
    kiln_disk_path path;
    json_t *old;
    const kiln_index_state state = read_committed(store, path, &old, NULL);
    const kiln_status status = remove_pictures(store, old, kept, err);
    json_decref(old);
    return status || state == KILN_INDEX_ABSENT ? status : remove_file("", path, err);
}

static kiln_status move_into_place(const kiln_store *store, const char *file, kiln_error *err)
{
    kiln_disk_path from, to;
    KILN_TRY(inner_path(store, KILN_STORE_COMMITTED, file, from, err));
    KILN_TRY(kiln_disk_join(to, store->folder, file, err));
    return rename(from, to) == 0 || errno == ENOENT ? KILN_OK : kiln_disk_fail(to, "replaced", err);
}

static kiln_status commit_new(const kiln_store *store, kiln_error *err)
{
    kiln_disk_path committed, index;
    KILN_TRY(kiln_disk_join(committed, store->folder, KILN_STORE_COMMITTED, err));
    KILN_TRY(kiln_disk_join(index, committed, KILN_INDEX_FILE, err));
    if (!store->index || !kiln_disk_has(committed))
        return KILN_OK;
    if (kiln_disk_has(index))
        KILN_TRY(remove_committed(store, store->index, err));
    const char *name;
    const json_t *entry;
    json_object_foreach(json_object_get(store->index, "pictures"), name, entry)
        KILN_TRY(move_into_place(store, kiln_index_file(store->index, name), err));
    KILN_TRY(move_into_place(store, KILN_INDEX_FILE, err));
    return rmdir(committed) == 0 ? KILN_OK : kiln_disk_fail(committed, "removed", err);
}

static kiln_status discard_unfinished(const kiln_store *store, kiln_error *err)
{
    kiln_disk_path writing;
    KILN_TRY(kiln_disk_join(writing, store->folder, WRITING, err));
    DIR *folder = opendir(writing);
    if (!folder)
        return KILN_OK;
    for (const struct dirent *entry; (entry = readdir(folder));)
        remove_file(writing, entry->d_name, NULL);
    closedir(folder);
    return rmdir(writing) == 0 ? KILN_OK : kiln_disk_fail(writing, "removed", err);
}

/* ---- Opening ---- */

/* A file system that has no locks goes without. */
static kiln_status lock(kiln_store *store, bool is_writer, kiln_error *err)
{
    while ((store->lock = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0) {
        struct stat info;
        while (flock(store->lock, is_writer ? LOCK_EX : LOCK_SH) != 0 && errno == EINTR)
            continue;
        if (fstat(store->lock, &info) != 0 || info.st_nlink > 0)
            return KILN_OK;
        close(store->lock); /* whoever had it has removed it */
    }
    return errno == ENOENT || errno == ENOTDIR ? KILN_OK : kiln_disk_fail(store->folder, "read", err);
}

kiln_status kiln_store_open(kiln_store *store, bool is_writer, kiln_error *err)
{
    KILN_TRY(lock(store, is_writer, err));
    if (store->lock < 0)
        return KILN_OK;
    KILN_TRY(check_not_link(store, WRITING, err));
    KILN_TRY(check_not_link(store, KILN_STORE_COMMITTED, err));
    KILN_TRY(read_index(store, err));
    if (!is_writer)
        return KILN_OK;
    KILN_TRY(discard_unfinished(store, err));
    return commit_new(store, err);
}

void kiln_store_close(kiln_store *store)
{
    if (store->lock >= 0) {
        flock(store->lock, LOCK_UN); /* a forked child may have the descriptor too */
        close(store->lock);
    }
    json_decref(store->index);
    store->lock = -1;
    store->index = NULL;
}

/* ---- Writing ---- */

kiln_status kiln_store_make(kiln_store *store, kiln_error *err)
{
    if (store->lock >= 0)
        return KILN_OK;
    /* Another case's removal may take an empty folder above it, between two steps of the first try. */
    if (kiln_disk_make_folders(store->folder, NULL))
        KILN_TRY(kiln_disk_make_folders(store->folder, err));
    return kiln_store_open(store, true, err);
}

static bool holds(const char *path, const kiln_store_file *file)
{
    FILE *in = fopen(path, "re");
    size_t same = 0;
    while (in && same < file->size && getc_unlocked(in) == ((const uint8_t *)file->bytes)[same])
        same++;
    if (in)
        fclose(in);
    return same == file->size;
}

/* A damaged index no longer says which files are its own, so there they all count as such. */
static kiln_status check_not_users(const kiln_store *store, const kiln_store_file *file, kiln_error *err)
{
    kiln_disk_path path;
    KILN_TRY(kiln_disk_join(path, store->folder, file->name, err));
    if (store->state == KILN_INDEX_DAMAGED || kiln_index_has_file(store->index, file->name) ||
        !kiln_disk_has(path) || holds(path, file))
        return KILN_OK;
    return kiln_fail(
        err, KILN_ERR_FILE,
        "%s is not part of the baseline, and is left as it is; move it, or keep the baselines elsewhere",
        path);
}

static kiln_status write_files(const char *folder, const json_t *index, const kiln_store_file *files,
                               size_t count, kiln_error *err)
{
    KILN_TRY(kiln_disk_make_folders(folder, err));
    for (size_t i = 0; i <= count; i++) {
        kiln_disk_path path;
        KILN_TRY(kiln_disk_join(path, folder, i < count ? files[i].name : KILN_INDEX_FILE, err));
        FILE *file = fopen(path, "we");
        if (!file)
            return kiln_disk_fail(path, "written", err);
        if (i < count)
            fwrite(files[i].bytes, 1, files[i].size, file);
        else
            kiln_index_write(index, file);
        KILN_TRY(kiln_disk_close(file, path, err));
    }
    return KILN_OK;
}

kiln_status kiln_store_write(kiln_store *store, const json_t *index, const kiln_store_file *changed,
                             size_t count, kiln_error *err)
{
    kiln_disk_path writing, committed;
    KILN_TRY(kiln_disk_join(writing, store->folder, WRITING, err));
    KILN_TRY(kiln_disk_join(committed, store->folder, KILN_STORE_COMMITTED, err));
    for (size_t i = 0; i < count; i++)
        KILN_TRY(check_not_users(store, &changed[i], err));
    kiln_status status = write_files(writing, index, changed, count, err);
    if (!status && rename(writing, committed) != 0)
        status = kiln_disk_fail(committed, "written", err);
    if (status) {
        discard_unfinished(store, NULL);
        return status;
    }
    KILN_TRY(read_index(store, err));
    return commit_new(store, err);
}

kiln_status kiln_store_remove(const kiln_store *store, size_t kept, kiln_error *err)
{
    KILN_TRY(remove_committed(store, NULL, err));
    kiln_disk_path path;
    memcpy(path, store->folder, sizeof path);
    for (char *slash; strlen(path) > kept && rmdir(path) == 0 && (slash = strrchr(path, '/'));)
        *slash = '\0';
    return KILN_OK;
}
