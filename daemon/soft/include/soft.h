/* soft.h: all that Kiln does on the CPU to spare a software driver. Nothing here calls GL or shades a pixel.
 *
 * On the front end, the cpu geometry path culls triangles and merges what is left into a few draws. Draws of
 * small triangles are kept from the driver altogether: on the back end, they are rasterised into a visibility
 * buffer, and the driver shades only the pixels that show. docs/architecture.md says why each pays. */
#pragma once

#include "device.h"
#include "frame.h"
#include "thread_pool.h"

/* "avx2" or "plain". Both give the same results. */
const char *kiln_soft_simd(void);

/* ---- On the front end. Functions that return bool are false if memory runs out. ---- */

enum { KILN_MERGE_THREADS = 8 };

struct kiln_camera;
struct kiln_item;
typedef struct kiln_merger kiln_merger;

kiln_merger *kiln_merger_create(void);
/* Accepts NULL. */
void kiln_merger_destroy(kiln_merger *merger);

typedef struct {
    kiln_frame *frame;
    kiln_frame_view *view;
    kiln_shading_mode mode;
    const struct kiln_camera *camera;
    struct kiln_item *items;
    size_t item_count;
    const kiln_span *spans;    /* that the items point into */
    kiln_thread_pool *helpers; /* may be NULL */
    bool is_for_data;          /* it makes the frame's raster runs, and no draws */
    bool with_normals;         /* in those */
    bool has_data_after;       /* such a list follows, of the same items and for the same camera */
} kiln_merge_plan;

/* For one list of draws. */
void kiln_merger_begin(kiln_merger *merger, const kiln_merge_plan *plan);
/* Fills in its draws, and gives the pixels that hold all that was merged. */
bool kiln_merger_end(kiln_merger *merger, kiln_rect *covered, kiln_timings *stats);
/* After that: adds a pass for the draws that it has kept for itself, if there are any. */
bool kiln_merger_add_pass(kiln_merger *merger, size_t view_uniforms, kiln_timings *stats);

/* Whether kiln_rasteriser_read_data can give the depth, ids and normals of those of the items that need no
 * shader. */
bool kiln_can_rasterise_data(const kiln_frame_view *view, const struct kiln_item *items, size_t count);
bool kiln_data_needs_shader(const struct kiln_item *item);

bool kiln_merger_accepts(const struct kiln_item *item);
/* What two items of one material must have in common to share a draw, in 22 bits. */
uint32_t kiln_merger_draw_key(const kiln_merger *merger, const struct kiln_item *item);
/* The best order for items that share a draw, in 31 bits, given that of their depths in 16. */
uint32_t kiln_merger_order_key(const kiln_merger *merger, const struct kiln_item *item, uint32_t depth_key);

/* The draw must be the next that is added to the frame. It has no indices there until the list ends, and none
 * then if the merger has kept it for itself. Nothing else may use the frame's stream until the draw ends. */
bool kiln_merger_begin_draw(kiln_merger *merger, const kiln_draw *draw, const struct kiln_item *first);
/* The draw gets those of the item's triangles that may show. `work` says what that takes. */
bool kiln_merger_add(kiln_merger *merger, struct kiln_item *item, uint64_t *work);
bool kiln_merger_end_draw(kiln_merger *merger);
/* In place of those three, in a frame that only compiles: gives the draw a triangle that covers nothing. */
bool kiln_merger_make_stub(kiln_merger *merger, kiln_draw *draw, const struct kiln_item *first);

/* Once a view has all its passes, which are the last of the frame: sets its shortcuts from what they declare.
 */
void kiln_shortcuts_choose(const kiln_frame *frame, kiln_frame_view *view, const kiln_device *device);

/* ---- On the back end ---- */

typedef struct kiln_rasteriser kiln_rasteriser;

/* Results are the same with any number of threads. */
kiln_rasteriser *kiln_rasteriser_create(uint32_t threads);
/* Accepts NULL. */
void kiln_rasteriser_destroy(kiln_rasteriser *r);

/* One draw's share of a visibility buffer. */
typedef struct {
    size_t uniforms;  /* a kiln_visibility_uniforms */
    kiln_rect texels; /* to shade */
} kiln_visible_draw;

/* The pixels that show, packed to be shaded as an image. Its ranges are of the memory that it was written to.
 */
typedef struct {
    uint32_t width, height; /* of that image, of which there are few sizes */
    uint32_t rows;          /* in use */
    kiln_rect rect;         /* the pixels of the view that have slots */
    kiln_range pixels;      /* for shaders/soft/inputs.glsl */
    kiln_range slots;       /* a uint32_t for each sample in the rectangle: its texel in the image, or 0 */
    kiln_range depths;      /* a float for each; none if the view skips the scatter */
    const kiln_visible_draw *draws; /* until the rasteriser is next used */
} kiln_visibility_buffer;

/* Finds what shows of a KILN_PASS_SMALL_TRIANGLES. Returns the bytes that its buffer needs, or 0 if memory
 * runs out. */
size_t kiln_rasteriser_run(kiln_rasteriser *r, const kiln_frame *frame, const kiln_pass *pass);
kiln_visibility_buffer kiln_rasteriser_write(kiln_rasteriser *r, char *out);
/* Any may be NULL. */
typedef struct {
    float *depths;
    uint32_t *ids;
    float (*normals)[3];
} kiln_data_images;

/* Does a KILN_PASS_READ_RASTER. False if memory runs out. */
bool kiln_rasteriser_read_data(kiln_rasteriser *r, const kiln_frame *frame, const kiln_pass *pass,
                               kiln_data_images out);
/* Puts the driver's images over the rasteriser's, where they are nearer. Both have depths. */
void kiln_data_combine(kiln_data_images under, kiln_data_images over, size_t pixels);

/* Sets the pixels of a picture that are outside a rectangle, which may reach past it. */
void kiln_fill_around(kiln_rect rect, uint32_t value, uint32_t width, uint32_t height, uint32_t *out);
/* Puts the tone-mapped texels of a buffer's image in their places in a picture. Texel 0 is the background. */
void kiln_visibility_unpack(kiln_rect rect, const uint32_t *slots, const uint32_t *texels, uint32_t width,
                            uint32_t height, uint32_t *restrict out);

/* A row of a mipmap, of `count` RGBA8 texels, from two rows of the level before. */
void kiln_halve_rows(bool is_srgb, const uint8_t *upper, const uint8_t *lower, size_t count,
                     uint8_t *restrict out);
