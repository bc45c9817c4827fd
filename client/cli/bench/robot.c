#include "robot.h"
#include "shapes.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUARTER_RAD (BENCH_TURN_RAD / 4)
#define HALF_RAD (BENCH_TURN_RAD / 2)
#define SWING_RAD 0.5F

/* As in URDF: a position, then roll, pitch and yaw. */
typedef struct {
    vec3 xyz, rpy;
} origin;

/* A link's frame is its parent's, times the joint's origin, times a turn about Z. */
typedef struct {
    const char *name;
    origin joint, mesh;
    float rest_rad;
    struct {
        uint32_t triangles;
        vec3 centre, radii;
    } tube;
} link_desc;

static const link_desc arm[BENCH_ROBOT_LINKS] = {
    { "base", .mesh.rpy = { 0, 0, HALF_RAD }, .tube = { 4800, { 0, 0, 0.05F }, { 0.075F, 0.075F, 0.05F } } },
    { "shoulder", .joint.xyz = { 0, 0, 0.1625F }, .mesh.rpy = { 0, 0, HALF_RAD },
      .tube = { 23300, { 0 }, { 0.06F, 0.07F, 0.07F } } },
    { "upperarm", .joint.rpy = { QUARTER_RAD },
      .mesh = { { 0, 0, 0.138F }, { QUARTER_RAD, 0, -QUARTER_RAD } }, .rest_rad = -1.2F,
      .tube = { 40100, { 0, 0, 0.21F }, { 0.06F, 0.07F, 0.27F } } },
    { "forearm", .joint.xyz = { -0.425F }, .mesh = { { 0, 0, 0.007F }, { QUARTER_RAD, 0, -QUARTER_RAD } },
      .rest_rad = 1.2F, .tube = { 15100, { 0, 0, 0.19F }, { 0.055F, 0.055F, 0.245F } } },
    { "wrist1", .joint.xyz = { -0.3922F, 0, 0.1333F }, .mesh = { { 0, 0, -0.127F }, { QUARTER_RAD } },
      .rest_rad = -1.5F, .tube = { 17300, { 0, 0.11F, 0 }, { 0.04F, 0.055F, 0.055F } } },
    { "wrist2", .joint = { { 0, -0.0997F, 0 }, { QUARTER_RAD } }, .mesh.xyz = { 0, 0, -0.0997F },
      .rest_rad = -1.5F, .tube = { 20300, { 0, 0, 0.096F }, { 0.04F, 0.055F, 0.043F } } },
    { "wrist3", .joint = { { 0, 0.0996F, 0 }, { QUARTER_RAD, HALF_RAD, HALF_RAD } },
      .mesh = { { 0, 0, -0.0989F }, { QUARTER_RAD } },
      .tube = { 900, { 0, 0.076F, 0 }, { 0.038F, 0.023F, 0.04F } } },
};

static void move_to(mat4 frame, origin to)
{
    glm_translate(frame, to.xyz);
    glm_rotate_z(frame, to.rpy[2], frame);
    glm_rotate_y(frame, to.rpy[1], frame);
    glm_rotate_x(frame, to.rpy[0], frame);
}

static kiln_status load_link(const bench_harness *harness, const char *name, kiln_model *out, kiln_error *err)
{
    char *path;
    if (asprintf(&path, "%s/%s.dae", harness->options->model, name) < 0)
        return kiln_fail_memory(err);
    kiln_asset *asset;
    const kiln_status status = bench_harness_load(harness, path, KILN_ASSET_KEEP_AXES, &asset, out, err);
    if (!status)
        kiln_asset_destroy(asset);
    free(path);
    return status;
}

static kiln_status create_tube(kiln_client *client, link_desc link, mat4 frame, kiln_model *out,
                               kiln_error *err)
{
    kiln_mesh ring;
    KILN_TRY(bench_ring_create(client, 1, link.tube.triangles, &ring, err));
    link.tube.radii[2] /= BENCH_RING_HALF_DEPTH;
    glm_translate(frame, link.tube.centre);
    glm_scale(frame, link.tube.radii);
    return bench_matt_model(client, ring, (float[]){ 0.49F, 0.68F, 0.8F }, out, err);
}

kiln_status bench_robot_create(const bench_harness *harness, kiln_entity links[BENCH_ROBOT_LINKS],
                               kiln_error *err)
{
    for (size_t i = 0; i < BENCH_ROBOT_LINKS; i++) {
        mat4 frame = GLM_MAT4_IDENTITY_INIT;
        move_to(frame, arm[i].mesh);
        KILN_TRY(harness->options->model ? load_link(harness, arm[i].name, &links[i].model, err)
                                         : create_tube(harness->client, arm[i], frame, &links[i].model, err));
        memcpy(links[i].transform, frame, sizeof frame);
    }
    return KILN_OK;
}

void bench_robot_pose(const kiln_entity links[BENCH_ROBOT_LINKS], uint32_t frame,
                      kiln_entity posed[BENCH_ROBOT_LINKS])
{
    mat4 to_world = GLM_MAT4_IDENTITY_INIT, mesh;
    for (uint32_t i = 0; i < BENCH_ROBOT_LINKS; i++) {
        move_to(to_world, arm[i].joint);
        if (i > 0)
            glm_rotate_z(to_world, arm[i].rest_rad + SWING_RAD * sinf((float)(frame + 2 * i)), to_world);
        memcpy(mesh, links[i].transform, sizeof mesh);
        glm_mat4_mul(to_world, mesh, mesh);
        posed[i].model = links[i].model;
        memcpy(posed[i].transform, mesh, sizeof mesh);
    }
}
