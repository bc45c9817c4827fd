#include "mounts.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A mod's folder sits beside that of the game that it changes. */
static const char *const base_games[] = { "id1", "baseq3", "baseoa" };

static int capital(unsigned char c)
{
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

int kiln_compare_names(const char *a, const char *b)
{
    for (; *a && capital(*a) == capital(*b); a++)
        b++;
    return capital(*a) - capital(*b);
}

static int compare_last_first(const void *a, const void *b)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    const int order = kiln_compare_names(second, first);
    return order ? order : strcmp(second, first);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static kiln_status add(kiln_form *form, kiln_buffer *mounts, const char *folder, bool is_guess,
                       kiln_error *err)
{
    kiln_mount mount = { .folder = folder, .is_guess = is_guess };
    if (kiln_archive_prefix(folder))
        KILN_TRY(kiln_archive_hold(folder, &mount.archive, err));
    if (!kiln_form_push(form, mounts, &mount, sizeof mount, "mounts"))
        kiln_archive_release(mount.archive);
    return KILN_OK;
}

/* A zip is left out: it is a download, and no game would read it. */
static bool is_game_archive(const char *name)
{
    return name[0] != '.' && kiln_archive_is_name(name, strlen(name)) &&
           strcasecmp(strrchr(name, '.'), ".zip") != 0;
}

/* The loose files, and then the archives from the last to the first. Says whether it has any archives. */
static bool add_folder(kiln_form *form, kiln_buffer *mounts, const char *folder, bool is_guess)
{
    kiln_buffer names = { 0 }, archives = { 0 };
    kiln_file_list(folder, &names);
    KILN_EACH_NAME(name, &names)
        if (is_game_archive(name))
            kiln_form_push(form, &archives, &name, sizeof name, "archives");
    const size_t count = KILN_COUNT(char *, &archives);
    if (count)
        qsort(archives.data, count, sizeof(char *), compare_last_first);
    add(form, mounts, folder, is_guess && !count, NULL);
    KILN_EACH(const char *, name, &archives) {
        kiln_error problem;
        if (add(form, mounts, kiln_form_print(form, "%s%s/", folder, *name), false, &problem) != KILN_OK)
            kiln_form_warn(form, "%s%s is left out: %s", folder, *name, problem.message);
    }
    kiln_buffer_finish(&archives);
    kiln_buffer_finish(&names);
    return count;
}

void kiln_mounts_add(kiln_form *form, kiln_buffer *mounts, const char *path)
{
    const char *folder = kiln_form_print(form, "%s%s", path, *basename(path) ? "/" : "");
    struct stat status;
    kiln_error problem;
    if (kiln_archive_prefix(folder)) {
        if (add(form, mounts, folder, false, &problem) != KILN_OK)
            kiln_form_fail(form, problem.code, "%s cannot be mounted: %s", path, problem.message);
    } else if (stat(path, &status) != 0) {
        kiln_form_fail(form, KILN_ERR_FILE, "%s cannot be mounted: %s", path, strerror(errno));
    } else if (!S_ISDIR(status.st_mode)) {
        kiln_form_fail(form, KILN_ERR_FILE, "%s cannot be mounted: use a folder, .pk3, .pk4, .pak or .zip",
                       path);
    } else {
        add_folder(form, mounts, folder, false);
    }
}

/* The deepest folder of the path that exists is resolved, and the rest is kept as it is. */
static const char *make_absolute(kiln_form *form, const char *path)
{
    const char *whole = kiln_form_print(form, "%s%s", path[0] == '/' ? "" : "./", path);
    char real[PATH_MAX];
    for (int length = (int)strnlen(whole, PATH_MAX); length-- > 0;) {
        char front[PATH_MAX + 1];
        if (whole[length] == '/' && snprintf(front, sizeof front, "%.*s", length + 1, whole) > 0 &&
            is_folder(front) && realpath(front, real))
            return kiln_form_print(form, "%s%s", real[1] ? real : "", whole + length);
    }
    return "";
}

static void add_base_games(kiln_form *form, kiln_buffer *mounts, const char *folder, const char *rest)
{
    for (size_t i = 0; i < KILN_LENGTH(base_games); i++) {
        const char *game = kiln_form_print(form, "%s%s/", folder, base_games[i]);
        const char *step = game + strlen(folder);
        if (strncmp(rest, step, strlen(step)) != 0 && is_folder(game))
            add_folder(form, mounts, game, false);
    }
}

/* A model that a later archive replaces goes with the skins and the animations of its own. */
static void favour_own_archive(kiln_form *form, kiln_buffer *mounts, size_t first, const char *own,
                               const char *name)
{
    bool is_listed = false, is_replaced = false;
    for (size_t i = first; i < KILN_COUNT(kiln_mount, mounts) && !is_listed; i++) {
        const char *folder = KILN_AT(kiln_mount, mounts, i)->folder;
        is_listed = strcmp(folder, own) == 0;
        char *rival = is_listed ? NULL : kiln_file_find(kiln_form_print(form, "%s%s", folder, name));
        is_replaced = is_replaced || rival;
        free(rival);
    }
    if ((is_listed && !is_replaced) || add(form, mounts, own, false, NULL) != KILN_OK || !kiln_form_ok(form))
        return;
    const size_t last = KILN_COUNT(kiln_mount, mounts) - 1;
    kiln_mount *all = mounts->data;
    const kiln_mount favourite = all[last];
    memmove(all + first + 1, all + first, (last - first) * sizeof *all);
    all[first] = favourite;
}

const char *kiln_mounts_add_above(kiln_form *form, kiln_buffer *mounts)
{
    const char *path = make_absolute(form, form->path), *name = NULL;
    const int inside = (int)kiln_archive_prefix(path);
    const size_t first = KILN_COUNT(kiln_mount, mounts);
    for (int slash = (int)strlen(path); slash-- > 0;) {
        if (path[slash] != '/' || (inside && slash == inside))
            continue;
        const char *folder = kiln_form_print(form, "%.*s", slash + 1, path), *rest = path + slash + 1;
        const bool is_past_root = name;
        if (inside && slash > inside)
            add(form, mounts, folder, true, NULL);
        else if (!is_past_root && add_folder(form, mounts, folder, true))
            name = rest;
        if (!inside || slash < inside)
            add_base_games(form, mounts, folder, rest);
        if (is_past_root)
            break;
    }
    if (!inside)
        return name;
    favour_own_archive(form, mounts, first, kiln_form_print(form, "%.*s/", inside, path), path + inside + 1);
    return path + inside + 1;
}

void kiln_mounts_finish(kiln_buffer *mounts)
{
    KILN_EACH(kiln_mount, mount, mounts)
        kiln_archive_release(mount->archive);
    kiln_buffer_finish(mounts);
}
