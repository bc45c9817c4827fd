#include "sharing.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} one_descriptor;

kiln_shared_part kiln_shared_part_read(kiln_blob header, size_t part)
{
    kiln_shared_part found = { 0 };
    const size_t offset = sizeof(kiln_header) + part * sizeof found;
    if (offset + sizeof found <= header.size)
        memcpy(&found, (const char *)header.data + offset, sizeof found);
    return found;
}

socklen_t kiln_shared_address(const char *name, struct sockaddr_un *out)
{
    *out = (struct sockaddr_un){ .sun_family = AF_UNIX };
    const int length =
        snprintf(out->sun_path + 1, sizeof out->sun_path - 1, "kiln-%.*s", KILN_SHARED_NAME_BYTES - 1, name);
    return offsetof(struct sockaddr_un, sun_path) + 1 + length;
}

bool kiln_socket_peer_is_us(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

static struct msghdr message_of(struct iovec *number, one_descriptor *control)
{
    memset(control, 0, sizeof *control);
    return (struct msghdr){
        .msg_iov = number, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof *control
    };
}

bool kiln_block_send(int socket, uint64_t number, int fd)
{
    one_descriptor control;
    struct iovec data = { &number, sizeof number };
    const struct msghdr message = message_of(&data, &control);
    control.header = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof fd),
                                       .cmsg_level = SOL_SOCKET,
                                       .cmsg_type = SCM_RIGHTS };
    memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
    return sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) == sizeof number;
}

int kiln_block_receive(int socket, uint64_t *number)
{
    one_descriptor control;
    uint64_t received = 0;
    struct iovec data = { &received, sizeof received };
    struct msghdr message = message_of(&data, &control);
    int fd = -1;
    if (recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) > 0 &&
        control.header.cmsg_len == CMSG_LEN(sizeof fd))
        memcpy(&fd, CMSG_DATA(&control.header), sizeof fd);
    *number = received;
    return fd;
}
