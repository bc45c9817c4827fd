#include "texture.h"

#include "game.h"
#include "model/locate.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the order that Quake 3 tries them. */
static const char *const extensions[] = { ".tga", ".jpg", ".jpeg", ".png", ".pcx", ".bmp", ".webp" };

typedef const char *finder(kiln_form *form, const char *name);

size_t kiln_game_stem_length(const char *name, size_t length)
{
    size_t end = length;
    while (end && length - end < strlen("jpeg") && isalpha((unsigned char)name[end - 1]))
        end--;
    return end && end < length && name[end - 1] == '.' ? end - 1 : length;
}

static const char *find_near(kiln_form *form, const char *name)
{
    char *found = kiln_locate_from(form, form->path, name);
    const char *path = found ? kiln_form_copy_text(form, found) : NULL;
    free(found);
    return path;
}

static const char *find_with_any_extension(kiln_form *form, finder *find, const char *name,
                                           const char *suffix)
{
    const int stem = (int)kiln_game_stem_length(name, strlen(name));
    const char *path = NULL;
    for (size_t i = name[stem] ? 0 : 1; i <= KILN_LENGTH(extensions) && !path; i++) {
        char full[PATH_MAX];
        if (snprintf(full, sizeof full, "%.*s%s%s", stem, name, suffix, i ? extensions[i - 1] : name + stem) <
            (int)sizeof full)
            path = find(form, full);
    }
    return path;
}

const char *kiln_game_find_image(kiln_form *form, const char *name, const char *suffix)
{
    const bool is_bare = !strpbrk(name, "/\\");
    finder *const finders[] = { is_bare ? kiln_game_find_sibling : kiln_game_find,
                                is_bare ? kiln_game_find : kiln_game_find_sibling, find_near };
    const char *path = NULL;
    for (size_t i = 0; *name && i < KILN_LENGTH(finders) && !path; i++)
        path = find_with_any_extension(form, finders[i], name, suffix);
    return path;
}

uint32_t kiln_game_image(kiln_form *form, const char *name, const char *suffix)
{
    const char *path = kiln_game_find_image(form, name, suffix);
    return path ? kiln_form_add_image_file(form, name, path) : 0;
}
