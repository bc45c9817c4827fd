/* animation.h: a Quake 3 animation.cfg, which cuts a model's frames into clips. */
#pragma once

#include "motion.h"

/* The model's clips, in the builder's memory, all within its frames. A file named upper or lower gets a
 * player's clips for that half. With no animation.cfg, several frames make one clip, "all". */
const kiln_frame_run *kiln_animation_runs(kiln_builder *builder, uint32_t frame_count, uint32_t *count);
