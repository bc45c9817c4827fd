#include "find.h"

#include "fail.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>

bool kiln_is_glob(const char *pattern)
{
    return strpbrk(pattern, "*?[");
}

size_t kiln_glob_stem(const char *pattern)
{
    const char *slash = memrchr(pattern, '/', strcspn(pattern, "*?["));
    return slash ? slash - pattern + 1 : 0;
}

/* Copies the first name of a path, and gives the rest. */
static const char *split(const char *path, char name[NAME_MAX + 1])
{
    const size_t length = strcspn(path, "/");
    snprintf(name, NAME_MAX + 1, "%.*s", (int)length, path);
    return path + length + strspn(path + length, "/");
}

/* With `partly`, whether something below the path could match. */
static bool match(const char *pattern, const char *path, bool partly)
{
    if (!*pattern || !*path)
        return !*path && (partly ? *pattern : !*pattern);
    char wanted[NAME_MAX + 1], name[NAME_MAX + 1];
    const char *more_pattern = split(pattern, wanted), *more_path = split(path, name);
    if (strcmp(wanted, "**") != 0)
        return fnmatch(wanted, name, FNM_PERIOD | FNM_CASEFOLD) == 0 &&
               match(more_pattern, more_path, partly);
    if (*name != '.' && ((!*more_pattern && !*more_path) || match(pattern, more_path, partly)))
        return true;
    return match(more_pattern, path, partly);
}

bool kiln_glob_matches(const char *pattern, const char *path)
{
    return match(pattern, path, false);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static kiln_status walk(FTS *tree, size_t root_length, const char *pattern, kiln_glob_visitor *visit,
                        void *context, kiln_error *err)
{
    for (FTSENT *entry; (entry = fts_read(tree));) {
        const char *below = entry->fts_level ? entry->fts_path + root_length : "";
        switch (entry->fts_info) {
        case FTS_D:
            if (!match(pattern, below, true))
                fts_set(tree, entry, FTS_SKIP);
            break;
        case FTS_DNR:
        case FTS_ERR:
            errno = entry->fts_errno;
            if (errno != ENOENT)
                return kiln_disk_fail(entry->fts_path, "searched", err);
            break;
        case FTS_DP:
        case FTS_DC: break;
        default:
            if (match(pattern, below, false))
                KILN_TRY(visit(context, below, err));
        }
    }
    return KILN_OK;
}

kiln_status kiln_glob_find(const char *folder, const char *pattern, kiln_glob_visitor *visit, void *context,
                           kiln_error *err)
{
    kiln_disk_path root;
    KILN_TRY(kiln_disk_join(root, folder, ".", err));
    FTS *tree = fts_open((char *[]){ root, NULL }, FTS_LOGICAL, by_name);
    if (!tree)
        return kiln_disk_fail(folder, "searched", err);
    const kiln_status status = walk(tree, strlen(root) + 1, pattern, visit, context, err);
    fts_close(tree);
    return status;
}
