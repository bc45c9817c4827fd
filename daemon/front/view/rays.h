/* rays.h: where indirect light is traced, and along which axes. docs/architecture.md has the method. */
#pragma once

#include "context.h"

/* The box that is worth tracing in, of the recorder's other items, which must be relative to the world's
 * origin. */
box kiln_rays_region(const kiln_view_context *v);
/* Spreads `count` axes over the sphere, more densely where the view's environment is bright. Each group of
 * them is well spread by itself. */
void kiln_rays_choose_axes(const kiln_view_context *v, box region, uint32_t count, kiln_ray_axis *out);

/* Finds what blocks light in and around the region, as the recorder's other items, relative to its centre. */
bool kiln_rays_cull(const kiln_view_context *v, box region);
/* An orthographic camera at the centre of the region, which looks back along a direction. */
kiln_camera kiln_rays_camera(box region, f4 direction, float half_width, float half_depth, uint32_t side);
/* Draws the recorder's other items into the view's ray maps, one for each axis. With `shared`, they all use
 * that list of draws, which is made if it is empty. */
bool kiln_add_ray_map_passes(kiln_view_context *v, const kiln_probes *probes, kiln_span axes,
                             kiln_draw_list *shared);
/* Adds a pass that traces along one group of the axes, whose first map is at `first_layer`. */
bool kiln_add_ray_pass(kiln_view_context *v, kiln_pass pass, const kiln_probes *probes, uint32_t group,
                       uint32_t first_layer);

/* Half the side of the cube that has the region's radiance. It reaches a little past, for the ground there.
 */
static inline float kiln_rays_half_side(box region)
{
    return 1.25F * largest3(box_half(region));
}
