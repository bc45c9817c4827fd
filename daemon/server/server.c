#include "server.h"
#include "budget.h"
#include "clock.h"
#include "machine.h"
#include "pacing.h"
#include "pipeline.h"
#include "scheduler.h"
#include "sleep.h"
#include "socket_poll.h"
#include "soft.h"
#include "turn.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <syslog.h>
#include <unistd.h>

enum {
    MOST_LISTENERS = 16,
    PING_MS = 2000,
    PING_AFTER_LOSS_MS = 20,
    RETRY_SEND_MS = 20,
    FIRST_CLIENT_MS = 2000,
    LAST_WORDS_US = 500 * 1000
};

typedef struct {
    kiln_listener listeners[MOST_LISTENERS];
    size_t count;
    int signal_fd, lifeline_fd;
    const kiln_server_options *options;
    kiln_server *server;
} process_io;

static kiln_status open_listeners(process_io *io, const kiln_server_options *options, kiln_error *err)
{
    char fallback[KILN_ENDPOINT_BYTES];
    if (options->is_private)
        KILN_TRY(kiln_listener_inherit(&io->listeners[io->count++], err));
    for (const char *const *endpoint = options->endpoints; endpoint && *endpoint; endpoint++) {
        if (io->count == MOST_LISTENERS)
            return kiln_fail(err, KILN_ERR_LIMIT, "a daemon can listen on at most %d endpoints",
                             MOST_LISTENERS);
        KILN_TRY(kiln_listener_open(&io->listeners[io->count++], *endpoint, err));
    }
    if (io->count)
        return KILN_OK;
    KILN_TRY(kiln_endpoint_default(fallback, true, err));
    return kiln_listener_open(&io->listeners[io->count++], fallback, err);
}

/* Blocked before any thread starts, so that every thread leaves them to the main loop. */
static kiln_status catch_signals(process_io *io, kiln_error *err)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    io->signal_fd = signalfd(-1, &stops, SFD_CLOEXEC);
    return io->signal_fd >= 0 ? KILN_OK
                              : kiln_fail(err, KILN_ERR_MEMORY, "cannot catch signals: %s", strerror(errno));
}

/* Each client takes a descriptor, and the usual soft limit is no higher than limit.clients. */
static void allow_many_connections(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}

/* On the watchdog's thread. The main loop gets a moment to tell the clients, unless it is what is stuck. */
static void give_up(void *context, const kiln_error *reason)
{
    process_io *io = context;
    if (io->options->is_shared)
        syslog(LOG_USER | LOG_ERR, "%s", reason->message); /* it has no stderr */
    else
        kiln_server_complain(io->options, reason);
    for (size_t i = 0; i < io->count; i++)
        kiln_listener_close(&io->listeners[i]);
    io->server->fatal = reason;
    eventfd_write(io->server->timeline.wake_fd, 1);
    usleep(LAST_WORDS_US);
    _exit(KILN_EXIT_NO_GL);
}

static kiln_status start(kiln_server *server, process_io *io, const kiln_server_options *options,
                         kiln_error *err)
{
    allow_many_connections();
    KILN_TRY(catch_signals(io, err));
    KILN_TRY(open_listeners(io, options, err));
    for (size_t i = 0; i < io->count; i++)
        if (io->listeners[i].is_tcp)
            KILN_TRY(kiln_auth_init(&server->router.auth, &server->settings.remote, io->listeners[i].endpoint,
                                    err));
    KILN_TRY(kiln_timeline_init(&server->timeline, err));
    server->desktop.wake_fd = server->timeline.wake_fd;
    KILN_TRY(kiln_back_create(&server->settings, &server->pixels, &server->watchdog, &server->back, err));
    KILN_TRY(kiln_watchdog_start(&server->watchdog, server->settings.watchdog_s, give_up, io, err));
    kiln_limits_resolve(&server->settings.limits, kiln_back_device(server->back));
    if (!(server->front = kiln_front_create(kiln_back_device(server->back), &server->settings.limits)))
        return kiln_fail_memory(err);
    KILN_TRY(kiln_pipelines_init(server, err));
    const double cpus = fmin(fmin(kiln_cpu_count(), ceil(kiln_cgroup_cpus(""))), KILN_MERGE_THREADS);
    kiln_thread_pool_init(&server->helpers, "kilnd-merge", (uint32_t)cpus - 1);
    KILN_TRY(kiln_router_open(&server->router, &server->settings, io->listeners, io->count, err));
    for (size_t i = options->is_private; i < io->count; i++)
        fprintf(stderr, "kilnd: listening on %s with %s\n", io->listeners[i].endpoint,
                kiln_back_device(server->back)->renderer);
    return KILN_OK;
}

/* When a daemon with no client ends. Its first may be some time in coming. */
static double end_ms(const kiln_server *server, double used_ms)
{
    const double idle_ms = server->settings.idle_s * 1000.0;
    if (server->sessions.count || idle_ms == 0)
        return INFINITY;
    return used_ms + (server->sessions_opened ? idle_ms : fmax(idle_ms, FIRST_CLIENT_MS));
}

/* Does what can be done now. Returns how long to sleep, unless something arrives. */
static double work(kiln_server *server)
{
    kiln_desktop_pump(&server->desktop);
    kiln_pacing_release(server);
    kiln_scheduler_flush(server); /* finished frames and input leave before the next frame is worked on */

    bool busy = kiln_scheduler_serve(server);
    if (kiln_pipelines_step(server)) {
        kiln_scheduler_collect(server);
        busy = true;
    }
    const double retry_ms = kiln_scheduler_flush(server) ? RETRY_SEND_MS : INFINITY;
    return busy ? 0 : fmin(retry_ms, server->wake_ms - kiln_now_ms());
}

static void loop(kiln_server *server, const process_io *io)
{
    enum { CLIENTS, MONITOR, AUTH, BACK_END, DISPLAY, SIGNALS, LIFELINE };
    struct pollfd items[] = {
        [CLIENTS] = kiln_socket_pollfd(server->router.socket),
        [MONITOR] = kiln_socket_pollfd(server->router.monitor),
        [AUTH] = kiln_socket_pollfd(server->router.auth.socket),
        [BACK_END] = { .fd = server->timeline.wake_fd, .events = POLLIN },
        [DISPLAY] = { .events = POLLIN },
        [SIGNALS] = { .fd = io->signal_fd, .events = POLLIN },
        [LIFELINE] = { .fd = io->lifeline_fd, .events = POLLIN },
    };
    items[MONITOR].revents = POLLIN; /* to read it until it is empty */
    kiln_sleeper sleeper = { 0 };
    double ping_at_ms = 0, used_ms = kiln_now_ms();
    while (!items[SIGNALS].revents && !items[LIFELINE].revents && !server->fatal) {
        if (kiln_socket_has_input(server->router.auth.socket))
            kiln_auth_serve(&server->router.auth);
        if (items[BACK_END].revents)
            kiln_scheduler_collect(server);
        if (items[CLIENTS].revents)
            kiln_scheduler_receive(server);
        if (items[MONITOR].revents && kiln_router_lost_someone(&server->router))
            ping_at_ms = fmin(ping_at_ms, kiln_now_ms() + PING_AFTER_LOSS_MS);
        if (kiln_now_ms() >= ping_at_ms) {
            kiln_scheduler_ping(server);
            ping_at_ms = kiln_now_ms() + PING_MS;
        }
        used_ms = server->sessions.count ? kiln_now_ms() : used_ms;
        if (kiln_now_ms() >= end_ms(server, used_ms))
            return;

        double sleep_ms = work(server);
        const kiln_desktop_wait input = kiln_desktop_next_wait(&server->desktop);
        const double chore_ms = server->sessions.count ? ping_at_ms : end_ms(server, used_ms);
        sleep_ms = fmin(sleep_ms, fmin(input.most_ms, chore_ms - kiln_now_ms()));
        items[DISPLAY].fd = input.fd;
        const bool has_input = kiln_socket_has_input(server->router.socket);
        if (has_input || kiln_socket_has_input(server->router.auth.socket))
            sleep_ms = 0;
        kiln_sleep(&sleeper, items, KILN_LENGTH(items), sleep_ms);
        items[CLIENTS].revents |= has_input ? POLLIN : 0;
    }
}

static void stop(kiln_server *server, process_io *io)
{
    const kiln_error farewell = { KILN_ERR_DISCONNECTED, "the daemon is stopping" }, *fatal = server->fatal;
    kiln_array_for_each(kiln_session *, session, &server->sessions) {
        if (!(*session)->closed)
            kiln_peer_refuse(&server->router, &(*session)->peer, KILN_MSG_CLOSED, 0,
                             fatal ? fatal : &farewell);
        kiln_session_close(*session, &server->spare);
    }
    if (fatal) {
        kiln_router_close(&server->router);
        _exit(KILN_EXIT_NO_GL); /* any call to the driver might never return */
    }
    kiln_turns_finish(server);
    kiln_array_for_each(kiln_session *, session, &server->sessions)
        kiln_session_release_resources(*session);
    const bool driver_is_free = kiln_desktop_finish(&server->desktop) && kiln_pipelines_drain(server);
    if (server->back && driver_is_free)
        kiln_scheduler_collect(server);
    kiln_watchdog_stop(&server->watchdog);
    kiln_router_close(&server->router);
    for (size_t i = 0; i < io->count; i++)
        kiln_listener_close(&io->listeners[i]);
    if (!driver_is_free)
        _exit(0); /* it cannot be unloaded from under a swap that is blocked, or a compiler */
    kiln_array_for_each(kiln_session *, session, &server->sessions)
        kiln_session_destroy(*session);
    server->sessions.count = 0;
    kiln_pipelines_finish(server);
    kiln_back_destroy(server->back);
    kiln_thread_pool_finish(&server->helpers);
    kiln_front_destroy(server->front);
    kiln_timeline_finish(&server->timeline);
    kiln_pixel_pool_trim(&server->pixels);
    kiln_requests_free(&server->spare);
    kiln_array_finish(&server->sessions);
}

void kiln_server_complain(const kiln_server_options *options, const kiln_error *error)
{
    if (!(options->is_private || options->is_shared) ||
        send(KILN_PRIVATE_LIFELINE_FD, error, sizeof *error, MSG_NOSIGNAL) < 0)
        fprintf(stderr, "kilnd: %s\n", error->message);
}

kiln_status kiln_server_run(const kiln_server_options *options)
{
    kiln_error error = { 0 };
    kiln_server server = { .settings = options->settings,
                           .pixels = KILN_PIXEL_POOL_INIT,
                           .watchdog = KILN_WATCHDOG_INIT,
                           .started_ms = kiln_now_ms() };
    process_io io = { .lifeline_fd = options->is_private ? KILN_PRIVATE_LIFELINE_FD : -1,
                      .options = options,
                      .server = &server };
    const kiln_status status = start(&server, &io, options, &error);
    if (!status && options->is_shared)
        close(KILN_PRIVATE_LIFELINE_FD); /* which tells its starter that it is ready */
    if (!status)
        loop(&server, &io);
    else
        kiln_server_complain(options, &error); /* before the socket closes, which is when a client looks */
    stop(&server, &io);
    return status;
}
