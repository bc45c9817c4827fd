/* limit.h: the limits that a daemon's settings put on its clients. It announces them in its greeting, and
 * both sides check by the same functions, whose errors name the setting. docs/limits.md lists them. */
#pragma once

#include "field.h"

enum { KILN_MIB = 1 << 20 };

typedef struct {
    uint32_t message_mib, nesting, side, pixels, entities;
    uint32_t clients, client_memory_mib, memory_mib;
    uint32_t still_side; /* `side` as it was set, before it was kept within the device's */
} kiln_limits;

/* Each field but the last is named as its setting is, after `limit.`. */
extern const kiln_layout kiln_limits_layout;

kiln_status kiln_limit_message(const kiln_limits *limits, uint64_t bytes, kiln_error *err);
/* Of a texture. */
kiln_status kiln_limit_image(const kiln_limits *limits, uint32_t width, uint32_t height, kiln_error *err);
/* `flags` are its KILN_TARGET_*. One whose picture is only returned may be larger than the device allows. */
kiln_status kiln_limit_target(const kiln_limits *limits, uint32_t width, uint32_t height, uint32_t flags,
                              kiln_error *err);
/* `pixels` are those of all its views. */
kiln_status kiln_limit_frame(const kiln_limits *limits, uint64_t entities, uint64_t pixels, kiln_error *err);

typedef struct {
    size_t nesting;
    size_t tree_bytes; /* about what parsing would allocate, which can be a hundred times the text */
} kiln_json_extent;

kiln_json_extent kiln_json_measure(kiln_blob text);

/* For the readers of files, which have no daemon: whether one file may unpack to this much. */
kiln_status kiln_limit_unpacked(uint64_t bytes, kiln_error *err);

static inline unsigned long long kiln_mib_up(uint64_t bytes)
{
    return bytes / KILN_MIB + (bytes % KILN_MIB != 0);
}
