#include "listener.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SCHEME "ipc://"

static const char *path_of(const kiln_listener *listener)
{
    return listener->endpoint + strlen(SCHEME);
}

static void lock_path_of(const kiln_listener *listener, char out[KILN_ENDPOINT_BYTES])
{
    snprintf(out, KILN_ENDPOINT_BYTES, "%.200s.lock", path_of(listener));
}

static kiln_status cannot_listen(const kiln_listener *listener, kiln_error *err)
{
    if (errno == EWOULDBLOCK || errno == EADDRINUSE)
        return kiln_fail(err, KILN_ERR_BUSY, "%s is in use: another daemon is already listening there",
                         listener->endpoint);
    return kiln_fail(err, KILN_ERR_FILE, "cannot listen on %s: %s", listener->endpoint, strerror(errno));
}

static kiln_status take_lock(kiln_listener *listener, kiln_error *err)
{
    char path[KILN_ENDPOINT_BYTES];
    lock_path_of(listener, path);
    /* A daemon that is stopping removes the file, so the one that we locked may no longer be the one there.
     */
    for (struct stat held = { 0 }; !held.st_nlink;) {
        const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
        if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0 || fstat(fd, &held) != 0) {
            const kiln_status status = cannot_listen(listener, err);
            if (fd >= 0)
                close(fd);
            return status;
        }
        if (held.st_nlink)
            listener->lock_fd = fd;
        else
            close(fd);
    }
    return KILN_OK;
}

static kiln_status remove_stale_socket(const kiln_listener *listener, const struct sockaddr_un *address,
                                       kiln_error *err)
{
    struct stat info;
    if (lstat(address->sun_path, &info) != 0)
        return KILN_OK;
    if (!S_ISSOCK(info.st_mode))
        return kiln_fail(err, KILN_ERR_FILE, "cannot listen on %s: a file that is not a socket is there",
                         listener->endpoint);
    /* Some other program, which takes no lock, may be listening there. */
    const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const bool stale =
        connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 && errno == ECONNREFUSED;
    close(probe);
    errno = EADDRINUSE;
    return stale && unlink(address->sun_path) == 0 ? KILN_OK : cannot_listen(listener, err);
}

kiln_status kiln_listener_open(kiln_listener *listener, const char *endpoint, kiln_error *err)
{
    *listener = (kiln_listener){ .fd = -1, .lock_fd = -1 };
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    if (kiln_endpoint_is_tcp(endpoint)) {
        listener->is_tcp = true;
        snprintf(listener->endpoint, sizeof listener->endpoint, "%s", endpoint);
        return KILN_OK;
    }
    if (strncmp(endpoint, SCHEME, strlen(SCHEME)) != 0 || !endpoint[strlen(SCHEME)])
        return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                         "cannot listen on \"%s\"; use an endpoint like " SCHEME
                         "/path/to/kilnd.sock or tcp://127.0.0.1:5140",
                         endpoint);
    const size_t length = strlen(endpoint + strlen(SCHEME));
    if (length >= sizeof address.sun_path)
        return kiln_fail(err, KILN_ERR_LIMIT,
                         "cannot listen on %s: its path has %zu bytes, and a socket's can have %zu", endpoint,
                         length, sizeof address.sun_path - 1);
    snprintf(listener->endpoint, sizeof listener->endpoint, "%s", endpoint);
    memcpy(address.sun_path, path_of(listener), length);

    const bool abstract = address.sun_path[0] == '@';
    if (abstract) {
        address.sun_path[0] = '\0';
    } else {
        KILN_TRY(take_lock(listener, err));
        KILN_TRY(remove_stale_socket(listener, &address, err));
    }
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return cannot_listen(listener, err);
    fchmod(fd, 0600);
    if (bind(fd, (const struct sockaddr *)&address, offsetof(struct sockaddr_un, sun_path) + length) != 0 ||
        listen(fd, SOMAXCONN) != 0) {
        const kiln_status status = cannot_listen(listener, err);
        close(fd);
        return status;
    }
    listener->fd = fd;
    listener->owns_path = !abstract;
    return KILN_OK;
}

kiln_status kiln_listener_inherit(kiln_listener *listener, kiln_error *err)
{
    struct sockaddr_un address = { 0 };
    socklen_t length = sizeof address;
    *listener = (kiln_listener){ .fd = -1, .lock_fd = -1 };
    if (getsockname(KILN_PRIVATE_LISTEN_FD, (struct sockaddr *)&address, &length) != 0)
        return kiln_fail(err, KILN_ERR_INVALID, "--private is for libkiln, which passes a socket with it");
    snprintf(listener->endpoint, sizeof listener->endpoint, SCHEME "@%s", address.sun_path + 1);
    listener->fd = KILN_PRIVATE_LISTEN_FD;
    return KILN_OK;
}

void kiln_listener_close(kiln_listener *listener)
{
    if (listener->fd >= 0)
        close(listener->fd);
    if (listener->owns_path)
        unlink(path_of(listener));
    if (listener->lock_fd >= 0) {
        char path[KILN_ENDPOINT_BYTES];
        lock_path_of(listener, path);
        unlink(path);
        close(listener->lock_fd);
    }
}
