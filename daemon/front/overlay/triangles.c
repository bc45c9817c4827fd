/* triangles.c: 2D triangles on the canvas. Those with a material are drawn by the scene's programs, unlit,
 * through a camera whose units are pixels. */
#include "canvas.h"
#include "srgb.h"
#include "view/specialise.h"
#include "view/transients.h"

static material_resource *material_of(const kiln_canvas *canvas, const kiln_triangles_2d *triangles)
{
    return kiln_handles_find(&canvas->store->handles, triangles->material.id, KILN_KIND_MATERIAL);
}

static bool continues(const kiln_canvas *canvas, const kiln_overlay_run *next,
                      const kiln_triangles_2d *triangles)
{
    const kiln_overlay_run *last = canvas->runs.count ? &canvas->runs.items[canvas->runs.count - 1] : NULL;
    if (!last || last->kind != next->kind || memcmp(&last->clip, &next->clip, sizeof next->clip) != 0)
        return false;
    if (next->kind == KILN_RUN_TRIANGLES)
        return last->texture == next->texture && last->flags == next->flags && last->blend == next->blend;
    const kiln_triangles_2d *first = canvas->material_runs.items[canvas->material_runs.count - 1];
    return first->material.id == triangles->material.id &&
           kiln_same_inputs(&first->inputs, &triangles->inputs);
}

/* A material works with linear colours, unless it says that they are encoded. */
static void prepare_corners(kiln_vertex *corners, size_t count, const material_resource *material)
{
    const bool decodes = material && !(material->flags & KILN_MATERIAL_SRGB);
    for (kiln_vertex *corner = corners; corner < corners + count; corner++) {
        corner->position[2] = 0;
        store4(corner->color, min4(load4(corner->color), (f4){ 1, 1, 1, 1 }));
        for (size_t i = 0; decodes && i < 3; i++)
            corner->color[i] = kiln_srgb_decode(corner->color[i]);
    }
}

void kiln_canvas_triangles(kiln_canvas *canvas, const kiln_triangles_2d *triangles,
                           const kiln_vertex *corners)
{
    const kiln_resource *image =
        kiln_handles_find(&canvas->store->handles, triangles->texture.id, KILN_KIND_ANY);
    const material_resource *material = material_of(canvas, triangles);
    const kiln_overlay_run run = { material ? KILN_RUN_MATERIAL : KILN_RUN_TRIANGLES,
                                   canvas->corners.count,
                                   0,
                                   image ? image->device_id : 0,
                                   triangles->flags,
                                   triangles->blend,
                                   kiln_canvas_clip(canvas, (float[2]){ 0 }, triangles->clip) };
    if (!triangles->count || kiln_rect_is_empty(run.clip) || canvas->error.code)
        return;
    const bool has_run = continues(canvas, &run, triangles) ||
                         (kiln_array_append(&canvas->runs, &run, 1) &&
                          (!material || kiln_array_append(&canvas->material_runs, &triangles, 1)));
    kiln_vertex *added =
        has_run ? kiln_array_append(&canvas->corners, corners + triangles->first, triangles->count) : NULL;
    if (!added) {
        kiln_error_format(&canvas->error, KILN_ERR_MEMORY, "out of memory");
        return;
    }
    prepare_corners(added, triangles->count, material);
    canvas->runs.items[canvas->runs.count - 1].count += triangles->count;
    canvas->bounds = kiln_rect_join(canvas->bounds, run.clip);
}

static bool record_camera(const kiln_canvas *canvas, size_t *uniforms)
{
    kiln_camera camera = { .right = { 1 },
                           .up = { 0, -1 },
                           .back = { 0, 0, -1 },
                           .orthographic = true,
                           .fx = 1,
                           .fy = 1,
                           .near = -1,
                           .far = 1,
                           .width = (uint32_t)canvas->size[0],
                           .height = (uint32_t)canvas->size[1] };
    kiln_camera_derive(&camera);
    return kiln_camera_record(&camera, &(kiln_view_uniforms){ 0 }, canvas->frame, uniforms);
}

bool kiln_canvas_record_materials(kiln_canvas *canvas, double time_s, kiln_pass *pass)
{
    kiln_frame *frame = canvas->frame;
    kiln_draw draw = { 0 };
    pass->draws.first = frame->draws.count;
    if (!canvas->material_runs.count)
        return true;
    if (!record_camera(canvas, &pass->draws.uniforms) ||
        !kiln_transient_draw_init(&draw, &AFFINE_IDENTITY, 0, frame))
        return false;
    kiln_array_for_each(const kiln_overlay_run, run, &canvas->runs) {
        if (run->kind != KILN_RUN_MATERIAL)
            continue;
        const kiln_triangles_2d *first = canvas->material_runs.items[pass->draws.count++];
        material_resource *material = material_of(canvas, first);
        draw.variant = kiln_variant_for_2d(material);
        draw.vertices = pass->overlay.vertices.offset + run->first * sizeof(kiln_vertex);
        draw.index_count = run->count;
        if (!kiln_material_record(material, time_s,
                                  kiln_material_reads_inputs(material) ? &first->inputs : NULL, frame,
                                  &draw.material) ||
            !kiln_array_append(&frame->draws, &draw, 1))
            return false;
    }
    return true;
}
