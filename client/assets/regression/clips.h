/* clips.h: sums up how each clip moves an asset, in numbers that do not depend on the order of its nodes.
 *
 * Two measures, since each is blind to something. "motion" is how far all joints and weights are from rest,
 * often sampled, in which a finger shows as much as a leg. "path" is which way the parts and joints have
 * gone. */
#pragma once

#include "asset.h"
#include "structure.h"

/* A point that moves with a node. */
typedef struct {
    f4 place; /* in the model's space, as it is posed now */
    uint32_t node;
} kiln_marker;

typedef KILN_ARRAY(kiln_marker) kiln_marker_array;

/* It is off centre, so that any turn moves it. */
static inline kiln_marker kiln_marker_in(box bounds, uint32_t node)
{
    return (kiln_marker){ bounds.min + (bounds.max - bounds.min) * (f4){ 0.9F, 0.7F, 0.2F }, node };
}

/* `markers` has one for each part that is not skinned, and gains the joints'. NULL if memory runs out. */
json_t *kiln_describe_clips(const kiln_asset *asset, kiln_marker_array *markers);
