#include "locate.h"

#include "archive.h"
#include "game/game.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdbool.h>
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

/* The first `folder_length` bytes of `folder` are taken as they are. */
static char *find_in(const char *folder, int folder_length, const char *prefix, const char *name)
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

static char *find_near(const char *model_path, const char *name)
{
    if (strlen(name) >= PATH_MAX)
        return NULL;
    const char *slash = strrchr(model_path, '/');
    const int folder_length = slash ? slash + 1 - model_path : 0;
    char *path = name[0] == '/' ? find_in("", 0, "", name) : NULL;
    while (!path) {
        name += strspn(name, "/\\");
        path = find_in(model_path, folder_length, "", name);
        const char *rest = strpbrk(name, "/\\");
        if (!rest)
            return path ? path : find_in(model_path, folder_length, "textures/", name);
        name = rest;
    }
    return path;
}

char *kiln_locate_from(kiln_form *form, const char *from, const char *name)
{
    char *path = find_near(from, name);
    const char *winner = path ? kiln_game_find_override(form, path) : NULL;
    if (!winner)
        return path;
    free(path);
    return strdup(winner);
}

char *kiln_locate(kiln_form *form, const char *name)
{
    char *path = kiln_locate_from(form, form->path, name);
    if (path)
        return path;
    const char *mounted = kiln_game_find_sibling(form, name);
    mounted = mounted ? mounted : kiln_game_find(form, name);
    return mounted ? strdup(mounted) : NULL;
}

static void unescape(char *text)
{
    char *out = text;
    for (const char *in = text; *in; out++) {
        const bool is_escape =
            in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]);
        *out = is_escape ? (char)strtol((char[]){ in[1], in[2], 0 }, NULL, 16) : in[0];
        in += is_escape ? 3 : 1;
    }
    *out = '\0';
}

char *kiln_locate_uri(kiln_form *form, const char *uri)
{
    const char scheme[] = "file://";
    if (strncasecmp(uri, scheme, strlen(scheme)) == 0)
        uri += strlen(scheme);
    char *name = strdup(uri);
    if (!name)
        return NULL;
    unescape(name);
    char *path = kiln_locate(form, name);
    free(name);
    return path || !strchr(uri, '%') ? path : kiln_locate(form, uri);
}
