/* map.h: a Quake 3 map while it is read: its lumps as the file has them, and what has been made of them. */
#pragma once

#include "shader_script/script_material.h"
#include "world/entities.h"

enum { KILN_Q3_NAME_BYTES = 64, KILN_Q3_PAGE_PX = 128 };

typedef struct {
    int32_t first, count;
} kiln_q3_run;

typedef struct {
    char name[KILN_Q3_NAME_BYTES];
    uint32_t flags, contents;
} kiln_q3_shader;

typedef struct {
    vec3s normal;
    float distance;
} kiln_q3_plane;

typedef struct {
    int32_t plane, children[2], bounds[6];
} kiln_q3_node;

typedef struct {
    int32_t cluster, area, bounds[6];
    kiln_q3_run surfaces, brushes;
} kiln_q3_leaf;

typedef struct {
    vec3s min, max;
    kiln_q3_run surfaces, brushes;
} kiln_q3_model;

typedef struct {
    kiln_q3_run sides;
    int32_t shader;
} kiln_q3_brush;

typedef struct {
    int32_t plane, shader;
} kiln_q3_side;

typedef struct {
    vec3s position;
    vec2s uv, light_uv;
    vec3s normal;
    uint8_t color[4];
} kiln_q3_vertex;

typedef struct {
    char shader[KILN_Q3_NAME_BYTES];
    int32_t brush, open_side;
} kiln_q3_fog;

enum { KILN_Q3_POLYGON = 1, KILN_Q3_PATCH, KILN_Q3_TRIANGLES, KILN_Q3_FLARE };

typedef struct {
    int32_t shader, fog, kind;
    kiln_q3_run vertices, indices;
    int32_t page, page_rectangle[4];     /* of its light map; below 0 for none */
    vec3s origin, color, unused, normal; /* a flare's, and a polygon's normal */
    int32_t size[2];                     /* a patch's control points, across and down */
} kiln_q3_surface;

typedef struct {
    uint8_t texels[KILN_Q3_PAGE_PX * KILN_Q3_PAGE_PX][3];
} kiln_q3_page;

typedef struct {
    uint8_t ambient[3], directed[3];
    uint8_t zenith, azimuth; /* in 256ths of a turn */
} kiln_q3_probe;

#define KILN_Q3_LUMP(type)                                                                                   \
    struct {                                                                                                 \
        const type *items;                                                                                   \
        uint32_t count;                                                                                      \
    }

typedef struct {
    kiln_builder *builder;
    kiln_bsp_entities entities;
    KILN_Q3_LUMP(kiln_q3_shader) shaders;
    KILN_Q3_LUMP(kiln_q3_plane) planes;
    KILN_Q3_LUMP(kiln_q3_node) nodes;
    KILN_Q3_LUMP(kiln_q3_leaf) leaves;
    KILN_Q3_LUMP(int32_t) leaf_surfaces;
    KILN_Q3_LUMP(kiln_q3_model) models;
    KILN_Q3_LUMP(kiln_q3_brush) brushes;
    KILN_Q3_LUMP(kiln_q3_side) sides;
    KILN_Q3_LUMP(kiln_q3_vertex) vertices;
    KILN_Q3_LUMP(uint32_t) indices;
    KILN_Q3_LUMP(kiln_q3_fog) fogs;
    KILN_Q3_LUMP(kiln_q3_surface) surfaces;
    KILN_Q3_LUMP(kiln_q3_page) pages;
    KILN_Q3_LUMP(kiln_q3_probe) probes;
    kiln_bytes sights, entity_text;

    kiln_script_lighting *lights; /* for each page that a surface uses; one that is missing has no texture */
    uint32_t light_count;
    kiln_script_lighting no_light;
    uint32_t *first_spans; /* of each patch, in `steps` */
    uint8_t *steps;        /* into how many pieces each span of three control points is cut */
    uint32_t *faces;       /* each surface's number in the world, or 0 */
} kiln_q3_map;

/* lumps.c: finds the lumps, and checks every number in them that points into another. */
void kiln_q3_read_lumps(kiln_q3_map *map, kiln_bytes file);

/* light.c. The file's light has 0.25 for white; this gives it on the scale of script_material.h. */
vec3s kiln_q3_light(const uint8_t color[3], float white);
/* Toward its directed light. */
vec3s kiln_q3_probe_direction(const kiln_q3_probe *probe);
void kiln_q3_add_light_maps(kiln_q3_map *map);
void kiln_q3_add_probes(const kiln_q3_map *map);

/* patch.c. The first chooses the steps of all patches, so that those with an edge in common cut it alike. */
void kiln_q3_plan_patches(kiln_q3_map *map);
/* Appends kiln_world_vertex and uint32_t to the two empty lists. `controls` are the surface's vertices. */
void kiln_q3_cut_patch(const kiln_q3_map *map, uint32_t surface, const kiln_world_vertex *controls,
                       kiln_world_vertex_array *vertices, kiln_index_array *indices);

/* portal.c: false if no entity makes the surface a mirror or a portal. */
bool kiln_q3_find_portal(const kiln_q3_map *map, const kiln_world_face *face, mat4s *transform);

/* surfaces.c: the world's, and those of the entities that are made of brushes. */
void kiln_q3_add_surfaces(kiln_q3_map *map);

/* space.c */
void kiln_q3_add_tree(const kiln_q3_map *map);
void kiln_q3_add_fogs(const kiln_q3_map *map);
