#include "spelling.h"

#include "archive.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

/* The same for every way to write a name: in any case, with its accents apart as macOS keeps them, or in
 * Latin-1 as older Windows programs do. NULL if memory runs out. */
static char *fold(const char *name)
{
    const utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE;
    uint8_t *folded = NULL, recoded[2 * NAME_MAX + 1] = { 0 };
    if (utf8proc_map((const uint8_t *)name, 0, &folded, options) != UTF8PROC_ERROR_INVALIDUTF8)
        return (char *)folded;
    for (size_t i = 0, size = 0; name[i] && i < NAME_MAX; i++)
        size += utf8proc_encode_char((uint8_t)name[i], recoded + size);
    utf8proc_map(recoded, 0, &folded, options);
    return (char *)folded;
}

static bool is_ascii(const char *text)
{
    while (*text && isascii(*text))
        text++;
    return !*text;
}

static bool is_spelling_of(const char *entry, const char *folded)
{
    if (is_ascii(entry))
        return strcasecmp(entry, folded) == 0;
    char *own = fold(entry);
    const bool same = own && strcmp(own, folded) == 0;
    free(own);
    return same;
}

/* Rewrites the end of the path, from `name` on, as the folder before it spells it. Of several spellings it
 * takes the first in byte order, since the order of a folder's entries differs between disks. */
static bool respell(char path[PATH_MAX], char *name)
{
    char *folder = name == path ? strdup(".") : strndup(path, name - path), *folded = fold(name);
    DIR *entries = folder && folded ? opendir(folder) : NULL;
    const size_t room = PATH_MAX - (name - path);
    bool found = false;
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (is_spelling_of(entry->d_name, folded) && strlen(entry->d_name) < room &&
            (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(entry->d_name) + 1);
            found = true;
        }
    if (entries)
        closedir(entries);
    free(folder);
    free(folded);
    return found;
}

char *kiln_spelling_find(const char *folder, int folder_length, const char *prefix, const char *name)
{
    char path[PATH_MAX], rest[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s%s%s", folder_length, folder, prefix, name) >= (int)sizeof path)
        return NULL;
    for (char *step = path + folder_length; *step && !kiln_archive_prefix(path);) {
        char *end = step + strcspn(step, "/\\");
        const bool is_last = !*end;
        snprintf(rest, sizeof rest, "%s", end + !is_last);
        *end = '\0';
        if (*step && access(path, F_OK) != 0 && !respell(path, step))
            return NULL;
        if (is_last)
            break;
        step += strlen(step);
        if (snprintf(step, path + sizeof path - step, "/%s", rest) >= path + sizeof path - step)
            return NULL;
        step++;
    }
    return kiln_file_find(path);
}

bool kiln_spelling_ends_with(const char *path, const char *name)
{
    char *whole = fold(path), *end = fold(name);
    for (char *slash = end; slash && (slash = strchr(slash, '\\'));)
        *slash = '/';
    const char *tail =
        whole && end && strlen(whole) > strlen(end) ? whole + strlen(whole) - strlen(end) : NULL;
    const bool matches = tail && tail[-1] == '/' && strcmp(tail, end) == 0;
    free(whole);
    free(end);
    return matches;
}
