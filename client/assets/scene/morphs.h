/* morphs.h: morphs by label, which several parts may share, as a smile is shared by a face and its teeth. */
#pragma once

#include "asset.h"

enum { KILN_LABEL_BYTES = 16 };

/* Its name, or else "#" and its index within the part's mesh, from 0. */
const char *kiln_morph_label(const kiln_builder *builder, const kiln_part *part, uint32_t index,
                             char room[KILN_LABEL_BYTES]);
/* Whether its morphs are the frames of its clips, as in an MD3. */
bool kiln_part_has_key_frames(const kiln_builder *builder, const kiln_part *part);
