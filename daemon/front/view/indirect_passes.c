/* indirect_passes.c: the indirect light at each pixel of a view, which its surfaces then read. */
#include "passes.h"
#include "rays.h"

enum { COARSE_SCALE = 3 }; /* pixels of the view across one of its indirect light */
enum { FINE_SIDE = 320 };

static bool add_coarse_gathers(kiln_view_context *step)
{
    for (uint32_t group = 0; group < step->probes.groups; group++)
        if (!kiln_add_ray_pass(step, (kiln_pass){ KILN_PASS_GATHER, .rays.step = group }, &step->probes,
                               group, 2 * group * KILN_AXES_IN_GROUP))
            return false;
    return true;
}

/* Each group's maps are drawn over those of the last, since they are too large to hold all at once. */
static bool add_fine_gathers(kiln_view_context *step, const kiln_view_context *v, const kiln_probes *fine)
{
    kiln_draw_list shared = { 0 };
    if (!kiln_rays_cull(v, fine->region))
        return false;
    step->out.attachments[KILN_ATTACHMENT_RAY_MAPS] = 0;
    for (uint32_t group = 0; group < fine->groups; group++)
        if (!kiln_add_ray_map_passes(
                step, fine, (kiln_span){ group * KILN_AXES_IN_GROUP, KILN_AXES_IN_GROUP }, &shared) ||
            !kiln_add_ray_pass(step, (kiln_pass){ KILN_PASS_GATHER, .rays.step = group }, fine, group, 0))
            return false;
    return true;
}

static kiln_camera shrunk(kiln_camera camera, uint32_t scale)
{
    camera.width = (camera.width + scale - 1) / scale;
    camera.height = (camera.height + scale - 1) / scale;
    camera.fx /= (float)scale;
    camera.fy /= (float)scale;
    camera.cx /= (float)scale;
    camera.cy /= (float)scale;
    return camera;
}

static void describe_reflections(kiln_view_context *v)
{
    store3(v->uniforms.reflected_at, v->probes.reflected_at - v->camera.eye);
    store3(v->uniforms.room_min, v->probes.region.min - v->camera.eye);
    store3(v->uniforms.room_max, v->probes.region.max - v->camera.eye);
}

bool kiln_add_indirect_passes(kiln_view_context *v, kiln_item_array *items)
{
    const bool traced = v->out.settings.indirect == KILN_INDIRECT_TRACED;
    const uint32_t scale = traced ? 1 : COARSE_SCALE;
    const kiln_camera camera = shrunk(v->camera, scale);
    describe_reflections(v);
    v->uniforms.indirect_scale = 1 / (float)scale;
    kiln_view_context step = kiln_view_derive(v, &camera,
                                              KILN_A(RAY_MAPS) | KILN_A(RADIANCE) |
                                                  (v->probes.has_reflections ? KILN_A(REFLECTIONS) : 0));

    kiln_ray_axis axes[KILN_MOST_AXES];
    const kiln_probes fine = { v->probes.region, KILN_MOST_AXES / KILN_AXES_IN_GROUP, FINE_SIDE,
                               .axes = axes };
    if (traced)
        kiln_rays_choose_axes(v, fine.region, KILN_MOST_AXES, axes);
    kiln_pass guide = { .kind = KILN_PASS_GUIDE };
    if (!kiln_view_begin(&step) ||
        !kiln_view_batch(
            &step,
            (kiln_batch_plan){ .items = items, .mode = KILN_SHADE_GUIDE, .covered = &step.out.covered },
            &guide.draws) ||
        !kiln_view_add_pass(&step, guide))
        return false;
    step.out.uniforms = guide.draws.uniforms;
    if ((v->out.settings.occlusion &&
         !kiln_add_ray_pass(&step, (kiln_pass){ .kind = KILN_PASS_OCCLUSION }, &v->probes, 0, 0)) ||
        !(traced ? add_fine_gathers(&step, v, &fine) : add_coarse_gathers(&step)) ||
        !kiln_add_ray_pass(&step, (kiln_pass){ .kind = KILN_PASS_DENOISE }, traced ? &fine : &v->probes, 0,
                           0))
        return false;
    kiln_view_end(&step);
    kiln_view_adopt(v, &step, KILN_A(GUIDE) | KILN_A(DIFFUSE) | KILN_A(SPECULAR));
    return true;
}
