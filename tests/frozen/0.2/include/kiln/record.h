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

/* Ends the client's recording, if there is one, and reports whether all of it was written. Only a complete
 * recording replaces an older file. Disconnecting or exiting also ends the recording. */
KILN_API kiln_status kiln_record_stop(kiln_client *client, kiln_error *err);

/* ---- Reading a recording. An open recording never changes, so threads and replays can share it. ---- */

typedef struct kiln_recording kiln_recording;

typedef struct {
    const char *client;  /* the name that the client connected with */
    const char *version; /* the version of libkiln that wrote the file */
    const char *device;  /* the OpenGL renderer that drew the frames */
    uint32_t frames;     /* the frames that were drawn, and that a replay plays */
    uint32_t dropped;    /* frames that a newer one replaced, in KILN_CONNECT_LATEST mode */
    uint32_t refused;    /* requests that failed, including frames; a replay skips them */
    uint32_t cut_short;  /* 1 if the file ends early, as after a crash; `frames` counts whole frames */
    double seconds;      /* from connecting to the last request */
    uint32_t staged;     /* 1 if made on a stage; other clients' layers and overrides are missing */
} kiln_recording_info;

typedef struct {
    double at_ms;   /* the time from connecting to submitting this frame */
    double own_ms;  /* the time since the previous frame, not counting waits for the daemon */
    double work_ms; /* the part of own_ms for which the client's thread was running */
    uint32_t views; /* at least 1 */
    uint32_t reserved;
} kiln_recorded_frame;

/* Does not unpack the requests, so damage inside a request is found only when that request is played. */
KILN_API kiln_status kiln_recording_open(const char *path, kiln_recording **out, kiln_error *err);
/* These two return pointers into the recording. Frames count from 0; an index past the end gives NULL. */
KILN_API const kiln_recording_info *kiln_recording_get_info(const kiln_recording *recording);
KILN_API const kiln_recorded_frame *kiln_recording_get_frame(const kiln_recording *recording, uint32_t index);
/* Accepts NULL. */
KILN_API void kiln_recording_close(kiln_recording *recording);

/* ---- Playing a recording from its first frame ---- */

typedef struct kiln_replay kiln_replay;

/* Request `outputs` from every view of a frame, and not only from the last. */
enum { KILN_REPLAY_EVERY_VIEW = 1 };

/* The replay opens its own session on the client's daemon, and changes neither the client's resources nor
 * the daemon's settings. The recording must outlive the replay, and so must the client if its daemon is
 * private. */
KILN_API kiln_status kiln_replay_start(kiln_client *client, const kiln_recording *recording, uint32_t flags,
                                       kiln_replay **out, kiln_error *err);
/* Overrides a recorded setting on every target from now on. An invalid setting fails here or, if the
 * replay has no target yet, in the submit that creates the first one. */
KILN_API kiln_status kiln_replay_set(kiln_replay *replay, const char *key, const char *value,
                                     kiln_error *err);

/* Sends the next frame and the requests that precede it. Each view returns the outputs that it did when it
 * was recorded. The last view also returns `outputs`, which may be 0. Every frame has a result, which you
 * must collect with kiln_replay_wait; if 4 are uncollected, this returns KILN_ERR_BUSY. After the last
 * frame it returns KILN_ERR_INVALID. */
KILN_API kiln_status kiln_replay_submit(kiln_replay *replay, uint32_t outputs, kiln_error *err);
/* Waits for the oldest uncollected result. */
KILN_API kiln_status kiln_replay_wait(kiln_replay *replay, kiln_result **out, kiln_error *err);
/* Submit, then wait. */
KILN_API kiln_status kiln_replay_render(kiln_replay *replay, uint32_t outputs, kiln_result **out,
                                        kiln_error *err);
/* Frees the replay's resources on the daemon. Accepts NULL. */
KILN_API void kiln_replay_stop(kiln_replay *replay);

#ifdef __cplusplus
}
#endif

#endif
