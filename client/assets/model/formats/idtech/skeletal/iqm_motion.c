/* iqm_motion.c: IQM's joints, frames and clips. A pose is 10 numbers: a translation, a quaternion and a
 * scale. Version 1 leaves out the quaternion's w, which is never above 0. */
#include "iqm.h"
#include "section.h"
#include "vectors.h"

enum { MOST_NUMBERS = 10, LOOPS = 1, DEFAULT_FPS = 24 };

typedef struct {
    uint32_t name;
    int32_t parent;
    float numbers[];
} iqm_joint;

/* How a joint's frames are packed. Each number has a base, and then each has a step. */
typedef struct {
    int32_t parent;
    uint32_t moving; /* a bit for each number to which frames add some steps */
    float numbers[];
} iqm_packing;

typedef struct {
    uint32_t name, first_frame, frame_count;
    float fps;
    uint32_t flags;
} iqm_clip;

static size_t pose_numbers(const iqm_file *file)
{
    return file->header.version == 1 ? MOST_NUMBERS - 1 : MOST_NUMBERS;
}

static kiln_trs make_pose(const iqm_file *file, const float *numbers)
{
    const size_t count = pose_numbers(file);
    if (kiln_count_finite(numbers, count) < count)
        kiln_builder_fail(file->builder, KILN_ERR_FILE, "a joint's pose has a number that is not finite");
    const vec3s axis = kiln_vec3_load(numbers, 1);
    const float w = count == MOST_NUMBERS ? numbers[6] : -sqrtf(fmaxf(0, 1 - glms_vec3_norm2(axis)));
    return (kiln_trs){ kiln_vec3_load(numbers, 0),
                       glms_quat_normalize((versors){ { axis.x, axis.y, axis.z, w } }),
                       kiln_vec3_load(numbers + count - 3, 0) };
}

static void read_joints(const iqm_file *file, kiln_builder_joint *joints)
{
    const iqm_lump lump = file->header.joints;
    const size_t stride = sizeof(iqm_joint) + pose_numbers(file) * sizeof(float);
    const char *items =
        kiln_section_items(file->builder, file->bytes, "the joints", lump.offset, lump.count, stride);
    for (size_t i = 0; i < lump.count && kiln_builder_ok(file->builder); i++) {
        const iqm_joint *joint = (const iqm_joint *)(items + i * stride);
        joints[i] = (kiln_builder_joint){ iqm_name(file, joint->name), joint->parent,
                                          make_pose(file, joint->numbers) };
    }
}

/* Fills one joint's pose in every frame. Its steps start at `channel` within each; gives where they end. */
static uint32_t unpack_joint(const iqm_file *file, const iqm_packing *packing, const uint16_t *steps,
                             uint32_t channel, kiln_trs *poses)
{
    const iqm_header *h = &file->header;
    const size_t count = pose_numbers(file);
    const uint32_t end = channel + __builtin_popcount(packing->moving & ((1U << count) - 1));
    if (end > h->channel_count && h->frame_count)
        kiln_builder_fail(file->builder, KILN_ERR_FILE, "the poses have more channels than the %u of a frame",
                          h->channel_count);
    for (size_t frame = 0; frame < h->frame_count && kiln_builder_ok(file->builder); frame++) {
        const uint16_t *step = steps + frame * h->channel_count + channel;
        float numbers[MOST_NUMBERS] = { 0 };
        for (size_t i = 0; i < count; i++)
            numbers[i] = packing->numbers[i] +
                         (packing->moving >> i & 1 ? (float)*step++ * packing->numbers[count + i] : 0);
        poses[frame * h->poses.count] = make_pose(file, numbers);
    }
    return end;
}

/* A file of animation alone may have no joints, and then its packings give the skeleton's shape. */
static const kiln_trs *read_frames(const iqm_file *file, kiln_builder_joint *joints)
{
    kiln_builder *builder = file->builder;
    const iqm_header *h = &file->header;
    const size_t stride = sizeof(iqm_packing) + 2 * pose_numbers(file) * sizeof(float);
    const char *items =
        kiln_section_items(builder, file->bytes, "the poses", h->poses.offset, h->poses.count, stride);
    const uint16_t *steps =
        kiln_section_items(builder, file->bytes, "the frames", h->frames_offset,
                           h->channel_count ? h->frame_count : 0, h->channel_count * sizeof *steps);
    kiln_skeletal_file_check_size(builder, h->poses.count, h->frame_count);
    kiln_trs *poses = kiln_builder_alloc(builder, (size_t)h->poses.count * h->frame_count, sizeof *poses);
    for (uint32_t i = 0, channel = 0; i < h->poses.count && kiln_builder_ok(builder); i++) {
        const iqm_packing *packing = (const iqm_packing *)(items + i * stride);
        channel = unpack_joint(file, packing, steps, channel, h->frame_count ? poses + i : NULL);
        if (!h->joints.count)
            joints[i] =
                (kiln_builder_joint){ NULL, packing->parent, h->frame_count ? poses[i] : KILN_TRS_IDENTITY };
    }
    return poses;
}

/* Frames that no clip names are one loop. */
static void read_clips(const iqm_file *file, kiln_skeletal_file *anim)
{
    kiln_builder *builder = file->builder;
    const iqm_lump lump = file->header.clips;
    const iqm_clip whole = { .frame_count = anim->frame_count, .flags = LOOPS };
    const iqm_clip *clips =
        lump.count ? KILN_SECTION(iqm_clip, builder, file->bytes, "the animations", lump.offset, lump.count)
                   : &whole;
    kiln_frame_run *runs = kiln_builder_alloc(builder, KILN_MAX(lump.count, 1), sizeof *runs);
    uint64_t frames = 0;
    for (uint32_t i = 0; i < KILN_MAX(lump.count, 1) && kiln_builder_ok(builder); i++) {
        const iqm_clip *clip = &clips[i];
        const kiln_frame_run run = { iqm_name(file, clip->name), clip->first_frame, clip->frame_count,
                                     .loop_count = clip->flags & LOOPS ? clip->frame_count : 0,
                                     .fps = isnormal(clip->fps) && clip->fps > 0 ? clip->fps : DEFAULT_FPS };
        if ((uint64_t)run.first + run.count > anim->frame_count)
            kiln_builder_fail(builder, KILN_ERR_FILE,
                              "animation \"%s\" has %u frames from frame %u, but there are only %u", run.name,
                              run.count, run.first, anim->frame_count);
        frames += run.count;
        if (run.count && anim->joint_count && file->header.poses.count)
            runs[anim->run_count++] = run;
    }
    kiln_skeletal_file_check_size(builder, anim->joint_count, frames);
    anim->runs = runs;
}

kiln_skeletal_file iqm_read_take(const iqm_file *file)
{
    kiln_builder *builder = file->builder;
    const iqm_header *h = &file->header;
    kiln_skeletal_file anim = { .joint_count = h->joints.count ? h->joints.count : h->poses.count,
                                .frame_count = h->frame_count,
                                .has_mesh = h->meshes.count > 0 };
    if (h->poses.count && h->poses.count != anim.joint_count)
        kiln_builder_fail(builder, KILN_ERR_FILE, "it has %u joints, but poses for %u", h->joints.count,
                          h->poses.count);
    kiln_skeletal_file_check_size(builder, anim.joint_count, 0);
    kiln_builder_joint *joints = kiln_builder_alloc(builder, anim.joint_count, sizeof *joints);
    read_joints(file, joints);
    anim.joints = joints;
    anim.poses = read_frames(file, joints);
    read_clips(file, &anim);
    return kiln_builder_ok(builder) ? anim : (kiln_skeletal_file){ 0 };
}
