#include "locate.h"

#include "resolve.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void kiln_locate_model(kiln_builder *builder, const kiln_asset_desc *desc)
{
    kiln_error problem;
    if (kiln_search_start(&builder->search, desc, &problem) == KILN_OK)
        builder->path = builder->search.model;
    else
        kiln_builder_fail(builder, problem.code, "%s", problem.message);
}

char *kiln_locate_from(kiln_builder *builder, const char *from, const char *name)
{
    const char *path = kiln_resolve_file(&builder->search, from, name);
    return path ? strdup(path) : NULL;
}

char *kiln_locate(kiln_builder *builder, const char *name)
{
    return kiln_locate_from(builder, builder->path, name);
}

static void unescape(char *text)
{
    char *out = text;
    for (const char *in = text; *in; out++) {
        const bool is_escape =
            in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]);
        *out = is_escape ? (char)strtol((char[]){ in[1], in[2], 0 }, NULL, 16) : in[0];
        in += is_escape ? 3 : 1;
    }
    *out = '\0';
}

char *kiln_locate_uri(kiln_builder *builder, const char *uri)
{
    const char scheme[] = "file://";
    if (strncasecmp(uri, scheme, strlen(scheme)) == 0)
        uri += strlen(scheme);
    char *name = strdup(uri);
    if (!name)
        return NULL;
    unescape(name);
    char *path = kiln_locate(builder, name);
    free(name);
    return path || !strchr(uri, '%') ? path : kiln_locate(builder, uri);
}
