#include "models.h"

#include "axes.h"
#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_MODELS = 1024 };

static game_model models[MAX_MODELS];
static int model_count;

static void list_parts(game_model *model)
{
    const kiln_asset *asset = model->loaded.asset;
    const kiln_asset_info *info = kiln_asset_get_info(asset);
    model->parts = calloc(info->parts + 1, sizeof *model->parts);
    kiln_asset_part part = { .size = sizeof part };
    for (uint32_t i = 0; model->parts && kiln_asset_get_part(asset, i, &part); i++)
        if (!info->is_world || part.node == model->loaded.node)
            model->parts[model->part_count++] = (game_part){ part.name, part.material };
}

static void forget_parts(game_model *model)
{
    free(model->parts);
    model->parts = NULL;
    model->part_count = 0;
}

/* A model that is missing may be there in another format. */
static void load_model(game_model *model)
{
    static const char *const extensions[] = { "iqm", "mdr", "md3" };
    const char *dot = strrchr(model->name, '.');
    const int stem = (int)(dot ? (size_t)(dot - model->name) : strlen(model->name));
    const bool is_map = *model->name == '*' || (dot && strcasecmp(dot, ".bsp") == 0);
    kiln_error err;
    kiln_status status = kiln_game_load_model(session.game, model->name, &model->loaded, &err);
    for (size_t i = 0; !is_map && status == KILN_ERR_FILE && i < LENGTH(extensions); i++) {
        char other[2 * ENGINE_PATH_BYTES];
        snprintf(other, sizeof other, "%.*s.%s", stem, model->name, extensions[i]);
        if (kiln_game_load_model(session.game, other, &model->loaded, NULL) == KILN_OK)
            status = KILN_OK;
    }
    if (session_check(status, &err, is_map ? PRINT_WARNING : PRINT_DEVELOPER))
        list_parts(model);
    session_note_load();
}

void models_reset(void)
{
    for (int i = 1; i < model_count; i++)
        forget_parts(&models[i]);
    model_count = 1;
}

int models_register(const char *name)
{
    if (!session.game || !name || !*name || strlen(name) >= ENGINE_PATH_BYTES)
        return 0;
    int handle = 1;
    while (handle < model_count && strcasecmp(models[handle].name, name) != 0)
        handle++;
    if (handle == MAX_MODELS)
        return 0;
    if (handle == model_count) {
        snprintf(models[model_count++].name, ENGINE_PATH_BYTES, "%s", name);
        load_model(&models[handle]);
    }
    return models[handle].loaded.asset ? handle : 0;
}

int models_count(void)
{
    return model_count;
}

const game_model *models_get(int model)
{
    return model > 0 && model < model_count && models[model].loaded.model.id ? &models[model] : NULL;
}

kiln_pose models_pose(const game_model *model, int from_frame, int to_frame, float share)
{
    const float last = (float)model->loaded.frame_count - 1;
    if (last == 0)
        return (kiln_pose){ 0 };
    return (kiln_pose){ .clip = 1,
                        .time_s = glm_clamp((float)from_frame, 0, last),
                        .next_clip = 1,
                        .next_time_s = glm_clamp((float)to_frame, 0, last),
                        .blend = fminf(fmaxf(share, 0), 1) };
}

int models_find_tag(orientation *out, int model, int from_frame, int to_frame, float share, const char *name)
{
    const game_model *found = models_get(model);
    const uint32_t node = found ? kiln_model_find_node(session.client, found->loaded.model, name) : 0;
    const kiln_pose pose = node ? models_pose(found, from_frame, to_frame, share) : (kiln_pose){ 0 };
    mat4s joint;
    const bool has_joint = node && kiln_model_get_joint(session.client, found->loaded.model, &pose, node,
                                                        (float *)&joint, NULL) == KILN_OK;
    if (!has_joint)
        joint = glms_mat4_identity();
    *out = (orientation){ from_kiln(joint.raw[3]),
                          { from_kiln(joint.raw[2]), from_kiln(joint.raw[0]), from_kiln(joint.raw[1]) } };
    return has_joint;
}

void models_find_bounds(int model, vec3s *min, vec3s *max)
{
    const game_model *found = models_get(model);
    *min = found ? from_kiln(found->loaded.min) : glms_vec3_zero();
    *max = found ? from_kiln(found->loaded.max) : glms_vec3_zero();
}
