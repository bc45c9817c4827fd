#include "source.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

enum { DEEPEST_INCLUDE = 8, CHANGES = IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE | IN_ONLYDIR };

bool kiln_text_add(kiln_buffer *text, const char *format, ...)
{
    char *made;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&made, format, args);
    va_end(args);
    if (length < 0)
        return false;
    const bool added = kiln_buffer_append(text, made, (size_t)length + 1);
    text->size -= added; /* the terminator stays, past the end */
    free(made);
    return added;
}

kiln_status kiln_sources_init(kiln_sources *sources, const char *folder, kiln_error *err)
{
    *sources = (kiln_sources){ 0 };
    if (!*folder)
        return KILN_OK;
    *sources = (kiln_sources){ folder, .watch_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC) };
    if (inotify_add_watch(sources->watch_fd, folder, CHANGES) < 0)
        return kiln_fail(err, KILN_ERR_INVALID, "shaders.folder is \"%s\": %s", folder, strerror(errno));
    for (const kiln_source_file *file = kiln_embedded_sources; file->name; file++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%.*s", folder, (int)strcspn(file->name, "/"), file->name);
        inotify_add_watch(sources->watch_fd, path, CHANGES);
    }
    return KILN_OK;
}

void kiln_sources_finish(kiln_sources *sources)
{
    if (sources->folder)
        close(sources->watch_fd);
}

void kiln_sources_refresh(kiln_sources *sources)
{
    char events[4096];
    while (sources->folder && read(sources->watch_fd, events, sizeof events) > 0)
        sources->generation++;
}

/* Numbers start at 1: a client's source is number 0. */
const char *kiln_source_name(unsigned number)
{
    for (unsigned i = 0; kiln_embedded_sources[i].name; i++)
        if (i + 1 == number)
            return kiln_embedded_sources[i].name;
    return NULL;
}

/* NULL if the folder lacks it. */
static char *read_from_folder(const kiln_sources *sources, const char *name)
{
    char path[PATH_MAX], *text = NULL;
    size_t room = 0;
    snprintf(path, sizeof path, "%s/%s", sources->folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    if (getdelim(&text, &room, '\0', file) < 0 && text)
        text[0] = '\0';
    fclose(file);
    return text;
}

static kiln_status expand(const kiln_sources *sources, const char *name, const char *tone, int depth,
                          kiln_buffer *out, kiln_error *err)
{
    unsigned number = 1;
    while (kiln_source_name(number) && strcmp(kiln_source_name(number), name) != 0)
        number++;
    char *own = sources->folder ? read_from_folder(sources, name) : NULL;
    const char *text = own ? own : kiln_embedded_sources[number - 1].text;
    kiln_status status = text && depth < DEEPEST_INCLUDE
                             ? KILN_OK
                             : kiln_fail(err, KILN_ERR_SHADER, "%s is missing, or includes itself", name);

    bool added = kiln_text_add(out, "#line 1 %u\n", number);
    for (unsigned line = 1; !status && added && *text; line++) {
        const size_t length = strcspn(text, "\n");
        char included[128] = "";
        if (strncmp(text, "#include", strlen("#include")) == 0) {
            const bool named = sscanf(text, "#include \"%127[^\"\n]", included) == 1;
            status = expand(sources, named || !tone ? included : tone, tone, depth + 1, out, err);
            added = kiln_text_add(out, "#line %u %u\n", line + 1, number);
        } else {
            added = kiln_text_add(out, "%.*s\n", (int)length, text);
        }
        text += length + (text[length] != '\0');
    }
    free(own);
    return status || added ? status : kiln_fail_memory(err);
}

kiln_status kiln_sources_expand(const kiln_sources *sources, const char *name, const char *tone,
                                kiln_buffer *out, kiln_error *err)
{
    return expand(sources, name, tone, 0, out, err);
}
