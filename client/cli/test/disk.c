#include "disk.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

kiln_status test_join(test_path out, const char *folder, const char *name, kiln_error *err)
{
    if (*name == '/')
        folder = "";
    if (snprintf(out, PATH_MAX, "%s%s%s", folder, *basename(folder) ? "/" : "", name) >= PATH_MAX)
        return cli_fail(err, KILN_ERR_LIMIT, "%.200s...: the path is too long", out);
    return KILN_OK;
}

kiln_status test_fail_file(const char *path, const char *done, kiln_error *err)
{
    return cli_fail(err, KILN_ERR_FILE, "%s: cannot be %s: %s", path, done, strerror(errno));
}

bool test_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool test_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

kiln_status test_make_folders(const char *path, kiln_error *err)
{
    test_path folder;
    CLI_TRY(test_join(folder, path, "", err));
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(folder, ACCESSPERMS) != 0 && !test_is_folder(folder))
            return test_fail_file(folder, "made a folder", err);
    }
    return KILN_OK;
}

kiln_status test_close(FILE *file, const char *path, kiln_error *err)
{
    const bool failed = ferror(file);
    return fclose(file) != 0 || failed ? test_fail_file(path, "written", err) : KILN_OK;
}

static kiln_status parse(FILE *file, const char *path, json_t **out, kiln_error *err)
{
    const int first = fgetc(file);
    if (first == 0xff || first == 0xfe)
        return cli_fail(err, KILN_ERR_FILE, "%s: the text is UTF-16; save it as UTF-8", path);
    if (first != 0xef || fgetc(file) != 0xbb || fgetc(file) != 0xbf)
        ungetc(first, file);
    json_error_t problem;
    *out = json_loadf(file, JSON_REJECT_DUPLICATES, &problem);
    if (!*out)
        return cli_fail(err, KILN_ERR_FILE, "%s:%d:%d: this is not JSON in UTF-8: %s", path, problem.line,
                        problem.column, problem.text);
    return KILN_OK;
}

kiln_status test_load_json(const char *path, json_t **out, kiln_error *err)
{
    *out = NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return test_fail_file(path, "read", err);
    const kiln_status status = parse(file, path, out, err);
    fclose(file);
    return status;
}
