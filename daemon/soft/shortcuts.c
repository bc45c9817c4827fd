/* shortcuts.c: which shortcuts a view's passes allow. */
#include "soft.h"

/* What the passes of one view do, between them. */
typedef struct {
    bool has_visibility_buffer;
    bool needs_depth_buffer; /* or the HDR image as a plain one */
    bool needs_neighbours;   /* of a pixel of the HDR image */
    bool needs_color_image;  /* for more than returning it */
} needs;

static needs needs_of(const kiln_frame *frame, const kiln_frame_view *view)
{
    needs all = { .needs_color_image = view->lends & KILN_A(COLOR) };
    for (size_t i = frame->passes.count; i-- > 0 && frame->passes.items[i].view == view->index;) {
        const kiln_pass *pass = &frame->passes.items[i];
        const uint32_t used = kiln_pass_attachments(pass);
        const bool only_clears = pass->kind == KILN_PASS_OPAQUE && !pass->draws.count;
        all.has_visibility_buffer |= pass->kind == KILN_PASS_SMALL_TRIANGLES;
        all.needs_depth_buffer |= (used & KILN_A(SCENE_DEPTH) && !only_clears) ||
                                  (pass->kind == KILN_PASS_KEEP && used & KILN_A(HDR));
        all.needs_neighbours |= (pass->uses.samples & KILN_A(HDR)) != 0;
        all.needs_color_image |=
            used & KILN_A(COLOR) && pass->kind != KILN_PASS_TONE_MAP && pass->kind != KILN_PASS_READ_BACK;
    }
    return all;
}

/* A larger program would take seconds to compile four times over. */
static bool has_small_tone_map(const kiln_frame_view *view)
{
    const kiln_settings *settings = &view->settings;
    return view->samples == 1 && settings->tone.gamma == 1 && !settings->debug_view &&
           !kiln_operators[settings->tone_operator].surrounds;
}

void kiln_shortcuts_choose(const kiln_frame *frame, kiln_frame_view *view, const kiln_device *device)
{
    const needs passes = needs_of(frame, view);
    kiln_shortcuts *out = &view->shortcuts;
    /* A GPU copies an image into a buffer while we go on. A software driver would stop to do it, and we would
     * then copy it again. */
    out->reads_directly = device->software && view->cpu_path;
    out->skips_scatter = passes.has_visibility_buffer && !passes.needs_depth_buffer;
    out->packs_color = out->skips_scatter && out->reads_directly && view->samples == 1 &&
                       !passes.needs_neighbours && !passes.needs_color_image;
    out->widens_color = device->software && !kiln_rect_is_empty(view->covered) && has_small_tone_map(view);
    out->reads_back_wide = !passes.needs_color_image && (out->packs_color || view->width % 4 == 0);
    out->crops_color = out->reads_directly && !passes.needs_color_image && !out->packs_color &&
                       (!out->widens_color || out->reads_back_wide);
}
