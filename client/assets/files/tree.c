#include "tree.h"

#include "names.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A name in one mount's folder. */
typedef struct {
    const char *name, *folder;
    size_t rank; /* the lowest overrides */
    bool is_guess;
    kiln_tree *inside; /* for the first of the entries with one name, once it has been entered */
} entry;

struct kiln_tree {
    size_t count;
    entry entries[]; /* by name, and then by rank */
};

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    const int order = kiln_compare_names(a->name, b->name);
    if (order)
        return order;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : strcmp(a->name, b->name);
}

kiln_tree *kiln_tree_create(kiln_context *context, const kiln_mount *mounts, size_t count)
{
    KILN_ARRAY(entry) entries = { 0 };
    for (size_t i = 0; i < count; i++) {
        kiln_buffer names = { 0 };
        kiln_file_list(mounts[i].folder, &names);
        names.data = kiln_context_keep(context, names.data);
        KILN_EACH_NAME(name, &names)
            kiln_context_push(context, &entries,
                              &(entry){ name, mounts[i].folder, i, mounts[i].is_guess, NULL });
    }
    kiln_tree *tree = kiln_context_alloc(context, sizeof *tree + kiln_array_bytes(&entries));
    if (tree && entries.count) {
        tree->count = entries.count;
        qsort(memcpy(tree->entries, entries.items, kiln_array_bytes(&entries)), tree->count, sizeof(entry),
              compare_entries);
    }
    kiln_array_finish(&entries);
    return tree;
}

/* The first entry with this name, or NULL. */
static entry *look_up(kiln_tree *tree, const char *name)
{
    size_t low = 0;
    for (size_t high = tree->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (kiln_compare_names(tree->entries[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < tree->count && kiln_compare_names(tree->entries[low].name, name) == 0 ? &tree->entries[low]
                                                                                       : NULL;
}

/* The next with the same name, or NULL. */
static const entry *namesake(const kiln_tree *tree, const entry *e)
{
    return e + 1 < tree->entries + tree->count && kiln_compare_names(e[0].name, e[1].name) == 0 ? e + 1
                                                                                                : NULL;
}

static kiln_tree *enter(kiln_context *context, kiln_tree *tree, const char *name)
{
    entry *first = look_up(tree, name);
    if (!first || first->inside)
        return first ? first->inside : NULL;
    KILN_ARRAY(kiln_mount) folders = { 0 };
    for (const entry *e = first; e; e = namesake(tree, e)) {
        const kiln_mount folder = { .folder = kiln_context_print(context, "%s%s/", e->folder, e->name) };
        kiln_context_push(context, &folders, &folder);
    }
    first->inside = kiln_tree_create(context, folders.items, folders.count);
    kiln_array_finish(&folders);
    return first->inside;
}

/* Enters each folder of the name, and leaves it at what follows the last. */
static kiln_tree *descend(kiln_context *context, kiln_tree *tree, const char **name)
{
    for (const char *slash; tree && (slash = strpbrk(*name, "/\\")); *name = slash + 1) {
        char step[NAME_MAX + 2];
        snprintf(step, sizeof step, "%.*s", (int)(slash - *name), *name);
        if (*step && strcmp(step, ".") != 0)
            tree = enter(context, tree, step);
    }
    return tree;
}

static const char *first_file(kiln_context *context, const kiln_tree *tree, const entry *first)
{
    for (const entry *e = first; e; e = namesake(tree, e)) {
        const char *path = kiln_context_print(context, "%s%s", e->folder, e->name);
        char *found = e->is_guess ? NULL : kiln_file_find(path);
        const bool is_file = found;
        free(found);
        if (is_file)
            return path;
    }
    return NULL;
}

const char *kiln_tree_find(kiln_context *context, kiln_tree *tree, const char *name)
{
    tree = descend(context, tree, &name);
    return tree ? first_file(context, tree, look_up(tree, name)) : NULL;
}

void kiln_tree_list(kiln_context *context, kiln_tree *tree, const char *folder, const char *ending,
                    kiln_string_array *paths)
{
    folder = kiln_context_print(context, "%s/", folder);
    tree = descend(context, tree, &folder);
    for (size_t i = 0; tree && i < tree->count; i++) {
        const entry *e = &tree->entries[i];
        if ((i && namesake(tree, e - 1)) || *e->name == '.' || !kiln_name_ends_with(e->name, ending))
            continue;
        const char *path = first_file(context, tree, e);
        if (path)
            kiln_context_push(context, paths, &path);
    }
}
