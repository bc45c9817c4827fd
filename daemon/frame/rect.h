/* rect.h: rectangles of pixels. */
#pragma once

#include "array.h"

/* Pixels from (x0, y0) up to but not including (x1, y1). */
typedef struct {
    int32_t x0, y0, x1, y1;
} kiln_rect;

static inline bool kiln_rect_is_empty(kiln_rect rect)
{
    return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

#define KILN_EVERYWHERE ((kiln_rect){ 0, 0, INT32_MAX, INT32_MAX })

static inline double kiln_rect_area(kiln_rect rect)
{
    return kiln_rect_is_empty(rect) ? 0 : (double)(rect.x1 - rect.x0) * (rect.y1 - rect.y0);
}

static inline bool kiln_rect_is_whole(kiln_rect rect, uint32_t width, uint32_t height)
{
    return rect.x1 - rect.x0 == (int32_t)width && rect.y1 - rect.y0 == (int32_t)height;
}

static inline kiln_rect kiln_rect_join(kiln_rect a, kiln_rect b)
{
    if (kiln_rect_is_empty(a) || kiln_rect_is_empty(b))
        return kiln_rect_is_empty(a) ? b : a;
    return (kiln_rect){ KILN_MIN(a.x0, b.x0), KILN_MIN(a.y0, b.y0), KILN_MAX(a.x1, b.x1),
                        KILN_MAX(a.y1, b.y1) };
}

static inline kiln_rect kiln_rect_of_size(uint32_t width, uint32_t height)
{
    return (kiln_rect){ 0, 0, (int32_t)width, (int32_t)height };
}

static inline kiln_rect kiln_rect_clip(kiln_rect a, kiln_rect b)
{
    return (kiln_rect){ KILN_MAX(a.x0, b.x0), KILN_MAX(a.y0, b.y0), KILN_MIN(a.x1, b.x1),
                        KILN_MIN(a.y1, b.y1) };
}
