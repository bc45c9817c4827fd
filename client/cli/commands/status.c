/* status.c: `kiln status`. */
#include "cli.h"

#include <stdio.h>

static const cli_usage usage = {
    "[--json]",
    "Shows what a running daemon is doing, and for whom. Starts none: with no daemon, the exit code is 3.\n",
    "  kiln status\n"
    "  kiln status --connect ipc:///tmp/game.sock --json\n",
};

static double mebibytes(const json_t *object, const char *key)
{
    return cli_json_number(object, key) / (1 << 20);
}

static void print_targets(const json_t *targets)
{
    size_t i;
    const json_t *target;
    json_array_foreach(targets, i, target) {
        printf("%8s%s \"", "", json_is_true(json_object_get(target, "window")) ? "window" : "target");
        cli_print_name(cli_json_text(target, "label"));
        printf("\", %.0fx%.0f\n", cli_json_number(target, "width"), cli_json_number(target, "height"));
    }
}

static void print_sessions(const json_t *sessions)
{
    printf("sessions   %zu\n", json_array_size(sessions));
    if (json_array_size(sessions))
        printf("\n%6s  %-6s %7s %9s %8s %7s %10s %9s  %s\n", "id", "mode", "fps", "frames", "dropped",
               "queued", "resources", "MiB", "name");
    size_t i;
    const json_t *session;
    json_array_foreach(sessions, i, session) {
        printf("%6.0f  %-6s %7.1f %9.0f %8.0f %7.0f %10.0f %9.1f  ", cli_json_number(session, "id"),
               cli_json_text(session, "mode"), cli_json_number(session, "fps"),
               cli_json_number(session, "frames"), cli_json_number(session, "dropped"),
               cli_json_number(session, "queued"), cli_json_number(session, "resources"),
               mebibytes(session, "resource_bytes"));
        cli_print_name(cli_json_text(session, "name"));
        if (*cli_json_text(session, "stage")) {
            fputs(", on the stage ", stdout);
            cli_print_name(cli_json_text(session, "stage"));
        }
        putchar('\n');
        print_targets(json_object_get(session, "targets"));
    }
}

static void print_summary(const json_t *status)
{
    const json_t *device = json_object_get(status, "device");
    const long seconds = (long)cli_json_number(status, "uptime_s");
    printf("daemon     kilnd %s, process %.0f, up %ld:%02ld:%02ld, smp %s\n",
           cli_json_text(status, "version"), cli_json_number(status, "pid"), seconds / 3600,
           seconds / 60 % 60, seconds % 60, json_is_true(json_object_get(status, "smp")) ? "on" : "off");
    printf("device     %s, %s geometry path\n", cli_json_text(device, "renderer"),
           cli_json_text(device, "geometry_path"));
    if (json_string_length(json_object_get(device, "gpu_fault")))
        printf("unused GPU %s\n", cli_json_text(device, "gpu_fault"));
    printf("frames     %.0f drawn, %.0f dropped\n", cli_json_number(status, "frames"),
           cli_json_number(status, "dropped"));
    printf("memory     %.1f MiB of resources, %.1f MiB resident, %.1f MiB at the peak\n",
           mebibytes(status, "resource_bytes"), mebibytes(status, "rss_bytes"),
           mebibytes(status, "peak_rss_bytes"));
    print_sessions(json_object_get(status, "sessions"));
}

static kiln_status show_status(cli_run *run, kiln_error *err)
{
    bool as_json = false;
    const cli_flag flags[] = { { "json", NULL, "Print everything, as one line of JSON", .out = &as_json },
                               { 0 } };
    KILN_TRY(cli_parse(run, &usage, flags, err));
    KILN_TRY(cli_expect_no_words(run, err));
    if (run->private_daemon)
        return cli_refuse(err, "status starts no daemon, so it cannot take --private; try `kiln doctor`");

    json_t *status;
    KILN_TRY(cli_ask_status(run, KILN_CONNECT_EXISTING, NULL, &status, err));
    if (as_json)
        cli_print_json(status);
    else
        print_summary(status);
    json_decref(status);
    return KILN_OK;
}

int cli_status(cli_run *run)
{
    kiln_error err;
    return cli_report(show_status(run, &err), &err);
}
