/* map.h: what the parts of the reader of Quake's maps share. */
#pragma once

#include "palette.h"
#include "world/entities.h"
#include "world/world.h"

enum { KILN_QUAKE_STYLES = 4 /* of one face */, KILN_QUAKE_NO_STYLE = 255, KILN_QUAKE_LUXEL = 16 };
enum { KILN_QUAKE_EMPTY = -1, KILN_QUAKE_SOLID = -2, KILN_QUAKE_WATER = -3, KILN_QUAKE_LAVA = -5 };

/* ---- map_lumps.c: the file, with its numbers widened and every reference checked ---- */

typedef struct {
    vec4s axes[2]; /* from a position to texels */
    uint32_t texture;
    uint32_t flags; /* 1 if its faces have no light map */
} kiln_quake_mapping;

typedef struct {
    vec3s normal;
    kiln_span corners; /* among the map's */
    const kiln_quake_mapping *mapping;
    uint8_t styles[KILN_QUAKE_STYLES];
    int32_t light_offset; /* negative for none */
} kiln_quake_face;

typedef struct {
    int32_t contents, sight_offset;
    kiln_span marks;
} kiln_quake_leaf;

/* The world, or a door or the like. */
typedef struct {
    vec3s min, max, origin;
    int32_t roots[4];
    uint32_t seen_leaves;
    kiln_span faces;
} kiln_quake_brush;

typedef struct {
    kiln_builder *builder;
    kiln_bsp_entities entities;
    kiln_bytes textures, sights, light;
    const kiln_quake_brush *brushes;
    kiln_quake_face *faces;
    vec3s *corners;
    kiln_world_fork *forks;
    kiln_span *fork_faces;
    kiln_quake_leaf *leaves;
    uint32_t *marks; /* the faces of the leaves */
    uint32_t texture_count, brush_count, face_count, corner_count, fork_count, leaf_count, mark_count;
} kiln_quake_map;

kiln_quake_map kiln_quake_read_lumps(kiln_builder *builder, kiln_bytes file);

/* In double precision, as the compilers of maps have it: a light map's size hangs on the last bit. */
static inline float kiln_quake_texel(const kiln_quake_face *face, vec3s point, int axis)
{
    const vec4s along = face->mapping->axes[axis];
    return (float)((double)point.x * along.x + (double)point.y * along.y + (double)point.z * along.z +
                   along.w);
}

/* ---- map_styles.c: how lights flicker ---- */

enum { KILN_QUAKE_STYLE_STEPS = 64 };

/* A style's letters, each shown for a tenth of a second; NULL if it is steady. */
const char *kiln_quake_style_letters(uint8_t style);
/* A row for each style that has letters, which holds them as numbers from 0. */
kiln_texture kiln_quake_style_table(kiln_builder *builder);
/* Marks the styles whose lights are off when the map starts. */
void kiln_quake_find_dark_styles(kiln_bsp_entities entities, bool is_dark[UINT8_MAX + 1]);

/* ---- map_light.c: light maps ---- */

/* Where a face's light is. An atlas has a column for the steady styles, and one more for each other. */
typedef struct {
    int32_t first[2];  /* its first luxel, in the face's own coordinates */
    uint32_t size[2];  /* 0 if it takes no light */
    uint32_t place[2]; /* of that luxel in the atlas */
    uint32_t atlas;
    uint32_t moving_count;
    uint8_t moving[KILN_QUAKE_STYLES];
} kiln_quake_patch;

typedef struct {
    kiln_image image;
    uint32_t column_width;
    kiln_texture texture;
} kiln_quake_atlas;

typedef struct {
    kiln_quake_patch *patches; /* one for each face */
    kiln_quake_atlas *atlases;
} kiln_quake_light;

kiln_quake_light kiln_quake_read_light(const kiln_quake_map *map);
/* A point of a face, as texels of its atlas. */
vec2s kiln_quake_light_place(const kiln_quake_patch *patch, const kiln_quake_face *face, vec3s point);

/* ---- map_probes.c ---- */

/* The tree must have been checked. */
void kiln_quake_add_probes(const kiln_quake_map *map, const kiln_quake_light *light);

/* ---- map_textures.c ---- */

typedef enum { KILN_QUAKE_WALL, KILN_QUAKE_FENCE, KILN_QUAKE_LIQUID, KILN_QUAKE_SKY } kiln_quake_kind;

typedef struct {
    const char *name;
    kiln_quake_kind kind;
    kiln_paletted picture; /* with no texels if it is missing */
    /* These are made when it is first shown. Alpha is 0 in a hole, a half where it takes light, and 1 where
     * it is fullbright. */
    kiln_texture texture, clouds;
    kiln_page *pages;
    uint32_t page_count;
} kiln_quake_texture;

kiln_quake_texture *kiln_quake_read_textures(const kiln_quake_map *map);
void kiln_quake_show_texture(const kiln_quake_map *map, const kiln_palette *palette,
                             kiln_quake_texture *textures, uint32_t index);

/* ---- map_material.c ---- */

/* All that makes one material differ from another. */
typedef struct {
    const kiln_quake_texture *texture;
    kiln_texture light_map; /* 0 for none */
    uint32_t moving_count;
    uint8_t moving[KILN_QUAKE_STYLES];
    float alpha;
    vec4s haze; /* over a sky: an encoded colour, and its share */
} kiln_quake_shading;

uint32_t kiln_quake_add_material(kiln_builder *builder, const kiln_quake_shading *shading,
                                 kiln_texture style_table);

/* ---- map_cells.c ---- */

/* Whether the map was built so that its liquids can be seen through. */
bool kiln_quake_sees_through_liquids(const kiln_quake_map *map);
/* `numbers` has the world's number for each of the file's faces. */
void kiln_quake_add_cells(const kiln_quake_map *map, const uint32_t *numbers);
