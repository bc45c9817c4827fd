/* mdr_motion.c: the frames of MDR and MD4, and the bones and tags that they move. */
#include "game/animation.h"
#include "mdr.h"
#include "section.h"
#include "skeletal_file.h"
#include "vectors.h"

#include <stdlib.h>

/* A frame starts with its bounds, and then may have a name. */
enum { BOUNDS_BYTES = 40, FRAME_NAME_BYTES = 16, BONE_NUMBERS = 12 };

typedef struct {
    uint32_t bone;
    char name[32];
} mdr_tag;

static mat4s read_bone(const uint8_t *bytes)
{
    mat4s rows = glms_mat4_identity();
    memcpy(&rows, bytes, BONE_NUMBERS * sizeof(float));
    return glms_mat4_transpose(rows);
}

/* The translation in 64ths, and then the rest row by row, all about the middle of 16 bits. */
static mat4s read_compressed_bone(const uint8_t *bytes)
{
    const float middle = 32768, one = 32766;
    uint16_t numbers[BONE_NUMBERS];
    memcpy(numbers, bytes, sizeof numbers);
    mat4s bone = glms_mat4_identity();
    for (int row = 0; row < 3; row++) {
        bone.raw[3][row] = ((float)numbers[row] - middle) / 64;
        for (int column = 0; column < 3; column++)
            bone.raw[column][row] = ((float)numbers[3 + 3 * row + column] - middle) / one;
    }
    return bone;
}

/* Every bone of frame 0, then of frame 1, and so on. Free it. */
static mat4s *read_frames(const mdr_file *file)
{
    const bool is_compressed = file->frames_offset < 0;
    const size_t bones = file->bone_count,
                 bone_bytes = BONE_NUMBERS * (is_compressed ? sizeof(uint16_t) : sizeof(float));
    const size_t start = BOUNDS_BYTES + (is_compressed || file->has_bone_names ? 0 : FRAME_NAME_BYTES);
    const size_t frame_bytes = start + bones * bone_bytes;
    const kiln_bytes frames = kiln_section_bytes(file->builder, file->bytes, "the frames",
                                                 llabs(file->frames_offset), file->frame_count, frame_bytes);
    kiln_skeletal_file_check_size(file->builder, bones, file->frame_count);
    mat4s *poses = kiln_builder_scratch(file->builder, bones * file->frame_count, sizeof *poses);
    for (size_t i = 0; poses && i < bones * file->frame_count; i++) {
        const uint8_t *bone = frames.data + i / bones * frame_bytes + start + i % bones * bone_bytes;
        poses[i] = is_compressed ? read_compressed_bone(bone) : read_bone(bone);
        if (kiln_count_finite(kiln_matrix_floats(&poses[i]), 16) < 16)
            kiln_builder_fail(file->builder, KILN_ERR_FILE,
                              "bone %zu of frame %zu has a number that is not finite", i % bones, i / bones);
    }
    return poses;
}

static uint32_t *add_nodes(const mdr_file *file, const mat4s *rest)
{
    kiln_builder *builder = file->builder;
    const bool are_named = file->has_bone_names && file->bone_names_offset;
    const char *names = kiln_section_items(builder, file->bytes, "the bones' names", file->bone_names_offset,
                                           are_named ? file->bone_count : 0, MDR_NAME_BYTES);
    uint32_t *nodes = kiln_builder_alloc(builder, file->bone_count, sizeof *nodes);
    for (int32_t i = 0; i < file->bone_count && kiln_builder_ok(builder); i++) {
        const char *name =
            are_named ? kiln_section_text(builder, names + (size_t)i * MDR_NAME_BYTES, MDR_NAME_BYTES)
                      : kiln_builder_print(builder, "bone%d", i);
        nodes[i] = kiln_builder_add_node(builder, 0, rest[i], name);
    }
    return nodes;
}

static void add_tags(const mdr_file *file, const uint32_t *nodes)
{
    kiln_builder *builder = file->builder;
    const mdr_tag *tags =
        KILN_SECTION(mdr_tag, builder, file->bytes, "the tags", file->tags_offset, file->tag_count);
    for (int32_t i = 0; i < file->tag_count && kiln_builder_ok(builder); i++) {
        const char *name = kiln_section_text(builder, tags[i].name, sizeof tags[i].name);
        if (tags[i].bone >= (uint32_t)file->bone_count)
            kiln_builder_fail(builder, KILN_ERR_FILE, "tag \"%s\" is on bone %u, but there are only %d", name,
                              tags[i].bone, file->bone_count);
        else
            kiln_builder_mark_node(
                builder, kiln_builder_add_node(builder, nodes[tags[i].bone], glms_mat4_identity(), name),
                KILN_ASSET_NODE_TAG);
    }
}

static void add_clips(const mdr_file *file, const uint32_t *nodes, const mat4s *poses)
{
    kiln_builder *builder = file->builder;
    uint32_t count = 0;
    const kiln_frame_run *runs = kiln_animation_runs(builder, file->frame_count, &count);
    for (uint32_t r = 0; r < count && kiln_builder_ok(builder); r++) {
        const kiln_timeline timeline = kiln_builder_add_timeline(builder, runs[r], file->frame_count);
        for (int32_t i = 0; i < file->bone_count; i++)
            kiln_builder_sample_matrices(builder, &timeline, nodes[i], poses + i,
                                         file->bone_count * sizeof *poses);
    }
}

const uint32_t *mdr_add_bones(const mdr_file *file)
{
    mat4s *poses = read_frames(file);
    const uint32_t *nodes = add_nodes(file, poses);
    add_tags(file, nodes);
    if (kiln_builder_ok(file->builder))
        add_clips(file, nodes, poses);
    free(poses);
    return nodes;
}
