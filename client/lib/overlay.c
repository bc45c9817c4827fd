/* overlay.c: fonts, and printing and measuring text. */
#include "resource.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void kiln_frame_print(kiln_client *client, const kiln_text *text, const char *format, ...)
{
    char *string;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&string, format, args);
    va_end(args);
    if (length < 0) {
        kiln_error_format(&client->frame_error, KILN_ERR_MEMORY, "out of memory");
        return;
    }
    kiln_frame_add_text(client, text, string);
    free(string);
}

kiln_status kiln_text_measure(kiln_client *client, const kiln_text *text, const char *utf8, kiln_extent *out,
                              kiln_error *err)
{
    *out = (kiln_extent){ 0 };
    if (!utf8)
        return kiln_fail(err, KILN_ERR_INVALID, "the string to measure is NULL");
    kiln_measure body = { .string = { utf8, strlen(utf8) } };
    json_t *answer;
    KILN_TRY(kiln_desc_read(&body.text, sizeof body.text, text, err));
    KILN_TRY(kiln_request_ask(client, KILN_MSG_MEASURE, 0, &body, &answer, err));
    *out = (kiln_extent){ (float)json_number_value(json_object_get(answer, "width")),
                          (float)json_number_value(json_object_get(answer, "height")),
                          (float)json_number_value(json_object_get(answer, "baseline")),
                          json_integer_value(json_object_get(answer, "lines")) };
    json_decref(answer);
    return KILN_OK;
}

kiln_status kiln_font_create(kiln_client *client, const kiln_font_desc *desc, kiln_font *out, kiln_error *err)
{
    *out = (kiln_font){ 0 };
    kiln_font_desc body;
    KILN_TRY(
        kiln_resource_prefix_error(kiln_desc_read(&body, sizeof body, desc, err), KILN_KIND_FONT, NULL, err));
    if (!body.bytes || !body.byte_count || body.byte_count > KILN_MAX_FONT_BYTES)
        return kiln_resource_prefix_error(kiln_fail(err, KILN_ERR_INVALID, "it has %zu bytes; use 1 to %d",
                                                    body.bytes ? body.byte_count : 0, KILN_MAX_FONT_BYTES),
                                          KILN_KIND_FONT, body.label, err);
    return kiln_resource_create(client, KILN_MSG_FONT, &body, NULL, &out->id, err);
}

kiln_status kiln_font_destroy(kiln_client *client, kiln_font font, kiln_error *err)
{
    return kiln_resource_destroy(client, font.id, KILN_KIND_FONT, err);
}
