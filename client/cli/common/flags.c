/* flags.c: runs popt over a table of flags, and prints the table as help. */
#include "cli.h"

#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FLAGS = 64, HELP_COLUMN = 30 };

/* Gives the run an allocation, or frees it if that fails. */
static bool keep(cli_run *run, const void *memory)
{
    const char **kept = memory ? realloc(run->kept, (run->kept_count + 1) * sizeof *kept) : NULL;
    if (!kept) {
        free((void *)memory);
        return false;
    }
    run->kept = kept;
    kept[run->kept_count++] = memory;
    return true;
}

void cli_finish(cli_run *run)
{
    for (size_t i = 0; i < run->kept_count; i++)
        free((void *)run->kept[i]);
    free(run->kept);
    *run = (cli_run){ 0 };
}

static void print_flag(const cli_flag *flag)
{
    int used = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");
    used += printf("--%s%s%s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
    if (used > HELP_COLUMN - 2) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - used, "", flag->help);
}

static void print_help(const cli_run *run, const cli_usage *usage, const cli_flag *flags)
{
    printf("Usage: kiln %s%s%s\n\n%s\nFlags:\n", run->command ? run->command : "", run->command ? " " : "",
           usage->synopsis, usage->about);
    for (; flags->name; flags++)
        print_flag(flags);
    printf("\nExamples:\n%s", usage->examples);
}

static kiln_status refuse_flag(const cli_run *run, poptContext context, int error, kiln_error *err)
{
    return cli_refuse(err, "%s: %s; see `kiln %s%s--help`", poptBadOption(context, POPT_BADOPTION_NOALIAS),
                      error == POPT_ERROR_BADOPT ? "no such flag" : poptStrerror(error),
                      run->command ? run->command : "", run->command ? " " : "");
}

static kiln_status take_flag(cli_run *run, poptContext context, const cli_flag *flag, kiln_error *err)
{
    if (!flag->value) {
        *(bool *)flag->out = true;
        return KILN_OK;
    }
    const char *text = poptGetOptArg(context);
    if (!keep(run, text))
        return kiln_fail_memory(err);
    if (flag->read(flag, text, err))
        return cli_fail(err, err->code, "--%s is \"%.200s\"; %s", flag->name, text, err->message);
    return KILN_OK;
}

static kiln_status take_words(cli_run *run, poptContext context, kiln_error *err)
{
    static const char *const none[] = { NULL };
    const char **left = poptGetArgs(context), **words = NULL;
    int count = 0;
    while (left && left[count])
        count++;
    if (count && (poptDupArgv(count, left, NULL, &words) != 0 || !keep(run, words)))
        return kiln_fail_memory(err);
    run->words = count ? words : none;
    run->word_count = count;
    return KILN_OK;
}

static kiln_status take_all(cli_run *run, const cli_flag *flags, kiln_error *err)
{
    struct poptOption options[MAX_FLAGS] = { 0 };
    for (int i = 0; flags[i].name; i++)
        options[i] = (struct poptOption){ .longName = flags[i].name,
                                          .shortName = flags[i].letter,
                                          .argInfo = flags[i].value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                          .val = i + 1 };
    /* The first word is the name of the program or of the command, which popt skips. */
    poptContext context = poptGetContext("kiln", (int)run->word_count, (const char **)run->words, options,
                                         run->command && !run->flags_first ? 0 : POPT_CONTEXT_POSIXMEHARDER);
    if (!context)
        return kiln_fail_memory(err);
    kiln_status status = KILN_OK;
    for (int found; !status && (found = poptGetNextOpt(context)) != -1;)
        status = found < 0 ? refuse_flag(run, context, found, err)
                           : take_flag(run, context, &flags[found - 1], err);
    if (!status)
        status = take_words(run, context, err);
    poptFreeContext(context);
    return status;
}

kiln_status cli_parse(cli_run *run, const cli_usage *usage, const cli_flag *flags, kiln_error *err)
{
    bool help = false;
    const cli_flag shared[] = {
        { "connect", "ENDPOINT", "Use the daemon at this endpoint", cli_read_text, .out = &run->endpoint },
        { "private", NULL, "Start a daemon for this command alone", .out = &run->private_daemon },
        { "help", NULL, "Show this help", .out = &help, .letter = 'h' },
        { 0 },
    };
    cli_flag all[MAX_FLAGS];
    size_t count = 0;
    for (; flags[count].name && count < MAX_FLAGS - KILN_LENGTH(shared); count++)
        all[count] = flags[count];
    memcpy(all + count, shared, sizeof shared);

    const kiln_status status = take_all(run, all, err);
    if (help) {
        print_help(run, usage, all);
        exit(CLI_EXIT_OK);
    }
    if (!status && run->endpoint && run->private_daemon)
        return cli_refuse(err, "--connect and --private both choose a daemon; give one of them");
    return status;
}

kiln_status cli_expect_no_words(const cli_run *run, kiln_error *err)
{
    if (run->word_count)
        return cli_refuse(err, "%s: %s takes only flags; see `kiln %s --help`", run->words[0], run->command,
                          run->command);
    return KILN_OK;
}
