/* mdr.h: what the headers of MDR and MD4 say, whichever layout they have. Nothing here is checked yet against
 * the file's size. */
#pragma once

#include "builder.h"

enum { MDR_NAME_BYTES = 64 };

typedef struct {
    kiln_builder *builder;
    kiln_bytes bytes;
    int32_t frame_count, bone_count;
    int32_t frames_offset; /* negated if they are compressed */
    int32_t level_count, levels_offset;
    int32_t tag_count, tags_offset;
    int32_t bone_names_offset;
    bool has_bone_names; /* and so none for frames */
} mdr_file;

/* Adds a node for each bone, at rest in frame 0, with the tags and the clips. Gives each bone's node. */
const uint32_t *mdr_add_bones(const mdr_file *file);
