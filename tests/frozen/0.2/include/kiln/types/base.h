/* kiln/types/base.h: errors, handles and images, which the other headers build on. */
#ifndef KILN_TYPES_BASE_H
#define KILN_TYPES_BASE_H

#include <stddef.h>
#include <stdint.h>

#define KILN_API __attribute__((visibility("default")))

/* Makes a pointer to a struct with its size set (C only): KILN_DESC(kiln_target_desc, .width = 640, ...). */
#define KILN_DESC(type, ...) (&(type){ .size = sizeof(type), __VA_ARGS__ })

/* ---- Errors ---- */

typedef enum {
    KILN_OK = 0,
    KILN_ERR_INVALID = 1,      /* a bad field, handle or setting; nothing has changed */
    KILN_ERR_BUSY = 2,         /* collect a result first */
    KILN_ERR_LIMIT = 3,        /* a documented limit was exceeded */
    KILN_ERR_MEMORY = 4,       /* the client, the daemon or the device ran out of memory */
    KILN_ERR_FILE = 5,         /* a file is missing, broken or cannot be written */
    KILN_ERR_UNSUPPORTED = 6,  /* valid, but Kiln or the device cannot do it */
    KILN_ERR_DISCONNECTED = 7, /* no daemon, or it has gone; this client cannot be used again */
    KILN_ERR_DEVICE = 8,       /* no usable OpenGL */
    KILN_ERR_PROTOCOL = 9,     /* a malformed message, or flow control was ignored */
    KILN_ERR_SHADER = 10       /* GLSL did not compile; the message has the compiler's output */
} kiln_status;

typedef struct {
    kiln_status code;
    char message[1020]; /* one sentence for people, naming the cause */
} kiln_error;

/* ---- Handles: a slot and a generation. 0 is never valid, and means "none" where that is allowed. ---- */

/* clang-format off */
typedef struct { uint64_t id; } kiln_mesh;
typedef struct { uint64_t id; } kiln_texture;
typedef struct { uint64_t id; } kiln_font;
typedef struct { uint64_t id; } kiln_material;
typedef struct { uint64_t id; } kiln_model;
typedef struct { uint64_t id; } kiln_environment;
typedef struct { uint64_t id; } kiln_target;
typedef struct { uint64_t id; } kiln_shader;
typedef struct { uint64_t id; } kiln_group;
/* clang-format on */

/* ---- Images ---- */

typedef enum {
    KILN_FORMAT_SRGBA8 = 0,  /* colour: sRGB-encoded bytes, linear alpha */
    KILN_FORMAT_RGBA8 = 1,   /* data, such as normals or roughness: linear bytes */
    KILN_FORMAT_R8 = 2,      /* one linear byte; a texture reads as opaque grey */
    KILN_FORMAT_RGBA32F = 3, /* linear floats */
    KILN_FORMAT_RGB32F = 4,
    KILN_FORMAT_R32F = 5,
    KILN_FORMAT_R32U = 6 /* ids; not for textures */
} kiln_format;

/* Rows are packed with no padding. This struct never grows. */
typedef struct {
    uint32_t width, height;
    uint32_t format; /* kiln_format */
    void *pixels;
} kiln_image;

#endif
