/* daemon.c: reaching the daemon that the command line chose. */
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *cli_named_endpoint(const cli_run *run)
{
    const char *endpoint = run->endpoint ? run->endpoint : getenv("KILN_ENDPOINT");
    return !run->private_daemon && endpoint && *endpoint ? endpoint : NULL;
}

kiln_status cli_connect(const cli_run *run, uint32_t flags, const char *const *daemon_args, kiln_client **out,
                        kiln_error *err)
{
    char name[32];
    snprintf(name, sizeof name, "kiln %s", run->command);
    if (run->private_daemon)
        flags |= KILN_CONNECT_PRIVATE;
    return kiln_connect(KILN_DESC(kiln_connect_desc, .flags = flags, .endpoint = run->endpoint, .name = name,
                                  .daemon_args = daemon_args),
                        out, err);
}

kiln_status cli_create_target(kiln_client *client, const uint32_t size[2], const cli_settings *settings,
                              kiln_target *out, kiln_error *err)
{
    const kiln_target_desc *desc =
        KILN_DESC(kiln_target_desc, .width = size[0], .height = size[1], .flags = KILN_TARGET_OWN_SETTINGS);
    KILN_TRY(kiln_target_create(client, desc, out, err));
    return cli_settings_apply(settings, client, *out, err);
}

kiln_status cli_query_status(kiln_client *client, json_t **out, kiln_error *err)
{
    char *text;
    *out = NULL;
    KILN_TRY(kiln_status_json(client, &text, err));
    return cli_json_take(text, out, err);
}

kiln_status cli_ask_status(const cli_run *run, uint32_t flags, const char *const *daemon_args, json_t **out,
                           kiln_error *err)
{
    kiln_client *client;
    *out = NULL;
    KILN_TRY(cli_connect(run, flags, daemon_args, &client, err));
    const kiln_status status = cli_query_status(client, out, err);
    kiln_disconnect(client);
    return status;
}

enum { PROGRESS_AFTER_MS = 500, PROGRESS_EVERY_MS = 100 };

kiln_status cli_wait_with_progress(kiln_client *client, kiln_result **out, kiln_error *err)
{
    bool is_shown = false;
    for (uint32_t wait_ms = PROGRESS_AFTER_MS; isatty(STDERR_FILENO) && !kiln_frame_is_ready(client, wait_ms);
         wait_ms = PROGRESS_EVERY_MS) {
        json_t *status;
        if (cli_query_status(client, &status, err))
            break; /* the wait says why */
        const json_t *drawing = json_object_get(status, "drawing");
        if (cli_json_number(drawing, "session") == kiln_client_session(client)) {
            cli_progress("passes", (size_t)cli_json_number(drawing, "passes_run"),
                         (size_t)cli_json_number(drawing, "passes"));
            is_shown = true;
        }
        json_decref(status);
    }
    if (is_shown)
        cli_progress_clear();
    return kiln_frame_wait(client, out, err);
}
