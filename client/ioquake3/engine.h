/* engine.h: version 8 of ioquake3's renderer interface. The layouts are the engine's, so no field may move.
 * Positions are on the game's axes, with Z up. A handle of 0 means none. */
#pragma once

#include <cglm/struct.h>
#include <stdint.h>
#include <string.h>

enum { ENGINE_API_VERSION = 8, ENGINE_PATH_BYTES = 64, ENGINE_AREA_BYTES = 32 };
enum { PRINT_ALWAYS, PRINT_DEVELOPER, PRINT_WARNING };
enum { ERROR_FATAL, ERROR_DROP };
enum { CVAR_ARCHIVE = 1, CVAR_LATCH = 0x20, CVAR_CHEAT = 0x200, CVAR_PROTECTED = 0x2000 };
enum { CINEMATIC_LOOP = 2, CINEMATIC_SILENT = 8, CINEMATIC_SHADER = 16 };

/* The start of a console variable. */
typedef struct {
    const char *name, *string, *default_string, *latched_string;
    int flags, is_modified, modification_count;
    float value;
    int integer;
} cvar;

typedef struct {
    vec3s position;
    float uv[2];
    uint8_t color[4];
} polygon_vertex;

enum {
    ENTITY_MODEL,
    ENTITY_POLYGON,
    ENTITY_SPRITE,
    ENTITY_BEAM,
    ENTITY_RAIL_CORE,
    ENTITY_RAIL_RINGS,
    ENTITY_LIGHTNING,
    ENTITY_PORTAL
};
enum {
    EFFECT_THIRD_PERSON = 2, /* seen only in mirrors and portals */
    EFFECT_FIRST_PERSON = 4, /* never seen in them */
    EFFECT_DEPTH_HACK = 8,
    EFFECT_LIGHTING_ORIGIN = 0x80,
    EFFECT_WRAP_FRAMES = 0x200
};

typedef struct {
    int kind, effects, model;
    vec3s lighting_origin;
    float shadow_plane;
    vec3s axes[3];
    int is_scaled;
    vec3s origin;
    int frame;
    vec3s old_origin; /* a beam's other end, or a portal's camera */
    int old_frame;
    float old_weight;
    int skin_number, skin, shader;
    uint8_t color[4];
    float scroll[2], start_s;
    float radius, rotation_deg;
} game_entity;

enum { SCENE_NO_WORLD = 1, SCENE_HYPERSPACE = 4 };

typedef struct {
    int x, y, width, height;
    float fov_x_deg, fov_y_deg;
    vec3s origin, axes[3]; /* forward, left and up */
    int time_ms, flags;
    uint8_t closed_areas[ENGINE_AREA_BYTES]; /* a bit for each */
    char texts[8][32];
} game_view;

typedef struct {
    char renderer[1024], vendor[1024], version[1024], extensions[8192];
    int max_texture_px, texture_units, color_bits, depth_bits, stencil_bits;
    int driver_type, hardware_type, has_gamma, compression, has_add;
    int width, height;
    float aspect;
    int frequency, is_fullscreen, is_stereo, is_smp;
} display_config;

typedef struct {
    int first_point, point_count;
} mark_fragment;

typedef struct {
    vec3s origin, axes[3];
} orientation;

typedef struct {
    int metrics[7];
    float uv[4];
    int shader;
    char shader_name[32];
} game_glyph;

typedef struct {
    game_glyph glyphs[256];
    float scale;
    char name[ENGINE_PATH_BYTES];
} game_font;

typedef struct {
    void (*shut_down)(int closes_window);
    void (*begin_registration)(display_config *config);
    int (*register_model)(const char *name);
    int (*register_skin)(const char *name);
    int (*register_shader)(const char *name);
    int (*register_icon)(const char *name);
    void (*load_world)(const char *name);
    void (*share_pvs)(const uint8_t *rows);
    void (*end_registration)(void);
    void (*clear_scene)(void);
    void (*add_entity)(const game_entity *entity);
    void (*add_polygons)(int shader, int corners, const polygon_vertex *vertices, int count);
    int (*sample_light)(const vec3s *point, vec3s *ambient, vec3s *directed, vec3s *direction);
    void (*add_light)(const vec3s *origin, float radius, float red, float green, float blue);
    void (*add_additive_light)(const vec3s *origin, float radius, float red, float green, float blue);
    void (*render_scene)(const game_view *view);
    void (*set_color)(const float *rgba);
    void (*draw_picture)(float x, float y, float width, float height, float left, float top, float right,
                         float bottom, int shader);
    void (*draw_cinematic)(int x, int y, int width, int height, int columns, int rows, const uint8_t *rgba,
                           int cinematic, int is_new);
    void (*upload_cinematic)(int width, int height, int columns, int rows, const uint8_t *rgba, int cinematic,
                             int is_new);
    void (*begin_frame)(int eye);
    void (*end_frame)(int *front_ms, int *back_ms);
    int (*project_mark)(int corners, const vec3s *outline, const vec3s *projection, int point_room,
                        vec3s *points, int fragment_room, mark_fragment *fragments);
    int (*find_tag)(orientation *out, int model, int from_frame, int to_frame, float share, const char *name);
    void (*find_bounds)(int model, vec3s *min, vec3s *max);
    void (*register_font)(const char *name, int points, game_font *out);
    void (*remap_shader)(const char *from, const char *to, const char *start_s);
    int (*next_entity_token)(char *out, int room);
    int (*in_pvs)(const vec3s *from, const vec3s *to);
    void (*take_video_frame)(int width, int height, uint8_t *scratch, uint8_t *encoded, int is_jpeg);
} renderer_exports;

/* The start of what the engine lends. */
typedef struct {
    void (*print)(int level, const char *format, ...) __attribute__((format(printf, 2, 3)));
    void (*fail)(int level, const char *format, ...) __attribute__((noreturn, format(printf, 2, 3)));
    int (*milliseconds)(void);
    void (*memory_functions[5])(void);
    cvar *(*get_cvar)(const char *name, const char *value, int flags);
    void (*set_cvar)(const char *name, const char *value);
    void (*set_cvar_number)(const char *name, float value);
    void (*limit_cvar)(cvar *variable, float min, float max, int is_whole);
    void (*describe_cvar)(cvar *variable, const char *description);
    int (*cvar_integer)(const char *name);
    void (*add_command)(const char *name, void (*run)(void));
    void (*remove_command)(const char *name);
    int (*argument_count)(void);
    char *(*argument)(int index);
    void (*execute)(int when, const char *text);
    void (*collision_functions[2])(void);
    int (*is_in_archive)(const char *name, int *checksum);
    long (*read_file)(const char *name, void **bytes);
    void (*free_file)(void *bytes);
    char **(*list_files)(const char *folder, const char *ending, int *count);
    void (*free_file_list)(char **names);
    void (*write_file)(const char *name, const void *bytes, int size);
    int (*file_exists)(const char *name);
    void (*upload_cinematic)(int cinematic);
    int (*play_cinematic)(const char *name, int x, int y, int width, int height, int flags);
    int (*run_cinematic)(int cinematic);
    void (*write_video_frame)(const uint8_t *bytes, int size);
    void (*start_input)(void *window);
    void (*stop_input)(void);
    void (*restart_input)(void);
} engine_imports;

/* The interface passes no context, so each module keeps its state in statics. All run on the game's thread.
 */
extern engine_imports engine;

__attribute__((visibility("default"))) renderer_exports *GetRefAPI(int version,
                                                                   const engine_imports *imports);
