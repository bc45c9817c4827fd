#include "pick.h"
#include "passes.h"

/* A pick that is on its way, or a part that it may find. Those follow it in the job's list. */
typedef struct kiln_pick_query {
    kiln_pick pick;
    bool is_pick;
    float origin[3], ray[3];
} pick_query;

static kiln_pick describe(const kiln_item *item, uint32_t view)
{
    const kiln_material_uniforms *u = &item->material->uniforms;
    kiln_pick pick = { view,
                       item->layer->store->session,
                       item->id,
                       item->entity ? item->part : 0,
                       { item->material->base.handle },
                       .metallic = u->metallic,
                       .roughness = u->roughness };
    store4(pick.base_color, load4(u->base_color) * item->tint);
    store3(pick.emissive, load3(u->emissive));
    return pick;
}

static bool record(kiln_recorder *recorder, kiln_submitted_view *given)
{
    const kiln_view *view = &given->desc;
    const kiln_rect rect = kiln_submitted_rect(given);
    kiln_item_array *items = &recorder->items;
    kiln_view_context v = kiln_view_context_of(recorder, given);
    const uint32_t index = v.out.number;
    kiln_camera *camera = &v.camera;
    const float x = floorf(view->pick_at[0]) - (float)rect.x0, y = floorf(view->pick_at[1]) - (float)rect.y0;
    const bool inside = x >= 0 && y >= 0 && x < (float)camera->width && y < (float)camera->height;
    camera->cx -= x;
    camera->cy -= y;
    camera->width = camera->height = v.out.width = v.out.height = 1;
    kiln_camera_derive(camera);
    if (!kiln_view_begin(&v) || !kiln_view_cull(&v, NULL))
        return false;
    items->count = inside ? items->count : 0;

    kiln_job *job = recorder->job;
    pick_query query = { { .view = index }, .is_pick = true };
    const f4 across =
        camera->right * ((0.5F - camera->cx) / camera->fx) + camera->up * ((camera->cy - 0.5F) / camera->fy);
    store3(query.origin, camera->orthographic ? camera->eye + across : camera->eye);
    store3(query.ray, camera->orthographic ? -camera->back : across - camera->back);
    bool made = kiln_array_append(&job->pick_queries, &query, 1);
    uint32_t number = 0;
    kiln_array_for_each(kiln_item, item, items) {
        made = made &&
               kiln_array_append(&job->pick_queries, (&(pick_query){ .pick = describe(item, index) }), 1);
        item->id = ++number;
    }
    if (!made || !kiln_add_data_pass(&v, KILN_DATA_OUTPUTS, KILN_IDS_BY_ENTITY) ||
        !kiln_add_read_backs(&v, KILN_DATA_OUTPUTS))
        return false;
    kiln_view_end(&v);
    return true;
}

bool kiln_picks_record(kiln_recorder *recorder)
{
    kiln_array_for_each(kiln_submitted_view, view, &recorder->scene->submission->views)
        if (view->outputs & KILN_OUTPUT_PICK && !record(recorder, view))
            return false;
    return true;
}

/* Takes the job's last image. */
static void take_pixel(kiln_job *job, void *out, size_t bytes)
{
    job->images.count--;
    job->pixels.count--;
    kiln_pixels *pixels = job->pixels.items[job->pixels.count];
    memcpy(out, pixels->bytes, bytes);
    kiln_pixels_release(pixels);
}

void kiln_picks_resolve(kiln_job *job)
{
    const size_t count = job->pick_queries.count;
    for (size_t i = count; i-- > 0 && !job->error.code;) {
        const pick_query *query = &job->pick_queries.items[i];
        if (!query->is_pick)
            continue;
        float depth, normal[3];
        uint32_t number;
        take_pixel(job, normal, sizeof normal);
        take_pixel(job, &number, sizeof number);
        take_pixel(job, &depth, sizeof depth);
        kiln_pick pick = query[number < count - i ? number : 0].pick;
        if (pick.session) {
            store3(pick.position, load3(query->origin) + load3(query->ray) * depth);
            store3(pick.normal, load3(normal));
            pick.depth = depth;
        }
        if (!kiln_array_append(&job->picks, &pick, 1))
            kiln_error_format(&job->error, KILN_ERR_MEMORY, "out of memory");
    }
    job->pick_queries.count = 0;
}
