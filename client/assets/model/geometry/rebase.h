/* rebase.h: brings a model that lies far from the origin near to it, where a camera of floats can be placed.
 */
#pragma once

#include "builder.h"

/* Takes a round point near the bounds out of the nodes, and gives it. Gives 0, and changes nothing, if the
 * model is not far or cannot be moved by its nodes. The builder's worlds are stale afterwards. */
vec3s kiln_builder_rebase(kiln_builder *builder, vec3s min, vec3s max);

/* For the node that was added last, whose translation the file has in doubles: keeps what a float rounds
 * away, which shows once it is rebased. */
void kiln_builder_refine_node(kiln_builder *builder, const double translation[3]);
