#include "debug_draw.h"
#include "resource/texture.h"
#include "scene/pose.h"

/* Past these, lines would hide the scene. */
enum { MOST_LINES = 1 << 18, MOST_TEXTURES = 1024 };

void kiln_debug_draw_prepare(kiln_view_context *v)
{
    static const kiln_shading_mode modes[KILN_DEBUG_VIEWS] = { [KILN_DEBUG_NORMALS] = KILN_SHOW_NORMALS,
                                                               [KILN_DEBUG_MIPS] = KILN_SHOW_MIPS,
                                                               [KILN_DEBUG_ORDER] = KILN_SHOW_ORDER };
    kiln_settings *settings = &v->out.settings;
    const kiln_debug_view shown = settings->debug_view;
    /* The cpu path would leave out the smallest triangles, and merge the parts. */
    v->out.cpu_path &= shown != KILN_DEBUG_TRIANGLES && shown != KILN_DEBUG_ORDER;
    v->mode = modes[shown];
    if (v->mode != KILN_SHADE_COLOR || shown == KILN_DEBUG_TEXTURES) {
        settings->tone_operator = KILN_LINEAR_OPERATOR;
        settings->auto_exposure = settings->adapt = settings->shadows = false;
        settings->tone.exposure_ev = 0;
    }
}

static bool add_line(kiln_sprite_array *sprites, f4 start, f4 end, f4 color, float width_px, bool on_top)
{
    const kiln_sprite_data line = kiln_sprite_of_line(start, end, color, width_px, on_top);
    return sprites->count >= MOST_LINES || kiln_array_append(sprites, &line, 1);
}

static f4 corner_of(const kiln_item *item, int corner, f4 eye)
{
    return affine_point(&item->transform, box_corner(item->pose->bounds, corner)) + eye;
}

static bool add_bounds(const kiln_view_context *v, kiln_sprite_array *sprites)
{
    kiln_array_for_each(const kiln_item, item, &v->recorder->items)
        for (int corner = 0; corner < 8; corner++)
            for (int axis = 1; axis < 8; axis *= 2)
                if (!(corner & axis) && !add_line(sprites, corner_of(item, corner, v->camera.eye),
                                                  corner_of(item, corner | axis, v->camera.eye),
                                                  (f4){ 0.1F, 1, 0.1F, 1 }, 1, false))
                    return false;
    return true;
}

/* A line from each joint to its parent, if that is a joint too, and a small set of axes at any other named
 * node. */
static bool add_skeleton(const kiln_poser *poser, const affine *placed, float tick_m,
                         kiln_sprite_array *sprites)
{
    const kiln_rig *rig = poser->rig;
    uint8_t *is_joint = memset(poser->placed, 0, rig->node_count + 1);
    for (size_t bone = 1; bone <= rig->bone_count; bone++)
        is_joint[rig->bones[bone].node] = true;
    bool added = true;
    for (size_t node = 1; added && node <= rig->node_count; node++) {
        const affine at = affine_times(placed, &poser->nodes[node]);
        const f4 axes[] = { at.x, at.y, at.z };
        if (is_joint[node] && is_joint[rig->parents[node]])
            added = add_line(sprites, affine_point(placed, poser->nodes[rig->parents[node]].origin),
                             at.origin, (f4){ 1, 0.8F, 0.1F, 1 }, 2, true);
        for (int i = 0; added && !is_joint[node] && *rig->node_names[node] && i < 3; i++)
            added = add_line(sprites, at.origin, at.origin + normalize3(axes[i]) * tick_m,
                             (f4){ i == 0, i == 1, i == 2, 1 }, 2, true);
    }
    return added;
}

static bool add_bones(const kiln_view_context *v, kiln_sprite_array *sprites)
{
    kiln_array_for_each(kiln_layer *const, layer, &v->scene->layers)
        KILN_EACH_SEEN(i, *layer, KILN_ENTITIES, v->mask) {
            const layer_entity *entity = &(*layer)->entities.items[i];
            const box seen = { entity->bounds.min - v->camera.eye, entity->bounds.max - v->camera.eye };
            if (!entity->model->rig.node_count || box_is_empty(entity->bounds) ||
                !kiln_camera_sees(&v->camera, seen))
                continue;
            const affine placed = kiln_layer_place(*layer, entity);
            const kiln_poser *poser = kiln_layer_solve_pose(*layer, entity);
            if (!poser || !add_skeleton(poser, &placed, length3(box_half(seen)) / 10, sprites))
                return false;
        }
    return true;
}

static size_t list_textures(const kiln_scene *scene, const texture_resource *out[MOST_TEXTURES])
{
    size_t count = 0;
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        for (const kiln_resource *each = (*layer)->store->newest; each && count < MOST_TEXTURES;
             each = each->older)
            if (each->kind == KILN_KIND_TEXTURE)
                out[count++] = (const texture_resource *)each;
    return count;
}

/* A grid of sprites that fills the view, oldest first, over one that dims the scene. */
static bool add_textures(const kiln_view_context *v, kiln_sprite_array *sprites)
{
    const kiln_camera *c = &v->camera;
    const texture_resource *textures[MOST_TEXTURES];
    const size_t count = list_textures(v->scene, textures);
    size_t columns = 1;
    while (columns * (c->height * columns / c->width) < count)
        columns++;
    const float depth = isinf(c->far) ? c->near + 1 : (c->near + c->far) / 2,
                reach = c->orthographic ? 1 : depth;
    const float cell = (float)c->width / (float)columns;
    const f4 right = c->right * (reach / c->fx), down = c->up * (-reach / c->fy);
    const f4 corner = c->eye - c->back * depth - right * c->cx - down * c->cy;

    kiln_sprite_data *out = kiln_array_append(sprites, NULL, count + 1);
    if (!out)
        return false;
    const f4 middle = corner + down * ((float)c->height / 2);
    *out++ = kiln_sprite_of_line(middle, middle + right * (float)c->width, (f4){ 0.02F, 0.02F, 0.02F, 0.97F },
                                 (float)c->height, true);
    for (size_t i = 0; i < count; i++, out++) {
        const texture_resource *texture = textures[count - 1 - i];
        const size_t row = i / columns, column = i % columns;
        const float zoom = 0.94F * cell / (float)KILN_MAX(texture->desc.width, texture->desc.height) * reach;
        *out = (kiln_sprite_data){ .flags = KILN_SPRITE_ON_TOP,
                                   .color = { 1, 1, 1, 1 },
                                   .uv = { 0, 0, 1, 1 },
                                   .size = { (float)texture->desc.width * zoom / c->fx,
                                             (float)texture->desc.height * zoom / c->fy },
                                   .texture = texture->base.device_id };
        store3(out->position, corner + (right * ((float)column + 0.5F) + down * ((float)row + 0.5F)) * cell +
                                  c->back * (depth / 2000));
    }
    return true;
}

bool kiln_debug_draw_add_sprites(kiln_view_context *v, kiln_sprite_array *sprites)
{
    kiln_array_clear(sprites);
    switch (v->out.settings.debug_view) {
    case KILN_DEBUG_BOUNDS: return add_bounds(v, sprites);
    case KILN_DEBUG_BONES: return add_bones(v, sprites);
    case KILN_DEBUG_TEXTURES: return add_textures(v, sprites);
    default: return true;
    }
}

bool kiln_debug_draw_add_wireframe(kiln_view_context *v)
{
    kiln_pass pass = { .kind = KILN_PASS_WIREFRAME };
    if (v->out.settings.debug_view != KILN_DEBUG_TRIANGLES || v->out.is_portal)
        return true;
    return kiln_view_batch(v,
                           (kiln_batch_plan){ .items = &v->recorder->items,
                                              .mode = KILN_SHOW_WIRES,
                                              .view_features = v->out.settings.blend_srgb
                                                                   ? KILN_VIEW_WITH(SRGB_BLENDING)
                                                                   : 0 },
                           &pass.draws) &&
           (!pass.draws.count || kiln_view_add_pass(v, pass));
}

bool kiln_debug_draw_record_outline(kiln_view_context *v, kiln_pass *out)
{
    const kiln_view *view = &v->given->desc;
    const uint32_t session = view->highlight_session ? view->highlight_session : v->scene->store->session;
    *out = (kiln_pass){ .kind = KILN_PASS_OUTLINE };
    if (!view->highlight_id)
        return true;
    kiln_item_array *chosen = &v->recorder->other_items;
    kiln_array_clear(chosen);
    kiln_array_for_each(const kiln_item, item, &v->recorder->items)
        if (item->id == view->highlight_id && item->layer->store->session == session &&
            !kiln_array_append(chosen, item, 1))
            return false;
    return kiln_view_batch_data(v, chosen, &out->bounds, &out->draws);
}
