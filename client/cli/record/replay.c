/* replay.c: `kiln replay`, which plays a recording to images, or against the clock. */
#include "bench/summary.h"
#include "recording.h"
#include "sequence.h"

#include <kiln/image.h>
#include <stdlib.h>
#include <string.h>

static const cli_usage usage = {
    "FILE [-o OUT] [FLAG]...",
    "Plays a recording, with no window and no pause between frames. With no output it is a timedemo.\n"
    "OUT is a folder, a pattern such as %04d.png or, for one frame, a file. Frames count from 0.\n",
    "  kiln replay game.kiln\n"
    "  kiln replay game.kiln -o frames/\n"
    "  kiln replay game.kiln --frames last -o crash.png --depth crash.npy\n"
    "  kiln replay game.kiln --frames 100-199 -o agx/%04d.jpg --set tone.operator=agx\n",
};

enum { IN_FLIGHT = 3, LAST = INT32_MAX };
enum { PICTURE, DEPTH, IDS, OUTPUT_COUNT };

typedef struct {
    const char *pattern; /* NULL if it is not wanted */
    kiln_output output;
    kiln_format format;
    cli_paths paths; /* by the frame's number, unless there is only one */
    cli_sequence sequence;
} output_files;

typedef struct {
    const char *path;
    kiln_recording *recording;
    output_files files[OUTPUT_COUNT];
    uint32_t outputs;
    uint32_t range[2], view; /* each may be LAST */
    bool is_whole;           /* the range is from 0 to LAST */
    bool info, json;
    cli_settings settings;
} request;

/* ---- The command line ---- */

/* Gives what follows the number, or NULL. */
static const char *read_frame(const char *text, uint32_t *out)
{
    const size_t digits = strspn(text, "0123456789");
    *out = digits ? strtoul(text, NULL, 10) : LAST;
    return digits && digits < 10 ? text + digits : strncmp(text, "last", 4) == 0 ? text + 4 : NULL;
}

static kiln_status read_range(const cli_flag *flag, const char *text, kiln_error *err)
{
    uint32_t *range = flag->out;
    const char *rest = read_frame(text, &range[0]);
    range[1] = range[0];
    if (rest && *rest == '-')
        rest = read_frame(rest + 1, &range[1]);
    if (!rest || *rest || range[0] > range[1])
        return cli_refuse(err, "use a frame or a range, such as 7, last, 100-199 or 100-last");
    return KILN_OK;
}

static kiln_status parse(cli_run *run, request *job, kiln_error *err)
{
    const cli_flag flags[] = {
        { "output", "OUT", "The pictures; .exr .hdr .pfm .npy hold linear light", cli_read_text,
          &job->files[PICTURE].pattern, .letter = 'o' },
        { "depth", "OUT", "Metres along the view axis", cli_read_text, .out = &job->files[DEPTH].pattern },
        { "ids", "OUT", "Which entity covers each pixel", cli_read_text, .out = &job->files[IDS].pattern },
        { "frames", "A[-B]", "Write or time only these (0-last)", read_range, .out = job->range },
        { "view", "N", "Which view of each frame to write (its last)", cli_read_count, &job->view,
          .max = 63 },
        { "info", NULL, "Only say what the file holds", .out = &job->info },
        { "json", NULL, "Print that, or the timedemo's figures, as JSON", .out = &job->json },
        CLI_QUALITY_FLAG(&job->settings, "as recorded"),
        CLI_SET_FLAG(&job->settings),
        { 0 },
    };
    KILN_TRY(cli_parse(run, &usage, flags, err));
    if (run->word_count != 1)
        return cli_refuse(err, "replay takes one recording; see `kiln replay --help`");
    job->path = run->words[0];
    job->is_whole = job->range[0] == 0 && job->range[1] == LAST;
    return KILN_OK;
}

static kiln_status check_range(request *job, kiln_error *err)
{
    const kiln_recording_info *info = kiln_recording_get_info(job->recording);
    if (!info->frames)
        return cli_fail(err, KILN_ERR_FILE, "%s: it holds no whole frame", job->path);
    for (size_t i = 0; i < KILN_LENGTH(job->range); i++) {
        job->range[i] = job->range[i] == LAST ? info->frames - 1 : job->range[i];
        if (job->range[i] >= info->frames)
            return cli_refuse(err, "--frames asks for frame %u, and the last of %s is %u", job->range[i],
                              job->path, info->frames - 1);
    }
    for (uint32_t i = job->range[0]; job->view != LAST && i <= job->range[1]; i++)
        if (job->view >= kiln_recording_get_frame(job->recording, i)->views)
            return cli_refuse(err, "--view is %u, and the last view of frame %u is %u", job->view, i,
                              kiln_recording_get_frame(job->recording, i)->views - 1);
    return KILN_OK;
}

/* ---- Outputs ---- */

static const char *path_of(const output_files *files, uint32_t frame)
{
    return files->pattern ? files->paths.items[files->paths.count == 1 ? 0 : frame] : NULL;
}

static kiln_status name_files(const request *job, output_files *files, kiln_error *err)
{
    KILN_TRY(cli_paths_init(&files->paths, files->pattern, NULL, 1, err));
    if (job->range[0] == job->range[1] && strcmp(files->paths.items[0], files->pattern) == 0)
        return KILN_OK;
    cli_paths_finish(&files->paths);
    return cli_paths_init(&files->paths, files->pattern, NULL, job->range[1] + 1, err);
}

static kiln_status plan_outputs(request *job, kiln_error *err)
{
    const char *firsts[OUTPUT_COUNT] = { 0 };
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        output_files *files = &job->files[i];
        if (!files->pattern)
            continue;
        KILN_TRY(name_files(job, files, err));
        firsts[i] = path_of(files, job->range[0]);
        if (i == PICTURE && kiln_image_path_is_linear(firsts[i])) {
            files->output = KILN_OUTPUT_HDR;
            files->format = KILN_FORMAT_RGBA32F;
        }
        KILN_TRY(kiln_image_check_path(firsts[i], files->format, err));
        if (job->is_whole)
            KILN_TRY(cli_sequence_init(&files->sequence, &files->paths, err));
        job->outputs |= files->output;
    }
    return cli_paths_check_apart(firsts, OUTPUT_COUNT, &job->path, 1, err);
}

static kiln_status write_frame(request *job, uint32_t frame, const kiln_result *result, kiln_error *err)
{
    const uint32_t view =
        job->view == LAST ? kiln_recording_get_frame(job->recording, frame)->views - 1 : job->view;
    for (output_files *files = job->files; files < job->files + OUTPUT_COUNT; files++) {
        const char *path = path_of(files, frame);
        if (!path)
            continue;
        const kiln_image *image = kiln_result_image(result, view, files->output);
        const bool is_numbered = strcmp(path, files->pattern) != 0;
        KILN_TRY(is_numbered ? cli_sequence_write(&files->sequence, path, frame, image, err)
                             : kiln_image_write(path, image, err));
    }
    return KILN_OK;
}

/* ---- Printing ---- */

static void print_text(const char *label, const char *text)
{
    printf("%-11s", label);
    cli_print_name(text);
    putchar('\n');
}

static void print_and_release(json_t *json)
{
    cli_print_json(json);
    json_decref(json);
}

static void print_info(const char *path, const kiln_recording *recording, bool as_json)
{
    const kiln_recording_info *info = kiln_recording_get_info(recording);
    const kiln_recorded_frame mean = cli_recording_mean_frame(recording);
    if (as_json) {
        print_and_release(json_pack("{s:s, s:s, s:s, s:i, s:i, s:i, s:b, s:f, s:f, s:f, s:b}", "client",
                                    info->client, "version", info->version, "device", info->device, "frames",
                                    info->frames, "dropped", info->dropped, "refused", info->refused,
                                    "cut_short", info->cut_short, "seconds", info->seconds, "own_ms",
                                    mean.own_ms, "work_ms", mean.work_ms, "staged", info->staged));
        return;
    }
    cli_recording_summarise(stdout, path, recording);
    print_text("client", info->client);
    print_text("libkiln", info->version);
    print_text("device", info->device);
    printf("own time   %.2f ms a frame, %.2f of them running\n", mean.own_ms, mean.work_ms);
    printf("left out   %u dropped frames, %u refused requests\n", info->dropped, info->refused);
    if (info->staged)
        puts("stage      the other clients' layers and overrides are not in it");
}

/* instants_ms has the start, and then the arrival of each frame up to range[1]. It is overwritten.
 * The first frame waits for resources and shaders, so it is timed apart unless it is the only one. */
static void print_timedemo(double *instants_ms, const uint32_t range[2], bool as_json)
{
    const uint32_t first = range[0] || !range[1] ? range[0] : 1, frames = range[1] + 1 - first;
    const double loading_ms = instants_ms[1] - instants_ms[0];
    const double seconds = 1e-3 * (instants_ms[range[1] + 1] - instants_ms[first]);
    double *gaps_ms = instants_ms + first;
    for (uint32_t i = 0; i < frames; i++)
        gaps_ms[i] = gaps_ms[i + 1] - gaps_ms[i];
    const double mean_ms = 1e3 * seconds / frames, p99_ms = bench_quantile(gaps_ms, frames, 0.99),
                 most_ms = gaps_ms[frames - 1];
    if (as_json)
        print_and_release(json_pack("{s:i, s:i, s:f, s:f, s:f, s:f, s:f, s:f}", "frames", range[1] + 1,
                                    "timed", frames, "seconds", seconds, "fps", frames / seconds, "frame_ms",
                                    mean_ms, "p99_ms", p99_ms, "max_ms", most_ms, "first_ms", loading_ms));
    else
        printf("Frames %u to %u in %.3f s: %.1f fps, %.2f ms each, p99 %.2f, slowest %.2f.\n"
               "Frame 0 took %.1f ms, loading included.\n",
               first, range[1], seconds, frames / seconds, mean_ms, p99_ms, most_ms, loading_ms);
}

/* ---- Playing ---- */

/* Frames before the range are played too, for the resources and the adaptation that they leave. */
static kiln_status play(request *job, kiln_replay *replay, double *arrivals_ms, kiln_error *err)
{
    const uint32_t count = job->range[1] + 1;
    kiln_error refusal = { 0 }; /* held back until the frames before it are written */
    for (uint32_t taken = 0, submitted = 0; taken < count; taken++) {
        while (submitted < count && submitted - taken < IN_FLIGHT && !refusal.code)
            submitted += !kiln_replay_submit(replay, submitted >= job->range[0] ? job->outputs : 0, &refusal);
        if (taken == submitted)
            return cli_fail(err, refusal.code, "%s", refusal.message);
        kiln_result *result;
        KILN_TRY(kiln_replay_wait(replay, &result, err));
        arrivals_ms[taken] = kiln_now_ms();
        const kiln_status status = taken >= job->range[0] ? write_frame(job, taken, result, err) : KILN_OK;
        kiln_result_destroy(result);
        KILN_TRY(status);
        cli_progress("frames", taken + 1, count);
    }
    cli_progress_clear();
    return KILN_OK;
}

static kiln_status play_on(kiln_client *client, request *job, kiln_error *err)
{
    double *instants_ms = calloc(job->range[1] + 2, sizeof *instants_ms);
    if (!instants_ms)
        return kiln_fail_memory(err);
    kiln_replay *replay;
    const uint32_t flags = job->view == LAST ? 0 : KILN_REPLAY_EVERY_VIEW;
    kiln_status status = cli_replay_start(client, job->recording, flags, &job->settings, &replay, err);
    instants_ms[0] = kiln_now_ms();
    if (!status)
        status = play(job, replay, instants_ms + 1, err);
    if (!status && !job->outputs)
        print_timedemo(instants_ms, job->range, job->json);
    kiln_replay_stop(replay);
    free(instants_ms);
    return status;
}

static kiln_status replay(const cli_run *run, request *job, kiln_error *err)
{
    KILN_TRY(kiln_recording_open(job->path, &job->recording, err));
    if (job->info) {
        print_info(job->path, job->recording, job->json);
        return KILN_OK;
    }
    KILN_TRY(check_range(job, err));
    KILN_TRY(plan_outputs(job, err));
    cli_recording_warn(job->path, job->recording);
    kiln_client *client;
    KILN_TRY(cli_connect(run, 0, NULL, &client, err));
    const kiln_status status = play_on(client, job, err);
    kiln_disconnect(client);
    return status;
}

int cli_replay(cli_run *run)
{
    request job = { .files = { [PICTURE] = { .output = KILN_OUTPUT_COLOR, .format = KILN_FORMAT_SRGBA8 },
                               [DEPTH] = { .output = KILN_OUTPUT_DEPTH, .format = KILN_FORMAT_R32F },
                               [IDS] = { .output = KILN_OUTPUT_IDS, .format = KILN_FORMAT_R32U } },
                    .range = { 0, LAST },
                    .view = LAST };
    kiln_error err;
    kiln_status status = parse(run, &job, &err);
    if (!status)
        status = replay(run, &job, &err);
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        cli_paths_finish(&job.files[i].paths);
        cli_sequence_finish(&job.files[i].sequence);
    }
    kiln_recording_close(job.recording);
    return cli_report(status, &err);
}
