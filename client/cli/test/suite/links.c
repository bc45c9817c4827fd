#include "links.h"

#include <stdlib.h>
#include <string.h>

static bool holds(const char *folder, const char *real)
{
    kiln_disk_path resolved, start;
    return realpath(*folder ? folder : ".", resolved) && !kiln_disk_join(start, resolved, "", NULL) &&
           strncmp(real, start, strlen(start)) == 0 && !strstr(real + strlen(start) - 1, "/.");
}

static bool passes_a_link(const char *folder, const char *path, const char *real)
{
    kiln_disk_path resolved, plain;
    const char *below = path + strlen(folder);
    return !realpath(*folder ? folder : ".", resolved) ||
           kiln_disk_join(plain, resolved, below + strspn(below, "/"), NULL) || strcmp(plain, real) != 0;
}

kiln_status test_check_link(const test_options *options, const test_suite *suite, const test_case *subject,
                            kiln_error *err)
{
    const char *searched = subject->searched ? subject->searched : "";
    json_t *mounts = subject->spec->mounts;
    kiln_disk_path real, mount;
    if (subject->kind != TEST_CASE_FOUND || !realpath(subject->path, real) ||
        !passes_a_link(searched, subject->path, real))
        return KILN_OK;
    bool is_allowed = kiln_disk_store_length(real) || holds(searched, real) || holds(suite->root, real);
    for (size_t i = 0; i < options->mounts.count; i++)
        is_allowed |= holds(options->mounts.items[i], real);
    for (size_t i = 0; i < test_count(mounts); i++)
        is_allowed |= !test_suite_path(mount, suite->root, json_string_value(test_item(mounts, i)), err) &&
                      holds(mount, real);
    if (is_allowed)
        return KILN_OK;
    return cli_fail(err, KILN_ERR_FILE,
                    "%s is a link to %s, which is left unread; --mount %.*s would allow it", subject->path,
                    real, (int)(strrchr(real, '/') - real), real);
}
