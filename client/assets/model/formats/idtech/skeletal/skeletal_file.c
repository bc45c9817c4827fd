#include "skeletal_file.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NAME_BYTES = 512, NO_JOINT = -1 };

void kiln_skeletal_file_check_size(kiln_builder *builder, uint64_t joint_count, uint64_t frame_count)
{
    if (joint_count > KILN_SKELETAL_MAX_JOINTS)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "it has %zu joints; the limit is %d", (size_t)joint_count,
                          KILN_SKELETAL_MAX_JOINTS);
    if (frame_count > KILN_SKELETAL_MAX_POSES / KILN_MAX(joint_count, 1))
        kiln_builder_fail(builder, KILN_ERR_LIMIT,
                          "it has %zu frames of %zu joints; the limit on their product is %d",
                          (size_t)frame_count, (size_t)joint_count, KILN_SKELETAL_MAX_POSES);
}

static bool has_clip(const kiln_builder *builder, const char *name)
{
    kiln_array_for_each(const kiln_clip, clip, &builder->clips)
        if (strcmp(clip->name, name) == 0)
            return true;
    return false;
}

/* `nodes` has one for each of the animation's joints, or 0. */
static void add_clips(kiln_builder *builder, const kiln_skeletal_file *anim, const uint32_t *nodes,
                      const char *path)
{
    const char *file = basename(path), *dot = strrchr(file, '.');
    const int stem = (int)(dot ? (size_t)(dot - file) : strlen(file));
    for (uint32_t r = 0; r < anim->run_count && kiln_builder_ok(builder); r++) {
        kiln_frame_run run = anim->runs[r];
        const bool is_named = run.name && *run.name;
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "%.*s%s%s", stem, file, is_named ? "/" : "", is_named ? run.name : "");
        if (!is_named || (path != builder->path && has_clip(builder, run.name)))
            run.name = name;
        const kiln_timeline timeline = kiln_builder_add_timeline(builder, run, anim->frame_count);
        for (uint32_t j = 0; nodes && j < anim->joint_count && kiln_builder_ok(builder); j++)
            if (nodes[j])
                kiln_builder_sample_trs(builder, &timeline, nodes[j], anim->poses + j,
                                        anim->joint_count * sizeof(kiln_trs));
    }
}

const uint32_t *kiln_skeletal_file_add(kiln_builder *builder, const kiln_skeletal_file *model)
{
    const uint32_t *nodes = kiln_builder_add_joints(builder, model->joints, model->joint_count);
    add_clips(builder, model, nodes, builder->path);
    return nodes;
}

/* The model's joint that an animation's joint moves: by name, or by place if either file has no names. */
static int32_t find_joint(const kiln_skeletal_file *model, const kiln_skeletal_file *anim, int32_t joint)
{
    if (joint < 0 || (uint32_t)joint >= anim->joint_count || !model->joint_count)
        return NO_JOINT;
    const char *name = anim->joints[joint].name;
    if (!name || !model->joints->name)
        return anim->joint_count == model->joint_count ? joint : NO_JOINT;
    for (uint32_t step = 0; step < model->joint_count; step++) {
        const uint32_t i = (joint + step) % model->joint_count;
        if (strcasecmp(name, model->joints[i].name) == 0)
            return (int32_t)i;
    }
    return NO_JOINT;
}

/* Poses are within the parent, so that must be the same too. */
static int32_t match_joint(const kiln_skeletal_file *model, const kiln_skeletal_file *anim, uint32_t joint)
{
    const int32_t found = find_joint(model, anim, (int32_t)joint), parent = anim->joints[joint].parent;
    if (found == NO_JOINT || (parent < 0) != (model->joints[found].parent < 0))
        return NO_JOINT;
    return parent < 0 || find_joint(model, anim, parent) == model->joints[found].parent ? found : NO_JOINT;
}

static bool fits(const kiln_skeletal_file *model, const kiln_skeletal_file *anim)
{
    bool all = anim->joint_count == model->joint_count;
    for (uint32_t j = 0; all && j < anim->joint_count; j++)
        all = match_joint(model, anim, j) != NO_JOINT;
    return all;
}

/* Another file is read into a builder of its own, which keeps its faults and its memory apart. Finish that.
 */
static kiln_skeletal_file read_apart(const kiln_builder *builder, kiln_builder *apart, const char *path,
                                     kiln_skeletal_file_format format)
{
    kiln_builder_init(apart, path);
    kiln_search_delegate(&apart->search, builder->search.files);
    if (kiln_access_check(&builder->search.access, path, KILN_USE_DATA, &apart->error) != KILN_OK)
        return (kiln_skeletal_file){ 0 };
    const kiln_file file = kiln_builder_open_text(apart, path, &apart->error);
    if (!kiln_builder_ok(apart))
        return (kiln_skeletal_file){ 0 };
    const kiln_skeletal_file anim = format.read(apart, file);
    if (kiln_builder_ok(apart))
        return anim;
    kiln_error_prefix(&apart->error, "%s: ", path);
    return (kiln_skeletal_file){ 0 };
}

static void add_matched(kiln_builder *builder, const kiln_skeletal_file *model, const uint32_t *nodes,
                        const kiln_skeletal_file *anim, const char *path)
{
    uint32_t *moved = kiln_builder_alloc(builder, anim->joint_count, sizeof *moved), unmatched = 0;
    for (uint32_t j = 0; moved && j < anim->joint_count; j++) {
        const int32_t joint = match_joint(model, anim, j);
        moved[j] = joint == NO_JOINT ? 0 : nodes[joint];
        unmatched += !moved[j];
    }
    if (!anim->run_count)
        kiln_builder_fail(builder, KILN_ERR_FILE, "%s has no animation", path);
    else if (unmatched == anim->joint_count)
        kiln_builder_fail(builder, KILN_ERR_FILE,
                          "%s is for another skeleton: none of its %u joints is among the model's %u", path,
                          anim->joint_count, model->joint_count);
    else if (unmatched)
        kiln_builder_warn(
            builder,
            "%u of the %u joints of %s are not in the model, or have another parent there; they are left out",
            unmatched, anim->joint_count, path);
    add_clips(builder, anim, moved, path);
}

/* A name that is no file may be one in the game, or beside the model. */
static const char *locate(kiln_builder *builder, const char *name)
{
    const bool is_on_disk = !builder->search.files.read && access(name, F_OK) == 0;
    const char *path = is_on_disk ? name : kiln_search_find(&builder->search, name);
    path = path ? path : kiln_search_find_sibling(&builder->search, name);
    return path ? path : name;
}

void kiln_skeletal_file_add_animations(kiln_builder *builder, const kiln_skeletal_file *model,
                                       const uint32_t *nodes, const kiln_asset_desc *desc,
                                       kiln_skeletal_file_format animations)
{
    const bool are_named = desc->animation_count > 0;
    if (!kiln_builder_ok(builder) || (!are_named && !model->joint_count))
        return;
    const char *const *paths =
        are_named ? desc->animations : kiln_search_list(&builder->search, NULL, animations.ending);
    for (uint32_t i = 0; kiln_builder_ok(builder) && (are_named ? i < desc->animation_count : !!paths[i]);
         i++) {
        kiln_builder apart;
        const char *path = are_named ? locate(builder, paths[i]) : paths[i];
        const kiln_skeletal_file anim = read_apart(builder, &apart, path, animations);
        if (!kiln_builder_ok(&apart) && are_named)
            builder->error = apart.error;
        else if (!kiln_builder_ok(&apart))
            kiln_builder_warn(builder, "any animation in a file beside it is left out: %s",
                              apart.error.message);
        else if (are_named || (anim.run_count && !anim.has_mesh && fits(model, &anim)))
            add_matched(builder, model, nodes, &anim, path);
        kiln_builder_finish(&apart);
    }
}

void kiln_skeletal_file_warn_no_mesh(kiln_builder *builder, const kiln_skeletal_file *anim,
                                     kiln_skeletal_file_format models)
{
    const char *found = NULL;
    const char *const *path =
        kiln_builder_ok(builder) ? kiln_search_list(&builder->search, NULL, models.ending) : NULL;
    for (; path && *path && !found; path++) {
        kiln_builder apart;
        const kiln_skeletal_file model = read_apart(builder, &apart, *path, models);
        found = model.has_mesh && fits(&model, anim) ? *path : NULL;
        kiln_builder_finish(&apart);
    }
    if (found)
        kiln_builder_warn(builder,
                          "it has animation and no mesh; open %s, which is beside it and gets its clips",
                          basename(found));
    else
        kiln_builder_warn(
            builder,
            "it has animation and no mesh; put it beside the %s file that it moves, or name it as "
            "that one's animation",
            models.ending);
}
