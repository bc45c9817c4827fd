/* robot.h: an arm of seven links with the joints of a UR5e, standing at the origin with +Z up. */
#pragma once

#include "scene.h"

enum { BENCH_ROBOT_LINKS = 7 };

/* A model for each link: from the folder of --model, or else a tube of the same size and triangle count.
 * Each transform places its model in the link's frame. */
kiln_status bench_robot_create(const bench_harness *harness, kiln_entity links[BENCH_ROBOT_LINKS],
                               kiln_error *err);
/* Places those links in the world, at the joint angles of that frame. */
void bench_robot_pose(const kiln_entity links[BENCH_ROBOT_LINKS], uint32_t frame,
                      kiln_entity posed[BENCH_ROBOT_LINKS]);
