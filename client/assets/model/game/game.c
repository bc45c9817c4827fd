#include "game.h"

#include "model/text.h"
#include "tree.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct kiln_game {
    kiln_buffer mounts;
    kiln_archive *archive; /* the model's own, if it is in one */
    kiln_tree *tree;       /* NULL until the mounts are all known */
    const char *folder;    /* the model's, from the game's root; NULL if no root is known */
    kiln_tree *loose;      /* in that case, the model's folder alone */
};

static const char *folder_of(kiln_form *form, const char *name)
{
    int length = (int)strlen(name);
    while (length && !strchr("/\\", name[length - 1]))
        length--;
    return kiln_form_print(form, "%.*s", length, name);
}

static kiln_tree *merge_mounts(kiln_form *form)
{
    const kiln_buffer *mounts = &form->game->mounts;
    return kiln_tree_create(form, mounts->data, KILN_COUNT(kiln_mount, mounts));
}

static kiln_tree *whole_tree(kiln_form *form)
{
    kiln_game *game = form->game;
    if (!game->tree && kiln_form_ok(form)) {
        const char *name = kiln_mounts_add_above(form, &game->mounts);
        game->folder = name ? folder_of(form, name) : NULL;
        game->tree = merge_mounts(form);
    }
    return game->tree;
}

/* A model that is found in the desc's mounts has no game but them. */
static bool find_in_mounts(kiln_form *form)
{
    kiln_game *game = form->game;
    if (!game->mounts.size || form->path[0] == '/' || form->path[0] == '.')
        return false;
    kiln_tree *tree = merge_mounts(form);
    const char *path = kiln_tree_find(form, tree, form->path);
    if (path) {
        game->tree = tree;
        game->folder = folder_of(form, form->path);
        form->path = path;
    }
    return path;
}

void kiln_game_start(kiln_form *form, const kiln_asset_desc *desc)
{
    kiln_game *game = form->game = kiln_form_alloc(form, 1, sizeof *game);
    for (uint32_t i = desc->mount_count; i-- && kiln_form_ok(form);)
        if (desc->mounts && desc->mounts[i] && *desc->mounts[i])
            kiln_mounts_add(form, &game->mounts, desc->mounts[i]);
        else
            kiln_form_fail(form, KILN_ERR_INVALID, "mounts[%u] has no path", i);
    if (!kiln_form_ok(form) || find_in_mounts(form))
        return;
    if (kiln_archive_prefix(form->path)) {
        kiln_archive_hold(form->path, &game->archive, &form->error);
    } else if (access(form->path, F_OK) != 0) { /* it may be in an archive of a folder on its way */
        const char *path = kiln_game_find_sibling(form, basename(form->path));
        form->path = path ? path : form->path;
        if (!path && desc->mount_count)
            kiln_form_fail(form, KILN_ERR_FILE, "there is no such file, on the disk or in the mounts");
    }
}

void kiln_game_finish(kiln_form *form)
{
    if (!form->game)
        return;
    kiln_archive_release(form->game->archive);
    kiln_mounts_finish(&form->game->mounts);
}

const char *kiln_game_find(kiln_form *form, const char *name)
{
    return kiln_tree_find(form, whole_tree(form), name);
}

const char *kiln_game_find_override(kiln_form *form, const char *path)
{
    const size_t archive = kiln_archive_prefix(path);
    const char *name = archive ? path + archive + 1 : NULL;
    KILN_EACH(const kiln_mount, mount, &form->game->mounts)
        if (!mount->is_guess && (!archive || mount->archive) &&
            strncmp(path, mount->folder, strlen(mount->folder)) == 0) {
            name = path + strlen(mount->folder);
            break;
        }
    return name ? kiln_game_find(form, name) : NULL;
}

/* The tree that has the model's folder, and the folder's name in it. */
static kiln_tree *own_tree(kiln_form *form, const char **folder)
{
    kiln_game *game = form->game;
    kiln_tree *tree = whole_tree(form);
    *folder = game->folder ? game->folder : "";
    if (game->folder)
        return tree;
    const char *loose = folder_of(form, form->path);
    if (!game->loose)
        game->loose = kiln_tree_create(form, &(kiln_mount){ .folder = *loose ? loose : "./" }, 1);
    return game->loose;
}

const char *kiln_game_find_sibling(kiln_form *form, const char *name)
{
    const char *folder;
    kiln_tree *tree = own_tree(form, &folder);
    return kiln_tree_find(form, tree, kiln_form_print(form, "%s%s", folder, name));
}

const char *const *kiln_game_list(kiln_form *form, const char *folder, const char *ending)
{
    static const char *const none[] = { NULL };
    kiln_tree *tree = folder ? whole_tree(form) : own_tree(form, &folder);
    kiln_buffer paths = { 0 };
    kiln_tree_list(form, tree, folder, ending, &paths);
    const char **kept = paths.size ? kiln_form_alloc(form, paths.size + sizeof *kept, 1) : NULL;
    if (kept)
        memcpy((void *)kept, paths.data, paths.size);
    kiln_buffer_finish(&paths);
    return kept ? kept : none;
}

uint32_t kiln_game_depth(const kiln_form *form, const char *path)
{
    uint32_t depth = 0;
    for (size_t i = 0, longest = 0; i < KILN_COUNT(kiln_mount, &form->game->mounts); i++) {
        const char *folder = KILN_AT(kiln_mount, &form->game->mounts, i)->folder;
        if (strlen(folder) > longest && strncmp(path, folder, strlen(folder)) == 0) {
            longest = strlen(folder);
            depth = i;
        }
    }
    return depth;
}

const char *kiln_game_model_stem(kiln_form *form)
{
    const char *name = form->path + strlen(folder_of(form, form->path)), *dot = strrchr(name, '.');
    return dot ? kiln_form_print(form, "%.*s", (int)(dot - name), name) : name;
}

char *kiln_game_read_text(kiln_form *form, const char *path)
{
    kiln_error problem;
    const kiln_file file = path ? kiln_form_open(form, path, &problem) : (kiln_file){ 0 };
    if (path && !file.bytes)
        kiln_form_warn(form, "a file is left out: %s", problem.message);
    else if (path && kiln_text_is_utf16(file.bytes, file.size))
        kiln_form_warn(form, "a file is left out: %s is UTF-16; save it as UTF-8", path);
    else if (path)
        return (char *)file.bytes + kiln_text_mark_bytes(file.bytes, file.size);
    return NULL;
}

bool kiln_game_is_number(const char *variant, uint32_t *out)
{
    const size_t digits = strspn(variant, "0123456789");
    const bool is_number = digits && digits < strlen("1000000000") && !variant[digits];
    if (is_number)
        *out = strtoul(variant, NULL, 10);
    return is_number;
}
