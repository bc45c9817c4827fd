/* wire.h: what a message is. docs/protocol.md is the prose; schema.c defines the bodies.
 *
 * A message is a ZeroMQ multipart: this header, a body, then blobs. Everything is little-endian. */
#pragma once

#include "fail.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "structs cross the wire as they are in memory");

enum { KILN_MAGIC = 0x4e4c494b /* "KILN" */, KILN_PROTOCOL_VERSION = 1 };

typedef struct {
    uint32_t magic;
    uint16_t version;
    uint16_t type;    /* kiln_message_type */
    uint32_t request; /* the client's choice; a reply repeats it */
    uint32_t taken;   /* from a client: how many replies it has received, which returns their credit */
} kiln_header;

/* Append only. */
typedef enum {
    KILN_MSG_HELLO = 1,
    KILN_MSG_GOODBYE = 2,
    KILN_MSG_SYNC = 3,
    KILN_MSG_STATUS = 4,
    KILN_MSG_SETTINGS = 5,
    KILN_MSG_FRAME = 6,
    KILN_MSG_DESTROY = 7,
    KILN_MSG_MESH = 8,
    KILN_MSG_MESH_WRITE = 9,
    KILN_MSG_MESH_RESIZE = 10,
    KILN_MSG_TEXTURE = 11,
    KILN_MSG_TEXTURE_WRITE = 12,
    KILN_MSG_MATERIAL = 13,
    KILN_MSG_MODEL = 14,
    KILN_MSG_ENVIRONMENT = 15,
    KILN_MSG_TARGET = 16,
    KILN_MSG_SHADER = 17,
    KILN_MSG_SHADER_SET = 18,
    KILN_MSG_WINDOW = 19,
    KILN_MSG_TUNE = 20,
    KILN_MSG_WORLD = 21,
    KILN_MSG_GROUP = 22,
    KILN_MSG_FONT = 24,
    KILN_MSG_MEASURE = 25,
    KILN_MSG_STAGE = 26,
    KILN_MSG_OVERRIDE = 27,
    KILN_MSG_CURSOR = 28,
    KILN_MSG_CLIPBOARD_GET = 29,
    KILN_MSG_CLIPBOARD_SET = 30,
    KILN_MSG_RESTORE_OVERRIDE = 31,

    /* Every request but goodbye gets exactly one of these three. */
    KILN_MSG_DONE = 128,
    KILN_MSG_ERROR = 129,
    KILN_MSG_RESULT = 130,
    /* Events answer nothing, and do not count as taken. */
    KILN_MSG_PING = 192,
    KILN_MSG_CLOSED = 193,
    KILN_MSG_EVENT = 194
} kiln_message_type;

enum {
    KILN_MAX_BLOBS = 16,
    KILN_MAX_MESSAGE_BYTES = 1 << 30,
    KILN_MAX_JSON_BYTES = 256 << 20,
    KILN_MAX_VERTICES = 1 << 26, /* of one mesh */
    KILN_MAX_INDICES = 3 << 27,
    KILN_MAX_SIDE = 1 << 15,    /* of a texture or target, if the device allows as much */
    KILN_MAX_OFFSETS = 1 << 27, /* a mesh's vertices times its morphs */
    KILN_MAX_PARTS = 1 << 20,   /* and as many of each of a model's other lists */
    KILN_MAX_POSED = 1 << 23,   /* nodes, bones, morphs, channels and parts of a frame's posed entities */
    KILN_MAX_KEY_BYTES = 512 << 20,
    KILN_MAX_KEYS = 1 << 27,            /* over all the channels of a model */
    KILN_MAX_SPRITES = 1 << 22,         /* with the lines */
    KILN_MAX_OVERRIDES = 1024,          /* of one owner's things */
    KILN_MAX_RESTORED_OVERRIDES = 4096, /* of one author */
    KILN_IDENTITY_BYTES = 33,           /* with its end */
    KILN_NAME_BYTES = 64,               /* of a shader's parameter, likewise */
    KILN_MAX_FOGS = 255,
    KILN_MAX_PORTAL_CHANGES = 256, /* of a frame */
    KILN_MAX_GROUPS = 1 << 16,     /* of a frame */
    KILN_MAX_POINT_PX = 255,       /* llvmpipe draws none larger */
    KILN_MAX_PAGES = 1024,
    KILN_MAX_PARAMS = 32,
    KILN_MAX_SOURCE_BYTES = 1 << 20,
    KILN_MAX_VIEWS = 1024,
    KILN_MAX_QUADS = 1 << 18,
    KILN_MAX_CORNERS = 3 << 21,         /* of a frame's own triangles in the world, and as many in 2D */
    KILN_MAX_TEXT_BYTES = 1 << 19,      /* of all the strings of a frame, with their ends */
    KILN_MAX_CLIPBOARD_BYTES = 8 << 20, /* an X request holds twice that */
    KILN_MAX_FONT_BYTES = 64 << 20,
    KILN_MAX_LIGHTS = 1 << 14
};

/* Borrowed bytes, at any alignment. */
typedef struct {
    const void *data;
    size_t size;
} kiln_blob;

typedef struct {
    kiln_blob items[KILN_MAX_BLOBS];
    uint32_t count;
} kiln_blobs;

/* Accepts NULL. */
static inline uint64_t kiln_blobs_bytes(const kiln_blobs *blobs)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; blobs && i < blobs->count; i++)
        bytes += blobs->items[i].size;
    return bytes;
}

/* What a request costs until its reply is taken, what a session has spent, or what it may spend. */
typedef struct {
    uint64_t requests, frames, bytes;
} kiln_credit;

/* Bytes need only be unspent, not sufficient, so that one large request can always go alone. */
static inline int kiln_credit_allows(const kiln_credit *limit, const kiln_credit *spent,
                                     const kiln_credit *cost)
{
    return spent->requests + cost->requests <= limit->requests &&
           spent->frames + cost->frames <= limit->frames && spent->bytes < limit->bytes;
}

static inline void kiln_credit_spend(kiln_credit *spent, const kiln_credit *cost)
{
    spent->requests += cost->requests;
    spent->frames += cost->frames;
    spent->bytes += cost->bytes;
}

static inline void kiln_credit_refund(kiln_credit *spent, const kiln_credit *cost)
{
    spent->requests -= cost->requests;
    spent->frames -= cost->frames;
    spent->bytes -= cost->bytes;
}

kiln_status kiln_header_read(kiln_blob bytes, kiln_header *out, kiln_error *err);
