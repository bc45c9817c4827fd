#include "window.h"

#include "cvars.h"

#include <SDL.h>

enum { MODE_DESKTOP = -2, MODE_CUSTOM = -1, MODE_DEFAULT = 3, MAX_SIDE_PX = 16384 };

static const SDL_Point modes[] = { { 320, 240 },   { 400, 300 },   { 512, 384 },   { 640, 480 },
                                   { 800, 600 },   { 960, 720 },   { 1024, 768 },  { 1152, 864 },
                                   { 1280, 1024 }, { 1600, 1200 }, { 2048, 1536 }, { 856, 480 } };

static SDL_Window *window;
static SDL_Point size;

static SDL_Point choose_size(void)
{
    const int mode = cvars.mode->integer;
    const SDL_Point custom = { cvars.custom_width->integer, cvars.custom_height->integer };
    SDL_DisplayMode desktop;
    if (mode == MODE_DESKTOP && SDL_GetDesktopDisplayMode(0, &desktop) == 0)
        return (SDL_Point){ desktop.w, desktop.h };
    if (mode == MODE_CUSTOM && SDL_min(custom.x, custom.y) > 0 && SDL_max(custom.x, custom.y) <= MAX_SIDE_PX)
        return custom;
    if (mode >= 0 && mode < (int)SDL_arraysize(modes))
        return modes[mode];
    engine.print(PRINT_WARNING, "Kiln: r_mode %d gives no usable size, so mode %d is used\n", mode,
                 MODE_DEFAULT);
    return modes[MODE_DEFAULT];
}

static uint32_t fullscreen_flags(void)
{
    cvars.fullscreen->is_modified = false;
    return cvars.fullscreen->integer ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0;
}

void window_open(void)
{
    if (window)
        return;
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        engine.fail(ERROR_FATAL, "Kiln: SDL has no video: %s", SDL_GetError());
    /* X11 takes pixels through shared memory, which is quicker than a second OpenGL context. */
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0)
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    size = choose_size();
    const uint32_t flags = fullscreen_flags() | (cvars.no_border->integer ? SDL_WINDOW_BORDERLESS : 0) |
                           (cvars.allow_resize->integer ? SDL_WINDOW_RESIZABLE : 0);
    window = SDL_CreateWindow("ioquake3 on Kiln", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, size.x,
                              size.y, flags);
    if (!window)
        engine.fail(ERROR_FATAL, "Kiln: cannot open a window: %s", SDL_GetError());
    engine.start_input(window);
}

void window_close(void)
{
    if (!window)
        return;
    engine.stop_input();
    SDL_DestroyWindow(window);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    window = NULL;
}

uint32_t window_width(void)
{
    return size.x;
}

uint32_t window_height(void)
{
    return size.y;
}

/* The usual case, which SDL would do a byte at a time. */
static void swap_red_and_blue(const kiln_image *image, SDL_Surface *screen)
{
    const size_t width = image->width;
    for (size_t y = 0; y < image->height; y++) {
        const uint32_t *restrict from = (const uint32_t *)image->pixels + y * width;
        uint32_t *restrict to = (uint32_t *)((char *)screen->pixels + y * screen->pitch);
        for (size_t x = 0; x < width; x++)
            to[x] = (from[x] & 0xFF) << 16 | (from[x] & 0xFF00) | (from[x] >> 16 & 0xFF);
    }
}

/* As large as fits, between black bars. */
static void stretch(const kiln_image *image, SDL_Surface *screen)
{
    const int width = SDL_min(screen->w, screen->h * size.x / size.y), height = width * size.y / size.x;
    SDL_Surface *source =
        SDL_CreateRGBSurfaceWithFormatFrom(image->pixels, (int)image->width, (int)image->height, 32,
                                           4 * (int)image->width, SDL_PIXELFORMAT_XBGR8888);
    SDL_FillRect(screen, NULL, 0);
    SDL_BlitScaled(source, NULL, screen,
                   &(SDL_Rect){ (screen->w - width) / 2, (screen->h - height) / 2, width, height });
    SDL_FreeSurface(source);
}

void window_show(const kiln_image *image)
{
    if (cvars.fullscreen->is_modified) {
        SDL_SetWindowFullscreen(window, fullscreen_flags());
        engine.restart_input();
    }
    SDL_Surface *screen = SDL_GetWindowSurface(window);
    if (!screen)
        return;
    if (screen->w == (int)image->width && screen->h == (int)image->height &&
        screen->format->format == SDL_PIXELFORMAT_XRGB8888)
        swap_red_and_blue(image, screen);
    else
        stretch(image, screen);
    SDL_UpdateWindowSurface(window);
}

void window_minimize(void)
{
    SDL_MinimizeWindow(window);
}
