/* kiln/types/view.h: targets, views, and the results of a frame. */
#ifndef KILN_TYPES_VIEW_H
#define KILN_TYPES_VIEW_H

#include <kiln/types/base.h>

/* ---- Environments and targets ---- */

typedef struct {
    uint32_t size;
    /* An equirectangular image, with +X at the centre and +Y at the top. It is read once, so you can
     * destroy it straight afterwards. 0 gives the built-in studio. */
    kiln_texture panorama;
    const char *label;
} kiln_environment_desc;

enum {
    KILN_TARGET_SAMPLED = 1, /* keep the last finished image, so that a kiln_map can use it as a texture */
    /* Show the target in a window, whose size it then follows: see docs/windows.md. The requested width
     * and height are multiplied by the display's scale. */
    KILN_TARGET_WINDOW = 2,
    /* Start from the built-in default settings and ignore the daemon's. Use it for stills and tests. */
    KILN_TARGET_OWN_SETTINGS = 4
};

typedef struct {
    uint32_t size;
    uint32_t width, height; /* pixels; required */
    uint32_t flags;         /* KILN_TARGET_* */
    const char *label;
} kiln_target_desc;

enum {
    KILN_WINDOW_FULLSCREEN = 1,
    KILN_WINDOW_CAPTURE_CURSOR = 2 /* hide the cursor and report unbounded motion, for mouse look */
};

typedef struct {
    uint32_t size;
    uint32_t flags;    /* KILN_WINDOW_* */
    const char *title; /* NULL keeps the title, which starts as the target's label or the client's name */
} kiln_window_desc;

typedef enum {
    KILN_CURSOR_ARROW = 0,
    KILN_CURSOR_TEXT = 1,
    KILN_CURSOR_HAND = 2,
    KILN_CURSOR_CROSSHAIR = 3,
    KILN_CURSOR_MOVE = 4,
    KILN_CURSOR_RESIZE_EW = 5, /* these four are named for points of the compass */
    KILN_CURSOR_RESIZE_NS = 6,
    KILN_CURSOR_RESIZE_NESW = 7,
    KILN_CURSOR_RESIZE_NWSE = 8,
    KILN_CURSOR_NOT_ALLOWED = 9,
    KILN_CURSOR_WAIT = 10,
    KILN_CURSOR_HIDDEN = 11
} kiln_cursor;

/* ---- Views ---- */

typedef enum {
    KILN_OUTPUT_COLOR = 1,     /* SRGBA8: the finished image */
    KILN_OUTPUT_HDR = 2,       /* RGBA32F: the scene's light before exposure and tone mapping */
    KILN_OUTPUT_DISPLAY = 4,   /* RGBA32F: the finished image, linear and not quantised */
    KILN_OUTPUT_DEPTH = 8,     /* R32F: distance along the view axis; 0 where nothing is drawn */
    KILN_OUTPUT_IDS = 16,      /* R32U: what the view's ids_by says; 0 where nothing is drawn */
    KILN_OUTPUT_NORMALS = 32,  /* RGB32F: unit shading normals in world space; 0 where nothing is drawn */
    KILN_OUTPUT_STATS = 64,    /* a kiln_stats */
    KILN_OUTPUT_TIMINGS = 128, /* requests a result but no image; every result has a kiln_timings */
    KILN_OUTPUT_PICK = 256     /* a kiln_pick */
} kiln_output;

typedef enum {
    KILN_PROJECTION_PERSPECTIVE = 0,
    KILN_PROJECTION_ORTHOGRAPHIC = 1,
    KILN_PROJECTION_INTRINSICS = 2
} kiln_projection;

typedef enum {
    KILN_BACKGROUND_COLOR = 0,
    KILN_BACKGROUND_TRANSPARENT = 1,
    KILN_BACKGROUND_ENVIRONMENT = 2
} kiln_background;

/* What the ids output tells apart. All but the first are counted from 1, through the frame's entities in
 * order, whether or not they are in sight. docs/ids.md has the rule. */
typedef enum {
    KILN_IDS_BY_ENTITY = 0, /* each shows its own `id` */
    KILN_IDS_BY_NODE = 1,
    KILN_IDS_BY_PART = 2,
    KILN_IDS_BY_MATERIAL = 3
} kiln_ids_by;

enum {
    KILN_VIEW_RESET_ADAPTATION = 1,
    /* Copy the background, environment, ambient light, fog and shadow plane from the oldest other client on
     * the stage that has a view, if there is one. */
    KILN_VIEW_STAGE_SURROUNDINGS = 2,
    /* Show the light as it is: no exposure, metering, tone curve or bloom. Use it for an icon or a gizmo. */
    KILN_VIEW_NO_TONE_MAP = 4
};

/* One image of the frame's entities and lights, which fills a target or a viewport in it. */
typedef struct {
    uint32_t size;
    uint32_t outputs; /* kiln_output bits: the outputs to return */
    kiln_target target;
    uint32_t flags; /* KILN_VIEW_* */

    uint32_t projection; /* kiln_projection; if 0, it may be inferred: see kiln_view_projection */
    float camera[16];    /* camera to world, scale ignored; all 0 means identity */
    float fov_y_deg;     /* perspective; 0 means 45 */
    float height_m;      /* orthographic: the height of the view volume; required */
    float intrinsics[4]; /* OpenCV's fx, fy, cx, cy: y down, the top-left pixel's centre at (0, 0) */
    float near_m;        /* 0 means 0.001, less for a tiny scene, or 0 itself if orthographic */
    float far_m;         /* 0 means no limit */

    uint32_t background;       /* kiln_background */
    float background_color[3]; /* sRGB, 0 to 1; not tone mapped, so it comes back as given */

    kiln_environment environment;   /* 0 for none */
    float environment_ev;           /* brightness, in stops */
    float environment_rotation_deg; /* about its own +Y */

    /* Tone map this texture instead of drawing a scene; 0 for none. It must be the size of the target. */
    kiln_texture image;
    kiln_shader effect; /* a full-screen pass over the scene's light, before exposure; 0 for none */

    float fog_color[3];
    float fog_density; /* per metre: a surface's light is multiplied by exp(-density * distance) */
    float fog_start_m; /* there is no fog nearer than this */

    /* A planar shadow on the plane ax + by + cz + d = 0, cast by the first directional light or else from
     * straight above. It also darkens the background, so the plane needs no mesh. */
    float shadow_plane[4];
    float shadow_plane_opacity; /* 0 is off */

    float pick_at[2]; /* for KILN_OUTPUT_PICK: a point in the target's pixels, from its top left corner */
    /* Entities with this id get an outline, even where they are hidden. An id of 0 highlights nothing. */
    uint32_t highlight_session; /* their owner; 0 for this client */
    uint32_t highlight_id;

    /* The direction to which the environment's +Y is rotated, along the shortest arc; all 0 means +Y. */
    float environment_up[3];

    /* It sees the things whose masks share a bit with `show_mask`, which is KILN_DEFAULT_MASK if 0, and none
     * with `hide_mask`. In a mirror or a portal, `portal_hide_mask` takes the place of that. */
    uint32_t show_mask, hide_mask, portal_hide_mask;

    /* x, y, width and height in the target's pixels, rounded; all 0 for none. If any view of a target has
     * one, its views and its 2D make one picture, in the order that they were added. See docs/views.md. */
    float viewport[4];

    /* a, b, c, d of the plane ax + by + cz + d = 0, with its normal up; all 0 for none. It is an unseen floor
     * that catches the soft shadows of the environment and the lights. */
    float ground[4];
    /* These change how an environment looks as the background, and not the light that it gives. */
    float background_ev;
    float background_blur; /* 0 to 1, as a mirror's roughness */

    /* Light that comes equally from all around, and adds to the environment's. A white matt surface gets this
     * colour. It may be far above 1. */
    float ambient_light[3];
    uint32_t ids_by; /* kiln_ids_by */
} kiln_view;

/* Returns the kiln_projection that a view is drawn with. If `projection` and fov_y_deg are both 0, and
 * exactly one of height_m and intrinsics is set, that one decides. Otherwise it is the view's
 * `projection`. */
static inline uint32_t kiln_view_projection(const kiln_view *view)
{
    const float *pinhole = view->intrinsics;
    const int has_pinhole = pinhole[0] != 0 || pinhole[1] != 0 || pinhole[2] != 0 || pinhole[3] != 0;
    if (view->projection || view->fov_y_deg != 0 || has_pinhole == (view->height_m != 0))
        return view->projection;
    return has_pinhole ? KILN_PROJECTION_INTRINSICS : KILN_PROJECTION_ORTHOGRAPHIC;
}

/* ---- What a frame returns ---- */

/* Luminance before exposure, in scene units, over the pixels that something covers. */
typedef struct {
    uint32_t view; /* counted from 0 */
    float log_average, min, max, mean;
    float adapted, cone, rod;        /* the adaptation level: overall, of cones and of rods */
    float white;                     /* the luminance that the eye treats as the brightest */
    float cone_pigment, rod_pigment; /* the fraction that is not bleached */
} kiln_stats;

/* What a view shows at one pixel. */
typedef struct {
    uint32_t view;    /* counted from 0 */
    uint32_t session; /* the owner's session. If nothing is there, this and all later fields are 0 */
    uint32_t id;
    uint32_t part;                /* of the entity's model, counted from 0 */
    kiln_material material;       /* the owner's handle */
    float position[3], normal[3]; /* in the world */
    float depth;
    float base_color[4], emissive[3], metallic, roughness; /* including the tint and any overrides */
} kiln_pick;

/* The first five fields are timestamps on the daemon's CLOCK_MONOTONIC. */
typedef struct {
    double received_ms, front_start_ms, back_start_ms, back_end_ms, done_ms;
    float front_ms; /* checking, culling, sorting, batching, and resource changes since the last frame */
    float back_ms;  /* the back end's own work, including driver calls and read-back */
    float wait_ms;  /* time that the back end spent waiting for the device */
    uint32_t draws, triangles;
    uint32_t visible;    /* parts that survived culling, summed over the views */
    uint32_t dropped;    /* 1 if a newer frame replaced this one, which then has no images */
    uint32_t smp;        /* 1 if the back end had its own thread */
    uint32_t unshadowed; /* lights that cast no shadow because their view's 2,048 shadow maps ran out */
    uint32_t compiled;   /* programs that had to be compiled for this frame */
    uint32_t timed;      /* 1 if a view's target has the setting `debug.timers` */
    float shadows_ms, scene_ms, post_ms; /* the device's time for those views; otherwise 0 */
} kiln_timings;

#endif
