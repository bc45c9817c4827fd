/* attachments.h: lights and cameras that clips change. Their numbers are *controls*: nameless morphs that no
 * part has, so that clips play and blend them as they do any weight. Controls come after all other morphs. */
#pragma once

#include "builder.h"

/* The places of a light's controls after its first, and those of a camera's. */
enum {
    KILN_CONTROL_COLOR,
    KILN_CONTROL_INTENSITY = 3,
    KILN_CONTROL_RANGE,
    KILN_CONTROL_INNER,
    KILN_CONTROL_OUTER
};
enum { KILN_CONTROL_FOV, KILN_CONTROL_HEIGHT, KILN_CONTROL_NEAR, KILN_CONTROL_FAR };

/* Each adds controls that rest at the values given, and gives the first. Several lights may share them. */
uint32_t kiln_builder_add_light_controls(kiln_builder *builder, const kiln_light *light);
uint32_t kiln_builder_add_camera_controls(kiln_builder *builder, const kiln_asset_camera *camera);

/* Makes the lights and cameras follow the builder's weights, and puts out the lights of hidden nodes. */
void kiln_builder_follow_controls(kiln_builder *builder);
