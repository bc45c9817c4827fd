#include "provider.h"

#include "fail.h"
#include "names.h"

#include <limits.h>
#include <string.h>

/* `path` has room for the name. False if that leaves the root. */
static bool normalize(const char *name, char *path)
{
    size_t used = 0;
    for (size_t length; *name; name += length + (name[length] != '\0')) {
        length = strcspn(name, "/\\");
        if (length == 2 && strncmp(name, "..", 2) == 0) {
            if (!used)
                return false;
            const char *slash = memrchr(path, '/', used);
            used = slash ? slash - path : 0;
        } else if (length > 1 || (length && *name != '.')) {
            if (used)
                path[used++] = '/';
            memcpy(path + used, name, length);
            used += length;
        }
    }
    path[used] = '\0';
    return true;
}

const char *kiln_provider_find(kiln_context *context, const kiln_files *files, const char *name)
{
    char path[PATH_MAX];
    if (strlen(name) >= sizeof path || !normalize(name, path) || !*path ||
        files->read(files->user, path, NULL, 0) < 0)
        return NULL;
    return kiln_context_print(context, "%s", path);
}

void kiln_provider_list(kiln_context *context, const kiln_files *files, const char *folder,
                        const char *ending, kiln_string_array *paths)
{
    char path[PATH_MAX];
    if (!files->list || strlen(folder) >= sizeof path || !normalize(folder, path))
        return;
    const int64_t size = files->list(files->user, path, NULL, 0);
    kiln_buffer names = { .data = size > 0 ? kiln_context_alloc(context, size + 1) : NULL, .size = size };
    if (!names.data || files->list(files->user, path, names.data, size) != size)
        return;
    KILN_EACH_NAME(name, &names)
        if (*name != '.' && kiln_name_ends_with(name, ending))
            kiln_context_push(
                context, paths,
                &(const char *){ kiln_context_print(context, "%s%s%s", path, *path ? "/" : "", name) });
}

static kiln_status read_whole(const kiln_files *files, const char *path, kiln_file *out, kiln_error *err)
{
    const int64_t size = files->read(files->user, path, NULL, 0);
    if (size < 0)
        return kiln_fail(err, KILN_ERR_FILE, "there is no such file");
    KILN_TRY(kiln_file_allocate(size, SIZE_MAX, out, err));
    if (files->read(files->user, path, out->bytes, out->size) != size)
        return kiln_fail(err, KILN_ERR_FILE, "the file changed while it was being read");
    return KILN_OK;
}

kiln_status kiln_provider_read(const kiln_files *files, const char *path, kiln_file *out, kiln_error *err)
{
    *out = (kiln_file){ 0 };
    const kiln_status status = read_whole(files, path, out, err);
    if (status != KILN_OK) {
        kiln_file_finish(out);
        kiln_error_prefix(err, "%s: ", path);
    }
    return status;
}
