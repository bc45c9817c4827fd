/* shapes.h: the meshes and models that scenes are made of. Each is centred on the origin. */
#pragma once

#include "scene.h"

#define BENCH_TURN_RAD 6.2831853F
#define BENCH_RING_HALF_DEPTH 0.33F /* along Z, for a radius of 1 */

enum { BENCH_CUBE_TRIANGLES = 12, BENCH_LEAST_RING_TRIANGLES = 18 };

kiln_status bench_cube_create(kiln_client *client, const float edges[3], kiln_mesh *out, kiln_error *err);
/* A ring of twisted rope about Z, with texture coordinates, and as nearly that many triangles as a grid
 * allows. */
kiln_status bench_ring_create(kiln_client *client, float radius, uint32_t triangles, kiln_mesh *out,
                              kiln_error *err);
/* Fills 6 indices a cell, for vertices that come row after row. */
void bench_grid_indices(uint32_t cell_columns, uint32_t cell_rows, uint32_t *indices);

/* A model of the mesh, with a matt material of its own. */
kiln_status bench_matt_model(kiln_client *client, kiln_mesh mesh, const float color[3], kiln_model *out,
                             kiln_error *err);
/* `count` of those, in the colours of bench_color. */
kiln_status bench_matt_models(kiln_client *client, kiln_mesh mesh, uint32_t count, kiln_model *out,
                              kiln_error *err);
