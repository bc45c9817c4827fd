#include "session.h"

#include "cinematics.h"
#include "cvars.h"
#include "files.h"
#include "frame.h"
#include "settings.h"
#include "window.h"

renderer_session session;

static uint32_t printed_warnings;

bool session_check(kiln_status status, const kiln_error *err, int level)
{
    if (status != KILN_OK && status != KILN_ERR_DISCONNECTED)
        engine.print(level, "Kiln: %s\n", err->message);
    return status == KILN_OK;
}

void session_note_load(void)
{
    session.has_new_things = true;
    for (const char *warning; (warning = kiln_game_get_warning(session.game, printed_warnings));
         printed_warnings++)
        engine.print(PRINT_DEVELOPER, "Kiln: %s\n", warning);
}

static void connect_to_daemon(void)
{
    const char *stage = *cvars.stage->string ? cvars.stage->string : NULL;
    kiln_error err;
    if (kiln_connect(
            KILN_DESC(kiln_connect_desc, .flags = KILN_CONNECT_RECOVER, .name = "ioquake3", .stage = stage),
            &session.client, &err) ||
        kiln_target_create(session.client,
                           KILN_DESC(kiln_target_desc, .width = window_width(), .height = window_height(),
                                     .label = "ioquake3"),
                           &session.target, &err) ||
        kiln_material_create(session.client,
                             KILN_DESC(kiln_material_desc, .shading = KILN_SHADING_UNLIT,
                                       .alpha_mode = KILN_ALPHA_ADD, .base_color = { 1, 0, 0, 1 },
                                       .flags = KILN_MATERIAL_DOUBLE_SIDED),
                             &session.beam, &err))
        engine.fail(ERROR_FATAL, "Kiln: %s", err.message);
    settings_register();
    engine.print(PRINT_ALWAYS, "Kiln %s draws through %s\n", kiln_version(),
                 kiln_client_endpoint(session.client));
}

static void open_game(void)
{
    const uint32_t flags =
        (cvars.hdr->integer ? KILN_GAME_HDR : 0) | (cvars.flares->integer ? KILN_GAME_FLARES : 0);
    kiln_error err;
    files_forget();
    printed_warnings = 0;
    if (kiln_game_open(session.client,
                       KILN_DESC(kiln_game_desc, .flags = flags, .overbright_bits = cvars_overbright_bits(),
                                 .picmip = cvars.picmip->integer, .files = engine_files),
                       &session.game, &err))
        engine.fail(ERROR_FATAL, "Kiln: %s", err.message);
}

void session_start_level(void)
{
    if (!session.client)
        connect_to_daemon();
    open_game();
}

void session_end_level(void)
{
    frame_abandon();
    cinematics_forget();
    kiln_game_close(session.game);
    session.game = NULL;
    files_forget();
}

void session_disconnect(void)
{
    kiln_disconnect(session.client);
    session = (renderer_session){ 0 };
}

void session_poll(void)
{
    kiln_event event = { .size = sizeof event };
    kiln_error err;
    do {
        if (kiln_event_poll(session.client, &event, &err))
            engine.fail(ERROR_FATAL, "Kiln: %s", err.message);
        if (event.type == KILN_EVENT_RECONNECTED) {
            engine.print(PRINT_WARNING, "Kiln: the daemon has gone, and a new one has taken over (%s)\n",
                         event.text);
            session.has_new_things = true;
        }
    } while (event.type);
}
