/* watch.h: notices that a scene's files have changed. It asks the disk, since editors replace files in more
 * ways than a notification can follow, and network disks send none. */
#pragma once

#include "setup.h"

/* These change whenever such a file does: the given ones with their namesakes (a model's .mtl or .bin) and
 * the animations, or the images that a scene has been found to use. */
uint64_t view_stamp_files(const char *const *paths, size_t count, const cli_reading *reading);
uint64_t view_stamp_images(const kiln_scene *scene);
