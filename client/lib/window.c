/* window.c: changing a window, and the clipboard. */
#include "resource.h"

#include <string.h>

kiln_status kiln_window_set(kiln_client *client, kiln_target window, const kiln_window_desc *desc,
                            kiln_error *err)
{
    kiln_shape *shape;
    kiln_window_desc body;
    KILN_TRY(kiln_resource_find(client, window.id, KILN_KIND_TARGET, &shape, err));
    KILN_TRY(kiln_desc_read(&body, sizeof body, desc, err));
    return kiln_request_send(client, KILN_MSG_WINDOW, window.id, &body, err);
}

kiln_status kiln_window_set_cursor(kiln_client *client, kiln_target window, uint32_t cursor, kiln_error *err)
{
    kiln_shape *shape;
    KILN_TRY(kiln_resource_find(client, window.id, KILN_KIND_TARGET, &shape, err));
    return kiln_request_send(client, KILN_MSG_CURSOR, window.id, &(kiln_cursor_body){ cursor }, err);
}

kiln_status kiln_clipboard_set(kiln_client *client, const char *utf8, kiln_error *err)
{
    json_t *text = json_string(utf8);
    if (!text)
        return kiln_fail(err, KILN_ERR_INVALID, "the clipboard's text is %s", utf8 ? "not UTF-8" : "NULL");
    return kiln_request_call(client, KILN_MSG_CLIPBOARD_SET, json_pack("{s:o}", "text", text), NULL, err);
}

kiln_status kiln_clipboard_get(kiln_client *client, char **utf8, kiln_error *err)
{
    *utf8 = NULL;
    json_t *answer;
    KILN_TRY(kiln_request_call(client, KILN_MSG_CLIPBOARD_GET, json_object(), &answer, err));
    const char *text = json_string_value(json_object_get(answer, "text"));
    *utf8 = strdup(text ? text : "");
    json_decref(answer);
    return *utf8 ? KILN_OK : kiln_fail_memory(err);
}
