#include "skeletal_file.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NAME_BYTES = 512, NO_JOINT = -1 };

void kiln_take_check_size(kiln_form *form, uint64_t joint_count, uint64_t frame_count)
{
    if (joint_count > KILN_SKELETAL_MAX_JOINTS)
        kiln_form_fail(form, KILN_ERR_LIMIT, "it has %zu joints; the limit is %d", (size_t)joint_count,
                       KILN_SKELETAL_MAX_JOINTS);
    if (frame_count > KILN_SKELETAL_MAX_POSES / KILN_MAX(joint_count, 1))
        kiln_form_fail(form, KILN_ERR_LIMIT,
                       "it has %zu frames of %zu joints; the limit on their product is %d",
                       (size_t)frame_count, (size_t)joint_count, KILN_SKELETAL_MAX_POSES);
}

static bool has_clip(const kiln_form *form, const char *name)
{
    kiln_array_for_each(const kiln_clip, clip, &form->clips)
        if (strcmp(clip->name, name) == 0)
            return true;
    return false;
}

/* `nodes` has one for each of the take's joints, or 0. */
static void add_clips(kiln_form *form, const kiln_take *take, const uint32_t *nodes, const char *path)
{
    const char *file = basename(path), *dot = strrchr(file, '.');
    const int stem = (int)(dot ? (size_t)(dot - file) : strlen(file));
    for (uint32_t r = 0; r < take->run_count && kiln_form_ok(form); r++) {
        kiln_frame_run run = take->runs[r];
        const bool is_named = run.name && *run.name;
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "%.*s%s%s", stem, file, is_named ? "/" : "", is_named ? run.name : "");
        if (!is_named || (path != form->path && has_clip(form, run.name)))
            run.name = name;
        const kiln_timeline timeline = kiln_form_add_timeline(form, run, take->frame_count);
        for (uint32_t j = 0; nodes && j < take->joint_count && kiln_form_ok(form); j++)
            if (nodes[j])
                kiln_form_sample_trs(form, &timeline, nodes[j], take->poses + j,
                                     take->joint_count * sizeof(kiln_trs));
    }
}

const uint32_t *kiln_take_add(kiln_form *form, const kiln_take *model)
{
    const uint32_t *nodes = kiln_form_add_joints(form, model->joints, model->joint_count);
    add_clips(form, model, nodes, form->path);
    return nodes;
}

/* The model's joint that a take's joint moves: by name, or by place if either file has no names. */
static int32_t find_joint(const kiln_take *model, const kiln_take *take, int32_t joint)
{
    if (joint < 0 || (uint32_t)joint >= take->joint_count || !model->joint_count)
        return NO_JOINT;
    const char *name = take->joints[joint].name;
    if (!name || !model->joints->name)
        return take->joint_count == model->joint_count ? joint : NO_JOINT;
    for (uint32_t step = 0; step < model->joint_count; step++) {
        const uint32_t i = (joint + step) % model->joint_count;
        if (strcasecmp(name, model->joints[i].name) == 0)
            return (int32_t)i;
    }
    return NO_JOINT;
}

/* Poses are within the parent, so that must be the same too. */
static int32_t match_joint(const kiln_take *model, const kiln_take *take, uint32_t joint)
{
    const int32_t found = find_joint(model, take, (int32_t)joint), parent = take->joints[joint].parent;
    if (found == NO_JOINT || (parent < 0) != (model->joints[found].parent < 0))
        return NO_JOINT;
    return parent < 0 || find_joint(model, take, parent) == model->joints[found].parent ? found : NO_JOINT;
}

static bool fits(const kiln_take *model, const kiln_take *take)
{
    bool all = take->joint_count == model->joint_count;
    for (uint32_t j = 0; all && j < take->joint_count; j++)
        all = match_joint(model, take, j) != NO_JOINT;
    return all;
}

/* Another file is read into a form of its own, which keeps its faults and its memory apart. Finish that. */
static kiln_take read_apart(const kiln_form *form, kiln_form *apart, const char *path,
                            kiln_take_format format)
{
    kiln_form_init(apart, path);
    if (kiln_access_check(&form->search.access, path, KILN_USE_DATA, &apart->error) != KILN_OK)
        return (kiln_take){ 0 };
    const kiln_file file = kiln_form_open_text(apart, path, &apart->error);
    if (!kiln_form_ok(apart))
        return (kiln_take){ 0 };
    const kiln_take take = format.read(apart, file);
    if (kiln_form_ok(apart))
        return take;
    kiln_error_prefix(&apart->error, "%s: ", path);
    return (kiln_take){ 0 };
}

static void add_matched(kiln_form *form, const kiln_take *model, const uint32_t *nodes, const kiln_take *take,
                        const char *path)
{
    uint32_t *moved = kiln_form_alloc(form, take->joint_count, sizeof *moved), strangers = 0;
    for (uint32_t j = 0; moved && j < take->joint_count; j++) {
        const int32_t joint = match_joint(model, take, j);
        moved[j] = joint == NO_JOINT ? 0 : nodes[joint];
        strangers += !moved[j];
    }
    if (!take->run_count)
        kiln_form_fail(form, KILN_ERR_FILE, "%s has no animation", path);
    else if (strangers == take->joint_count)
        kiln_form_fail(form, KILN_ERR_FILE,
                       "%s is for another skeleton: none of its %u joints is among the model's %u", path,
                       take->joint_count, model->joint_count);
    else if (strangers)
        kiln_form_warn(
            form,
            "%u of the %u joints of %s are not in the model, or have another parent there; they are left out",
            strangers, take->joint_count, path);
    add_clips(form, take, moved, path);
}

/* A name that is no file may be one in the game, or beside the model. */
static const char *locate(kiln_form *form, const char *name)
{
    const char *path = access(name, F_OK) == 0 ? name : kiln_search_find(&form->search, name);
    path = path ? path : kiln_search_find_sibling(&form->search, name);
    return path ? path : name;
}

void kiln_take_add_others(kiln_form *form, const kiln_take *model, const uint32_t *nodes,
                          const kiln_asset_desc *desc, kiln_take_format animations)
{
    const bool are_named = desc->animation_count > 0;
    if (!kiln_form_ok(form) || (!are_named && !model->joint_count))
        return;
    const char *const *paths =
        are_named ? desc->animations : kiln_search_list(&form->search, NULL, animations.ending);
    for (uint32_t i = 0; kiln_form_ok(form) && (are_named ? i < desc->animation_count : !!paths[i]); i++) {
        kiln_form apart;
        const char *path = are_named ? locate(form, paths[i]) : paths[i];
        const kiln_take take = read_apart(form, &apart, path, animations);
        if (!kiln_form_ok(&apart) && are_named)
            form->error = apart.error;
        else if (!kiln_form_ok(&apart))
            kiln_form_warn(form, "any animation in a file beside it is left out: %s", apart.error.message);
        else if (are_named || (take.run_count && !take.has_mesh && fits(model, &take)))
            add_matched(form, model, nodes, &take, path);
        kiln_form_finish(&apart);
    }
}

void kiln_take_point_to_model(kiln_form *form, const kiln_take *take, kiln_take_format models)
{
    const char *found = NULL;
    const char *const *path =
        kiln_form_ok(form) ? kiln_search_list(&form->search, NULL, models.ending) : NULL;
    for (; path && *path && !found; path++) {
        kiln_form apart;
        const kiln_take model = read_apart(form, &apart, *path, models);
        found = model.has_mesh && fits(&model, take) ? *path : NULL;
        kiln_form_finish(&apart);
    }
    if (found)
        kiln_form_warn(form, "it has animation and no mesh; open %s, which is beside it and gets its clips",
                       basename(found));
    else
        kiln_form_warn(form,
                       "it has animation and no mesh; put it beside the %s file that it moves, or name it as "
                       "that one's animation",
                       models.ending);
}
