/* kilnd: the Kiln render server. */
#include "config.h"
#include "endpoint.h"
#include "server.h"

#include <errno.h>
#include <malloc.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LISTEN = 1, SMP, DEVICE, SET, CONFIG, PRIVATE, SHARED, SETTINGS, VERSION };

static const struct poptOption flags[] = {
    { "listen", 0, POPT_ARG_STRING, NULL, LISTEN,
      "Where clients connect, such as ipc:///path/to/kilnd.sock or, with keys, tcp://0.0.0.0:5140; may be "
      "repeated. By default $KILN_ENDPOINT, else where clients look when told nothing",
      "ENDPOINT" },
    { "smp", 0, POPT_ARG_STRING, NULL, SMP, "Whether the back end has its own thread (default: 1)", "0|1" },
    { "device", 0, POPT_ARG_STRING, NULL, DEVICE,
      "The device to draw with, by kind or as `kiln doctor` numbers them (default: $KILN_DEVICE, else auto)",
      "gpu|software|N" },
    { "set", 0, POPT_ARG_STRING, NULL, SET,
      "A setting of the daemon, or a default for its targets; may be repeated", "KEY=VALUE" },
    { "config", 0, POPT_ARG_STRING, NULL, CONFIG,
      "A file of settings, a KEY = VALUE a line; may be repeated, and a later flag wins", "FILE" },
    { "settings", 0, POPT_ARG_NONE, NULL, SETTINGS, "List the settings and exit", NULL },
    { "version", 0, POPT_ARG_NONE, NULL, VERSION, "Print the version and exit", NULL },
    { "private", 0, POPT_ARG_NONE | POPT_ARGFLAG_DOC_HIDDEN, NULL, PRIVATE, NULL, NULL },
    { "shared", 0, POPT_ARG_NONE | POPT_ARGFLAG_DOC_HIDDEN, NULL, SHARED, NULL, NULL },
    POPT_AUTOHELP POPT_TABLEEND
};

typedef struct {
    kiln_server_options options;
    char **values; /* of the flags, or the text of their files, which the options borrow */
    const char **endpoints;
    bool done;
} command_line;

/* Puts the file's text in the place of its path. */
static kiln_status read_config(kiln_settings *settings, char **value, kiln_error *err)
{
    char *path = *value;
    const kiln_status status = kiln_config_read(settings, path, value, err);
    free(path);
    return status;
}

static kiln_status apply_flag(command_line *line, int flag, char *value, kiln_error *err)
{
    kiln_settings *settings = &line->options.settings;
    const char **endpoint = line->endpoints;
    char *equals = flag == SET ? strchr(value, '=') : NULL;
    switch (flag) {
    case SMP: return kiln_settings_parse(settings, "smp", value, err);
    case DEVICE: return kiln_settings_parse(settings, "device", value, err);
    case SET:
        if (!equals)
            return kiln_fail(err, KILN_ERR_INVALID, "--set is \"%s\"; use KEY=VALUE", value);
        *equals = '\0';
        return kiln_settings_parse(settings, value, equals + 1, err);
    case LISTEN:
        while (*endpoint)
            endpoint++;
        *endpoint = value;
        break;
    case PRIVATE: line->options.is_private = true; break;
    case SHARED: line->options.is_shared = true; return kiln_settings_parse(settings, "idle_s", "5", err);
    case SETTINGS: kiln_settings_describe(stdout); break;
    default: puts("kilnd " KILN_VERSION); break;
    }
    line->done |= flag == SETTINGS || flag == VERSION;
    return KILN_OK;
}

static kiln_status parse(command_line *line, poptContext context, kiln_error *err)
{
    if (!line->values || !line->endpoints)
        return kiln_fail_memory(err);
    const char *device = getenv("KILN_DEVICE");
    if (device && *device)
        KILN_TRY(kiln_settings_parse(&line->options.settings, "device", device, err));
    int flag;
    for (char **value = line->values; (flag = poptGetNextOpt(context)) > 0; value++) {
        *value = poptGetOptArg(context);
        KILN_TRY(flag == CONFIG ? read_config(&line->options.settings, value, err)
                                : apply_flag(line, flag, *value, err));
    }
    if (flag != -1)
        return kiln_fail(err, KILN_ERR_INVALID, "%s: %s; try --help", poptBadOption(context, 0),
                         poptStrerror(flag));
    if (poptPeekArg(context))
        return kiln_fail(err, KILN_ERR_INVALID, "unexpected argument \"%s\"; try --help",
                         poptPeekArg(context));
    return KILN_OK;
}

/* A daemon that libkiln starts has been told where to listen. The variable may have been set to reach another
 * machine, so it never opens a port that needs no key. */
static kiln_status listen_where_clients_look(command_line *line, kiln_error *err)
{
    const char *named = getenv("KILN_ENDPOINT");
    const kiln_server_options *options = &line->options;
    if (!named || !*named || *line->endpoints || options->is_private || options->is_shared)
        return KILN_OK;
    const kiln_remote_settings *remote = &options->settings.remote;
    if (kiln_endpoint_is_tcp(named) && (!*remote->key || !*remote->clients))
        return kiln_fail(
            err, KILN_ERR_INVALID,
            "$KILN_ENDPOINT is %s, which would be open to anyone. Make keys with `kiln keygen`, and "
            "set remote.key and remote.clients; or give --listen, or unset the variable",
            named);
    *line->endpoints = named;
    return KILN_OK;
}

/* libzmq and software drivers allocate and free megabytes in every frame. Left to itself, glibc hands them
 * back to the kernel each time, and a fifth of the frame goes in page faults. */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_ARENA_MAX, 1); /* the only one that obeys those, and malloc_trim */
}

int main(int argc, const char **argv)
{
    keep_freed_memory();
    command_line line = { .options.settings = kiln_settings_default(),
                          .values = calloc(argc, sizeof(char *)),
                          .endpoints = calloc(argc + 1, sizeof(char *)) };
    line.options.endpoints = line.endpoints;
    poptContext context = poptGetContext("kilnd", argc, argv, flags, 0);
    poptSetOtherOptionHelp(
        context,
        "[OPTION]...\n\nThe Kiln render server. It draws its clients' frames until SIGINT or SIGTERM.\n"
        "It needs no GPU and no display.\n");
    kiln_error error = { 0 };
    kiln_status status = parse(&line, context, &error);
    if (!status && !line.done)
        status = listen_where_clients_look(&line, &error);
    if (!status && line.options.is_shared && daemon(true, false) != 0)
        status = kiln_fail(&error, KILN_ERR_MEMORY, "cannot detach the daemon: %s", strerror(errno));
    if (status)
        kiln_server_complain(&line.options, &error);
    else if (!line.done)
        status = kiln_server_run(&line.options);

    for (int i = 0; line.values && i < argc; i++)
        free(line.values[i]);
    free(line.values);
    free(line.endpoints);
    poptFreeContext(context);
    return status == KILN_OK ? EXIT_SUCCESS : status == KILN_ERR_DEVICE ? KILN_EXIT_NO_GL : KILN_EXIT_USAGE;
}
