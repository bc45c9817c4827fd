#include "files.h"

#include "engine.h"

#include <stdlib.h>

/* Only reading a file shows whether the server allows it. Kiln asks for its size and then for its bytes, so
 * the latest is kept. */
static struct {
    char *name;
    void *bytes;
    size_t size;
} latest;

void files_forget(void)
{
    free(latest.name);
    free(latest.bytes);
    memset(&latest, 0, sizeof latest);
}

static bool fetch(const char *name)
{
    void *bytes = NULL;
    const long size = *name ? engine.read_file(name, &bytes) : 0;
    if (!bytes)
        return false;
    files_forget();
    latest.bytes = malloc(size + 1);
    if (latest.bytes) {
        memcpy(latest.bytes, bytes, latest.size = size);
        latest.name = strdup(name);
    }
    engine.free_file(bytes);
    return latest.name;
}

static int64_t read_file(void *user, const char *name, void *out, size_t room)
{
    (void)user;
    if (!(latest.name && strcmp(latest.name, name) == 0) && !fetch(name))
        return -1;
    if (out && latest.size <= room)
        memcpy(out, latest.bytes, latest.size);
    return (int64_t)latest.size;
}

static int64_t list_files(void *user, const char *folder, void *out, size_t room)
{
    (void)user;
    int count = 0;
    char **names = engine.list_files(folder, "", &count);
    size_t size = 0;
    for (int i = 0; i < count; i++) {
        const size_t bytes = strlen(names[i]) + 1;
        if (size + bytes <= room)
            memcpy((char *)out + size, names[i], bytes);
        size += bytes;
    }
    engine.free_file_list(names);
    return (int64_t)size;
}

const kiln_files engine_files = { .read = read_file, .list = list_files };
