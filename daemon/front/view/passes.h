/* passes.h: the groups of passes that make a view, in their order. Each is false if memory or time runs out.
 */
#pragma once

#include "context.h"

/* Captures the scene's light, or finds the capture that the target has kept, if the view needs one. It uses
 * the recorder's items, and so comes before culling. */
bool kiln_add_probe_passes(kiln_view_context *v);
/* For the surfaces of these items, from the view's probes. */
bool kiln_add_indirect_passes(kiln_view_context *v, kiln_item_array *items);
/* For the recorder's lights. It gives each of those its maps. */
bool kiln_add_shadow_passes(kiln_view_context *v);
bool kiln_add_planar_shadow_pass(kiln_view_context *v);
/* From the recorder's items and the scene's sprites to the HDR image, with the three above. */
bool kiln_add_scene_passes(kiln_view_context *v);
/* Depth, ids and normals of the recorder's items, as far as `outputs` names them. */
bool kiln_add_data_pass(kiln_view_context *v, uint32_t outputs, kiln_ids_by ids_by);
/* What the passes that read the HDR image need. */
bool kiln_write_post_uniforms(kiln_view_context *v);
bool kiln_view_is_metered(const kiln_view_context *v);
/* If it is. */
bool kiln_add_meter_pass(kiln_view_context *v);
/* From the HDR image to the finished pictures. */
bool kiln_add_post_passes(kiln_view_context *v);
/* Keeps the picture, if the target is sampled. */
bool kiln_add_keep_pass(kiln_view_context *v);
/* Returns those of the view's images that `outputs` names, in the order that a result has them. */
bool kiln_add_read_backs(kiln_view_context *v, uint32_t outputs);
