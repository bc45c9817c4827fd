/* world.h: adds a world to the builder, for the readers of maps. The rules of builder.h hold, but these calls
 * copy what they are given. Everything is in id's axes, with clockwise fronts, until kiln_world_end. */
#pragma once

#include "builder.h"

typedef struct {
    vec3s position, normal;
    vec2s uv0, uv1;
    vec4s color; /* a mesh whose colours are all white gets none */
} kiln_world_vertex;

typedef KILN_ARRAY(kiln_world_vertex) kiln_world_vertex_array;

/* Triangles that are culled together. Those with the same material and node become one part, in the order
 * that they are added. */
typedef struct {
    uint32_t material;
    uint32_t node;       /* a sub-model's, whose parts are culled whole; 0 for the world itself */
    uint32_t mesh_flags; /* KILN_MESH_* */
    const kiln_world_vertex *vertices;
    const uint32_t *indices; /* into those vertices; NULL makes them a convex polygon */
    uint32_t vertex_count, index_count;
    const mat4s *portal; /* gives it a part of its own, with this kiln_portal transform */
} kiln_world_face;

/* Gives the face's number, or 0 if it has no material or no triangle. */
uint32_t kiln_world_add_face(kiln_builder *builder, kiln_world_face face);

/* ---- tree.c: what can be seen from where ---- */

/* `faces` may hold repeats, zeros and sub-models' faces. Bit i of `sights`, from the low bit of its first
 * byte, says that cell i + 1 can be seen from this one; NULL sees everything. Gives the cell's number. */
uint32_t kiln_world_add_cell(kiln_builder *builder, const uint32_t *faces, uint32_t face_count,
                             const uint8_t *sights, uint32_t sight_bits);

/* A node of a file's tree. */
typedef struct {
    float plane[4];      /* as in kiln_split */
    int32_t children[2]; /* front and back: a node from 0, or -1 - a leaf */
} kiln_world_fork;

typedef struct {
    const kiln_world_fork *forks;
    const uint32_t *leaf_cells; /* each leaf's cell, or 0 if it is solid. Leaves may share a cell */
    uint32_t fork_count, leaf_count;
    int32_t root;
} kiln_world_tree;

/* Call it once the cells are added. It refuses cycles and children that do not exist, so that the reader may
 * then walk the tree from its root without fear. */
void kiln_world_set_tree(kiln_builder *builder, kiln_world_tree tree);

/* ---- The rest ---- */

/* An empty box is left out. */
void kiln_world_add_fog(kiln_builder *builder, kiln_fog fog);
/* Its texture is the builder's, and should be a KILN_USAGE_COLOR. */
void kiln_world_add_sprite(kiln_builder *builder, kiln_sprite sprite);
/* Gives zeroed probes to fill, with x changing fastest and then y; NULL after a failure. */
kiln_probe *kiln_world_add_grid(kiln_builder *builder, const uint32_t size[3], vec3s origin, vec3s step);

/* An encoded or reduced texture of the game's image with this name, or else the checker. */
kiln_texture kiln_world_find_texture(kiln_builder *builder, const char *name, kiln_texture_usage usage);
/* The checker. The name goes in the one warning that lists what is missing. */
kiln_texture kiln_world_miss_texture(kiln_builder *builder, const char *name);

/* A reader calls this last, in place of kiln_builder_turn_from_id. It makes the meshes and parts. */
void kiln_world_end(kiln_builder *builder);
