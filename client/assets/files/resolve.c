#include "resolve.h"

#include "names.h"
#include "spelling.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the order that Quake 3 tries them. */
static const char *const extensions[] = { ".tga", ".jpg", ".jpeg", ".png", ".pcx", ".bmp", ".webp" };

typedef const char *finder(kiln_search *search, const char *name);

/* The hunt for one name. */
typedef struct {
    kiln_search *search;
    const char *found;
    const char *forbidden; /* the first that would have done, were it allowed */
} lookup;

static bool is_allowed(const kiln_search *search, const char *path)
{
    return kiln_access_check(&search->access, path, KILN_USE_IMAGE, NULL) == KILN_OK;
}

static bool offer(lookup *l, const char *path)
{
    if (path && is_allowed(l->search, path))
        l->found = path;
    else if (!l->forbidden)
        l->forbidden = path;
    return l->found;
}

static const char *find_beside(kiln_search *search, const char *file, const char *prefix, const char *name)
{
    const char *path = kiln_context_keep(
        &search->context, kiln_spelling_find(file, (int)(basename(file) - file), prefix, name));
    return path ? kiln_search_override(search, path) : NULL;
}

/* The name less its first folder; NULL if it has none. */
static const char *shorten(const char *name)
{
    const char *slash = strpbrk(name, "/\\");
    return slash ? slash + strspn(slash, "/\\") : NULL;
}

/* As a path from the top of a disk, a drive or a home is, or a URI with a scheme. */
static bool is_absolute(const char *name)
{
    return strchr("/\\~", *name) || name[strcspn(name, ":/\\")] == ':';
}

static const char *const *list_neighbours(kiln_search *search)
{
    kiln_context *context = &search->context;
    const char *model = search->model;
    const char *parent = kiln_context_print(context, "%.*s../", (int)(basename(model) - model), model);
    kiln_buffer names = { 0 };
    kiln_string_array folders = { 0 };
    kiln_file_list(parent, &names);
    KILN_EACH_NAME(name, &names)
        if (kiln_name_is_image_folder(name))
            kiln_context_push(context, &folders,
                              &(const char *){ kiln_context_print(context, "%s%s/", parent, name) });
    kiln_buffer_finish(&names);
    if (folders.count)
        qsort(folders.items, folders.count, sizeof(char *), kiln_compare_last_first); /* textures first */
    return kiln_context_keep_list(context, &folders);
}

/* Tries the name in a folder, and then less and less of its front; last, its base name in `textures`. */
static bool try_shortened(lookup *l, const char *beside, const char *name)
{
    for (const char *rest = name; rest; rest = shorten(rest))
        if (offer(l, find_beside(l->search, beside, "", rest)))
            return true;
    return offer(l, find_beside(l->search, beside, "textures/", name + kiln_name_folder_length(name)));
}

static bool try_mounts(lookup *l, const char *name)
{
    for (const char *rest = name; rest; rest = l->search->access.has_game ? NULL : shorten(rest))
        if (offer(l, kiln_search_find(l->search, rest)))
            return true;
    return false;
}

static bool try_neighbours(lookup *l, const char *name)
{
    kiln_search *search = l->search;
    if (!kiln_name_is_image(name))
        return false;
    if (!search->neighbours)
        search->neighbours = list_neighbours(search);
    for (const char *const *folder = search->neighbours; *folder; folder++)
        if (try_shortened(l, *folder, name))
            return true;
    return false;
}

/* Where a game would have the name. This is only so that a refusal can name the mount that it needs. */
static const char *find_forbidden_above(kiln_search *search, const char *name)
{
    if (search->access.has_game || !shorten(name) || kiln_name_is_hidden(name))
        return NULL;
    const char *model = kiln_context_keep(&search->context, kiln_file_make_absolute(search->model));
    for (int slash = model ? (int)strlen(model) : 0; --slash > 0;) {
        const char *path =
            model[slash] == '/'
                ? kiln_context_keep(&search->context, kiln_spelling_find(model, slash + 1, "", name))
                : NULL;
        if (path)
            return is_allowed(search, path) ? NULL : path;
    }
    return NULL;
}

/* Whether the path has all the folders that the name has, as ../textures/a.png does for textures/a.png. */
static bool has_folders_of(kiln_search *search, const char *path, const char *name)
{
    const char *rest = name;
    while (shorten(rest) && strspn(rest, ".") == strcspn(rest, "/\\"))
        rest = shorten(rest);
    if (!shorten(rest))
        return !strstr(name, "..") || rest == name;
    const char *whole = kiln_context_keep(&search->context, kiln_file_make_absolute(path));
    return whole && kiln_spelling_ends_with(whole, rest);
}

/* A game's model names its own folder from the root, which is as good as absolute. */
static void warn_of_substitute(kiln_search *search, const char *name, const char *path)
{
    if (!is_absolute(name) && !(search->access.has_game && kiln_name_is_model_folder(name)) &&
        !has_folders_of(search, path, name))
        kiln_context_report(&search->context, KILN_OK, "%s was not found, so %s is used in its place", name,
                            path);
}

static const char *find_exactly(kiln_search *search, const char *from, const char *name)
{
    const char *path = find_beside(search, from, "", name);
    path = path || from == search->model ? path : find_beside(search, search->model, "", name);
    path = path ? path : kiln_search_find_sibling(search, name);
    return path ? path : kiln_search_find(search, name);
}

static const char *find_delegated(kiln_search *search, const char *from, const char *name)
{
    const char *path = kiln_search_find(
        search, kiln_context_print(&search->context, "%.*s%s", kiln_name_folder_length(from), from, name));
    path = path ? path : kiln_search_find(search, name);
    return path ? path : kiln_search_find_sibling(search, name + kiln_name_folder_length(name));
}

const char *kiln_resolve_file(kiln_search *search, const char *from, const char *name)
{
    if (!*name || strlen(name) >= PATH_MAX)
        return NULL;
    if (search->files.read)
        return find_delegated(search, from, name);
    const char *exact = is_absolute(name) ? NULL : find_exactly(search, from, name);
    if (exact)
        return exact;
    lookup l = { .search = search };
    if (*name == '/' && offer(&l, find_beside(search, "", "", name)))
        return l.found;
    const char *rest = name + strspn(name, "/\\");
    if (try_shortened(&l, from, rest) || (from != search->model && try_shortened(&l, search->model, rest)) ||
        try_mounts(&l, rest) || try_neighbours(&l, rest)) {
        warn_of_substitute(search, name, l.found);
        return l.found;
    }
    return l.forbidden || is_absolute(name) ? l.forbidden : find_forbidden_above(search, name);
}

static const char *find_near(kiln_search *search, const char *name)
{
    return kiln_resolve_file(search, search->model, name);
}

static const char *find_with_any_extension(kiln_search *search, finder *find, const char *name,
                                           const char *suffix)
{
    const int stem = (int)kiln_name_stem_length(name, strlen(name));
    const char *path = NULL;
    for (size_t i = name[stem] ? 0 : 1; i <= KILN_LENGTH(extensions) && !path; i++) {
        char full[PATH_MAX];
        if (snprintf(full, sizeof full, "%.*s%s%s", stem, name, suffix, i ? extensions[i - 1] : name + stem) <
            (int)sizeof full)
            path = find(search, full);
    }
    return path;
}

const char *kiln_resolve_image(kiln_search *search, const char *name, const char *suffix)
{
    const bool is_bare = !shorten(name);
    finder *const finders[] = { is_bare ? kiln_search_find_sibling : kiln_search_find,
                                is_bare ? kiln_search_find : kiln_search_find_sibling, find_near };
    lookup l = { .search = search };
    for (size_t i = 0; *name && i < KILN_LENGTH(finders); i++)
        if (offer(&l, find_with_any_extension(search, finders[i], name, suffix)))
            return l.found;
    return l.forbidden;
}
