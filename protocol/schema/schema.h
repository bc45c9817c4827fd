/* schema.h: every message and record, and the layout of each. Most bodies are the public structs of
 * kiln/types.h; the rest are here. */
#pragma once

#include "field.h"
#include "record.h"

enum { KILN_HELLO_HIDDEN = 1, KILN_HELLO_WATCH = 2, KILN_HELLO_REPLAY = 4 };
typedef enum { KILN_MODE_QUEUE = 0, KILN_MODE_LATEST = 1 } kiln_mode;

typedef struct {
    const char *name;
    uint32_t mode;
    const char *stage;
    uint32_t flags;
    const char *identity;
    uint32_t session;
    const char *shared_memory;
} kiln_hello;

typedef struct {
    kiln_override override;
    const char *owner, *stamp;
} kiln_restored_override;

/* The arrays that a mesh can have. A bit of kiln_mesh_shape.arrays stands for each. */
typedef enum {
    KILN_POSITIONS,
    KILN_NORMALS,
    KILN_TANGENTS,
    KILN_UV0,
    KILN_UV1,
    KILN_COLORS,
    KILN_BONES0,
    KILN_WEIGHTS0,
    KILN_BONES1,
    KILN_WEIGHTS1,
    KILN_ATTRIBUTES,
    KILN_INDICES = KILN_ATTRIBUTES,
    KILN_MORPH_POSITIONS,
    KILN_MORPH_NORMALS,
    KILN_MORPH_TANGENTS,
    KILN_MESH_ARRAYS
} kiln_mesh_array;

/* How many 4-byte numbers one element of the array has. */
static inline uint32_t kiln_array_width(uint32_t array)
{
    static const uint8_t widths[KILN_MESH_ARRAYS] = { 3, 3, 4, 2, 2, 4, 4, 4, 4, 4, 1, 3, 3, 3 };
    return widths[array];
}

static inline uint32_t kiln_primitive_corners(uint32_t primitive)
{
    return 3 - primitive;
}

typedef struct {
    uint32_t primitive, flags, arrays;
    uint32_t vertex_count, index_count;
    const char *label;
    uint32_t morph_count;
} kiln_mesh_shape;

typedef struct {
    uint32_t first_vertex, first_index;
    kiln_blob arrays[KILN_MESH_ARRAYS];
    uint32_t first_offset;
} kiln_mesh_write;

static inline uint32_t kiln_write_start(const kiln_mesh_write *write, uint32_t array)
{
    return array < KILN_INDICES   ? write->first_vertex
           : array > KILN_INDICES ? write->first_offset
                                  : write->first_index;
}

typedef struct {
    uint32_t x, y, width, height;
    kiln_blob pixels;
} kiln_texture_write;

typedef struct {
    kiln_text text;
    kiln_blob string;
} kiln_measure;

typedef struct {
    kiln_blob surfaces, splits, cells, cell_surfaces, sights, fogs, portals, probes, sprites;
    uint32_t grid_width, grid_height, sprite_stride;
    float grid_origin[3], grid_step[3];
} kiln_world_body;

typedef struct {
    kiln_blob entities;
    uint32_t stride;
} kiln_group_body;

typedef struct {
    uint32_t shape; /* kiln_cursor */
} kiln_cursor_body;

typedef struct {
    const char *text;
} kiln_clipboard_body;

/* In a result, the nth of these describes the nth blob. */
typedef struct {
    uint32_t view, output;
    uint32_t width, height, format;
} kiln_image_record;

/* The item of a record that has just one number. */
typedef struct {
    uint32_t value;
} kiln_word;

/* Any request's decoded body. */
typedef union {
    kiln_hello hello;
    kiln_override override;
    kiln_restored_override restored_override;
    kiln_mesh_shape mesh;
    kiln_mesh_write mesh_write;
    kiln_texture_desc texture;
    kiln_texture_write texture_write;
    kiln_font_desc font;
    kiln_measure measure;
    kiln_material_desc material;
    kiln_model_desc model;
    kiln_world_body world;
    kiln_group_body group;
    kiln_environment_desc environment;
    kiln_target_desc target;
    kiln_window_desc window;
    kiln_cursor_body cursor;
    kiln_clipboard_body clipboard;
    kiln_shader_desc shader;
} kiln_body;

/* What a message's "handle" field must be. */
typedef enum {
    KILN_HANDLE_NONE,
    KILN_HANDLE_LIVE,
    KILN_HANDLE_LIVE_OR_NONE,
    KILN_HANDLE_NEW,
    KILN_HANDLE_NEW_OR_LIVE /* a live one is redefined */
} kiln_handle_rule;

typedef struct {
    const char *name;
    kiln_message_type type;
    kiln_handle_rule handle;
    uint32_t kinds;
    const kiln_layout *body; /* NULL if no table can describe it */
    const char *help;
} kiln_message_row;

typedef struct {
    kiln_record_type type;
    const kiln_layout *item;
    const char *help;
} kiln_record_row;

/* Each ends in a row of zeros. */
extern const kiln_message_row kiln_messages[];
extern const kiln_record_row kiln_records[];
extern const char *const kiln_status_names[];
extern const char *const kiln_array_names[];

/* NULL for an unknown type. */
const kiln_message_row *kiln_message_find(uint32_t type);
const kiln_layout *kiln_record_layout(uint32_t type);
