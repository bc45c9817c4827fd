/* desc.h: takes a caller's struct that starts with its size, which may be that of another release. */
#pragma once

#include "buffer.h"
#include "fail.h"

#include <string.h>

/* Fields that the caller's lacks are 0. */
static inline kiln_status kiln_desc_read(void *out, size_t size, const void *desc, const char *type,
                                         kiln_error *err)
{
    const uint32_t given = desc ? *(const uint32_t *)desc : 0;
    memset(out, 0, size);
    if (given < sizeof given)
        return kiln_fail(err, KILN_ERR_INVALID, "size is %u; use sizeof(%s)", given, type);
    memcpy(out, desc, KILN_MIN(given, size));
    return KILN_OK;
}
