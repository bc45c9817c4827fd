/* context.h: one view while it is recorded. Each function that returns bool is false if memory or time runs
 * out. */
#pragma once

#include "batch.h"
#include "ground.h"
#include "overlay/canvas.h"
#include "resource/probes.h"
#include "shadow_atlas.h"

/* What the views of a frame share. Its memory is kept from frame to frame. */
typedef struct {
    const kiln_device *device;
    const kiln_settings *daemon;
    const kiln_scene *scene;
    kiln_frame *frame;
    kiln_job *job;
    kiln_error refusal; /* why recording has failed, unless memory or time ran out */

    material_resource fallback;
    kiln_override_cache override_cache;
    kiln_culler culler;
    kiln_batcher batcher;
    kiln_shadow_atlas shadow_atlas;
    kiln_canvas canvas;
    kiln_ground ground;
    KILN_ARRAY(struct kiln_composed_picture) pictures;

    /* Of the view in hand. */
    kiln_item_array items;        /* what its camera sees */
    kiln_item_array other_items;  /* what casts a shadow, or is outlined */
    kiln_item_array shaded_items; /* those whose data the driver must draw */
    kiln_sprite_queue sprites;
    kiln_lighting lighting;
    kiln_ray_axis axes[KILN_MOST_AXES]; /* of a capture that is not kept */
} kiln_recorder;

typedef struct {
    kiln_recorder *recorder;
    const kiln_scene *scene;
    kiln_frame *frame;
    kiln_timings *stats;

    kiln_submitted_view *given;
    const kiln_view *surroundings; /* its own, or the view on its stage whose sky and fog it borrows */
    const kiln_sky *sky;           /* of its environment; may be NULL */
    kiln_light sun;                /* taken out of that */
    kiln_probes probes;
    kiln_view_mask mask;
    kiln_light_choice lights;
    bool leaves_out_draws;  /* for compiling ahead: later passes differ if the driver rasterises nothing */
    kiln_shading_mode mode; /* of its surfaces */
    kiln_camera camera;
    const kiln_camera *whole; /* of the picture, if this is a tile of that; else NULL */
    kiln_view_uniforms uniforms;
    kiln_frame_view out;
    kiln_pass raster;   /* a KILN_PASS_READ_RASTER, if it has outputs */
    bool premultiplied; /* its COLOR attachment is, where it is transparent */
} kiln_view_context;

/* With its camera and its settings, and nothing recorded yet. */
kiln_view_context kiln_view_context_of(kiln_recorder *recorder, kiln_submitted_view *given);
/* A step in drawing a view, with its own camera and images. It shares the attachments in the set `shared`. */
kiln_view_context kiln_view_derive(const kiln_view_context *v, const kiln_camera *camera, uint32_t shared);
/* Shares those of a set that a step has. */
void kiln_view_adopt(kiln_view_context *v, const kiln_view_context *step, uint32_t attachments);
/* Its passes come between these two. */
bool kiln_view_begin(kiln_view_context *v);
void kiln_view_end(kiln_view_context *v);
bool kiln_view_add_pass(kiln_view_context *v, kiln_pass pass);

/* Finds the world that it is in, and what of that it can see. */
bool kiln_view_update_pvs(const kiln_view_context *v, const box *from);
/* Finds what its camera sees, as the recorder's items. `from` is as for kiln_pvs_update. */
bool kiln_view_cull(const kiln_view_context *v, const box *from);
/* The same, once the PVS is up to date. */
bool kiln_view_cull_visible(const kiln_view_context *v);
/* Finds what casts a shadow for another camera, as the recorder's other items. `flatten` may be NULL. */
bool kiln_view_cull_casters(const kiln_view_context *v, const kiln_camera *camera,
                            const kiln_planar_projection *flatten);
/* Finds the lights that reach its camera, as the recorder's. */
bool kiln_view_gather_lights(const kiln_view_context *v);

/* Fills in the plan's view, uniforms and PVS, and its camera if it has none. */
bool kiln_view_batch(kiln_view_context *v, kiln_batch_plan plan, kiln_draw_list *out);
/* Depth, ids and normals have one sample in the middle of each pixel, so that anti-aliasing cannot mix them.
 */
bool kiln_view_batch_data(kiln_view_context *v, kiln_item_array *items, kiln_rect *covered,
                          kiln_draw_list *out);
/* The same with no draws, as its `raster` pass. */
bool kiln_view_batch_raster(kiln_view_context *v, kiln_item_array *items, uint32_t outputs);
/* 0 for no handle. */
uint32_t kiln_view_device_id(const kiln_view_context *v, uint64_t handle);

/* Tiles choose their items, lights and shadow maps as one, so that they agree where they meet. */
static inline const kiln_camera *kiln_view_whole_camera(const kiln_view_context *v)
{
    return v->whole ? v->whole : &v->camera;
}

/* From the axes of its environment to the world's. */
static inline affine kiln_view_environment_frame(const kiln_view_context *v)
{
    const float(*axes)[4] = v->uniforms.environment_axes;
    return (affine){ load3(axes[0]), load3(axes[1]), load3(axes[2]), { 0 } };
}
