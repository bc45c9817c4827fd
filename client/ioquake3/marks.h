/* marks.h: finds where a bullet hole, a scorch or a shadow falls on the world. */
#pragma once

#include "engine.h"

/* Sweeps a convex outline along `projection`, and stores the pieces of the world within it as polygons.
 * Returns how many there are. */
int marks_project(int corners, const vec3s *outline, const vec3s *projection, int point_room, vec3s *points,
                  int fragment_room, mark_fragment *fragments);
