/* viewports.h: putting a target's views and its 2D together into one picture, in the order that they were
 * added. */
#pragma once

#include "context.h"

/* Whether anybody will see the picture of the view's target. */
bool kiln_viewports_are_shown(const kiln_view_context *v);
/* Once a view has ended: adds the 2D that comes before it, and the view itself. After a target's last view,
 * it also finishes the picture and returns it. False if memory runs out, or the overlay fails. */
bool kiln_viewports_add(const kiln_view_context *v);
/* When a frame is back: gives each picture to every view of its target that asked for colour. */
void kiln_viewports_share_colors(const kiln_submission *submission, kiln_job *job);
