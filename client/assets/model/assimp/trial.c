#include "trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A crash here must not run the program's handlers, print, or leave a core file. */
static void isolate(unsigned cpu_seconds)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    close(STDERR_FILENO);
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CPU, &(struct rlimit){ cpu_seconds, cpu_seconds });
}

/* The answer is a byte in a pipe, because the program may reap its children itself. */
bool kiln_trial_survives(void (*work)(void *), void *argument, unsigned cpu_seconds)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return true;
    char sign_of_life = 0;
    const pid_t child = fork();
    if (child == 0) {
        const int answer = fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1);
        isolate(cpu_seconds);
        work(argument);
        _exit(write(answer, &sign_of_life, 1) != 1);
    }
    close(ends[1]);
    const bool survived = child < 0 || TEMP_FAILURE_RETRY(read(ends[0], &sign_of_life, 1)) == 1;
    close(ends[0]);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return survived;
}
