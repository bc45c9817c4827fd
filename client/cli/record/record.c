/* record.c: `kiln record`, which runs a command with $KILN_RECORD set, and says what came of it. */
#include "destination.h"
#include "recording.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const cli_usage usage = {
    "-o FILE COMMAND [ARGUMENT]...",
    "Runs the command, and saves all that it asks of Kiln, for `kiln replay` and `kiln bench`. A second\n"
    "client, or a child process, gets a file of its own, such as game.2.kiln. The exit code is the "
    "command's.\n",
    "  kiln record -o game.kiln ./game --level 3\n"
    "  kiln record -o script.kiln python3 script.py\n",
};

/* The path is made absolute, since the command may change its folder. */
static kiln_status set_environment(const char *path, const cli_run *run, kiln_error *err)
{
    char folder[PATH_MAX] = "", absolute[2 * PATH_MAX], pid[16];
    if (*path != '/' && !getcwd(folder, sizeof folder))
        return cli_fail(err, KILN_ERR_FILE, "cannot find the current folder: %s", strerror(errno));
    snprintf(absolute, sizeof absolute, "%s%s%s", folder, *folder ? "/" : "", path);
    snprintf(pid, sizeof pid, "%d", getpid());
    if (setenv("KILN_RECORD", absolute, 1) != 0 || setenv("KILN_RECORD_PID", pid, 1) != 0 ||
        (run->endpoint && setenv("KILN_ENDPOINT", run->endpoint, 1) != 0))
        return kiln_fail_memory(err);
    return KILN_OK;
}

/* A terminal signals the command itself. What is sent to this process alone is passed on. */
static kiln_status run_command(const char *const *words, int *code, kiln_error *err)
{
    static const int watched[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < KILN_LENGTH(watched); i++)
        sigaddset(&signals, watched[i]);
    sigset_t blocked = signals;
    sigaddset(&blocked, SIGURG); /* it stays pending, for has_failed_to_write */
    signal(SIGCHLD, SIG_DFL);    /* ignored, it would never come */
    sigprocmask(SIG_BLOCK, &blocked, &before);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    const int failure = posix_spawnp(&child, words[0], NULL, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    if (failure)
        return cli_fail(err, KILN_ERR_FILE, "%s: cannot run it: %s", words[0], strerror(failure));

    int outcome = 0;
    for (siginfo_t sent; waitpid(child, &outcome, WNOHANG) == 0;)
        if (sigwaitinfo(&signals, &sent) > 0 && sent.si_signo != SIGCHLD && sent.si_code == SI_USER)
            kill(child, sent.si_signo);
    *code = WIFSIGNALED(outcome) ? 128 + WTERMSIG(outcome) : WEXITSTATUS(outcome);
    return KILN_OK;
}

/* A full disk leaves the same file as a crash, so libkiln tells the process that $KILN_RECORD_PID names. */
static bool has_failed_to_write(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGURG);
}

/* Returns whether it holds a frame. */
static bool announce(const char *path)
{
    kiln_recording *recording;
    kiln_error err;
    if (cli_report(kiln_recording_open(path, &recording, &err), &err))
        return false;
    cli_recording_summarise(stderr, path, recording);
    const bool has_frames = kiln_recording_get_info(recording)->frames;
    kiln_recording_close(recording);
    return has_frames;
}

static kiln_status record_to(cli_destination *to, const cli_run *run, int *code, kiln_error *err)
{
    KILN_TRY(set_environment(to->path, run, err));
    KILN_TRY(run_command(run->words, code, err));
    KILN_TRY(cli_destination_collect(to, err));
    kiln_status status = has_failed_to_write()
                             ? cli_fail(err, KILN_ERR_FILE, "the recording could not be written in full")
                             : cli_destination_replace(to, err);
    bool any = false;
    for (size_t i = 0; i < to->made.count; i++)
        any |= announce(to->made.paths[i]);
    if (!status && !any)
        status = cli_fail(err, KILN_ERR_FILE, "%s drew no frame through libkiln, so nothing is recorded",
                          run->words[0]);
    if (status && cli_destination_keeps_old(to))
        cli_describe(err, "%s; %s is kept as it was", err->message, to->path);
    return status;
}

static kiln_status record(cli_run *run, int *code, kiln_error *err)
{
    const char *path = NULL;
    const cli_flag flags[] = {
        { "output", "FILE", "The recording; an older one is replaced", cli_read_text, &path, .letter = 'o' },
        { 0 },
    };
    run->flags_first = true;
    KILN_TRY(cli_parse(run, &usage, flags, err));
    if (!path || !*path || !run->word_count)
        return cli_refuse(err, "record needs a file and a command, as in `kiln record -o game.kiln ./game`");
    if (run->private_daemon)
        return cli_refuse(err, "record starts no daemon, so it cannot take --private");
    cli_destination to;
    kiln_status status = cli_destination_init(&to, path, err);
    if (!status)
        status = record_to(&to, run, code, err);
    cli_destination_finish(&to);
    return status;
}

int cli_record(cli_run *run)
{
    int code = 0;
    kiln_error err;
    const int own = cli_report(record(run, &code, &err), &err);
    return code ? code : own;
}
