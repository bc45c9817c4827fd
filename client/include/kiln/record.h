/* kiln/record.h: recordings of a client's requests, and playing them again. See docs/recording.md.
 *
 * To record, set `record` in a kiln_connect_desc, or $KILN_RECORD. To play:
 *
 *     kiln_recording_open(path, &recording, &err);
 *     kiln_replay_start(client, recording, 0, &replay, &err);
 *     for (uint32_t i = 0; i < kiln_recording_get_info(recording)->frames; i++)
 *         kiln_replay_render(replay, KILN_OUTPUT_COLOR, &result, &err);
 *
 * The rules at the top of kiln/kiln.h hold here too. */
#ifndef KILN_RECORD_H
#define KILN_RECORD_H

#include <kiln/kiln.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Ends the client's recording, if it has one, and says whether all of it reached the file. Only then does it
 * replace an older one. Disconnecting and exiting end it too. */
KILN_API kiln_status kiln_record_stop(kiln_client *client, kiln_error *err);

/* ---- What a file holds. A recording never changes, so threads and replays can share it. ---- */

typedef struct kiln_recording kiln_recording;

typedef struct {
    const char *client;  /* the name that it connected with */
    const char *version; /* of the libkiln that wrote it */
    const char *device;  /* the renderer that drew it */
    uint32_t frames;     /* those that were drawn, which are those that a replay plays */
    uint32_t dropped;    /* frames that a newer one replaced, in KILN_CONNECT_LATEST mode */
    uint32_t refused;    /* requests that failed, frames among them; a replay leaves them out */
    uint32_t cut_short;  /* 1 if it has no end, as after a crash; `frames` counts the whole ones */
    double seconds;      /* from connecting to the last request */
    uint32_t staged;     /* 1 if the client was on a stage: a replay lacks the others' layers and overrides */
} kiln_recording_info;

typedef struct {
    double at_ms;   /* when it was submitted, since connecting */
    double own_ms;  /* the client's time since the frame before, less its waits for the daemon */
    double work_ms; /* how much of that its thread was running */
    uint32_t views; /* at least 1 */
    uint32_t reserved;
} kiln_recorded_frame;

/* Reads only the outline, so damage within a request is found when that is played. */
KILN_API kiln_status kiln_recording_open(const char *path, kiln_recording **out, kiln_error *err);
/* These two point into the recording. Frames count from 0, and one past the last is NULL. */
KILN_API const kiln_recording_info *kiln_recording_get_info(const kiln_recording *recording);
KILN_API const kiln_recorded_frame *kiln_recording_get_frame(const kiln_recording *recording, uint32_t index);
/* Accepts NULL. */
KILN_API void kiln_recording_close(kiln_recording *recording);

/* ---- Playing one, from its first frame on ---- */

typedef struct kiln_replay kiln_replay;

enum { KILN_REPLAY_EVERY_VIEW = 1 /* `outputs` is asked of every view of a frame, not only of its last */ };

/* The replay has a session of its own on the client's daemon, and changes neither the client's resources nor
 * the daemon's settings. The recording, and a client whose daemon is private, must outlive it. */
KILN_API kiln_status kiln_replay_start(kiln_client *client, const kiln_recording *recording, uint32_t flags,
                                       kiln_replay **out, kiln_error *err);
/* From now on every target has this setting, whatever was recorded. A bad one fails here or, if there is no
 * target yet, in the submit that makes the first. */
KILN_API kiln_status kiln_replay_set(kiln_replay *replay, const char *key, const char *value,
                                     kiln_error *err);

/* Sends the next frame and all that came before it. Its views return what they did when recorded, and the
 * last one `outputs` as well, which may be 0. Every frame has a result, which kiln_replay_wait must take:
 * with 4 untaken this returns KILN_ERR_BUSY. Past the last frame it returns KILN_ERR_INVALID. */
KILN_API kiln_status kiln_replay_submit(kiln_replay *replay, uint32_t outputs, kiln_error *err);
/* Takes the oldest result. */
KILN_API kiln_status kiln_replay_wait(kiln_replay *replay, kiln_result **out, kiln_error *err);
/* Submit, then wait. */
KILN_API kiln_status kiln_replay_render(kiln_replay *replay, uint32_t outputs, kiln_result **out,
                                        kiln_error *err);
/* Frees what the replay made on the daemon. Accepts NULL. */
KILN_API void kiln_replay_stop(kiln_replay *replay);

#ifdef __cplusplus
}
#endif

#endif
