#include "destination.h"
#include "recording_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <kiln/record.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A recording, an empty file or none. */
static kiln_status check_replaceable(const char *path, kiln_error *err)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return errno == ENOENT ? KILN_OK : kiln_recording_file_fail(path, err);
    kiln_recording *old = NULL;
    if ((info.st_size || !S_ISREG(info.st_mode)) && kiln_recording_open(path, &old, err))
        return cli_fail(err, err->code, "%s; remove it, or give -o another name", err->message);
    kiln_recording_close(old);
    return KILN_OK;
}

static kiln_status open_locked(const char *path, int *file, kiln_error *err)
{
    *file = open(path, O_RDWR | O_CLOEXEC);
    if (*file < 0)
        return kiln_recording_file_fail(path, err);
    if (!kiln_recording_file_lock(*file))
        return cli_fail(err, KILN_ERR_BUSY, "%s: a client is still recording to it", path);
    return KILN_OK;
}

/* ---- Listing the files ---- */

/* Whether `found` is the name itself, or that with a number before its extension. */
static bool is_numbered_name(const char *name, const char *found)
{
    const char *dot = strrchr(name, '.');
    const size_t stem = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    if (strncmp(found, name, stem) != 0)
        return false;
    const size_t digits = found[stem] == '.' ? strspn(found + stem + 1, "0123456789") : 0;
    return strcmp(found, name) == 0 || (digits && strcmp(found + stem + 1 + digits, name + stem) == 0);
}

static int by_number(const struct dirent **a, const struct dirent **b)
{
    const int longer = (int)strlen((*a)->d_name) - (int)strlen((*b)->d_name);
    return longer ? longer : strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_listed(const cli_listing *files, const char *path)
{
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->paths[i], path) == 0)
            return true;
    return false;
}

/* Leaves out those that are empty or already `known`. */
static kiln_status list_numbered(const char *path, const cli_listing *known, cli_listing *out,
                                 kiln_error *err)
{
    const int folder_length = (int)(basename(path) - path);
    char found[PATH_MAX + NAME_MAX + 1];
    snprintf(found, sizeof found, "%.*s.", folder_length, path);
    struct dirent **entries;
    const int count = access(found, W_OK) == 0 ? scandir(found, &entries, NULL, by_number) : -1;
    if (count < 0)
        return kiln_recording_file_fail(path, err);
    bool complete = (out->paths = calloc(count + 1, sizeof *out->paths));
    for (int i = 0; i < count; i++) {
        snprintf(found, sizeof found, "%.*s%s", folder_length, path, entries[i]->d_name);
        if (complete && is_numbered_name(basename(path), entries[i]->d_name) && !is_listed(known, found) &&
            kiln_recording_file_has_content(found))
            complete = (out->paths[out->count++] = strdup(found));
        free(entries[i]);
    }
    free(entries);
    return complete ? KILN_OK : kiln_fail_memory(err);
}

static void free_listing(cli_listing *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->paths[i]);
    free(files->paths);
}

kiln_status cli_destination_init(cli_destination *to, const char *given, kiln_error *err)
{
    *to = (cli_destination){ .old_file = -1 };
    KILN_TRY(check_replaceable(given, err));
    struct stat info;
    if (lstat(given, &info) != 0 || !S_ISLNK(info.st_mode) || !realpath(given, to->path))
        snprintf(to->path, sizeof to->path, "%s", given);
    if (kiln_recording_file_has_content(to->path))
        KILN_TRY(open_locked(to->path, &to->old_file, err));
    return list_numbered(to->path, &(cli_listing){ 0 }, &to->before, err);
}

kiln_status cli_destination_collect(cli_destination *to, kiln_error *err)
{
    return list_numbered(to->path, &to->before, &to->made, err);
}

/* ---- Replacing the old one ---- */

static kiln_status rename_if_ended(const char *from, const char *to, kiln_error *err)
{
    int file;
    kiln_status status = open_locked(from, &file, err);
    if (!status)
        status = kiln_recording_file_rename(file, from, to, err);
    if (file >= 0)
        close(file);
    return status;
}

bool cli_destination_keeps_old(const cli_destination *to)
{
    return to->old_file >= 0 && !is_listed(&to->made, to->path);
}

kiln_status cli_destination_replace(cli_destination *to, kiln_error *err)
{
    if (to->old_file < 0)
        return KILN_OK;
    KILN_TRY(check_replaceable(to->path, err)); /* the command may have saved something else there */
    char *vacant = strdup(to->path);
    kiln_status status = vacant ? KILN_OK : kiln_fail_memory(err);
    for (size_t i = 0; !status && i < to->made.count; i++) {
        char *path = to->made.paths[i];
        if (!kiln_recording_file_has_frame(path))
            continue;
        status = rename_if_ended(path, vacant, err);
        if (!status) {
            to->made.paths[i] = vacant;
            vacant = path;
        }
    }
    free(vacant);
    return status;
}

void cli_destination_finish(cli_destination *to)
{
    if (to->old_file >= 0)
        close(to->old_file);
    free_listing(&to->before);
    free_listing(&to->made);
}
