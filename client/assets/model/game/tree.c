#include "tree.h"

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

kiln_tree *kiln_tree_create(kiln_form *form, const kiln_mount *mounts, size_t count)
{
    kiln_buffer entries = { 0 };
    for (size_t i = 0; i < count; i++) {
        kiln_buffer names = { 0 };
        kiln_file_list(mounts[i].folder, &names);
        char *kept = names.size ? kiln_form_alloc(form, names.size, 1) : NULL;
        if (kept) {
            const kiln_buffer copy = { .data = memcpy(kept, names.data, names.size), .size = names.size };
            KILN_EACH_NAME(name, &copy)
                kiln_form_append(form, &entries,
                                 &(entry){ name, mounts[i].folder, i, mounts[i].is_guess, NULL },
                                 sizeof(entry));
        }
        kiln_buffer_finish(&names);
    }
    kiln_tree *tree = kiln_form_alloc(form, sizeof *tree + entries.size, 1);
    if (tree && entries.size) {
        tree->count = KILN_COUNT(entry, &entries);
        qsort(memcpy(tree->entries, entries.data, entries.size), tree->count, sizeof(entry), compare_entries);
    }
    kiln_buffer_finish(&entries);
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

static kiln_tree *enter(kiln_form *form, kiln_tree *tree, const char *name)
{
    entry *first = look_up(tree, name);
    if (!first || first->inside)
        return first ? first->inside : NULL;
    kiln_buffer folders = { 0 };
    for (const entry *e = first; e; e = namesake(tree, e)) {
        const kiln_mount folder = { .folder = kiln_form_print(form, "%s%s/", e->folder, e->name) };
        kiln_form_push(form, &folders, &folder, sizeof folder, "mounts");
    }
    first->inside = kiln_tree_create(form, folders.data, KILN_COUNT(kiln_mount, &folders));
    kiln_buffer_finish(&folders);
    return first->inside;
}

/* Enters each folder of the name, and leaves it at what follows the last. */
static kiln_tree *descend(kiln_form *form, kiln_tree *tree, const char **name)
{
    for (const char *slash; tree && (slash = strpbrk(*name, "/\\")); *name = slash + 1) {
        char step[NAME_MAX + 2];
        snprintf(step, sizeof step, "%.*s", (int)(slash - *name), *name);
        if (*step && strcmp(step, ".") != 0)
            tree = enter(form, tree, step);
    }
    return tree;
}

static const char *first_file(kiln_form *form, const kiln_tree *tree, const entry *first)
{
    for (const entry *e = first; e; e = namesake(tree, e)) {
        const char *path = kiln_form_print(form, "%s%s", e->folder, e->name);
        char *found = e->is_guess ? NULL : kiln_file_find(path);
        const bool is_file = found;
        free(found);
        if (is_file)
            return path;
    }
    return NULL;
}

const char *kiln_tree_find(kiln_form *form, kiln_tree *tree, const char *name)
{
    tree = descend(form, tree, &name);
    return tree ? first_file(form, tree, look_up(tree, name)) : NULL;
}

void kiln_tree_list(kiln_form *form, kiln_tree *tree, const char *folder, const char *ending,
                    kiln_buffer *paths)
{
    folder = kiln_form_print(form, "%s/", folder);
    tree = descend(form, tree, &folder);
    for (size_t i = 0; tree && i < tree->count; i++) {
        const entry *e = &tree->entries[i];
        const size_t length = strlen(e->name);
        if ((i && namesake(tree, e - 1)) || length < strlen(ending) ||
            kiln_compare_names(e->name + length - strlen(ending), ending) != 0)
            continue;
        const char *path = first_file(form, tree, e);
        if (path)
            kiln_form_push(form, paths, &path, sizeof path, "files in a folder");
    }
}
