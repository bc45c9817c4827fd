/* settings.c: --set and --quality. Names and values are the daemon's to judge. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

bool cli_setting_is_quality(const char *pair)
{
    return strncmp(pair, "quality=", strlen("quality=")) == 0;
}

/* A preset goes before the settings that adjust it. */
static kiln_status add(cli_settings *settings, const char *pair, kiln_error *err)
{
    if (settings->count == CLI_MAX_SETTINGS)
        return cli_fail(err, KILN_ERR_LIMIT, "the limit is %d settings", CLI_MAX_SETTINGS);
    size_t place = settings->count++;
    for (; cli_setting_is_quality(pair) && place > 0 && !cli_setting_is_quality(settings->pairs[place - 1]);
         place--)
        settings->pairs[place] = settings->pairs[place - 1];
    settings->pairs[place] = pair;
    return KILN_OK;
}

kiln_status cli_read_setting(const cli_flag *flag, const char *text, kiln_error *err)
{
    if (*text == '=' || !strchr(text, '='))
        return cli_refuse(err, "use KEY=VALUE, such as tone.operator=aces");
    return add(flag->out, text, err);
}

kiln_status cli_read_quality(const cli_flag *flag, const char *text, kiln_error *err)
{
    static const char *const pairs[] = { "quality=fast", "quality=good", "quality=best" };
    for (size_t i = 0; i < KILN_LENGTH(pairs); i++)
        if (strcmp(text, strchr(pairs[i], '=') + 1) == 0)
            return add(flag->out, pairs[i], err);
    return cli_refuse(err, "use fast, good or best");
}

const char *cli_settings_find(const cli_settings *settings, const char *key)
{
    const size_t length = strcspn(key, "=");
    for (size_t i = settings->count; i-- > 0;)
        if (strncmp(settings->pairs[i], key, length) == 0 && settings->pairs[i][length] == '=')
            return settings->pairs[i] + length + 1;
    return NULL;
}

kiln_status cli_settings_default(cli_settings *settings, const char *pair, kiln_error *err)
{
    return cli_settings_find(settings, pair) ? KILN_OK : add(settings, pair, err);
}

kiln_status cli_settings_give(const cli_settings *settings, cli_setter *set, void *context, kiln_error *err)
{
    for (size_t i = 0; i < settings->count; i++) {
        const char *pair = settings->pairs[i];
        const size_t length = strcspn(pair, "=");
        char *key = strndup(pair, length);
        const kiln_status status = key ? set(context, key, pair + length + 1, err) : kiln_fail_memory(err);
        free(key);
        KILN_TRY(cli_prefix_error(status, "--set", err));
    }
    return KILN_OK;
}

typedef struct {
    kiln_client *client;
    kiln_target target;
} recipient;

static kiln_status set_on_target(void *context, const char *key, const char *value, kiln_error *err)
{
    const recipient *to = context;
    return kiln_set(to->client, to->target, key, value, err);
}

kiln_status cli_settings_apply(const cli_settings *settings, kiln_client *client, kiln_target target,
                               kiln_error *err)
{
    return cli_settings_give(settings, set_on_target, &(recipient){ client, target }, err);
}
