/* rebase.h: brings a model that lies far from the origin near to it, where a camera of floats can be placed.
 */
#pragma once

#include "builder.h"

/* Takes a round point near the bounds out of the nodes, and gives it. Gives 0, and changes nothing, if the
 * model is not far or cannot be moved by its nodes. The form's worlds are stale afterwards. */
vec3s kiln_form_rebase(kiln_form *form, vec3s min, vec3s max);

/* For the node that was added last, whose translation the file has in doubles: keeps what a float rounds
 * away, which shows once it is rebased. */
void kiln_form_refine_node(kiln_form *form, const double translation[3]);
