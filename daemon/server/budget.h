/* budget.h: holds requests to the `limit` settings, before the memory that they ask for is taken.
 *
 * A session is counted as using its resources, its layer, and whatever its credit is spent on: requests that
 * wait, and images that it has yet to take. A request must fit in what that leaves. */
#pragma once

#include "allowance.h"
#include "state.h"

/* What one request may take, and the setting that leaves it no more. */
typedef struct {
    kiln_allowance allowance;
    const char *setting;
    uint32_t setting_mib;
    uint64_t room;
    bool drawing;
} kiln_budget;

/* Gives a value to each limit that was left to the daemon, and keeps `side` within the device's. */
void kiln_limits_resolve(kiln_limits *limits, const kiln_device *device);

/* What the sessions leave for compiled programs, which can always be made again. */
size_t kiln_budget_for_programs(const kiln_server *server);

/* Until it is closed, the front end's allocations draw on it. */
void kiln_budget_open(kiln_budget *budget, const kiln_server *server, const kiln_request *request);
/* Returns the work's status, but names the setting if that is what it ran into. */
kiln_status kiln_budget_close(const kiln_budget *budget, kiln_status status, kiln_error *err);

/* Parses a request's JSON, if it is within the limits. */
kiln_status kiln_budget_parse(const kiln_server *server, const kiln_request *request, json_t **out,
                              kiln_error *err);
/* Whether a large frame must wait for the memory in which other sessions' frames are being drawn. */
bool kiln_budget_holds(const kiln_server *server, const kiln_request *frame);
/* Once a frame is recorded: whether there is room for the images that the back end would draw into. */
kiln_status kiln_budget_admit_passes(const kiln_budget *budget, const kiln_frame *frame, kiln_error *err);
