/* render.c: `kiln render`, which draws model files as a still or a sequence. */
#include "outputs.h"
#include "setup.h"
#include "thread_pool.h"

#include <stdlib.h>

static const cli_usage usage = {
    "FILE... -o OUT [FLAG]...",
    "Draws model files as one scene, in a still or a sequence. Without --camera it frames them,\n"
    "or stands where a map's player starts.\n"
    "An extension picks the format: .png .jpg .tga .bmp .pcx .dds hold the finished picture, and\n"
    ".exr .hdr .pfm .npy hold linear light, before tone mapping.\n",
    "  kiln render helmet.glb -o helmet.png\n"
    "  kiln render chair.glb -o chair.png --quality best --ground --background transparent\n"
    "  kiln render helmet.glb -o sunset.jpg --env sunset.hdr --background env --set tone.operator=agx\n"
    "  kiln render pak1-maps.pk3/maps/oa_dm1.bsp -o map.png\n"
    "  kiln render fox.glb -o run/ --clip Run --frames 48 --fps 24 --turntable\n"
    "  kiln render room.glb chair.glb -o rgb.png --depth depth.npy --ids ids.png \\\n"
    "      --size 640x480 --intrinsics 525,525,319.5,239.5 --camera 2,1.5,3 --look-at 0,0.5,0\n",
};

enum { MAX_FRAMES = 1000000 };

typedef struct {
    const char *const *files;
    size_t file_count;
    cli_outputs outputs;
    cli_setup setup;
    double fps;
    uint32_t frames; /* 0 for a still */
    kiln_scene *scene;
    kiln_client *client;
} request;

/* ---- The command line ---- */

static kiln_status check_sequence(const request *job, kiln_error *err)
{
    if (!job->frames && (job->fps || job->setup.camera.is_turntable))
        return cli_refuse(err, "--fps and --turntable are for a sequence; add --frames");
    if (job->setup.camera.is_turntable && job->setup.camera.from_file)
        return cli_refuse(err, "--file-camera places the camera; leave out --turntable");
    return KILN_OK;
}

static kiln_status parse(cli_run *run, request *job, kiln_error *err)
{
    /* clang-format off */
    const cli_flag flags[] = {
        { "output", "OUT", "The picture", cli_read_text, .out = &job->outputs.given[CLI_PICTURE], .letter = 'o' },
        CLI_SETUP_FLAGS(&job->setup),
        { "frames", "N", "Write a numbered sequence, to a folder or a pattern such as %04d.png",
          cli_read_count, &job->frames, .min = 1, .max = MAX_FRAMES },
        { "fps", "RATE", "Its frames a second (30)", cli_read_number, &job->fps, .min = 0.001, .max = 1e6 },
        { "turntable", NULL, "Carry the camera once round the scene in that time",
          .out = &job->setup.camera.is_turntable },
        { "hdr", "FILE", "Also write the linear light", cli_read_text, .out = &job->outputs.given[CLI_HDR] },
        { "depth", "FILE", "Also write metres along the view axis; 0 for nothing",
          cli_read_text, .out = &job->outputs.given[CLI_DEPTH] },
        { "ids", "FILE", "Also write which file covers each pixel, from 1; 0 for nothing",
          cli_read_text, .out = &job->outputs.given[CLI_IDS] },
        { "ids-by", "entity|node|part|material", "What the ids tell apart (entity, which is a file)",
          cli_read_ids_by, .out = &job->setup.view.ids_by },
        { "id-names", "FILE", "Also write the name of each id, as JSON", cli_read_text, .out = &job->outputs.id_names_path },
        { "normals", "FILE", "Also write world-space normals; in 8 bits, as n * 0.5 + 0.5",
          cli_read_text, .out = &job->outputs.given[CLI_NORMALS] },
        CLI_QUALITY_FLAG(&job->setup.settings, "fast"),
        CLI_SET_FLAG(&job->setup.settings),
        { 0 },
    };
    /* clang-format on */
    KILN_TRY(cli_parse(run, &usage, flags, err));
    job->files = run->words;
    job->file_count = run->word_count;
    if (!job->file_count)
        return cli_refuse(err, "render needs a model file; see `kiln render --help`");
    KILN_TRY(cli_setup_check(&job->setup, err));
    const kiln_view *view = &job->setup.view;
    if ((view->background_ev || view->background_blur) && view->background != KILN_BACKGROUND_ENVIRONMENT)
        return cli_refuse(err,
                          "--background-ev and --background-blur are for a panorama; add --background env");
    if ((view->ids_by || job->outputs.id_names_path) && !job->outputs.given[CLI_IDS])
        return cli_refuse(err, "--ids-by and --id-names are for an image of ids; add --ids");
    return check_sequence(job, err);
}

/* ---- Keeping the outputs off the inputs ---- */

static kiln_status plan_outputs(request *job, kiln_error *err)
{
    job->outputs.is_transparent = job->setup.view.background == KILN_BACKGROUND_TRANSPARENT;
    KILN_TRY(cli_outputs_plan(&job->outputs, job->frames, err));
    job->setup.view.outputs = job->outputs.wanted;
    const char *panorama = cli_setup_panorama(&job->setup);
    KILN_TRY(cli_outputs_protect(&job->outputs, &panorama, 1, err));
    return cli_outputs_protect(&job->outputs, job->files, job->file_count, err);
}

/* chair.obj often has a chair.png. */
static kiln_status spare_textures(const request *job, const kiln_asset *asset, kiln_error *err)
{
    uint32_t count = 0;
    while (kiln_asset_get_image_path(asset, count))
        count++;
    const char **paths = calloc(count + 1, sizeof *paths);
    if (!paths)
        return kiln_fail_memory(err);
    for (uint32_t i = 0; i < count; i++)
        paths[i] = kiln_asset_get_image_path(asset, i);
    const kiln_status status = cli_outputs_protect(&job->outputs, paths, count, err);
    free(paths);
    return status;
}

/* ---- Drawing ---- */

/* Calls that read and decode come first, so that they work while a private daemon starts. */
static kiln_status prepare(request *job, kiln_error *err)
{
    kiln_client *client = job->client;
    cli_setup *setup = &job->setup;
    kiln_view *view = &setup->view;
    kiln_asset_desc choice = cli_reading_desc(&setup->reading);
    choice.flags |= cli_unused_maps(setup->environment, view, job->file_count);
    KILN_TRY(cli_scene_read(job->files, job->file_count, choice, &job->scene, err));
    for (uint32_t i = 0; i < job->file_count; i++)
        KILN_TRY(spare_textures(job, kiln_scene_get_asset(job->scene, i), err));
    KILN_TRY(cli_outputs_name_ids(&job->outputs, job->scene, view->ids_by, err));
    cli_view_match_scene(view, job->scene, &setup->camera);
    KILN_TRY(cli_setup_pose(setup, job->scene, job->frames, job->fps, err));
    if (setup->has_ground)
        kiln_scene_get_ground(job->scene, view->environment_up, view->ground);
    KILN_TRY(cli_camera_aim(&setup->camera, job->scene, setup->size, view->ground, &(kiln_scene_camera){ 0 },
                            err));
    if (cli_setup_panorama(setup))
        KILN_TRY(cli_setup_environment(setup, job->scene, client, &view->environment, err));
    KILN_TRY(cli_scene_upload(client, job->scene, err));
    KILN_TRY(
        kiln_scene_create_target(client, job->scene, setup->size[0], setup->size[1], &view->target, err));
    KILN_TRY(cli_settings_apply(&setup->settings, client, view->target, err));
    if (!cli_setup_panorama(setup))
        KILN_TRY(cli_setup_environment(setup, job->scene, client, &view->environment, err));
    return KILN_OK;
}

static kiln_status submit(request *job, uint32_t frame, kiln_error *err)
{
    kiln_client *client = job->client;
    kiln_view *view = &job->setup.view;
    kiln_scene_camera camera;
    KILN_TRY(kiln_scene_seek(job->scene, frame, &camera, err));
    kiln_view_set_camera(view, &camera);

    kiln_frame_begin(client, kiln_scene_get_info(job->scene)->time_s);
    kiln_frame_add_scene(client, job->scene, view, 0);
    kiln_frame_add_view(client, view);
    if (frame + 1 >= job->frames) { /* before the daemon's memory peaks */
        kiln_scene_destroy(job->scene);
        job->scene = NULL;
    }
    return kiln_frame_submit(client, err);
}

static void disconnect(void *context, uint32_t index)
{
    (void)index;
    request *job = context;
    kiln_disconnect(job->client);
    job->client = NULL;
}

/* A private daemon takes as long to exit as the last picture takes to write, so they go together. */
static kiln_status deliver(request *job, size_t frame, kiln_error *err)
{
    kiln_result *result;
    KILN_TRY((job->frames ? kiln_frame_wait : cli_wait_with_progress)(job->client, &result, err));
    const bool is_last = frame + 1 >= job->frames;
    kiln_thread_pool pool;
    kiln_thread_pool_init(&pool, "kiln-disconnect", is_last);
    kiln_thread_pool_post(&pool, disconnect, job, is_last);
    kiln_status status = kiln_result_check(result, err);
    if (!status)
        status = cli_outputs_write(&job->outputs, frame, result, err);
    kiln_thread_pool_wait(&pool);
    kiln_thread_pool_finish(&pool);
    kiln_result_destroy(result);
    cli_progress("frames", frame + 1, job->frames);
    return status;
}

/* The daemon draws each frame while the one before is written. */
static kiln_status draw(request *job, kiln_error *err)
{
    KILN_TRY(prepare(job, err));
    KILN_TRY(submit(job, 0, err));
    for (uint32_t frame = 0; frame == 0 || frame < job->frames; frame++) {
        if (frame + 1 < job->frames)
            KILN_TRY(submit(job, frame + 1, err));
        KILN_TRY(deliver(job, frame, err));
    }
    if (job->frames)
        cli_progress_clear();
    return KILN_OK;
}

int cli_render(cli_run *run)
{
    request job = { .setup = CLI_SETUP_DEFAULTS };
    kiln_error err;
    kiln_status status = parse(run, &job, &err);
    if (!status)
        status = plan_outputs(&job, &err);
    if (!status)
        status = cli_connect(run, KILN_CONNECT_NO_WAIT, NULL, &job.client, &err);
    if (!status)
        status = draw(&job, &err);
    kiln_scene_destroy(job.scene);
    kiln_disconnect(job.client);
    cli_outputs_finish(&job.outputs);
    return cli_report(status, &err);
}
