/* replay.h: a recording being played, in a session of its own. */
#pragma once

#include "client.h"
#include "recording.h"

struct kiln_replay {
    kiln_client *session; /* its handles are the recording's targets */
    kiln_reader reader;
    uint32_t flags;
    uint32_t submitted, taken; /* frames */
    kiln_error broken;         /* once set, what every submit returns */
    bool has_exact_sizes;      /* from `settings` events, which outdate `resize` events */

    /* Objects of settings. The recorded daemon's are put on each target, to leave this one's alone. */
    json_t *defaults;
    json_t *forced;     /* the caller's, and no pacing or preemption; these win over all */
    json_t *own;        /* by a target's handle: those that the client set on it, which win over defaults */
    json_t *of_targets; /* this daemon's built-in settings of a target; NULL until there is one */
    json_t *labelled;   /* by label: the handle of the latest target to have it */
};

/* replay.c: sends it as it is. */
kiln_status kiln_replay_send(kiln_replay *replay, const kiln_recorded_request *request, kiln_error *err);
/* adapt.c: sends any request but a frame with views, changed as a replay needs. */
kiln_status kiln_replay_adapt(kiln_replay *replay, const kiln_recorded_request *request, kiln_error *err);

/* settings.c. Target 0 is the daemon. */
kiln_status kiln_replay_init_settings(kiln_replay *replay, uint64_t new_target, bool inherits,
                                      kiln_error *err);
kiln_status kiln_replay_change(kiln_replay *replay, uint64_t target, json_t *changes, kiln_error *err);
/* Gives a target these overrides in place of its own, and the defaults for the rest. */
kiln_status kiln_replay_restore(kiln_replay *replay, uint64_t target, json_t *overrides, kiln_error *err);
void kiln_replay_forget(kiln_replay *replay, uint64_t target);
