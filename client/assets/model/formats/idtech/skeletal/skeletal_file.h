/* skeletal_file.h: skeletal animation as IQM and MD5 store it, and the files of it that belong to a model. */
#pragma once

#include "motion.h"

enum {
    KILN_SKELETAL_MAX_JOINTS = 1 << 14,
    KILN_SKELETAL_MAX_POSES = 1 << 23 /* joints times frames, of a file and of its clips together */
};

/* A file's skeleton, and any frames that it has for it. */
typedef struct {
    const kiln_builder_joint *joints; /* with NULL names if the file gives none */
    uint32_t joint_count, frame_count, run_count;
    const kiln_trs *poses;      /* every joint's in frame 0, then in frame 1, and so on */
    const kiln_frame_run *runs; /* one with no name is called after its file */
    bool has_mesh;
} kiln_skeletal_file;

/* Reads a file into the builder's memory, and adds nothing to the builder. */
typedef kiln_skeletal_file kiln_skeletal_file_reader(kiln_builder *builder, kiln_file file);

typedef struct {
    const char *ending;
    kiln_skeletal_file_reader *read;
} kiln_skeletal_file_format;

/* Fails past the limits above. */
void kiln_skeletal_file_check_size(kiln_builder *builder, uint64_t joint_count, uint64_t frame_count);

/* Adds the model's joints and its own clips, and gives each joint's node. */
const uint32_t *kiln_skeletal_file_add(kiln_builder *builder, const kiln_skeletal_file *model);

/* Adds the clips of the desc's animation files. If it names none, those of every file beside the model that
 * has the same skeleton and no mesh. */
void kiln_skeletal_file_add_animations(kiln_builder *builder, const kiln_skeletal_file *model,
                                       const uint32_t *nodes, const kiln_asset_desc *desc,
                                       kiln_skeletal_file_format animations);

/* For a file of animation alone: warns of that, and names a model beside it that it fits. */
void kiln_skeletal_file_warn_no_mesh(kiln_builder *builder, const kiln_skeletal_file *anim,
                                     kiln_skeletal_file_format models);
