#include "cinematics.h"

#include "engine.h"
#include "pictures.h"
#include "session.h"

enum { MAX_CINEMATICS = 16 /* the engine's limit */, SIDE = KILN_GAME_VIDEO_PX };

typedef struct {
    kiln_texture texture;
    int columns, rows;
} screen;

static screen screens[MAX_CINEMATICS];    /* by the engine's handle */
static kiln_texture maps[MAX_CINEMATICS]; /* likewise */
static uint32_t started_count;            /* of the game's videos */

void cinematics_forget(void)
{
    for (const screen *s = screens; s < screens + MAX_CINEMATICS; s++)
        if (s->texture.id)
            kiln_texture_destroy(session.client, s->texture, NULL);
    memset(screens, 0, sizeof screens);
    memset(maps, 0, sizeof maps);
    started_count = 0;
}

static void update(kiln_texture texture, int columns, int rows, const void *rgba)
{
    kiln_error err;
    session_check(kiln_texture_update(
                      session.client, texture,
                      KILN_DESC(kiln_texture_patch, .width = columns, .height = rows, .pixels = rgba), &err),
                  &err, PRINT_WARNING);
}

void cinematics_draw(int x, int y, int width, int height, int columns, int rows, const uint8_t *rgba,
                     int cinematic, int is_new)
{
    if (!session.game || cinematic < 0 || cinematic >= MAX_CINEMATICS)
        return;
    screen *s = &screens[cinematic];
    if (s->columns != columns || s->rows != rows) {
        if (s->texture.id)
            kiln_texture_destroy(session.client, s->texture, NULL);
        *s = (screen){ .columns = columns, .rows = rows };
        kiln_error err;
        session_check(
            kiln_texture_create(session.client,
                                KILN_DESC(kiln_texture_desc, .width = columns, .height = rows, .pixels = rgba,
                                          .flags = KILN_TEXTURE_NO_MIPMAPS, .label = "cinematic"),
                                &s->texture, &err),
            &err, PRINT_WARNING);
    } else if (is_new && s->texture.id) {
        update(s->texture, columns, rows, rgba);
    }
    pictures_draw_texture((float)x, (float)y, (float)width, (float)height, s->texture);
}

void cinematics_advance(void)
{
    kiln_texture texture;
    for (const char *name; (name = kiln_game_get_video(session.game, started_count, &texture));
         started_count++) {
        const int cinematic = engine.play_cinematic(name, 0, 0, SIDE, SIDE,
                                                    CINEMATIC_LOOP | CINEMATIC_SILENT | CINEMATIC_SHADER);
        if (cinematic >= 0 && cinematic < MAX_CINEMATICS)
            maps[cinematic] = texture;
    }
    for (int cinematic = 0; cinematic < MAX_CINEMATICS; cinematic++)
        if (maps[cinematic].id) {
            engine.run_cinematic(cinematic);
            engine.upload_cinematic(cinematic);
        }
}

void cinematics_upload(int width, int height, int columns, int rows, const uint8_t *rgba, int cinematic,
                       int is_new)
{
    (void)width, (void)height;
    static uint8_t stretched[SIDE][SIDE][4];
    if (!is_new || cinematic < 0 || cinematic >= MAX_CINEMATICS || !maps[cinematic].id || columns < 1 ||
        rows < 1)
        return;
    for (size_t y = 0; y < SIDE; y++)
        for (size_t x = 0; x < SIDE; x++)
            memcpy(stretched[y][x], rgba + 4 * (y * rows / SIDE * columns + x * columns / SIDE), 4);
    update(maps[cinematic], SIDE, SIDE, stretched);
}
