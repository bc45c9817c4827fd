#include "watch.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

/* A path that leads into an archive stands for the archive. */
static uint64_t mix_file(uint64_t stamp, const char *given)
{
    char path[PATH_MAX], *slash;
    struct stat status = { 0 };
    snprintf(path, sizeof path, "%s", given);
    while (stat(path, &status) != 0 && errno == ENOTDIR && (slash = strrchr(path, '/')))
        *slash = 0;
    const uint64_t facts[] = { status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec };
    return XXH3_64bits_withSeed(facts, sizeof facts, stamp);
}

uint64_t view_stamp_files(const char *const *paths, size_t count, const cli_reading *reading)
{
    static const char *const companions[] = { ".bin", ".mtl", ".MTL" };
    uint64_t stamp = 0;
    for (size_t i = 0; i < count; i++) {
        stamp = mix_file(stamp, paths[i]);
        const char *dot = strrchr(paths[i], '.');
        for (size_t j = 0; dot && j < KILN_LENGTH(companions); j++) {
            char path[PATH_MAX];
            snprintf(path, sizeof path, "%.*s%s", (int)(dot - paths[i]), paths[i], companions[j]);
            stamp = mix_file(stamp, path);
        }
    }
    for (size_t i = 0; i < reading->animations.count; i++)
        stamp = mix_file(stamp, reading->animations.items[i]);
    return stamp;
}

uint64_t view_stamp_images(const kiln_scene *scene)
{
    uint64_t stamp = 0;
    const char *path;
    for (uint32_t i = 0; kiln_scene_get_asset(scene, i); i++)
        for (uint32_t j = 0; (path = kiln_asset_get_image_path(kiln_scene_get_asset(scene, i), j)); j++)
            stamp = mix_file(stamp, path);
    return stamp;
}
