/* md5_anim.c: Doom 3's .md5anim, which is one clip. */
#include "md5_text.h"
#include "readers.h"

#include <stdlib.h>

enum { POSE_NUMBERS = 6 };

/* A frame's numbers from `first` on replace those of the base pose that have a bit in `moving`. */
typedef struct {
    float base[POSE_NUMBERS];
    uint32_t moving, first;
} track;

typedef struct {
    md5_text text;
    uint32_t joint_count, frame_count, number_count;
    kiln_builder_joint *joints;
    track *tracks;
    float *numbers; /* of one frame */
    kiln_trs *poses;
} animation;

static void open_block(md5_text *text, const char *word)
{
    md5_expect(text, word);
    md5_expect(text, "{");
}

static void read_hierarchy(animation *a)
{
    open_block(&a->text, "hierarchy");
    for (uint32_t i = 0; i < a->joint_count && kiln_builder_ok(a->text.builder); i++) {
        track *t = &a->tracks[i];
        a->joints[i].name = md5_name(&a->text);
        a->joints[i].parent = md5_integer(&a->text);
        t->moving = md5_integer(&a->text) & ((1 << POSE_NUMBERS) - 1);
        t->first = md5_integer(&a->text);
        if (t->moving && (uint64_t)t->first + __builtin_popcount(t->moving) > a->number_count)
            kiln_builder_fail(a->text.builder, KILN_ERR_FILE,
                              "joint \"%s\" takes %d numbers from number %d, but a frame has only %u",
                              a->joints[i].name, __builtin_popcount(t->moving), (int32_t)t->first,
                              a->number_count);
    }
    md5_expect(&a->text, "}");
}

static void skip_bounds(md5_text *text)
{
    float corner[3];
    open_block(text, "bounds");
    while (!md5_accept(text, "}") && kiln_builder_ok(text->builder))
        md5_numbers(text, corner, 3);
}

static void read_base(animation *a)
{
    open_block(&a->text, "baseframe");
    for (uint32_t i = 0; i < a->joint_count && kiln_builder_ok(a->text.builder); i++) {
        md5_numbers(&a->text, a->tracks[i].base, 3);
        md5_numbers(&a->text, a->tracks[i].base + 3, 3);
    }
    md5_expect(&a->text, "}");
}

static void read_frame(animation *a, kiln_trs *poses)
{
    md5_expect(&a->text, "frame");
    md5_integer(&a->text);
    md5_expect(&a->text, "{");
    for (uint32_t i = 0; i < a->number_count && kiln_builder_ok(a->text.builder); i++)
        a->numbers[i] = md5_number(&a->text);
    md5_expect(&a->text, "}");
    for (uint32_t joint = 0; joint < a->joint_count; joint++) {
        track t = a->tracks[joint];
        for (uint32_t i = 0; i < POSE_NUMBERS; i++)
            t.base[i] = t.moving >> i & 1 ? a->numbers[t.first++] : t.base[i];
        poses[joint] = md5_pose(t.base);
    }
}

/* A cycle that ends on a copy of its first frame would stall there for one frame. */
static uint32_t frames_in_loop(const animation *a)
{
    const kiln_trs *last = a->poses + (size_t)(a->frame_count - 1) * a->joint_count;
    bool is_copy = a->frame_count > 1;
    for (uint32_t i = 0; is_copy && i < a->joint_count; i++)
        is_copy = glms_vec3_distance(a->poses[i].translation, last[i].translation) < 1e-5F &&
                  glm_vec4_distance(a->poses[i].rotation.raw, (float *)last[i].rotation.raw) < 1e-6F;
    return a->frame_count - is_copy;
}

kiln_skeletal_file md5_read_animation(kiln_builder *builder, kiln_file file)
{
    animation a = { .text = md5_begin(builder, file) };
    a.frame_count = md5_count(&a.text, "numFrames");
    a.joint_count = md5_count(&a.text, "numJoints");
    md5_expect(&a.text, "frameRate");
    const float fps = md5_number(&a.text);
    a.number_count = md5_count(&a.text, "numAnimatedComponents");
    if (!a.frame_count || fps <= 0)
        kiln_builder_fail(builder, KILN_ERR_FILE, "numFrames is %u and frameRate is %g; both must be above 0",
                          a.frame_count, fps);
    kiln_skeletal_file_check_size(builder, a.joint_count, a.frame_count);
    kiln_frame_run *run = kiln_builder_alloc(builder, 1, sizeof *run);
    a.joints = kiln_builder_alloc(builder, a.joint_count, sizeof *a.joints);
    a.poses = kiln_builder_alloc(builder, (size_t)a.joint_count * a.frame_count, sizeof *a.poses);
    a.tracks = kiln_builder_scratch(builder, a.joint_count, sizeof *a.tracks);
    a.numbers = kiln_builder_scratch(builder, a.number_count, sizeof *a.numbers);

    read_hierarchy(&a);
    skip_bounds(&a.text);
    read_base(&a);
    for (size_t i = 0; i < a.frame_count && kiln_builder_ok(builder); i++)
        read_frame(&a, a.poses + i * a.joint_count);
    free(a.tracks);
    free(a.numbers);
    if (!kiln_builder_ok(builder))
        return (kiln_skeletal_file){ 0 };
    for (uint32_t i = 0; i < a.joint_count; i++)
        a.joints[i].rest = a.poses[i];
    const uint32_t count = frames_in_loop(&a);
    *run = (kiln_frame_run){ .count = count, .loop_count = count, .fps = fps };
    return (kiln_skeletal_file){ a.joints, a.joint_count, a.frame_count, 1, a.poses, .runs = run };
}

void kiln_md5_anim_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    const kiln_skeletal_file anim = md5_read_animation(builder, file);
    const uint32_t *nodes = kiln_skeletal_file_add(builder, &anim);
    if (desc->animation_count)
        kiln_skeletal_file_add_animations(builder, &anim, nodes, desc,
                                          (kiln_skeletal_file_format){ ".md5anim", md5_read_animation });
    kiln_skeletal_file_warn_no_mesh(builder, &anim,
                                    (kiln_skeletal_file_format){ ".md5mesh", md5_read_skeleton });
    kiln_builder_turn_from_id(builder);
}
