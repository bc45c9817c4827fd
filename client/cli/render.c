/* render.c: `kiln render`, which draws model files as one still. */
#include "camera.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

static const cli_usage usage = {
    "FILE... -o OUT [FLAG]...",
    "Draws model files (glTF, OBJ, PLY, STL, FBX, Collada) as one scene. Without --camera it frames them.\n"
    "An extension picks the format: .png .jpg .tga .bmp .pcx .dds hold the finished picture, and\n"
    ".exr .hdr .pfm .npy hold linear light, before tone mapping.\n",
    "  kiln render helmet.glb -o helmet.png\n"
    "  kiln render helmet.glb -o sunset.jpg --env sunset.hdr --background env --set tone.operator=agx\n"
    "  kiln render room.glb chair.glb -o rgb.png --depth depth.npy --ids ids.png \\\n"
    "      --size 640x480 --intrinsics 525,525,319.5,239.5 --camera 2,1.5,3 --look-at 0,0.5,0\n",
};

typedef enum { PICTURE, HDR, DEPTH, IDS, NORMALS, OUTPUT_COUNT } output_file;

typedef struct {
    const char *const *files;
    size_t file_count;
    const char *outputs[OUTPUT_COUNT]; /* NULL for those not wanted */
    uint32_t size[2];
    const char *environment;
    kiln_asset_desc choice;
    cli_camera camera;
    cli_settings settings;
    kiln_view view;
} request;

/* ---- The command line ---- */

static kiln_status read_background(const cli_flag *flag, const char *text, kiln_error *err)
{
    kiln_view *view = flag->out;
    view->background = strcmp(text, "env") == 0           ? KILN_BACKGROUND_ENVIRONMENT
                       : strcmp(text, "transparent") == 0 ? KILN_BACKGROUND_TRANSPARENT
                                                          : KILN_BACKGROUND_COLOR;
    const cli_flag color = { .value = "R,G,B", .out = view->background_color, .max = 1 };
    if (view->background == KILN_BACKGROUND_COLOR && cli_read_floats(&color, text, err))
        return cli_refuse(err, "use env, transparent, or R,G,B with each from 0 to 1");
    return KILN_OK;
}

static kiln_status parse(cli_run *run, request *job, kiln_error *err)
{
    cli_camera *camera = &job->camera;
    kiln_view *view = &job->view;
    /* clang-format off */
    const cli_flag flags[] = {
        { "output", "OUT", "The picture", cli_read_text, .out = &job->outputs[PICTURE], .letter = 'o' },
        { "size", "WxH", "In pixels (1280x720)", cli_read_size, .out = job->size },
        { "env", "FILE|studio|none", "The panorama that lights the scene (studio)",
          cli_read_text, .out = &job->environment },
        { "env-ev", "STOPS", "Brighten or dim it", cli_read_floats, &view->environment_ev, .min = -32, .max = 32 },
        { "env-rotation", "DEGREES", "Turn it about +Y", cli_read_floats, .out = &view->environment_rotation_deg },
        { "background", "R,G,B|env|transparent", "A colour is sRGB, from 0 to 1 (0.25,0.25,0.25)",
          read_background, .out = view },
        { "camera", "X,Y,Z", "Where to look from", cli_read_floats, .out = camera->eye },
        { "look-at", "X,Y,Z", "Where to look (the scene's centre)", cli_read_floats, .out = camera->target },
        { "up", "X,Y,Z", "Which way is up (0,1,0)", cli_read_floats, .out = camera->up },
        { "fov", "DEGREES", "The vertical field of view (45 with --camera, else 30)",
          cli_read_floats, &camera->fov_deg, .min = 0.001, .max = 179 },
        { "ortho", "HEIGHT", "An orthographic view, this many metres tall",
          cli_read_floats, .out = &camera->ortho_m },
        { "intrinsics", "FX,FY,CX,CY", "A pinhole camera in pixels, as in OpenCV",
          cli_read_floats, camera->intrinsics, .min = -1e9, .max = 1e9 },
        { "file-camera", "NAME|INDEX", "Use a camera of the file's", cli_read_text, .out = &camera->from_file },
        { "scene", "NAME|INDEX", "Which of the file's scenes", cli_read_text, .out = &job->choice.scene },
        { "variant", "NAME", "Which of its material variants", cli_read_text, .out = &job->choice.variant },
        { "hdr", "FILE", "Also write the linear light", cli_read_text, .out = &job->outputs[HDR] },
        { "depth", "FILE", "Also write metres along the view axis; 0 for nothing",
          cli_read_text, .out = &job->outputs[DEPTH] },
        { "ids", "FILE", "Also write which file covers each pixel, from 1; 0 for nothing",
          cli_read_text, .out = &job->outputs[IDS] },
        { "normals", "FILE", "Also write world-space normals; in 8 bits, as n * 0.5 + 0.5",
          cli_read_text, .out = &job->outputs[NORMALS] },
        CLI_SET_FLAG(&job->settings),
        { 0 },
    };
    /* clang-format on */
    CLI_TRY(cli_parse(run, &usage, flags, err));
    job->files = run->words;
    job->file_count = run->word_count;
    if (!job->file_count)
        return cli_refuse(err, "render needs a model file; see `kiln render --help`");
    if (view->background == KILN_BACKGROUND_ENVIRONMENT && strcmp(job->environment, "none") == 0)
        return cli_refuse(err, "--background env has nothing to show with --env none");
    CLI_TRY(cli_camera_check(camera, err));
    return cli_settings_default(&job->settings, "aa.samples=4", err);
}

/* ---- Outputs ---- */

typedef struct {
    kiln_output output;
    kiln_format format; /* of what is written */
} output_kind;

static output_kind kind_of(output_file file, const char *path)
{
    static const output_kind kinds[] = {
        [PICTURE] = { KILN_OUTPUT_COLOR, KILN_FORMAT_SRGBA8 },
        [HDR] = { KILN_OUTPUT_HDR, KILN_FORMAT_RGBA32F },
        [DEPTH] = { KILN_OUTPUT_DEPTH, KILN_FORMAT_R32F },
        [IDS] = { KILN_OUTPUT_IDS, KILN_FORMAT_R32U },
        [NORMALS] = { KILN_OUTPUT_NORMALS, KILN_FORMAT_RGB32F },
    };
    const bool linear = kiln_image_path_is_linear(path);
    if (file == NORMALS && !linear)
        return (output_kind){ KILN_OUTPUT_NORMALS, KILN_FORMAT_RGBA8 };
    return kinds[file == PICTURE && linear ? HDR : file];
}

static const char *panorama_path(const request *job)
{
    return strcmp(job->environment, "studio") == 0 || strcmp(job->environment, "none") == 0
               ? NULL
               : job->environment;
}

static kiln_status plan_outputs(request *job, kiln_error *err)
{
    for (output_file file = 0; file < OUTPUT_COUNT; file++) {
        const char *path = job->outputs[file];
        if (!path)
            continue;
        const output_kind kind = kind_of(file, path);
        CLI_TRY(kiln_image_check_path(path, kind.format, err));
        job->view.outputs |= kind.output;
    }
    if (!job->view.outputs)
        return cli_refuse(err, "render needs somewhere to write; add -o picture.png");
    const char *panorama = panorama_path(job);
    CLI_TRY(cli_paths_check_apart(job->outputs, OUTPUT_COUNT, &panorama, 1, err));
    return cli_paths_check_apart(job->outputs, OUTPUT_COUNT, job->files, job->file_count, err);
}

/* chair.obj often has a chair.png. */
static kiln_status spare_textures(const request *job, const cli_scene *scene, kiln_error *err)
{
    const char *path;
    for (size_t file = 0; file < scene->count; file++)
        for (uint32_t i = 0; (path = kiln_asset_get_image_path(scene->files[file].asset, i)); i++)
            CLI_TRY(cli_paths_check_apart(job->outputs, OUTPUT_COUNT, &path, 1, err));
    return KILN_OK;
}

static kiln_status write_normals_as_bytes(const char *path, const kiln_image *normals, kiln_error *err)
{
    const size_t count = (size_t)normals->width * normals->height;
    const float(*from)[3] = normals->pixels;
    uint8_t(*to)[4] = malloc(count * sizeof *to);
    if (!to)
        return cli_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++)
            to[i][axis] = (uint8_t)(fminf(fmaxf(from[i][axis], -1), 1) * 127.5F + 128);
        to[i][3] = UINT8_MAX;
    }
    const kiln_image bytes = { normals->width, normals->height, KILN_FORMAT_RGBA8, to };
    const kiln_status status = kiln_image_write(path, &bytes, err);
    free(to);
    return status;
}

static kiln_status write_outputs(const request *job, const kiln_result *result, kiln_error *err)
{
    for (output_file file = 0; file < OUTPUT_COUNT; file++) {
        const char *path = job->outputs[file];
        if (!path)
            continue;
        const output_kind kind = kind_of(file, path);
        const kiln_image *image = kiln_result_image(result, 0, kind.output);
        CLI_TRY(kind.format == KILN_FORMAT_RGBA8 ? write_normals_as_bytes(path, image, err)
                                                 : kiln_image_write(path, image, err));
    }
    return KILN_OK;
}

/* ---- Drawing ---- */

/* Calls that read and decode come first, so that they work while a private daemon starts. */
static kiln_status draw(request *job, kiln_client *client, cli_scene *scene, kiln_result **out,
                        kiln_error *err)
{
    static const kiln_light sun = { .flags = KILN_LIGHT_SHADOWS,
                                    .direction = { -1 / 3.0F, -2 / 3.0F, -2 / 3.0F },
                                    .intensity = 3 };
    CLI_TRY(cli_scene_init(scene, job->files, job->file_count, job->choice, err));
    CLI_TRY(spare_textures(job, scene, err));
    CLI_TRY(cli_camera_aim(&job->camera, scene, job->size, &job->view, err));
    if (panorama_path(job))
        CLI_TRY(kiln_environment_load(client, job->environment, &job->view.environment, err));
    CLI_TRY(cli_scene_upload(scene, client, err));
    CLI_TRY(cli_create_target(client, job->size, &job->settings, &job->view.target, err));
    if (strcmp(job->environment, "studio") == 0)
        CLI_TRY(kiln_environment_create(client, NULL, &job->view.environment, err));

    kiln_frame_begin(client, KILN_NO_TIME);
    if (cli_scene_add(scene, client) == 0 && !job->view.environment.id)
        kiln_frame_add_lights(client, &sun, 1, sizeof sun);
    kiln_frame_add_view(client, &job->view);
    cli_scene_finish(scene); /* before the daemon's memory peaks */
    return kiln_frame_render(client, out, err);
}

static kiln_status render(cli_run *run, kiln_error *err)
{
    request job = { .size = { 1280, 720 },
                    .environment = "studio",
                    .choice = { .size = sizeof job.choice },
                    .camera = CLI_CAMERA_UNSET,
                    .view = { .size = sizeof job.view, .background_color = { 0.25F, 0.25F, 0.25F } } };
    CLI_TRY(parse(run, &job, err));
    CLI_TRY(plan_outputs(&job, err));

    kiln_client *client;
    CLI_TRY(cli_connect(run, KILN_CONNECT_NO_WAIT, NULL, &client, err));
    cli_scene scene = { 0 };
    kiln_result *result = NULL;
    kiln_status status = draw(&job, client, &scene, &result, err);
    if (!status)
        status = write_outputs(&job, result, err);
    kiln_result_destroy(result);
    cli_scene_finish(&scene);
    kiln_disconnect(client);
    return status;
}

int cli_render(cli_run *run)
{
    kiln_error err;
    return cli_report(render(run, &err), &err);
}
