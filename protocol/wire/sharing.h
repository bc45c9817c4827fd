/* sharing.h: memory that a local client shares with the daemon. docs/protocol.md is the prose.
 *
 * The client listens on a socket that its hello names. The daemon connects, and uses that connection only to
 * hand over blocks, which are sealed memfds. Block 0 is for requests, and each of the others for one image at
 * a time. A message's header may be followed by a kiln_shared_part for its body and for each blob. */
#pragma once

#include "wire.h"

#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

enum { KILN_SHARED_NAME_BYTES = 33 }; /* with its end */

/* If it has a size, it stands in for the part, which is then sent empty. */
typedef struct {
    uint64_t place; /* in a request, an offset into block 0; in a reply, the number of a block */
    uint64_t size;
} kiln_shared_part;

typedef enum {
    KILN_BLOCK_RETIRED = 0, /* the daemon will not use it again */
    KILN_BLOCK_FREE = 1,    /* the client has done with its image */
    KILN_BLOCK_HELD = 2
} kiln_block_state;

/* The start of an image's block. */
typedef struct {
    _Atomic uint32_t state; /* kiln_block_state */
    _Alignas(64) char pixels[];
} kiln_block_header;

/* The one for a message's body, which is part 0, or for a blob. It has no size if the header lacks it. */
kiln_shared_part kiln_shared_part_read(kiln_blob header, size_t part);

/* Gives the length of the address. */
socklen_t kiln_shared_address(const char *name, struct sockaddr_un *out);
/* Whether a process of this user is at the other end of a connected socket. */
bool kiln_socket_peer_is_us(int socket);

/* Neither waits. The second gives the descriptor, or -1. */
bool kiln_block_send(int socket, uint64_t number, int fd);
int kiln_block_receive(int socket, uint64_t *number);
