/* client_fixture.h: a client with a private daemon, and enough of a scene to see what reached it. */
#pragma once

#include "testing.h"

#include <kiln/kiln.h>
#include <sys/types.h>

enum { FIXTURE_SIDE = 16 };

typedef struct {
    kiln_client *client;
    kiln_target target; /* FIXTURE_SIDE pixels square */
    kiln_mesh square;   /* fills a flat view, and has uv0 */
    kiln_model white;   /* the square, unlit */
} fixture;

/* A group's setup, which makes *state a fixture, and its last test. That one closes it, which is no job
 * for a group's teardown: cmocka ignores a failure there. */
int open_fixture(void **state);
void the_daemon_stops_cleanly(void **state);

kiln_client *connect_privately(void);
/* A whole number from the daemon's status. */
long long status_number(kiln_client *client, const char *name);
/* Waits for a child of this process to exit with code 0, and leaves it to be reaped. */
void assert_clean_exit(pid_t child);

/* An unlit colour from 0 to 1 comes back from it as itself. */
kiln_target plain_target(kiln_client *client, uint32_t width, uint32_t height);
kiln_model unlit_model(kiln_client *client, kiln_mesh mesh, kiln_texture texture);
/* Sees y from -1 to 1, from +Z. */
kiln_view flat_view(kiln_target target, uint32_t outputs);
/* Begins a frame of one entity and one flat view. */
void record_frame(kiln_client *client, kiln_target target, uint32_t outputs, const kiln_entity *entity);
kiln_result *render_model(kiln_client *client, kiln_target target, uint32_t outputs, kiln_model model);
/* Of view 0, which must have that output. */
const void *pixels_of(const kiln_result *result, kiln_output output);
