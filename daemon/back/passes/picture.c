#include "picture.h"

static void refresh_textures(kiln_gl *gl)
{
    kiln_array_for_each(const kiln_frame_material, material, &gl->frame->materials)
        for (uint32_t maps = material->maps; maps; maps &= maps - 1)
            kiln_object_refresh(gl, kiln_object_get(gl, material->bindings[__builtin_ctz(maps)].id));
}

static kiln_gl_image draw_scene(kiln_gl *gl, const kiln_frame_view *view)
{
    const kiln_gl_image beyond =
        view->portal ? draw_scene(gl, &gl->frame->portals.items[view->portal - 1]) : KILN_NO_IMAGE;
    kiln_lights_bind(gl, view);
    const kiln_gl_image shadows = kiln_pass_shadows(gl, view),
                        scene = kiln_pass_scene(gl, view, shadows, beyond);
    kiln_pool_release(&gl->pool, shadows);
    kiln_pool_release(&gl->pool, beyond);
    return scene;
}

kiln_picture kiln_picture_begin(kiln_gl *gl, uint32_t index, kiln_in_flight *in_flight)
{
    const kiln_frame_view *view = &gl->frame->views.items[index];
    kiln_picture picture = { index,
                             .hdr = { view, .straight = view->image != 0, .listed = view->list.alone } };
    gl->pool.user = view->target;
    refresh_textures(gl);
    kiln_lights_bind(gl, view);
    if (view->outputs & KILN_DATA_OUTPUTS || view->effect)
        kiln_pass_data(gl, view, &view->data, view->outputs | (view->effect ? KILN_OUTPUT_DEPTH : 0),
                       picture.data);

    if (view->image) {
        picture.hdr.image = kiln_object_get(gl, view->image)->image;
        if (!picture.hdr.image.texture)
            kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device had no room for the view's image");
    } else if (!view->data_only && !kiln_rect_is_empty(view->covered)) {
        if (view->list.pass.count)
            kiln_in_flight_list(in_flight, gl, index);
        picture.hdr.image = draw_scene(gl, view);
    }
    return picture;
}

static void finish_packed(kiln_gl *gl, const kiln_picture *picture, kiln_in_flight *in_flight)
{
    const kiln_list *list = &gl->visibility.list;
    kiln_frame_view packed = *picture->hdr.view;
    packed.width = 1U << list->shift;
    packed.height = list->height;
    packed.covered = (kiln_rect){ 0, 0, (int32_t)packed.width, (int32_t)list->rows };
    const kiln_hdr hdr = { &packed, picture->hdr.image, .packed = true };
    kiln_in_flight_return_list(in_flight, gl, picture->index,
                               kiln_pass_finish(gl, &hdr, KILN_NO_IMAGE, KILN_OUTPUT_COLOR));
}

static void finish_colors(kiln_gl *gl, const kiln_picture *picture, kiln_in_flight *in_flight)
{
    const kiln_frame_view *view = picture->hdr.view;
    kiln_object *target = kiln_object_get(gl, view->target);
    const bool color = view->outputs & KILN_OUTPUT_COLOR, display = view->outputs & KILN_OUTPUT_DISPLAY;
    if (!color && !display && !target->image.texture)
        return;
    if (view->list.stays_packed && !view->marks.bytes && !gl->error->code) {
        finish_packed(gl, picture, in_flight);
        return;
    }
    const kiln_gl_image glow = kiln_pass_bloom(gl, &picture->hdr);
    const kiln_gl_image bytes = color || target->image.texture
                                    ? kiln_pass_finish(gl, &picture->hdr, glow, KILN_OUTPUT_COLOR)
                                    : KILN_NO_IMAGE;
    if (target->image.texture && bytes.texture) {
        glCopyImageSubData(bytes.texture, GL_TEXTURE_2D, 0, 0, 0, 0, target->image.texture, GL_TEXTURE_2D, 0,
                           0, 0, 0, (GLsizei)view->width, (GLsizei)view->height, 1);
        target->stale = (kiln_rect){ 0, 0, (int32_t)view->width, (int32_t)view->height };
    }
    if (color)
        kiln_in_flight_return_image(in_flight, gl, picture->index, KILN_OUTPUT_COLOR, bytes);
    else
        kiln_pool_release(&gl->pool, bytes);
    if (display)
        kiln_in_flight_return_image(in_flight, gl, picture->index, KILN_OUTPUT_DISPLAY,
                                    kiln_pass_finish(gl, &picture->hdr, glow, KILN_OUTPUT_DISPLAY));
    kiln_pool_release(&gl->pool, glow);
}

void kiln_picture_end(kiln_gl *gl, kiln_picture *picture, kiln_in_flight *in_flight)
{
    kiln_hdr *hdr = &picture->hdr;
    const kiln_frame_view *view = hdr->view;
    if (view->effect && !view->data_only)
        kiln_pass_effect(gl, hdr, picture->data[KILN_DATA_DEPTH]);
    if (view->metered)
        kiln_pass_meter(gl, hdr);
    finish_colors(gl, picture, in_flight);
    if (view->outputs & KILN_OUTPUT_HDR)
        kiln_in_flight_return_image(in_flight, gl, picture->index, KILN_OUTPUT_HDR,
                                    kiln_pass_resolve(gl, hdr));
    for (uint32_t i = 0; i < KILN_DATA_IMAGES; i++) {
        if (view->outputs & KILN_OUTPUT_DEPTH << i)
            kiln_in_flight_return_image(in_flight, gl, picture->index, KILN_OUTPUT_DEPTH << i,
                                        picture->data[i]);
        else
            kiln_pool_release(&gl->pool, picture->data[i]);
    }
    if (view->outputs & KILN_OUTPUT_STATS)
        kiln_in_flight_return_stats(in_flight, gl, picture->index, kiln_object_get(gl, view->target)->eye);

    kiln_pool_release(&gl->pool, hdr->straight ? KILN_NO_IMAGE : hdr->image);
    for (size_t i = 0; i < KILN_LENGTH(hdr->sums); i++)
        kiln_pool_release(&gl->pool, hdr->sums[i]);
    for (size_t i = 0; i < KILN_SURROUNDS; i++)
        kiln_pool_release(&gl->pool, hdr->surrounds[i]);
}
