/* scene.h: what a benchmark draws. A scene is one file under scenes/ and one row of bench_scenes.
 *
 * A frame must depend on its number alone, so that both modes can be given the same frames. */
#pragma once

#include "options.h"

#include <kiln/assets.h>

#define BENCH_FOV_Y_DEG 45.0F

/* The start of a kiln_entity. The rest is not sent, and so keeps its defaults. */
typedef struct {
    float transform[16];
    kiln_model model;
} bench_entity;

/* One step of a scene, on a connection of its own, whose end frees its resources. */
typedef struct {
    kiln_client *client;
    const bench_options *options;
    const char *picture_path; /* where --image keeps the step's picture, or NULL */
    uint32_t amount;          /* the step's */
    uint32_t width, height;
    kiln_view view;
    uint32_t views;
    float (*cameras)[16]; /* one for each view; NULL for the view's own */
    kiln_light sun;       /* left out if its intensity is 0 */
    /* `count` for each of `cycle` frames, which then repeat; NULL if `advance` adds them. */
    bench_entity *entities;
    uint32_t count, cycle;
    void *state;                     /* the scene's own: one allocation */
    struct bench_playback *playback; /* NULL unless a recording takes the place of all that */
} bench_harness;

enum { BENCH_MAX_STEPS = 6 };

typedef struct {
    const char *name; /* NULL for a scene's only step, and past its last */
    uint32_t amount;  /* of whatever the scene varies */
    const char *settings[4];
    uint32_t size[2];  /* 0 for the scene's */
    bool only_by_name; /* naming its scene is not enough */
} bench_step;

typedef struct {
    const char *name, *about;
    uint32_t width, height;
    /* Optional: makes the resources. The harness starts with the standard camera, background and sun. */
    kiln_status (*create)(bench_harness *harness, kiln_error *err);
    /* Optional: whatever changes besides the entities. Called within the frame. */
    kiln_status (*advance)(bench_harness *harness, uint32_t frame, kiln_error *err);
    bench_step steps[BENCH_MAX_STEPS];
    bool relative; /* later steps are also reported as multiples of the first */
    bool only_by_name;
} bench_scene;

extern const bench_scene bench_empty, bench_swarm, bench_turntable, bench_terrain, bench_sweep, bench_lights,
    bench_post, bench_text, bench_custom, bench_crowd, bench_particles, bench_world, bench_cameras;
extern const bench_scene *const bench_scenes[]; /* ends in NULL */

size_t bench_scene_steps(const bench_scene *scene);

/* Needs the harness's client and options. Finish the harness even if this fails. */
kiln_status bench_harness_init(bench_harness *harness, const bench_scene *scene, const bench_step *step,
                               kiln_error *err);
/* Changes a setting of the scene's target, or of all those of the replay that is cued. */
kiln_status bench_harness_set(bench_harness *harness, const char *key, const char *value, kiln_error *err);
kiln_status bench_harness_submit(bench_harness *harness, const bench_scene *scene, uint32_t frame,
                                 kiln_error *err);
/* Takes the oldest result, whose picture is also given. */
kiln_status bench_harness_wait(bench_harness *harness, kiln_result **out, const kiln_image **picture,
                               kiln_error *err);
void bench_harness_finish(bench_harness *harness);

/* ---- For scenes ---- */

/* Makes room for motion, which is worked out beforehand so that timed frames only copy it. */
kiln_status bench_harness_reserve(bench_harness *harness, uint32_t count, uint32_t cycle, kiln_error *err);
/* Reads and uploads a model, and prints its warnings. `flags` are KILN_ASSET_*. The caller destroys the
 * asset. */
kiln_status bench_harness_load(const bench_harness *harness, const char *path, uint32_t flags,
                               kiln_asset **asset, kiln_model *model, kiln_error *err);
/* Makes the model the only entity, standing still. */
kiln_status bench_harness_show(bench_harness *harness, kiln_model model, kiln_error *err);
/* Puts the camera there, looking at the origin. */
void bench_harness_look_from(bench_harness *harness, float x, float y, float z);
/* Tilts about X, turns about Y, then moves. */
bench_entity bench_place(kiln_model model, const float position[3], float turn_rad, float tilt_rad);
/* The nth point of a sequence that fills the unit square evenly, however much of it is taken. */
void bench_scatter(uint32_t n, float point[2]);
/* One of 16 colours, which then repeat. */
void bench_color(uint32_t n, float color[3]);
