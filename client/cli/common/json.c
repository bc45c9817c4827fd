/* json.c: reading the daemon's JSON, and writing the commands'. */
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

kiln_status cli_json_take(char *text, json_t **out, kiln_error *err)
{
    *out = json_loads(text, 0, NULL);
    free(text);
    return *out ? KILN_OK : kiln_fail_memory(err);
}

const char *cli_json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "?";
}

double cli_json_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

json_t *cli_json_name(const char *name)
{
    json_t *json = json_string(name);
    char *plain = json ? NULL : strdup(name);
    for (char *c = plain; c && *c; c++)
        *c = (unsigned char)*c < 0x80 ? *c : '?';
    json = plain ? json_string(plain) : json;
    free(plain);
    return json;
}

void cli_print_json(const json_t *json)
{
    json_dumpf(json, stdout, JSON_REAL_PRECISION(7));
    putchar('\n');
    fflush(stdout);
}
