#include "names.h"

#include "text.h"

#include <ctype.h>
#include <string.h>

#define ANY(...) ((const char *const[]){ __VA_ARGS__, NULL })

int kiln_name_folder_length(const char *path)
{
    int length = (int)strlen(path);
    while (length && !strchr("/\\", path[length - 1]))
        length--;
    return length;
}

size_t kiln_name_stem_length(const char *name, size_t length)
{
    size_t end = length;
    while (end && length - end < strlen("jpeg") && isalpha((unsigned char)name[end - 1]))
        end--;
    return end && end < length && name[end - 1] == '.' ? end - 1 : length;
}

bool kiln_name_ends_with(const char *name, const char *ending)
{
    return strlen(name) >= strlen(ending) &&
           kiln_same_but_for_case(name + strlen(name) - strlen(ending), ending);
}

bool kiln_name_is_hidden(const char *path)
{
    return *path == '.' || strstr(path, "/.") || strstr(path, "\\.");
}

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

int kiln_compare_last_first(const void *a, const void *b)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    const int order = kiln_compare_names(second, first);
    return order ? order : strcmp(second, first);
}

static bool ends_with(const char *path, const char *const *endings)
{
    while (*endings && !kiln_name_ends_with(path, *endings))
        endings++;
    return *endings;
}

bool kiln_name_is_image(const char *path)
{
    return ends_with(path,
                     ANY(".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".gif", ".psd", ".pcx", ".tif",
                         ".tiff", ".dds", ".ktx", ".ktx2", ".exr", ".hdr", ".pfm", ".pgm", ".ppm"));
}

bool kiln_name_is_game_file(const char *path)
{
    return ends_with(path, ANY(".md3", ".mdl", ".bsp", ".iqm", ".md5mesh", ".md5anim", ".mdr", ".md4",
                               ".skin", ".shader", ".lit", "/palette.lmp", "/animation.cfg"));
}

bool kiln_name_is_game_archive(const char *path)
{
    return ends_with(path, ANY(".pk3", ".pk4", ".pak"));
}

static bool starts_with(const char *path, const char *const *folders)
{
    const size_t length = strcspn(path, "/\\");
    while (*folders && (strlen(*folders) != length || strncasecmp(path, *folders, length) != 0))
        folders++;
    return *folders;
}

bool kiln_name_is_photo_folder(const char *path)
{
    return starts_with(path, ANY("images", "image", "img"));
}

bool kiln_name_is_image_folder(const char *path)
{
    return kiln_name_is_photo_folder(path) || starts_with(path, ANY("textures", "texture", "tex", "materials",
                                                                    "material", "maps", "sourceimages"));
}

bool kiln_name_is_model_folder(const char *path)
{
    return starts_with(path, ANY("models", "progs", "maps"));
}

bool kiln_name_is_game_folder(const char *path)
{
    return kiln_name_is_model_folder(path) ||
           starts_with(path,
                       ANY("textures", "gfx", "env", "scripts", "sprites", "icons", "menu", "levelshots"));
}
