#include "recording.h"

void cli_recording_summarise(FILE *out, const char *path, const kiln_recording *recording)
{
    const kiln_recording_info *info = kiln_recording_get_info(recording);
    fprintf(out, "%s: %u frame%s in %.1f s%s\n", path, info->frames, info->frames == 1 ? "" : "s",
            info->seconds, info->cut_short ? ", cut short" : "");
}

void cli_recording_warn(const char *path, const kiln_recording *recording)
{
    const kiln_recording_info *info = kiln_recording_get_info(recording);
    if (info->cut_short && info->frames)
        fprintf(stderr, "kiln: %s was cut short; its last whole frame is %u\n", path, info->frames - 1);
    if (info->staged)
        fprintf(
            stderr,
            "kiln: warning: %s was recorded on a stage, and lacks the other clients' layers and overrides\n",
            path);
}

kiln_status cli_set_on_replay(void *replay, const char *key, const char *value, kiln_error *err)
{
    return kiln_replay_set(replay, key, value, err);
}

kiln_status cli_replay_start(kiln_client *client, const kiln_recording *recording, uint32_t flags,
                             const cli_settings *settings, kiln_replay **out, kiln_error *err)
{
    KILN_TRY(kiln_replay_start(client, recording, flags, out, err));
    return cli_settings_give(settings, cli_set_on_replay, *out, err);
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
