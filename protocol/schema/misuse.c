#include "misuse.h"
#include "vector.h"

#define ROUNDED_ONE 1.001F /* what a sum of shares may come to */

static kiln_status check_share(const char *name, const float *color, int channel, float bound,
                               kiln_error *err)
{
    if (color[channel] < bound)
        return KILN_OK;
    return kiln_fail(err, KILN_ERR_INVALID, "%s[%d] is %g; use 0 to 1, not 0 to 255", name, channel,
                     color[channel]);
}

static kiln_status check_alpha(const char *name, const float color[4], kiln_error *err)
{
    return check_share(name, color, 3, KILN_BYTE_ALPHA, err);
}

static bool is_given(const float vector[3])
{
    return largest3(abs4(load3(vector))) > 0;
}

/* A surface reflects no more than reaches it, but an unlit one's colour is its own light. */
static kiln_status check_material(const kiln_material_desc *material, kiln_error *err)
{
    const bool unlit = material->shading == KILN_SHADING_UNLIT || material->alpha_mode == KILN_ALPHA_FILTER;
    for (int channel = unlit ? 3 : 0; channel < 4; channel++)
        KILN_TRY(check_share("base_color", material->base_color, channel, ROUNDED_ONE, err));
    return KILN_OK;
}

static kiln_status check_mesh_write(const kiln_mesh_write *write, kiln_error *err)
{
    const kiln_blob colors = write->arrays[KILN_COLORS];
    for (size_t i = 0; i < colors.size / sizeof(f4); i++) {
        const f4 color = load4((const char *)colors.data + i * sizeof color);
        const float most = fmaxf(largest3(color), color[3]);
        if (most >= KILN_BYTE_ALPHA)
            return kiln_fail(err, KILN_ERR_INVALID, "colors[%zu] has %g; use 0 to 1, not 0 to 255", i, most);
    }
    return KILN_OK;
}

static kiln_status check_shader(const kiln_shader_desc *shader, kiln_error *err)
{
    for (uint32_t i = 0; i < shader->param_count; i++) {
        kiln_param param;
        KILN_LIST_ITEM(&param, shader->params, shader->param_stride, i);
        if (!param.components && is_given(param.value + 1))
            return kiln_fail(err, KILN_ERR_INVALID,
                             "params[%u].value has several numbers, but components is 0; use 2 to 4", i);
    }
    return KILN_OK;
}

static kiln_status check_model(const kiln_model_desc *model, kiln_error *err)
{
    for (uint32_t i = 0; i < model->part_count; i++) {
        kiln_part part;
        KILN_LIST_ITEM(&part, model->parts, model->part_stride, i);
        if (part.max_px > 0 && part.min_px > part.max_px)
            return kiln_fail(err, KILN_ERR_INVALID,
                             "parts[%u].max_px is %g, so it is never drawn; use more than min_px, %g, or 0",
                             i, part.max_px, part.min_px);
    }
    for (uint32_t i = 0; i < model->channel_count; i++) {
        kiln_channel channel;
        KILN_LIST_ITEM(&channel, model->channels, model->channel_stride, i);
        if (channel.property == KILN_PROPERTY_WEIGHTS && !channel.morph_count)
            return kiln_fail(err, KILN_ERR_INVALID,
                             "channels[%u].morph_count is 0; give the number of weights in a key", i);
        if (channel.property != KILN_PROPERTY_MATERIAL && channel.field && *channel.field)
            return kiln_fail(err, KILN_ERR_INVALID,
                             "channels[%u].field is \"%.60s\", which needs the property material", i,
                             channel.field);
    }
    return KILN_OK;
}

static kiln_status check_world(const kiln_world_body *world, kiln_error *err)
{
    for (size_t i = 0; i < world->fogs.size / sizeof(kiln_fog); i++) {
        kiln_fog fog;
        KILN_LIST_ITEM(&fog, world->fogs.data, sizeof fog, i);
        if (fog.opaque_m == 0 && fog.density == 0)
            return kiln_fail(err, KILN_ERR_INVALID, "fogs[%zu] hides nothing; give opaque_m or density", i);
    }
    return KILN_OK;
}

kiln_status kiln_misuse_check_body(kiln_message_type type, const kiln_body *body, kiln_error *err)
{
    switch (type) {
    case KILN_MSG_MATERIAL: return check_material(&body->material, err);
    case KILN_MSG_MESH_WRITE: return check_mesh_write(&body->mesh_write, err);
    case KILN_MSG_SHADER: return check_shader(&body->shader, err);
    case KILN_MSG_MODEL: return check_model(&body->model, err);
    case KILN_MSG_WORLD: return check_world(&body->world, err);
    case KILN_MSG_OVERRIDE: return check_alpha("base_color", body->override.base_color, err);
    default: return KILN_OK;
    }
}

static kiln_status check_light(const kiln_light *light, kiln_error *err)
{
    if (light->type == KILN_LIGHT_DIRECTIONAL && is_given(light->position) && !is_given(light->direction))
        return kiln_fail(
            err, KILN_ERR_INVALID,
            "position does not aim a directional light; give a direction, or the type point or spot");
    return KILN_OK;
}

static kiln_status check_view(const kiln_view *view, kiln_error *err)
{
    if (kiln_view_projection(view) == KILN_PROJECTION_PERSPECTIVE && view->fov_y_deg == 0 &&
        view->height_m != 0)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "height_m and intrinsics each choose a lens; give one of them, or the projection");
    return KILN_OK;
}

kiln_status kiln_misuse_check_item(kiln_record_type type, const void *item, kiln_error *err)
{
    switch (type) {
    case KILN_RECORD_ENTITY: return check_alpha("tint", ((const kiln_entity *)item)->tint, err);
    case KILN_RECORD_SPRITE: return check_alpha("color", ((const kiln_sprite *)item)->color, err);
    case KILN_RECORD_LINE: return check_alpha("color", ((const kiln_line *)item)->color, err);
    case KILN_RECORD_LIGHT: return check_light(item, err);
    case KILN_RECORD_VIEW: return check_view(item, err);
    default: return KILN_OK;
    }
}
