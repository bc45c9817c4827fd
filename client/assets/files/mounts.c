#include "mounts.h"

#include "fail.h"
#include "names.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A mod's folder sits beside that of the game that it changes. */
static const char *const base_games[] = { "id1", "baseq3", "baseoa" };

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static kiln_status add(kiln_mounts *mounts, const char *folder, bool is_guess, kiln_error *err)
{
    kiln_mount mount = { .folder = folder, .is_guess = is_guess };
    if (kiln_archive_prefix(folder))
        KILN_TRY(kiln_archive_hold(folder, &mount.archive, err));
    if (kiln_context_push(mounts->context, &mounts->list, &mount))
        return KILN_OK;
    kiln_archive_release(mount.archive);
    return kiln_fail_memory(err);
}

static void add_found_archive(kiln_mounts *mounts, const char *path)
{
    kiln_error problem;
    kiln_access_grant_archive(mounts->access, path);
    if (kiln_access_check(mounts->access, path, KILN_USE_DATA, &problem) != KILN_OK)
        kiln_context_report(mounts->context, KILN_OK, "an archive is left out: %s", problem.message);
    else if (add(mounts, kiln_context_print(mounts->context, "%s/", path), false, &problem) != KILN_OK)
        kiln_context_report(mounts->context, KILN_OK, "%s is left out: %s", path, problem.message);
}

/* The loose files, and then the archives from the last to the first. Says whether it has any archives. */
static bool add_folder(kiln_mounts *mounts, const char *folder, bool is_guess)
{
    kiln_buffer names = { 0 };
    kiln_string_array archives = { 0 };
    kiln_file_list(folder, &names);
    KILN_EACH_NAME(name, &names) {
        if (kiln_name_is_hidden(name) || !kiln_name_is_game_archive(name))
            continue;
        const char *path = kiln_context_print(mounts->context, "%s%s", folder, name);
        if (!is_folder(path))
            kiln_context_push(mounts->context, &archives, &path);
    }
    const size_t count = archives.count;
    if (count)
        qsort(archives.items, count, sizeof(char *), kiln_compare_last_first);
    add(mounts, folder, is_guess && !count, NULL);
    kiln_array_for_each(const char *, path, &archives)
        add_found_archive(mounts, *path);
    kiln_array_finish(&archives);
    kiln_buffer_finish(&names);
    return count;
}

kiln_status kiln_mounts_add(kiln_mounts *mounts, const char *path, kiln_error *err)
{
    const char *folder = kiln_context_print(mounts->context, "%s%s", path, *basename(path) ? "/" : "");
    if (kiln_archive_prefix(folder))
        return add(mounts, folder, false, err);
    if (access(path, F_OK) != 0)
        return kiln_fail(err, KILN_ERR_FILE, "%s", strerror(errno));
    if (is_folder(path))
        add_folder(mounts, folder, false);
    else if (!kiln_name_is_hidden(basename(path)))
        return kiln_fail(err, KILN_ERR_FILE, "use a folder, .pk3, .pk4, .pak or .zip");
    return KILN_OK;
}

/* Its folder may be a link to another copy of the game, but not to just anywhere. */
static void add_base_game(kiln_mounts *mounts, const char *folder, const char *game)
{
    char real[PATH_MAX];
    if (realpath(folder, real) && kiln_compare_names(basename(real), game) == 0)
        kiln_access_grant(mounts->access, real, KILN_GRANT_GAME);
    add_folder(mounts, folder, false);
}

static void add_base_games(kiln_mounts *mounts, const char *folder, const char *rest)
{
    for (size_t i = 0; i < KILN_LENGTH(base_games); i++) {
        const char *game = kiln_context_print(mounts->context, "%s%s/", folder, base_games[i]);
        if (!is_folder(game))
            continue;
        const char *step = game + strlen(folder);
        if (strncmp(rest, step, strlen(step)) != 0)
            add_base_game(mounts, game, base_games[i]);
        else
            kiln_access_grant(mounts->access, game, KILN_GRANT_GAME);
    }
}

static bool has_file(kiln_mounts *mounts, const char *folder, const char *name)
{
    return kiln_context_keep(mounts->context,
                             kiln_file_find(kiln_context_print(mounts->context, "%s%s", folder, name)));
}

/* `rest` leads from the folder to the model. Says whether the folder has archives. */
static bool add_ancestor(kiln_mounts *mounts, const char *folder, const char *rest)
{
    const bool has_archives = add_folder(mounts, folder, true);
    if (has_archives || kiln_name_is_model_folder(rest) || has_file(mounts, folder, "gfx/palette.lmp"))
        kiln_access_grant(mounts->access, folder, KILN_GRANT_GAME);
    return has_archives;
}

/* A model that a later archive replaces goes with the skins and the animations of its own. */
static void favour_own_archive(kiln_mounts *mounts, size_t first, const char *own, const char *name)
{
    bool is_listed = false, is_replaced = false;
    for (size_t i = first; i < mounts->list.count && !is_listed; i++) {
        const char *folder = mounts->list.items[i].folder;
        is_listed = strcmp(folder, own) == 0;
        is_replaced = is_replaced || (!is_listed && has_file(mounts, folder, name));
    }
    if ((is_listed && !is_replaced) || add(mounts, own, false, NULL) != KILN_OK)
        return;
    const size_t last = mounts->list.count - 1;
    kiln_mount *all = mounts->list.items;
    const kiln_mount favourite = all[last];
    memmove(all + first + 1, all + first, (last - first) * sizeof *all);
    all[first] = favourite;
}

const char *kiln_mounts_add_above(kiln_mounts *mounts, const char *model)
{
    const char *path = kiln_context_keep(mounts->context, kiln_file_make_absolute(model)), *name = NULL;
    if (!path)
        return NULL;
    const int inside = (int)kiln_archive_prefix(path);
    const size_t first = mounts->list.count;
    for (int slash = (int)strlen(path); slash-- > 0;) {
        if (path[slash] != '/' || (inside && slash == inside))
            continue;
        const char *folder = kiln_context_print(mounts->context, "%.*s", slash + 1, path);
        const char *rest = path + slash + 1;
        if (inside && slash > inside) {
            add(mounts, folder, true, NULL);
            continue;
        }
        if (!mounts->access->has_game)
            break;
        const bool is_past_root = name;
        if (!is_past_root && add_ancestor(mounts, folder, rest))
            name = rest;
        add_base_games(mounts, folder, rest);
        if (is_past_root)
            break;
    }
    if (!inside)
        return name;
    favour_own_archive(mounts, first, kiln_context_print(mounts->context, "%.*s/", inside, path),
                       path + inside + 1);
    return path + inside + 1;
}

void kiln_mounts_finish(kiln_mounts *mounts)
{
    kiln_array_for_each(kiln_mount, mount, &mounts->list)
        kiln_archive_release(mount->archive);
    kiln_array_finish(&mounts->list);
}
