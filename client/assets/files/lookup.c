#include "lookup.h"

#include "fail.h"
#include "names.h"
#include "provider.h"

#include <string.h>
#include <unistd.h>

void kiln_search_init(kiln_search *search, kiln_context context)
{
    *search = (kiln_search){ .context = context,
                             .access = { .context = &search->context },
                             .mounts = { .context = &search->context, .access = &search->access },
                             .model = "" };
}

void kiln_search_finish(kiln_search *search)
{
    kiln_archive_release(search->archive);
    kiln_mounts_finish(&search->mounts);
    kiln_access_finish(&search->access);
    kiln_context_finish(&search->context);
}

static const char *folder_of(kiln_search *search, const char *name)
{
    return kiln_context_print(&search->context, "%.*s", kiln_name_folder_length(name), name);
}

static kiln_tree *merge_mounts(kiln_search *search)
{

    return kiln_tree_create(&search->context, search->mounts.list.items, search->mounts.list.count);
}

static kiln_tree *whole_tree(kiln_search *search)
{
    if (!search->tree) {
        const char *name = kiln_mounts_add_above(&search->mounts, search->model);
        search->folder = name ? folder_of(search, name) : NULL;
        search->tree = merge_mounts(search);
    }
    return search->tree;
}

/* A model that is found in the desc's mounts has no game but them. */
static bool find_in_mounts(kiln_search *search)
{
    if (!search->mounts.list.count || search->model[0] == '/' || search->model[0] == '.')
        return false;
    kiln_tree *tree = merge_mounts(search);
    const char *path = kiln_tree_find(&search->context, tree, search->model);
    if (path) {
        search->tree = tree;
        search->folder = folder_of(search, search->model);
        search->model = path;
    }
    return path;
}

static kiln_status find_model(kiln_search *search, kiln_error *err)
{
    const bool has_mounts = search->mounts.list.count;
    if (find_in_mounts(search))
        return KILN_OK;
    if (kiln_archive_prefix(search->model))
        return kiln_archive_hold(search->model, &search->archive, err);
    if (access(search->model, F_OK) == 0)
        return KILN_OK;
    search->access.has_game = true; /* for now: it may be in an archive of a folder on its way */
    const char *path = kiln_search_find_sibling(search, basename(search->model));
    search->model = path ? path : search->model;
    return path || !has_mounts
               ? KILN_OK
               : kiln_fail(err, KILN_ERR_FILE, "there is no such file, on the disk or in the mounts");
}

static kiln_status add_named(kiln_search *search, const kiln_asset_desc *desc, kiln_error *err)
{
    for (uint32_t i = 0; i < desc->animation_count; i++)
        kiln_access_grant(&search->access, desc->animations[i], KILN_GRANT_ALL);
    for (uint32_t i = 0; i < desc->readable_folder_count; i++) {
        if (!desc->readable_folders || !desc->readable_folders[i] || !*desc->readable_folders[i])
            return kiln_fail(err, KILN_ERR_INVALID, "readable_folders[%u] has no path", i);
        kiln_access_grant(&search->access, desc->readable_folders[i], KILN_GRANT_ALL);
    }
    for (uint32_t i = 0; i < desc->mount_count; i++) {
        if (!desc->mounts || !desc->mounts[i] || !*desc->mounts[i])
            return kiln_fail(err, KILN_ERR_INVALID, "mounts[%u] has no path", i);
        kiln_access_grant(&search->access, desc->mounts[i], KILN_GRANT_ALL);
    }
    for (uint32_t i = desc->mount_count; i--;) {
        kiln_error problem;
        if (kiln_mounts_add(&search->mounts, desc->mounts[i], &problem) != KILN_OK)
            return kiln_fail(err, problem.code, "%s cannot be mounted: %s", desc->mounts[i], problem.message);
    }
    return KILN_OK;
}

void kiln_search_delegate(kiln_search *search, kiln_files files)
{
    search->files = files;
    search->access.is_delegated = files.read;
}

static kiln_status start_delegated(kiln_search *search, const kiln_asset_desc *desc, kiln_error *err)
{
    if (desc->mount_count)
        return kiln_fail(err, KILN_ERR_INVALID, "give either mounts or files, not both");
    kiln_search_delegate(search, desc->files);
    const char *path = desc->bytes ? search->model : kiln_search_find(search, search->model);
    if (!path)
        return kiln_fail(err, KILN_ERR_FILE, "there is no such file");
    search->model = path;
    search->folder = folder_of(search, path);
    return KILN_OK;
}

kiln_status kiln_search_start(kiln_search *search, const kiln_asset_desc *desc, kiln_error *err)
{
    search->model = kiln_context_print(&search->context, "%s", desc->path);
    if (desc->files.read)
        return start_delegated(search, desc, err);
    KILN_TRY(add_named(search, desc, err));
    if (desc->bytes) { /* its path is only a name, and grants nothing */
        search->folder = folder_of(search, search->model);
        search->tree = merge_mounts(search);
        return KILN_OK;
    }
    KILN_TRY(find_model(search, err));
    const char *model = search->model;
    const char *archive =
        kiln_context_print(&search->context, "%.*s", (int)kiln_archive_prefix(model), model);
    search->access.has_game = kiln_name_is_game_file(model) || kiln_name_is_game_archive(archive);
    kiln_access_grant_model(&search->access, model);
    return KILN_OK;
}

kiln_status kiln_search_read(const kiln_search *search, const char *path, kiln_file *out, kiln_error *err)
{
    return search->files.read ? kiln_provider_read(&search->files, path, out, err)
                              : kiln_file_read(path, SIZE_MAX, out, err);
}

const char *kiln_search_find(kiln_search *search, const char *name)
{
    if (search->files.read)
        return kiln_provider_find(&search->context, &search->files, name);
    return kiln_tree_find(&search->context, whole_tree(search), name);
}

const char *kiln_search_override(kiln_search *search, const char *path)
{
    const size_t archive = kiln_archive_prefix(path);
    const char *name = archive ? path + archive + 1 : NULL;
    kiln_array_for_each(const kiln_mount, mount, &search->mounts.list)
        if (!mount->is_guess && (!archive || mount->archive) &&
            strncmp(path, mount->folder, strlen(mount->folder)) == 0) {
            name = path + strlen(mount->folder);
            break;
        }
    const char *winner = name ? kiln_search_find(search, name) : NULL;
    return winner ? winner : path;
}

/* The tree that has the model's folder, and the folder's name in it. */
static kiln_tree *own_tree(kiln_search *search, const char **folder)
{
    kiln_tree *tree = whole_tree(search);
    *folder = search->folder ? search->folder : "";
    if (search->folder)
        return tree;
    if (!search->loose) {
        const char *loose = folder_of(search, search->model);
        search->loose =
            kiln_tree_create(&search->context, &(kiln_mount){ .folder = *loose ? loose : "./" }, 1);
    }
    return search->loose;
}

const char *kiln_search_find_sibling(kiln_search *search, const char *name)
{
    if (search->files.read)
        return kiln_search_find(search, kiln_context_print(&search->context, "%s%s", search->folder, name));
    const char *folder;
    kiln_tree *tree = own_tree(search, &folder);
    return kiln_tree_find(&search->context, tree, kiln_context_print(&search->context, "%s%s", folder, name));
}

const char *const *kiln_search_list(kiln_search *search, const char *folder, const char *ending)
{
    kiln_string_array paths = { 0 };
    if (search->files.read) {
        kiln_provider_list(&search->context, &search->files, folder ? folder : search->folder, ending,
                           &paths);
    } else {
        kiln_tree *tree = folder ? whole_tree(search) : own_tree(search, &folder);
        kiln_tree_list(&search->context, tree, folder, ending, &paths);
    }
    return kiln_context_keep_list(&search->context, &paths);
}

uint32_t kiln_search_depth(const kiln_search *search, const char *path)
{
    uint32_t depth = 0;
    for (size_t i = 0, longest = 0; i < search->mounts.list.count; i++) {
        const char *folder = search->mounts.list.items[i].folder;
        if (strlen(folder) > longest && strncmp(path, folder, strlen(folder)) == 0) {
            longest = strlen(folder);
            depth = i;
        }
    }
    return depth;
}
