#include "disk.h"

#include "fail.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

kiln_status kiln_disk_join(kiln_disk_path out, const char *folder, const char *name, kiln_error *err)
{
    if (*name == '/')
        folder = "";
    if (snprintf(out, PATH_MAX, "%s%s%s", folder, *basename(folder) ? "/" : "", name) >= PATH_MAX)
        return kiln_fail(err, KILN_ERR_LIMIT, "%.200s...: the path is too long", out);
    return KILN_OK;
}

kiln_status kiln_disk_fail(const char *path, const char *done, kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_FILE, "%s: cannot be %s: %s", path, done, strerror(errno));
}

bool kiln_disk_has(const char *path)
{
    return access(path, F_OK) == 0;
}

bool kiln_disk_has_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

size_t kiln_disk_store_length(const char *real)
{
    static const char *const stores[] = { "/.git/annex/objects/", "/.dvc/cache/", "/nix/store/",
                                          "/gnu/store/" };
    for (size_t i = 0; i < sizeof stores / sizeof *stores; i++)
        if (strstr(real, stores[i]))
            return strstr(real, stores[i]) - real + strlen(stores[i]);
    return 0;
}

kiln_status kiln_disk_make_folders(const char *path, kiln_error *err)
{
    kiln_disk_path folder;
    KILN_TRY(kiln_disk_join(folder, path, "", err));
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(folder, ACCESSPERMS) != 0 && !kiln_disk_has_folder(folder))
            return kiln_disk_fail(folder, "made a folder", err);
    }
    return KILN_OK;
}

kiln_status kiln_disk_close(FILE *file, const char *path, kiln_error *err)
{
    const bool failed = ferror(file);
    return fclose(file) != 0 || failed ? kiln_disk_fail(path, "written", err) : KILN_OK;
}
