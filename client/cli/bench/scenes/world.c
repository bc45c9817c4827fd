/* world.c: a flight through a map. Each leg starts at a spawn point, and takes the longest clear way from it
 * toward some characters, among whom lights circle. Lengths are the games' units. */
#include "bench/column.h"
#include "bench/shapes.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum { LEGS = 8, LEG_FRAMES = 12, WAYS = 4, CHARACTERS = 4 /* of a leg */, LIGHTS = 4 };
enum { BARE, PEOPLED };

#define LONGEST_RUN 640.0F
#define CHARACTER_HEIGHT 56.0F
#define EYE_OVER_FLOOR 48.0F
#define SWAY_RAD 0.6F

typedef struct {
    vec3 start, way; /* the way is level, and as long as it is clear */
} leg;

typedef struct {
    leg legs[LEGS];
    kiln_entity entities[1 + LEGS * CHARACTERS];
} flight;

/* The distance to the nearest thing in a narrow cone. */
static kiln_status sound(const bench_harness *harness, kiln_target target, const leg *along, float *out,
                         kiln_error *err)
{
    kiln_view view = { sizeof view, KILN_OUTPUT_DEPTH, target, .fov_y_deg = 8,
                       .near_m = harness->view.near_m };
    vec3 ahead;
    glm_vec3_add((float *)along->start, (float *)along->way, ahead);
    kiln_look_at(view.camera, along->start, ahead, NULL);
    kiln_frame_begin(harness->client, 0);
    kiln_frame_add_entities(harness->client, ((const flight *)harness->state)->entities, 1,
                            sizeof(kiln_entity));
    kiln_frame_add_view(harness->client, &view);
    kiln_result *result;
    KILN_TRY(kiln_frame_render(harness->client, &result, err));
    const kiln_image *image = kiln_result_image(result, 0, KILN_OUTPUT_DEPTH);
    const float *depths = image->pixels;
    *out = LONGEST_RUN;
    for (uint32_t i = 0; i < image->width * image->height; i++)
        *out = depths[i] > 0 ? fminf(*out, depths[i]) : *out;
    kiln_result_destroy(result);
    return KILN_OK;
}

static kiln_status plan_leg(const bench_harness *harness, kiln_target target, const float camera[16],
                            leg *out, kiln_error *err)
{
    for (int i = 0; i < WAYS; i++) {
        const float turn = atan2f(camera[8], camera[10]) + BENCH_TURN_RAD * (float)i / WAYS;
        leg trial = { { camera[12], camera[13], camera[14] }, { -sinf(turn), 0, -cosf(turn) } };
        float run;
        KILN_TRY(sound(harness, target, &trial, &run, err));
        glm_vec3_scale(trial.way, run, trial.way);
        if (run > glm_vec3_norm(out->way) + 1 || i == 0)
            *out = trial;
    }
    return KILN_OK;
}

static kiln_status plan_flight(bench_harness *harness, const kiln_asset *asset, kiln_error *err)
{
    const kiln_asset_info *info = kiln_asset_get_info(asset);
    if (!info->is_world || !info->cameras)
        return cli_fail(err, KILN_ERR_FILE, "%s: the scene world needs a map with a spawn point",
                        harness->options->model);
    harness->view.fov_y_deg = kiln_asset_get_camera(asset, 0)->fov_y_deg;
    harness->view.near_m = kiln_asset_get_camera(asset, 0)->near_m;
    kiln_target target;
    KILN_TRY(kiln_target_create(harness->client, KILN_DESC(kiln_target_desc, .width = 8, .height = 8),
                                &target, err));
    for (uint32_t i = 0; i < LEGS; i++)
        KILN_TRY(plan_leg(harness, target, kiln_asset_get_camera(asset, i * info->cameras / LEGS)->camera,
                          &((flight *)harness->state)->legs[i], err));
    return kiln_target_destroy(harness->client, target, err);
}

/* The no-op driver gives no depths, so the same flight is planned on a daemon that draws. */
static kiln_status plan_flight_elsewhere(bench_harness *harness, kiln_asset *asset, kiln_error *err)
{
    kiln_model *map = &((flight *)harness->state)->entities->model, ours = *map;
    bench_harness scout = { .state = harness->state, .options = harness->options, .view = harness->view };
    KILN_TRY(kiln_connect(KILN_DESC(kiln_connect_desc, .flags = KILN_CONNECT_PRIVATE, .record = ""),
                          &scout.client, err));
    kiln_status status = kiln_asset_upload(scout.client, asset, map, err);
    if (!status)
        status = plan_flight(&scout, asset, err);
    kiln_disconnect(scout.client);
    harness->view = scout.view;
    *map = ours;
    return status;
}

/* A share of the way along a leg, and some units to its right and above it. */
static void locate(const leg *on, float share, float right, float up, vec3 out)
{
    vec3 side = { -on->way[2], 0, on->way[0] };
    glm_vec3_scale_as(side, right, side);
    for (int i = 0; i < 3; i++)
        out[i] = on->start[i] + share * on->way[i] + side[i] + (i == 1 ? up : 0);
}

static kiln_status add_characters(bench_harness *harness, flight *f, kiln_error *err)
{
    kiln_model model;
    KILN_TRY(bench_column_create(harness->client, false, &model, err));
    const float size = CHARACTER_HEIGHT;
    for (uint32_t i = 0; i < LEGS * CHARACTERS; i++) {
        kiln_entity *character = &f->entities[harness->count++];
        /* The model's +Z is up. */
        *character = (kiln_entity){
            { 0, 0, size, 0, size, 0, 0, 0, 0, size, 0, 0, 0, 0, 0, 1 }, model, .tint[3] = 1, .pose.clip = 1
        };
        bench_color(i, character->tint);
        glm_vec3_scale(character->tint, 0.2F, character->tint); /* as dark as the games' skins */
        locate(&f->legs[i / CHARACTERS], 0.6F + 0.3F * (float)(i % CHARACTERS) / CHARACTERS, i % 2 ? 24 : -24,
               -EYE_OVER_FLOOR, character->transform + 12);
    }
    return KILN_OK;
}

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    flight *f = harness->state = calloc(1, sizeof *f);
    if (!f)
        return kiln_fail_memory(err);
    kiln_asset *asset;
    KILN_TRY(bench_harness_load(harness, harness->options->model, 0, &asset, &f->entities->model, err));
    const kiln_status status = harness->options->no_op ? plan_flight_elsewhere(harness, asset, err)
                                                       : plan_flight(harness, asset, err);
    kiln_asset_destroy(asset);
    harness->count = 1;
    harness->view.far_m = harness->sun.intensity = 0;
    return status || harness->amount == BARE ? status : add_characters(harness, f, err);
}

static void add_lights(const bench_harness *harness, const leg *on, uint32_t frame)
{
    for (uint32_t i = 0; i < LIGHTS; i++) {
        kiln_light light = { KILN_LIGHT_POINT, .intensity = 4000, .range_m = 200 };
        const float angle = BENCH_TURN_RAD * ((float)(frame % LEG_FRAMES) / LEG_FRAMES + (float)i / LIGHTS);
        locate(on, 0.3F + 0.6F * (float)i / LIGHTS, 16 * cosf(angle), 16 * sinf(angle), light.position);
        bench_color(1 + 2 * i, light.color);
        kiln_frame_add_lights(harness->client, &light, 1, sizeof light);
    }
}

static kiln_status advance(bench_harness *harness, uint32_t frame, kiln_error *err)
{
    (void)err;
    flight *f = harness->state;
    const leg *on = &f->legs[frame / LEG_FRAMES % LEGS];
    const float share = (float)(frame % LEG_FRAMES) / LEG_FRAMES;
    vec3 eye, ahead;
    locate(on, share / 2, 0, 0, eye);
    locate(on, 1 + share / 2, glm_vec3_norm((float *)on->way) * tanf(SWAY_RAD * sinf(BENCH_TURN_RAD * share)),
           0, ahead);
    kiln_look_at(harness->view.camera, eye, ahead, NULL);
    for (uint32_t i = 1; i < harness->count; i++)
        f->entities[i].pose.time_s = bench_column_time_s(frame + i);
    kiln_frame_add_entities(harness->client, f->entities, harness->count, sizeof *f->entities);
    if (harness->amount == PEOPLED)
        add_lights(harness, on, frame);
    return KILN_OK;
}

const bench_scene bench_world = {
    "world",
    "A flight through the map of --model; then with characters and lights; then in HDR",
    1280,
    720,
    create,
    advance,
    .steps = { { "bare", BARE, .settings = { "tone.operator=linear" } },
               { "peopled", PEOPLED, .settings = { "tone.operator=linear" } },
               { "hdr", PEOPLED, .settings = { "tone.auto_exposure=true", "bloom.strength=0.15" } } },
    .relative = true,
    .only_by_name = true,
};
