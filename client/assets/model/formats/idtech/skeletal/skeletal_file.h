/* skeletal_file.h: skeletal animation as IQM and MD5 store it, and the files of it that belong to a model. */
#pragma once

#include "motion.h"

enum {
    KILN_SKELETAL_MAX_JOINTS = 1 << 14,
    KILN_SKELETAL_MAX_POSES = 1 << 23 /* joints times frames, of a file and of its clips together */
};

/* A file's skeleton, and any frames that it has for it. */
typedef struct {
    const kiln_form_joint *joints; /* with NULL names if the file gives none */
    uint32_t joint_count, frame_count, run_count;
    const kiln_trs *poses;      /* every joint's in frame 0, then in frame 1, and so on */
    const kiln_frame_run *runs; /* one with no name is called after its file */
    bool has_mesh;
} kiln_take;

/* Reads a file into the form's memory, and adds nothing to the form. */
typedef kiln_take kiln_take_reader(kiln_form *form, kiln_file file);

typedef struct {
    const char *ending;
    kiln_take_reader *read;
} kiln_take_format;

/* Fails past the limits above. */
void kiln_take_check_size(kiln_form *form, uint64_t joint_count, uint64_t frame_count);

/* Adds the model's joints and its own clips, and gives each joint's node. */
const uint32_t *kiln_take_add(kiln_form *form, const kiln_take *model);

/* Adds the clips of the desc's animation files. If it names none, those of every file beside the model that
 * has the same skeleton and no mesh. */
void kiln_take_add_others(kiln_form *form, const kiln_take *model, const uint32_t *nodes,
                          const kiln_asset_desc *desc, kiln_take_format animations);

/* For a file of animation alone: warns of that, and names a model beside it that it fits. */
void kiln_take_point_to_model(kiln_form *form, const kiln_take *take, kiln_take_format models);
