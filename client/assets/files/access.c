#include "access.h"

#include "archive.h"
#include "disk.h"
#include "fail.h"
#include "names.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct kiln_real_grant {
    const char *path; /* real, with no slash at its end */
    kiln_grant kind;
} real_grant;

void kiln_access_finish(kiln_access *access)
{
    kiln_array_finish(&access->grants);
}

static bool resolve(const char *path, char real[PATH_MAX])
{
    const size_t archive = kiln_archive_prefix(path);
    char front[PATH_MAX];
    snprintf(front, sizeof front, "%.*s", (int)archive, path);
    return realpath(archive ? front : path, real);
}

/* The first `length` bytes of a real path. */
static void add(kiln_access *access, const char *real, size_t length, kiln_grant kind)
{
    length -= length && real[length - 1] == '/';
    const real_grant added = { kiln_context_print(access->context, "%.*s", (int)length, real), kind };
    if (strlen(added.path) == length)
        kiln_context_push(access->context, &access->grants, &added);
}

void kiln_access_grant(kiln_access *access, const char *path, kiln_grant grant)
{
    char real[PATH_MAX];
    if (resolve(path, real))
        add(access, real, strlen(real), grant);
}

void kiln_access_grant_archive(kiln_access *access, const char *path)
{
    char real[PATH_MAX];
    if (resolve(path, real) && kiln_name_is_game_archive(real))
        add(access, real, strlen(real), KILN_GRANT_ALL);
}

/* A model at the top of the file system, as in a container, does not own the whole of it. */
static void grant_own_folder(kiln_access *access, const char *real, size_t length)
{
    add(access, real, length, length > 1 ? KILN_GRANT_ALL : KILN_GRANT_TOP);
    const char *parent_end = memrchr(real, '/', length);
    add(access, real, parent_end ? parent_end - real : 0, KILN_GRANT_IMAGES);
}

/* A model that is a link has two folders: the one that it is named in, and the one that it is in. */
void kiln_access_grant_model(kiln_access *access, const char *path)
{
    char real[PATH_MAX];
    if (!resolve(path, real))
        return;
    add(access, real, strlen(real), KILN_GRANT_ALL);
    if (kiln_disk_store_length(real))
        add(access, real, kiln_disk_store_length(real), KILN_GRANT_ALL);
    if (kiln_archive_prefix(path))
        return;
    grant_own_folder(access, real, strrchr(real, '/') - real);
    if (resolve(kiln_context_print(access->context, "%.*s.", (int)(basename(path) - path), path), real))
        grant_own_folder(access, real, strlen(real));
}

static bool is_home(const char *real)
{
    const char *home = getenv("HOME");
    char real_home[PATH_MAX];
    return home && realpath(home, real_home) && strcmp(real, real_home) == 0;
}

static bool allows(const real_grant *grant, const char *real, kiln_use use)
{
    const size_t length = strlen(grant->path);
    if (strncmp(real, grant->path, length) != 0 || (real[length] && real[length] != '/'))
        return false;
    const char *rest = real + length + (real[length] == '/');
    if (kiln_name_is_hidden(rest))
        return false;
    const bool is_image = use == KILN_USE_IMAGE && kiln_name_is_image(real);
    switch (grant->kind) {
    case KILN_GRANT_ALL: return true;
    case KILN_GRANT_TOP: return !strchr(rest, '/');
    case KILN_GRANT_IMAGES:
        return is_image && kiln_name_is_image_folder(rest) &&
               !(kiln_name_is_photo_folder(rest) && is_home(grant->path));
    case KILN_GRANT_GAME: return (is_image || kiln_name_is_game_file(real)) && kiln_name_is_game_folder(rest);
    }
    return false;
}

kiln_status kiln_access_check(const kiln_access *access, const char *path, kiln_use use, kiln_error *err)
{
    char real[PATH_MAX];
    if (access->is_delegated)
        return KILN_OK;
    if (!resolve(path, real))
        return kiln_fail(err, KILN_ERR_FILE, "%s: cannot be read: %s", path, strerror(errno));
    kiln_array_for_each(const real_grant, grant, &access->grants)
        if ((grant->kind != KILN_GRANT_GAME || access->has_game) && allows(grant, real, use))
            return KILN_OK;
    char *name = strrchr(real, '/') + 1;
    if (!kiln_name_is_hidden(name))
        name[name - 1 == real ? 0 : -1] = '\0';
    return kiln_fail(err, KILN_ERR_FILE,
                     "%s is not among the files that the model may read; --mount %s would allow it", path,
                     real);
}
