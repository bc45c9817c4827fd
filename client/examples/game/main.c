/* Ember, a small game on Kiln: docs/game.md. This file has its loop. */
#include "game.h"

#include <getopt.h>
#include <kiln/image.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char usage[] = "Usage: ember [FLAG]...\n"
                            "  --size WxH      In pixels (800x450)\n"
                            "  --quality NAME  fast, good or best (fast)\n"
                            "  --stage NAME    For `kiln attach NAME` (ember)\n"
                            "  --keep-edits    Keep an editor's changes after it has gone\n"
                            "  --seed N        Which night it is (1)\n"
                            "  --autoplay      It plays itself, the same way every time\n"
                            "  --skip SECONDS  Let it play this long first, unseen\n"
                            "  --out FOLDER    Autoplay into PNGs, 30 for each second, with no window\n"
                            "  --frames N      How many (1)\n";

#define NEWS_S 3
#define LONGEST_FRAME_S 0.2 /* on a slower machine the game slows down */

typedef struct {
    uint32_t size[2];
    const char *stage, *folder, *quality;
    bool autoplays, keeps_edits;
    double seed, skip_s, frames;

    game_world world;
    const char *news;
    double news_end_s;
    bool is_over, is_paused;

    kiln_client *client;
    kiln_target target;
    game_art art;
    game_controls controls;
    float key_dawn;
} game;

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void announce(game *g, const char *news)
{
    g->news = news;
    g->news_end_s = g->world.clock_s + NEWS_S;
}

static void autoplay(game_world *world, long steps)
{
    while (steps-- > 0) {
        const game_orders orders = autopilot_give_orders(world);
        world_step(world, &orders);
    }
}

static kiln_status connect_game(game *g, kiln_error *err)
{
    TRY(kiln_connect(KILN_DESC(kiln_connect_desc, .flags = KILN_CONNECT_RECOVER, .name = "ember",
                               .stage = g->folder ? NULL : g->stage),
                     &g->client, err));
    TRY(kiln_target_create(g->client,
                           KILN_DESC(kiln_target_desc, .width = g->size[0], .height = g->size[1],
                                     .flags = g->folder ? 0 : KILN_TARGET_WINDOW, .label = "Ember"),
                           &g->target, err));
    TRY(art_create(g->client, &g->art, err));
    if (g->quality)
        TRY(kiln_set(g->client, g->target, "quality", g->quality, err));
    g->key_dawn = NAN;
    return art_set_look(g->client, g->target, err);
}

static kiln_status draw(game *g, uint32_t outputs, kiln_result **out, kiln_error *err)
{
    if (g->key_dawn != g->world.dawn)
        TRY(art_set_daylight(g->client, g->target, g->key_dawn = g->world.dawn, err));
    kiln_frame_begin(g->client, g->world.clock_s);
    scene_add(g->client, &g->art, &g->world,
              (kiln_view){ sizeof(kiln_view), .outputs = outputs, .target = g->target });
    hud_add(g->client, &g->world, g->size[1],
            g->is_paused                       ? "Paused: P goes on"
            : g->world.clock_s < g->news_end_s ? g->news
                                               : NULL);
    return kiln_frame_render(g->client, out, err);
}

/* ---- In a window ---- */

/* An editor's override goes when the editor does, unless the game makes it its own. */
static kiln_status keep_edit(game *g, const kiln_event *event, kiln_error *err)
{
    kiln_override change = { sizeof change,
                             event->fields & ~KILN_OVERRIDE_PARAM,
                             .id = event->id,
                             .material = event->material,
                             .metallic = event->metallic,
                             .roughness = event->roughness };
    memcpy(change.base_color, event->base_color, sizeof change.base_color);
    memcpy(change.emissive, event->emissive, sizeof change.emissive);
    const kiln_status status = change.fields ? kiln_stage_override(g->client, &change, err) : KILN_OK;
    return status == KILN_ERR_LIMIT ? KILN_OK : status;
}

static kiln_status hear(game *g, const kiln_event *event, kiln_error *err)
{
    controls_hear(&g->controls, event);
    g->is_over |=
        event->type == KILN_EVENT_CLOSE || (event->type == KILN_EVENT_PRESS && event->key == KILN_KEY_ESCAPE);
    g->is_paused ^=
        event->type == KILN_EVENT_PRESS && (event->key == KILN_KEY_P || event->key == KILN_KEY_PAD_BACK);
    if (event->type == KILN_EVENT_RESIZE) {
        g->size[0] = event->width;
        g->size[1] = event->height;
    }
    if (event->type == KILN_EVENT_RECONNECTED)
        announce(g, "The daemon is back");
    if (event->type == KILN_EVENT_PICKED)
        announce(g, "An editor has picked something");
    if (event->type != KILN_EVENT_OVERRIDDEN || !event->fields || !g->keeps_edits)
        return KILN_OK;
    announce(g, "Keeping the editor's change");
    return keep_edit(g, event, err);
}

static kiln_status play(game *g, kiln_error *err)
{
    for (double stepped_s = now_s(); !g->is_over;) {
        kiln_event event = { .size = sizeof event };
        do {
            TRY(kiln_event_poll(g->client, &event, err));
            TRY(hear(g, &event, err));
        } while (event.type);

        stepped_s = fmax(stepped_s, now_s() - (g->is_paused ? 0 : LONGEST_FRAME_S));
        const long steps = g->is_paused ? 0 : (long)((now_s() - stepped_s) / STEP_S);
        stepped_s += (double)steps * STEP_S;
        if (g->autoplays) {
            autoplay(&g->world, steps);
        } else if (steps > 0) {
            const game_orders orders = controls_give_orders(&g->controls, &g->world, g->size);
            for (long i = 0; i < steps; i++)
                world_step(&g->world, &orders);
        }

        kiln_result *result;
        TRY(draw(g, KILN_OUTPUT_TIMINGS, &result, err)); /* returns when the next frame is due */
        kiln_result_destroy(result);
    }
    return KILN_OK;
}

/* ---- Into files ---- */

static kiln_status film(game *g, kiln_error *err)
{
    TRY(kiln_set(g->client, g->target, "aa.samples", "4", err));
    for (long frame = 0; frame < (long)g->frames; frame++) {
        char path[PATH_MAX];
        kiln_result *result;
        snprintf(path, sizeof path, "%s/%04ld.png", g->folder, frame);
        TRY(draw(g, KILN_OUTPUT_COLOR, &result, err));
        const kiln_status status =
            kiln_image_write(path, kiln_result_image(result, 0, KILN_OUTPUT_COLOR), err);
        kiln_result_destroy(result);
        TRY(status);
        autoplay(&g->world, lroundf(1 / (30 * STEP_S)));
    }
    return KILN_OK;
}

/* ---- The command line ---- */

/* From 0 to a million, and followed by `end`. */
static bool read_number(char **text, char end, double *out)
{
    const char *start = *text;
    *out = strtod(start, text);
    return *text != start && *(*text)++ == end && *out >= 0 && *out <= 1e6;
}

static bool parse(game *g, int argc, char **argv)
{
    static const struct option options[] = {
        { "size", 1, NULL, 's' },       { "stage", 1, NULL, 'g' },
        { "keep-edits", 0, NULL, 'k' }, { "seed", 1, NULL, 'e' },
        { "autoplay", 0, NULL, 'a' },   { "skip", 1, NULL, 't' },
        { "out", 1, NULL, 'o' },        { "frames", 1, NULL, 'n' },
        { "quality", 1, NULL, 'q' },    { 0 },
    };
    double width = 800, height = 450;
    bool good = true;
    for (int option; good && (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        switch (option) {
        case 's': good = read_number(&optarg, 'x', &width) && read_number(&optarg, 0, &height); break;
        case 'e': good = read_number(&optarg, 0, &g->seed); break;
        case 't': good = read_number(&optarg, 0, &g->skip_s); break;
        case 'n': good = read_number(&optarg, 0, &g->frames); break;
        case 'g': g->stage = optarg; break;
        case 'q': g->quality = optarg; break;
        case 'o': g->folder = optarg; break;
        case 'k': g->keeps_edits = true; break;
        case 'a': g->autoplays = true; break;
        default: good = false;
        }
    g->size[0] = (uint32_t)(good ? width : 0);
    g->size[1] = (uint32_t)(good ? height : 0);
    return good && optind == argc;
}

int main(int argc, char **argv)
{
    static game g;
    g.stage = "ember";
    g.seed = g.frames = 1;
    const bool wants_help = argc == 2 && strcmp(argv[1], "--help") == 0;
    if (wants_help || !parse(&g, argc, argv)) {
        fputs(usage, wants_help ? stdout : stderr);
        return wants_help ? 0 : 2;
    }
    world_start(&g.world, (uint64_t)g.seed);
    autoplay(&g.world, lround(g.skip_s / STEP_S));

    kiln_error err;
    const bool failed = connect_game(&g, &err) || (g.folder ? film(&g, &err) : play(&g, &err));
    if (failed)
        fprintf(stderr, "ember: %s\n", err.message);
    kiln_disconnect(g.client);
    return failed;
}
