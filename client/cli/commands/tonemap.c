/* tonemap.c: `kiln tonemap`, which sends image files through the daemon's tone mapping and bloom.
 *
 * One frame is always with the daemon while the last is written and the next is read. */
#include "alpha.h"
#include "contact_sheet.h"
#include "sequence.h"

#include <kiln/image.h>
#include <stdio.h>
#include <string.h>

static const cli_usage usage = {
    "IN... [-o OUT] [FLAG]...",
    "Tone maps and blooms HDR images (.exr, .hdr, .pfm, .tif) just as the daemon does a scene.\n"
    "For a photograph, try --set tone.operator=reinhard: the default does not measure its exposure.\n"
    "For several, OUT is a folder, or a pattern: %s is the input's name, and %d or %04d its number from 0.\n"
    "A linear format (.exr .hdr .pfm .npy) gets the finished picture, not yet encoded or rounded.\n",
    "  kiln tonemap desk.exr -o desk.jpg --set tone.operator=drago\n"
    "  kiln tonemap desk.exr -o operators.png --sheet\n"
    "  kiln tonemap passes.exr -o albedo.png --layer albedo\n"
    "  kiln tonemap shots/*.hdr --stats\n"
    "  kiln tonemap clip/*.exr -o out/%04d.png --fps 24 --set tone.operator=reinhard\n",
};

/* One frame: a file, under one of the operators if it is for a sheet. */
typedef struct {
    size_t file, tile;
} pass;

typedef struct {
    const char *const *inputs;
    size_t count;
    cli_paths outputs; /* none if only statistics are wanted */
    cli_sequence sequence;
    cli_settings settings;
    const char *layer;
    double fps;
    bool stats, as_sheet, keep_alpha;
    bool over_black; /* the outputs have no alpha */
    kiln_output picture;

    kiln_client *client;
    kiln_target target;
    json_t *operators; /* the names on a sheet */
    cli_contact_sheet sheet;
    pass awaited;
    bool waiting;
    size_t failures, last_failed;
} batch;

/* ---- The command line ---- */

static kiln_status plan_outputs(batch *job, const char *out, kiln_error *err)
{
    KILN_TRY(cli_paths_init(&job->outputs, out, job->inputs, job->count, err));
    const char *const *paths = (const char *const *)job->outputs.items;
    const bool linear = !job->as_sheet && kiln_image_path_is_linear(paths[0]);
    job->picture = linear ? KILN_OUTPUT_DISPLAY : KILN_OUTPUT_COLOR;
    const kiln_format format = linear ? KILN_FORMAT_RGBA32F : KILN_FORMAT_SRGBA8;
    for (size_t i = 0; i < job->count; i++)
        KILN_TRY(kiln_image_check_path(paths[i], format, err));
    job->over_black = !job->as_sheet && kiln_image_check_alpha(paths[0], format, err);
    if (job->over_black && job->keep_alpha)
        return err->code;
    if (!job->outputs.is_folder && !strstr(out, "%s")) /* numbered, and not named after the inputs */
        KILN_TRY(cli_sequence_init(&job->sequence, &job->outputs, err));
    KILN_TRY(cli_sequence_protect(&job->sequence, job->inputs, job->count, err));
    return cli_paths_check_apart(paths, job->count, job->inputs, job->count, err);
}

static kiln_status parse(cli_run *run, batch *job, kiln_error *err)
{
    const char *out = NULL;
    const cli_flag flags[] = {
        { "output", "OUT", "A file, a folder or a pattern", cli_read_text, .out = &out, .letter = 'o' },
        { "layer", "NAME", "Of an EXR, in place of its finished picture", cli_read_text, .out = &job->layer },
        { "stats", NULL, "Print each file's luminance, as a line of JSON", .out = &job->stats },
        { "sheet", NULL, "Show every operator side by side", .out = &job->as_sheet },
        { "fps", "RATE", "The files are a sequence, and the eye adapts over its time", cli_read_number,
          &job->fps, .min = 0.001, .max = 1e6 },
        { "keep-alpha", NULL, "Even where most of the light is in transparent pixels, and is lost",
          .out = &job->keep_alpha },
        CLI_SET_FLAG(&job->settings),
        { 0 },
    };
    KILN_TRY(cli_parse(run, &usage, flags, err));
    job->inputs = run->words;
    job->count = run->word_count;
    if (!job->count)
        return cli_refuse(err, "tonemap needs an image file; see `kiln tonemap --help`");
    if (!out && (job->as_sheet || !job->stats))
        return cli_refuse(err, "tonemap needs somewhere to write; add -o picture.png");
    if (job->as_sheet && cli_settings_find(&job->settings, "tone.operator"))
        return cli_refuse(err, "--sheet shows every operator; leave out --set tone.operator");
    if (job->fps)
        KILN_TRY(cli_settings_default(&job->settings, "tone.adapt=true", err));
    return out ? plan_outputs(job, out, err) : KILN_OK;
}

/* ---- Results ---- */

static kiln_status print_stats(const char *path, const kiln_stats *stats, kiln_error *err)
{
    json_t *line = json_pack("{s:o, s:f, s:f, s:f, s:f}", "file", cli_json_name(path), "log_average",
                             stats->log_average, "min", stats->min, "max", stats->max, "mean", stats->mean);
    if (!line)
        return kiln_fail_memory(err);
    cli_progress_clear();
    cli_print_json(line);
    json_decref(line);
    return KILN_OK;
}

static const char *operator_name(const batch *job, size_t tile)
{
    return json_string_value(json_array_get(job->operators, tile));
}

static size_t tile_count(const batch *job)
{
    return job->as_sheet ? json_array_size(job->operators) : 1;
}

static kiln_status add_to_sheet(batch *job, pass done, const kiln_image *picture, kiln_error *err)
{
    if (done.tile == 0) {
        cli_contact_sheet_finish(&job->sheet); /* the last file's, if one of its tiles could not be sent */
        KILN_TRY(cli_contact_sheet_init(&job->sheet, tile_count(job), picture->width, picture->height, err));
    }
    if (!job->sheet.image.pixels)
        return KILN_OK; /* an earlier tile failed, and has been reported */
    cli_contact_sheet_place(&job->sheet, done.tile, picture, operator_name(job, done.tile));
    if (done.tile + 1 < tile_count(job))
        return KILN_OK;
    const kiln_status status =
        cli_sequence_write(&job->sequence, job->outputs.items[done.file], done.file, &job->sheet.image, err);
    cli_contact_sheet_finish(&job->sheet);
    return status;
}

static kiln_status deliver(batch *job, pass done, const kiln_result *result, kiln_error *err)
{
    if (job->stats && done.tile == 0)
        KILN_TRY(print_stats(job->inputs[done.file], kiln_result_stats(result, 0), err));
    if (!job->picture)
        return KILN_OK;
    const kiln_image *picture = kiln_result_image(result, 0, job->picture);
    return job->as_sheet
               ? add_to_sheet(job, done, picture, err)
               : cli_sequence_write(&job->sequence, job->outputs.items[done.file], done.file, picture, err);
}

/* ---- The pipeline ---- */

/* Reports a failure that costs one file, once for all its tiles. Only the loss of the daemon is passed on. */
static kiln_status tolerate(batch *job, size_t file, kiln_status status, const kiln_error *err)
{
    if (!status || cli_exit_code(status) == CLI_EXIT_DAEMON)
        return status;
    if (!job->failures || job->last_failed != file) {
        cli_report(status, err);
        job->failures++;
        job->last_failed = file;
    }
    return KILN_OK;
}

/* Gives NULL if no frame was with the daemon, or it failed. */
static kiln_status collect(batch *job, kiln_result **out, kiln_error *err)
{
    *out = NULL;
    if (!job->waiting)
        return KILN_OK;
    job->waiting = false;
    const kiln_status status = kiln_frame_wait(job->client, out, err);
    if (status)
        cli_contact_sheet_finish(&job->sheet);
    return tolerate(job, job->awaited.file, cli_prefix_error(status, job->inputs[job->awaited.file], err),
                    err);
}

/* The first tile uploads the image as `texture`, and the rest reuse it. */
static kiln_status submit(batch *job, pass next, const kiln_image *image, kiln_texture *texture,
                          kiln_error *err)
{
    kiln_client *client = job->client;
    if (next.tile == 0) {
        const kiln_texture_desc upload = { sizeof upload,           image->width,
                                           image->height,           image->format,
                                           KILN_TEXTURE_NO_MIPMAPS, .pixels = image->pixels };
        KILN_TRY(kiln_texture_create(client, &upload, texture, err));
        KILN_TRY(kiln_target_update(
            client, job->target, KILN_DESC(kiln_target_desc, .width = image->width, .height = image->height),
            err));
    }
    if (job->as_sheet)
        KILN_TRY(kiln_set(client, job->target, "tone.operator", operator_name(job, next.tile), err));
    const uint32_t stats = job->stats && next.tile == 0 ? KILN_OUTPUT_STATS : 0;
    kiln_frame_begin(client, job->fps ? next.file / job->fps : KILN_NO_TIME);
    kiln_frame_add_view(
        client, KILN_DESC(kiln_view, .outputs = job->picture | stats, .target = job->target,
                          .background = job->over_black ? KILN_BACKGROUND_COLOR : KILN_BACKGROUND_TRANSPARENT,
                          .image = *texture));
    KILN_TRY(kiln_frame_submit(client, err));
    job->awaited = next;
    job->waiting = true;
    return KILN_OK;
}

/* Takes the last frame, sends the next if there is an image for it, and only then writes the last. Taking
 * it first means that any error from the daemon belongs to one known file. */
static kiln_status advance(batch *job, pass next, const kiln_image *image, kiln_texture *texture,
                           kiln_error *err)
{
    const pass last = job->awaited;
    kiln_result *result;
    kiln_status status = collect(job, &result, err);
    if (!status && image)
        status = tolerate(
            job, next.file,
            cli_prefix_error(submit(job, next, image, texture, err), job->inputs[next.file], err), err);
    if (result) {
        kiln_error write_err;
        tolerate(job, last.file, deliver(job, last, result, &write_err), &write_err);
        cli_progress(basename(job->inputs[last.file]), last.file * tile_count(job) + last.tile + 1,
                     job->count * tile_count(job));
    }
    kiln_result_destroy(result);
    return status;
}

static kiln_status prepare(batch *job, kiln_error *err)
{
    KILN_TRY(cli_create_target(job->client, (uint32_t[]){ 1, 1 }, &job->settings, &job->target, err));
    json_t *status = NULL;
    if (job->as_sheet)
        KILN_TRY(cli_query_status(job->client, &status, err));
    job->operators = json_incref(json_object_get(status, "operators"));
    json_decref(status);
    return KILN_OK;
}

static bool is_opaque(const kiln_image *image)
{
    const uint8_t(*bytes)[4] = image->pixels;
    const float(*floats)[4] = image->pixels;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (image->format == KILN_FORMAT_RGBA32F ? floats[i][3] < 1 : bytes[i][3] < UINT8_MAX)
            return false;
    return true;
}

static void resolve_alpha(const batch *job, const char *path, kiln_image *image)
{
    const char *note = NULL;
    if (!job->keep_alpha && cli_alpha_hides_light(image)) {
        note = "most of its light is in transparent pixels, so it is shown over black; --keep-alpha keeps "
               "them transparent";
        cli_alpha_flatten(image);
    } else if (job->over_black && !is_opaque(image)) {
        note = "it has transparent pixels, so it is shown over black; .png and .exr keep them";
    }
    if (note) {
        cli_progress_clear();
        fprintf(stderr, "kiln: %s: %s\n", path, note);
    }
}

static kiln_status send_file(batch *job, size_t file, kiln_error *err)
{
    kiln_image image;
    kiln_status status = kiln_image_read_layer(job->inputs[file], job->layer, 0, &image, err);
    if (status)
        return tolerate(job, file, status, err);
    resolve_alpha(job, job->inputs[file], &image);
    /* Not before, so that the first file is read while a private daemon starts. */
    if (!job->target.id)
        status = prepare(job, err);
    kiln_texture texture = { 0 };
    for (size_t tile = 0; !status && tile < tile_count(job) && (tile == 0 || job->waiting); tile++)
        status = advance(job, (pass){ file, tile }, &image, &texture, err);
    kiln_image_finish(&image);
    return status || !texture.id ? status : kiln_texture_destroy(job->client, texture, err);
}

static kiln_status run_batch(cli_run *run, batch *job, kiln_error *err)
{
    KILN_TRY(parse(run, job, err));
    KILN_TRY(cli_connect(run, KILN_CONNECT_NO_WAIT, NULL, &job->client, err));
    for (size_t file = 0; file < job->count; file++)
        KILN_TRY(send_file(job, file, err));
    KILN_TRY(advance(job, (pass){ 0 }, NULL, NULL, err));
    cli_progress_clear();
    if (job->failures && job->count > 1)
        return cli_fail(err, KILN_ERR_FILE, "%zu of %zu files failed", job->failures, job->count);
    return KILN_OK;
}

int cli_tonemap(cli_run *run)
{
    batch job = { 0 };
    kiln_error err;
    const int code = cli_report(run_batch(run, &job, &err), &err);
    cli_contact_sheet_finish(&job.sheet);
    json_decref(job.operators);
    kiln_disconnect(job.client);
    cli_paths_finish(&job.outputs);
    cli_sequence_finish(&job.sequence);
    return code || !job.failures ? code : CLI_EXIT_INPUT;
}
