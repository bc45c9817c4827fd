/* report.c: what a terminal shows: errors, warnings, names from elsewhere, and the progress bar. */
#include "cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void cli_describe(kiln_error *err, const char *format, ...)
{
    /* Written aside first, so that the old message can be one of the arguments. */
    kiln_error next = { .code = err->code };
    va_list values;
    va_start(values, format);
    vsnprintf(next.message, sizeof next.message, format, values);
    va_end(values);
    *err = next;
}

int cli_exit_code(kiln_status status)
{
    switch (status) {
    case KILN_OK: return CLI_EXIT_OK;
    case KILN_ERR_DISCONNECTED:
    case KILN_ERR_DEVICE:
    case KILN_ERR_PROTOCOL: return CLI_EXIT_DAEMON;
    default: return CLI_EXIT_INPUT;
    }
}

kiln_status cli_prefix_error(kiln_status status, const char *where, kiln_error *err)
{
    if (cli_exit_code(status) == CLI_EXIT_INPUT)
        cli_describe(err, "%s: %s", where, err->message);
    return status;
}

int cli_report(kiln_status status, const kiln_error *err)
{
    if (status) {
        fflush(stdout);
        cli_progress_clear();
        fprintf(stderr, "kiln: %s\n", err->message);
    }
    return cli_exit_code(status);
}

void cli_warn(const char *warning)
{
    cli_progress_clear();
    fprintf(stderr, "kiln: warning: %s\n", warning);
}

void cli_print_name(const char *name)
{
    for (; *name; name++)
        putchar((unsigned char)*name < ' ' ? '?' : *name);
}

void cli_progress(const char *label, size_t done, size_t total)
{
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    if (total > 1 && isatty(STDERR_FILENO))
        fprintf(stderr, "\r[%-*.*s] %zu/%zu %.30s\033[K", width, (int)(width * done / total), full, done,
                total, label);
}

void cli_progress_clear(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
