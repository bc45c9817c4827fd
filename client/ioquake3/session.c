#include "session.h"

#include "cinematics.h"
#include "cvars.h"
#include "files.h"
#include "frame.h"
#include "models.h"
#include "settings.h"
#include "shaders.h"
#include "window.h"

#include <SDL_timer.h>

enum { RECOVERY_MS = 30000, RETRY_MS = 100 };

renderer_session session;

static uint32_t printed_warnings;

bool session_check(kiln_status status, const kiln_error *err, int level)
{
    if (status == KILN_ERR_DISCONNECTED)
        session.is_lost = true;
    else if (status != KILN_OK)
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

/* A daemon that the user has named is not ours to start, so after a crash it is given time to come back. */
static kiln_status connect_within(int patience_ms, kiln_error *err)
{
    const char *stage = *cvars.stage->string ? cvars.stage->string : NULL;
    for (const uint64_t end_ms = SDL_GetTicks64() + patience_ms;; SDL_Delay(RETRY_MS)) {
        const kiln_status status = kiln_connect(
            KILN_DESC(kiln_connect_desc, .name = "ioquake3", .stage = stage), &session.client, err);
        if (status != KILN_ERR_DISCONNECTED || SDL_GetTicks64() >= end_ms)
            return status;
    }
}

static void connect_to_daemon(int patience_ms)
{
    kiln_error err;
    if (connect_within(patience_ms, &err) ||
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
        connect_to_daemon(0);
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

bool session_recover(void)
{
    if (!session.is_lost)
        return false;
    engine.print(PRINT_WARNING, "Kiln: the daemon has gone, so everything is loaded into a new one\n");
    session_end_level();
    session_disconnect();
    connect_to_daemon(RECOVERY_MS);
    open_game();
    shaders_reload();
    models_reload();
    return true;
}
