/* get_set.c: `kiln get` and `kiln set`. */
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cli_usage get_usage = {
    "[KEY]... [--target LABEL] [--client NAME|ID] [--json]",
    "Prints settings of a running daemon, or of one of its clients' targets, which `kiln status` lists.\n"
    "One whole key prints its value alone. Otherwise, each line is as in a file for `kilnd --config`.\n"
    "A key such as `tone` stands for all those that start with it and a dot, and none for every one.\n",
    "  kiln get tone.operator\n"
    "  kiln get tone bloom --target main > look.conf\n",
};

static const cli_usage set_usage = {
    "KEY=VALUE... [--target LABEL] [--client NAME|ID]",
    "Changes settings of a running daemon, or of one of its clients' targets, which `kiln status` lists.\n"
    "All of them apply, or none. Set on the daemon, a target's setting is the default of every target.\n",
    "  kiln set smp=0\n"
    "  kiln set tone.operator=aces maxfps=72 --target main\n",
};

typedef struct {
    const char *label, *client;
    bool as_json;
} choice;

static kiln_status parse(cli_run *run, const cli_usage *usage, choice *out, kiln_error *err)
{
    const cli_flag flags[] = {
        { "target", "LABEL", "The target with this label, of any client", cli_read_text, .out = &out->label },
        { "client", "NAME|ID", "That of this client, if several have one; or its only one", cli_read_text,
          .out = &out->client },
        { usage == &get_usage ? "json" : NULL, NULL, "Print one line of JSON", .out = &out->as_json },
        { 0 },
    };
    KILN_TRY(cli_parse(run, usage, flags, err));
    if (run->private_daemon)
        return cli_refuse(err, "%s starts no daemon, so it cannot take --private", run->command);
    return KILN_OK;
}

static kiln_status tune(const cli_run *run, const choice *chosen, const char *const *changes, char **json,
                        kiln_error *err)
{
    kiln_client *client;
    KILN_TRY(cli_connect(run, KILN_CONNECT_EXISTING, NULL, &client, err));
    const kiln_status status = kiln_tune(client, chosen->client, chosen->label, changes, json, err);
    kiln_disconnect(client);
    return status;
}

static kiln_status select_settings(const cli_run *run, json_t *all, json_t *selected, kiln_error *err)
{
    if (!run->word_count)
        json_object_update(selected, all);
    for (const char *const *key = run->words; *key; key++) {
        const size_t length = strlen(*key);
        const char *name;
        json_t *value;
        bool found = false;
        json_object_foreach(all, name, value)
            if (strncmp(name, *key, length) == 0 && (name[length] == '\0' || name[length] == '.'))
                found = json_object_set(selected, name, value) == 0;
        if (!found)
            return cli_refuse(
                err, "%.80s is not one of the settings there; with no key, `kiln get` lists them", *key);
    }
    return KILN_OK;
}

static void print_value(const json_t *value, bool quoted)
{
    const char *text = json_string_value(value);
    if (text)
        printf(quoted && (!*text || strpbrk(text, "# \t")) ? "\"%s\"\n" : "%s\n", text);
    else if (json_is_number(value))
        printf("%.9g\n", json_number_value(value));
    else
        puts(json_is_true(value) ? "true" : "false");
}

static void print_settings(const cli_run *run, json_t *settings, bool as_json)
{
    const char *name;
    json_t *value = run->word_count == 1 ? json_object_get(settings, run->words[0]) : NULL;
    if (as_json)
        cli_print_json(settings);
    else if (value)
        print_value(value, false);
    else
        json_object_foreach(settings, name, value) {
            printf("%s = ", name);
            print_value(value, true);
        }
}

static kiln_status get(cli_run *run, kiln_error *err)
{
    choice chosen = { 0 };
    char *text;
    KILN_TRY(parse(run, &get_usage, &chosen, err));
    KILN_TRY(tune(run, &chosen, NULL, &text, err));
    json_t *all;
    KILN_TRY(cli_json_take(text, &all, err));
    json_t *selected = json_object();
    const kiln_status status = selected ? select_settings(run, all, selected, err) : kiln_fail_memory(err);
    if (!status)
        print_settings(run, selected, chosen.as_json);
    json_decref(selected);
    json_decref(all);
    return status;
}

/* `changes` borrows the values from the run, and owns the keys. One KEY VALUE will do, as in a console. */
static kiln_status read_changes(const cli_run *run, const char **changes, kiln_error *err)
{
    const bool apart = run->word_count == 2 && !strchr(run->words[0], '=') && !strchr(run->words[1], '=');
    if (!run->word_count)
        return cli_refuse(err, "give a setting to change, such as tone.operator=aces");
    if (run->word_count > CLI_MAX_SETTINGS)
        return cli_fail(err, KILN_ERR_LIMIT, "the limit is %d settings", CLI_MAX_SETTINGS);
    for (size_t i = 0; i < run->word_count - apart; i++) {
        const char *word = run->words[i];
        const size_t length = strcspn(word, "=");
        if (!length || !(word[length] || apart))
            return cli_refuse(err, "%.80s: use KEY=VALUE, such as tone.operator=aces", word);
        if (!(changes[2 * i] = strndup(word, length)))
            return kiln_fail_memory(err);
        changes[2 * i + 1] = apart ? run->words[1] : word + length + 1;
    }
    return KILN_OK;
}

static kiln_status set(cli_run *run, kiln_error *err)
{
    choice chosen = { 0 };
    const char *changes[2 * CLI_MAX_SETTINGS + 1] = { 0 };
    KILN_TRY(parse(run, &set_usage, &chosen, err));
    kiln_status status = read_changes(run, changes, err);
    if (!status)
        status = tune(run, &chosen, changes, NULL, err);
    for (const char **key = changes; *key; key += 2)
        free((void *)*key);
    return status;
}

int cli_get(cli_run *run)
{
    kiln_error err;
    return cli_report(get(run, &err), &err);
}

int cli_set(cli_run *run)
{
    kiln_error err;
    return cli_report(set(run, &err), &err);
}
