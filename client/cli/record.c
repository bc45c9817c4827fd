/* record.c: `kiln record`, which runs a command with $KILN_RECORD set, and says what came of it. */
#include "recording.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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

typedef struct {
    const char *given;
    char folder[PATH_MAX], path[2 * PATH_MAX]; /* absolute, since the command may change its folder */
    char aside[2 * PATH_MAX + 32]; /* where the file that is to be replaced waits, if there is one */
    struct dirent **before;        /* what the folder held */
    int before_count;
} destination;

static kiln_status refuse_path(const destination *to, kiln_error *err)
{
    return cli_fail(err, KILN_ERR_FILE, "%s: cannot write the recording: %s", to->given, strerror(errno));
}

static kiln_status locate(destination *to, kiln_error *err)
{
    const char *name = basename(to->given);
    snprintf(to->path, sizeof to->path, "%.*s.", (int)(name - to->given), to->given);
    if (!realpath(to->path, to->folder) || access(to->folder, W_OK) != 0)
        return refuse_path(to, err);
    snprintf(to->path, sizeof to->path, "%s/%s", to->folder, name);
    return KILN_OK;
}

/* The old recording goes only once there is a new one. */
static kiln_status make_way(destination *to, kiln_error *err)
{
    struct stat info;
    if (stat(to->path, &info) != 0)
        return errno == ENOENT ? KILN_OK : refuse_path(to, err);
    kiln_recording *old = NULL;
    if ((info.st_size || !S_ISREG(info.st_mode)) && kiln_recording_open(to->given, &old, err))
        return cli_fail(err, err->code, "%s; remove it, or give -o another name", err->message);
    kiln_recording_close(old);
    snprintf(to->aside, sizeof to->aside, "%s.old-%d", to->path, getpid());
    return rename(to->path, to->aside) == 0 ? KILN_OK : refuse_path(to, err);
}

/* A terminal signals the command itself. What is sent to this process alone is passed on. */
static kiln_status run_command(const char *const *words, int *code, kiln_error *err)
{
    static const int watched[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < CLI_LENGTH(watched); i++)
        sigaddset(&signals, watched[i]);
    signal(SIGCHLD, SIG_DFL); /* ignored, it would never come */
    sigprocmask(SIG_BLOCK, &signals, &before);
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

/* Whether it is the file or one of its numbered kin, and was not there before. */
static bool is_new(const destination *to, const char *found)
{
    const char *name = basename(to->path), *dot = strrchr(name, '.');
    const size_t stem = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    if (strncmp(found, name, stem) != 0)
        return false;
    const size_t digits = found[stem] == '.' ? strspn(found + stem + 1, "0123456789") : 0;
    if (strcmp(found, name) != 0 && !(digits && strcmp(found + stem + 1 + digits, name + stem) == 0))
        return false;
    for (int i = 0; i < to->before_count; i++)
        if (strcmp(to->before[i]->d_name, found) == 0)
            return false;
    return true;
}

static void free_listing(struct dirent **entries, int count)
{
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
}

static bool announce(const destination *to, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)(basename(to->given) - to->given), to->given, name);
    kiln_recording *recording;
    kiln_error err;
    if (cli_report(kiln_recording_open(path, &recording, &err), &err))
        return false;
    cli_recording_summarise(stderr, path, recording);
    const bool has_frames = kiln_recording_get_info(recording)->frames;
    kiln_recording_close(recording);
    return has_frames;
}

/* Counts those that hold a frame. */
static size_t announce_all(const destination *to)
{
    struct dirent **after = NULL;
    const int count = scandir(to->folder, &after, NULL, versionsort);
    size_t useful = 0;
    for (int i = 0; i < count; i++)
        useful += is_new(to, after[i]->d_name) && announce(to, after[i]->d_name);
    free_listing(after, count);
    return useful;
}

static kiln_status record_to(destination *to, const cli_run *run, int *code, kiln_error *err)
{
    if (setenv("KILN_RECORD", to->path, 1) != 0 ||
        (run->endpoint && setenv("KILN_ENDPOINT", run->endpoint, 1)))
        return cli_fail_memory(err);
    CLI_TRY(run_command(run->words, code, err));
    if (!announce_all(to))
        return cli_fail(err, KILN_ERR_FILE, "%s drew no frame through libkiln, so nothing is recorded",
                        run->words[0]);
    return KILN_OK;
}

static kiln_status record(cli_run *run, int *code, kiln_error *err)
{
    destination to = { 0 };
    const cli_flag flags[] = {
        { "output", "FILE", "The recording; an older one is replaced", cli_read_text, &to.given,
          .letter = 'o' },
        { 0 },
    };
    run->flags_first = true;
    CLI_TRY(cli_parse(run, &usage, flags, err));
    if (!to.given || !run->word_count)
        return cli_refuse(err, "record needs a file and a command, as in `kiln record -o game.kiln ./game`");
    if (run->private_daemon)
        return cli_refuse(err, "record starts no daemon, so it cannot take --private");
    CLI_TRY(locate(&to, err));
    CLI_TRY(make_way(&to, err));

    to.before_count = scandir(to.folder, &to.before, NULL, NULL);
    const kiln_status status = record_to(&to, run, code, err);
    free_listing(to.before, to.before_count);
    if (*to.aside && (status || access(to.path, F_OK) != 0)) /* only a later client may have drawn */
        rename(to.aside, to.path);
    else if (*to.aside)
        unlink(to.aside);
    return status;
}

int cli_record(cli_run *run)
{
    int code = 0;
    kiln_error err;
    const int own = cli_report(record(run, &code, &err), &err);
    return code ? code : own;
}
