#include "recording.h"
#include "bench/summary.h"

void cli_recording_summarise(FILE *out, const char *path, const kiln_recording *recording)
{
    const kiln_recording_info *info = kiln_recording_get_info(recording);
    fprintf(out, "%s: %u frame%s in %.1f s%s\n", path, info->frames, info->frames == 1 ? "" : "s",
            info->seconds, info->cut_short ? ", cut short" : "");
}

static kiln_status set_on_replay(void *replay, const char *key, const char *value, kiln_error *err)
{
    return kiln_replay_set(replay, key, value, err);
}

kiln_status cli_replay_start(kiln_client *client, const kiln_recording *recording, uint32_t flags,
                             const cli_settings *settings, kiln_replay **out, kiln_error *err)
{
    CLI_TRY(kiln_replay_start(client, recording, flags, out, err));
    return cli_settings_give(settings, set_on_replay, *out, err);
}

kiln_recorded_frame cli_recording_mean_frame(const kiln_recording *recording)
{
    kiln_recorded_frame mean = { 0 };
    const uint32_t frames = kiln_recording_get_info(recording)->frames;
    for (uint32_t i = 1; i < frames; i++) {
        mean.own_ms += kiln_recording_get_frame(recording, i)->own_ms / (frames - 1);
        mean.work_ms += kiln_recording_get_frame(recording, i)->work_ms / (frames - 1);
    }
    return mean;
}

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

void cli_recording_print(const char *path, const kiln_recording *recording, bool as_json)
{
    const kiln_recording_info *info = kiln_recording_get_info(recording);
    const kiln_recorded_frame mean = cli_recording_mean_frame(recording);
    if (as_json) {
        print_and_release(json_pack("{s:s, s:s, s:s, s:i, s:i, s:i, s:b, s:f, s:f, s:f}", "client",
                                    info->client, "version", info->version, "device", info->device, "frames",
                                    info->frames, "dropped", info->dropped, "refused", info->refused,
                                    "cut_short", info->cut_short, "seconds", info->seconds, "own_ms",
                                    mean.own_ms, "work_ms", mean.work_ms));
        return;
    }
    cli_recording_summarise(stdout, path, recording);
    print_text("client", info->client);
    print_text("libkiln", info->version);
    print_text("device", info->device);
    printf("own time   %.2f ms a frame, %.2f of them running\n", mean.own_ms, mean.work_ms);
    printf("left out   %u dropped frames, %u refused requests\n", info->dropped, info->refused);
}

/* The first frame waits for resources and shaders, so it is timed apart unless it is the only one. */
void cli_timedemo_print(double *instants_ms, const uint32_t range[2], bool as_json)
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
