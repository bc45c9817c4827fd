#include "child.h"
#include "buffer.h"
#include "sharing.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGS = 256, GRACE_MS = 2000 };

#define ABSTRACT "ipc://@"

static LIST_HEAD(, kiln_child) restartables;
static pthread_mutex_t restart_lock = PTHREAD_MUTEX_INITIALIZER; /* guards the list, and their processes */

static void lock_restarts(void)
{
    pthread_mutex_lock(&restart_lock);
}

static void unlock_restarts(void)
{
    pthread_mutex_unlock(&restart_lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(lock_restarts, unlock_restarts, unlock_restarts);
}

static void find_daemon(char path[PATH_MAX])
{
    static const char in_this_library = 0;
    const char *named = getenv("KILND");
    char library[PATH_MAX];
    Dl_info info;
    if (!(named && *named) && dladdr(&in_this_library, &info) && realpath(info.dli_fname, library)) {
        snprintf(path, PATH_MAX, "%s/../bin/kilnd", dirname(library));
        if (access(path, X_OK) == 0)
            return;
    }
    snprintf(path, PATH_MAX, "%s", named && *named ? named : "kilnd");
}

/* Out of the way of the numbers that the daemon will know it by. */
static int raised(int fd)
{
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, KILN_PRIVATE_LIFELINE_FD + 1);
    close(fd);
    return copy;
}

static int listen_anywhere(char endpoint[KILN_ENDPOINT_BYTES])
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    socklen_t length = sizeof address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return -1;
    /* Binding with no name has the kernel pick one. */
    if (bind(fd, (struct sockaddr *)&address, sizeof address.sun_family) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &length) != 0) {
        close(fd);
        return -1;
    }
    snprintf(endpoint, KILN_ENDPOINT_BYTES, ABSTRACT "%s", address.sun_path + 1);
    return raised(fd);
}

static kiln_status no_socket(kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_DISCONNECTED, "cannot make a socket for a daemon: %s", strerror(errno));
}

/* Returns an errno. */
static int run_daemon(const char *const *argv, int listener, int lifeline, pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (listener >= 0)
        posix_spawn_file_actions_adddup2(&files, listener, KILN_PRIVATE_LISTEN_FD);
    else
        posix_spawn_file_actions_addclose(&files, KILN_PRIVATE_LISTEN_FD);
    posix_spawn_file_actions_adddup2(&files, lifeline, KILN_PRIVATE_LIFELINE_FD);
    posix_spawn_file_actions_addclosefrom_np(&files, KILN_PRIVATE_LIFELINE_FD + 1);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    /* In a process group of its own, Ctrl-C does not end it under a client that handles the signal. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int error = posix_spawnp(pid, argv[0], &files, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* With no listener, it is a shared one. */
static kiln_status spawn(kiln_child *child, const char *const *args, int listener, kiln_error *err)
{
    char path[PATH_MAX];
    find_daemon(path);
    const char *argv[MAX_ARGS + 3] = { path, listener < 0 ? "--shared" : "--private" };
    for (size_t i = 0; args && args[i]; i++) {
        if (i == MAX_ARGS)
            return kiln_fail(err, KILN_ERR_LIMIT, "daemon_args has more than %d arguments", MAX_ARGS);
        argv[2 + i] = args[i];
    }

    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return no_socket(err);
    pid_t pid = 0;
    pair[1] = raised(pair[1]);
    int error = run_daemon(argv, listener, pair[1], &pid);
    close(pair[1]);
    if (error) {
        close(pair[0]);
        return kiln_fail(err, KILN_ERR_DISCONNECTED,
                         "cannot start %s: %s; put kilnd on the PATH or set KILND", path, strerror(error));
    }
    child->pid = pid;
    child->lifeline = pair[0];
    return KILN_OK;
}

static bool has_ended(const kiln_child *child, int timeout_ms)
{
    struct pollfd gone = { .fd = child->lifeline, .events = POLLRDHUP };
    return !child->pid || poll(&gone, 1, timeout_ms) > 0;
}

static void end_process(kiln_child *child, bool at_once)
{
    if (!child->pid)
        return;
    /* Shutting down reaches the daemon even if a forked process holds a copy of the lifeline. */
    shutdown(child->lifeline, SHUT_WR);
    if (!has_ended(child, at_once ? 0 : GRACE_MS))
        kill(child->pid, SIGKILL);
    while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(child->lifeline);
    child->pid = 0;
}

kiln_status kiln_child_start(kiln_child *child, const char *const *args, bool restartable, kiln_error *err)
{
    *child = (kiln_child){ .args = args };
    child->listener = listen_anywhere(child->endpoint);
    const kiln_status status =
        child->listener < 0 ? no_socket(err) : spawn(child, args, child->listener, err);
    if (status)
        *child->endpoint = 0;
    if (status || !restartable) {
        close(child->listener);
        return status;
    }
    child->parent = getpid();
    lock_restarts();
    LIST_INSERT_HEAD(&restartables, child, others);
    unlock_restarts();
    return KILN_OK;
}

/* With the lock held. */
static kiln_child *find_dead(const char *endpoint)
{
    kiln_child *child;
    LIST_FOREACH(child, &restartables, others) {
        if (child->parent == getpid() && strcmp(child->endpoint, endpoint) == 0 && has_ended(child, 0))
            return child;
    }
    return NULL;
}

kiln_status kiln_child_revive(const char *endpoint, kiln_error *err)
{
    lock_restarts();
    kiln_child *child = find_dead(endpoint);
    if (child)
        end_process(child, true);
    const kiln_status status = child ? spawn(child, child->args, child->listener, err) : KILN_OK;
    unlock_restarts();
    return status;
}

bool kiln_child_has_died(const char *endpoint)
{
    lock_restarts();
    const bool found = find_dead(endpoint) != NULL;
    unlock_restarts();
    return found;
}

/* Anyone can take such a name once it is free. */
kiln_status kiln_child_probe(const char *endpoint, kiln_error *err)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    if (strncmp(endpoint, ABSTRACT, strlen(ABSTRACT)) != 0)
        return KILN_OK;
    const size_t length = strnlen(endpoint + strlen(ABSTRACT), sizeof address.sun_path - 1);
    memcpy(address.sun_path + 1, endpoint + strlen(ABSTRACT), length);
    const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (probe < 0)
        return kiln_fail(err, KILN_ERR_MEMORY, "cannot open a socket: %s", strerror(errno));
    const bool is_ours = connect(probe, (struct sockaddr *)&address,
                                 offsetof(struct sockaddr_un, sun_path) + 1 + length) == 0 &&
                         kiln_socket_peer_is_us(probe);
    close(probe);
    return is_ours ? KILN_OK
                   : kiln_fail(err, KILN_ERR_DISCONNECTED, "the client that had started it has gone too");
}

kiln_status kiln_child_start_shared(const char *const *args, uint32_t timeout_ms, kiln_error *err)
{
    kiln_child starter = { 0 };
    kiln_error reason;
    KILN_TRY(spawn(&starter, args, -1, err));
    struct pollfd spoken = { .fd = starter.lifeline, .events = POLLIN };
    while (poll(&spoken, 1, (int)KILN_MIN(timeout_ms, INT_MAX)) < 0 && errno == EINTR)
        continue;
    const bool failed = recv(starter.lifeline, &reason, sizeof reason, MSG_DONTWAIT) == sizeof reason;
    end_process(&starter, true); /* the daemon has forked from it */
    return failed ? kiln_fail(err, reason.code, "%s", reason.message) : KILN_OK;
}

void kiln_child_explain(const kiln_child *child, kiln_error *err)
{
    kiln_error reason;
    lock_restarts();
    if (child->pid && recv(child->lifeline, &reason, sizeof reason, MSG_DONTWAIT) == sizeof reason)
        *err = reason;
    else if (child->pid)
        kiln_error_format(err, KILN_ERR_DISCONNECTED, "the private daemon (process %d) has gone", child->pid);
    unlock_restarts();
}

void kiln_child_stop(kiln_child *child, bool at_once)
{
    if (child->parent) {
        lock_restarts();
        LIST_REMOVE(child, others);
        unlock_restarts();
        close(child->listener);
    }
    end_process(child, at_once);
    *child = (kiln_child){ 0 };
}
