#include "pick.h"

/* A pick that is on its way, or a part that it may find. Those follow it in the job's list. */
typedef struct {
    kiln_pick pick;
    uint32_t frame_view; /* 0 for a part */
    float origin[3], ray[3];
} question;

static kiln_pick describe(const kiln_item *item, uint32_t view)
{
    const kiln_material_uniforms *u = &item->material->uniforms;
    kiln_pick pick = { view,
                       item->layer->store->session,
                       item->id,
                       item->part,
                       { item->material->base.handle },
                       .metallic = u->metallic,
                       .roughness = u->roughness };
    store4(pick.base_color, load4(u->base_color) * item->tint);
    store3(pick.emissive, load3(u->emissive));
    return pick;
}

static bool record(kiln_front *front, const kiln_view *view, uint32_t index, const kiln_settings *daemon)
{
    const target_resource *target =
        kiln_handles_find(&front->scene.store->handles, view->target.id, KILN_KIND_TARGET);
    kiln_viewing v = kiln_viewing_begin(front, view, target, daemon);
    kiln_camera *camera = &v.camera;
    const float x = floorf(view->pick_at[0]), y = floorf(view->pick_at[1]);
    const bool inside = x >= 0 && y >= 0 && x < (float)target->width && y < (float)target->height;
    camera->cx -= x;
    camera->cy -= y;
    camera->width = camera->height = v.out.width = v.out.height = 1;
    kiln_camera_derive(camera);
    if (!kiln_viewing_look(&v, NULL) || !kiln_viewing_cull(&v, camera, false, NULL, &front->items))
        return false;
    front->items.size = inside ? front->items.size : 0;

    kiln_buffer *questions = &front->batcher.job->questions;
    question asked = { { .view = index }, KILN_COUNT(kiln_frame_view, &v.frame->views), { 0 }, { 0 } };
    const f4 across =
        camera->right * ((0.5F - camera->cx) / camera->fx) + camera->up * ((camera->cy - 0.5F) / camera->fy);
    store3(asked.origin, camera->orthographic ? camera->eye + across : camera->eye);
    store3(asked.ray, camera->orthographic ? -camera->back : across - camera->back);
    bool made = kiln_buffer_append(questions, &asked, sizeof asked);
    uint32_t number = 0;
    KILN_EACH(kiln_item, item, &front->items) {
        made =
            made && kiln_buffer_append(questions, &(question){ .pick = describe(item, index) }, sizeof asked);
        item->id = ++number;
    }
    v.out.outputs = KILN_DATA_OUTPUTS;
    v.out.data_only = true;
    v.out.image = v.out.effect = 0;
    return made && kiln_viewing_batch_data(&v, &front->items, &v.out.data, NULL) &&
           kiln_buffer_append(&v.frame->views, &v.out, sizeof v.out);
}

bool kiln_picks_record(kiln_front *front, const kiln_settings *daemon)
{
    for (uint32_t i = 0; i < KILN_COUNT(kiln_view, &front->scene.views); i++) {
        const kiln_view *view = KILN_AT(kiln_view, &front->scene.views, i);
        if (view->outputs & KILN_OUTPUT_PICK && !record(front, view, i, daemon))
            return false;
    }
    return true;
}

/* Takes the job's last image. */
static void take_pixel(kiln_job *job, void *out, size_t bytes)
{
    job->images.size -= sizeof(kiln_image_record);
    job->pixels.size -= sizeof(kiln_pixels *);
    kiln_pixels *pixels = *KILN_AT(kiln_pixels *, &job->pixels, KILN_COUNT(kiln_pixels *, &job->pixels));
    memcpy(out, pixels->bytes, bytes);
    kiln_pixels_release(pixels);
}

void kiln_picks_resolve(kiln_job *job)
{
    const size_t count = KILN_COUNT(question, &job->questions);
    for (size_t i = count; i-- > 0 && !job->error.code;) {
        const question *asked = KILN_AT(question, &job->questions, i);
        if (!asked->frame_view)
            continue;
        float depth, normal[3];
        uint32_t number;
        take_pixel(job, normal, sizeof normal);
        take_pixel(job, &number, sizeof number);
        take_pixel(job, &depth, sizeof depth);
        kiln_pick pick = asked[number < count - i ? number : 0].pick;
        if (pick.session) {
            store3(pick.position, load3(asked->origin) + load3(asked->ray) * depth);
            store3(pick.normal, load3(normal));
            pick.depth = depth;
        }
        if (!kiln_buffer_append(&job->picks, &pick, sizeof pick))
            kiln_error_format(&job->error, KILN_ERR_MEMORY, "out of memory");
    }
    job->questions.size = 0;
}
