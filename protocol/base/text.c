#include "text.h"
#include "fail.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const kiln_utf8 *text, const char *mark)
{
    return text->size >= strlen(mark) && memcmp(text->chars, mark, strlen(mark)) == 0;
}

kiln_status kiln_text_decode(const void *bytes, size_t size, kiln_utf8 *out, kiln_error *err)
{
    *out = (kiln_utf8){ .chars = (char *)bytes, .size = size };
    if (starts_with(out, "\xEF\xBB\xBF"))
        *out = (kiln_utf8){ .chars = out->chars + 3, .size = size - 3 };
    else if (starts_with(out, "\xFF\xFE") || starts_with(out, "\xFE\xFF")) {
        size_t room = size / 2 * 3; /* two bytes become at most three */
        char *in = out->chars, *copy = calloc(room + 1, 1), *end = copy;
        if (!copy)
            return kiln_fail_memory(err);
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter != -1) {
            iconv(converter, &in, &size, &end, &room);
            iconv_close(converter);
        }
        if (size) {
            free(copy);
            return kiln_fail(err, KILN_ERR_FILE, "its UTF-16 cannot be read at byte %zu; save it as UTF-8",
                             out->size - size);
        }
        *out = (kiln_utf8){ copy, end - copy, copy };
    }
    return KILN_OK;
}
