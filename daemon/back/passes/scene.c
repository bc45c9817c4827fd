/* scene.c: the passes that draw into the HDR image. */
#include "gl/draw.h"
#include "gl/environment.h"
#include "gl/mipmap.h"
#include "passes.h"

/* The first draw that has one of the features, or one of the view's; the count if there is none. */
static uint32_t find_draw(const kiln_gl *gl, const kiln_draw_list *list, uint64_t features,
                          uint32_t view_features)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const kiln_variant *variant = &gl->frame->draws.items[list->first + i].variant;
        if (variant->features & features || variant->view_features & view_features)
            return i;
    }
    return list->count;
}

void kiln_lighting_bind(kiln_gl *gl, const kiln_draw_list *draws)
{
    if (find_draw(gl, draws, KILN_WITH(SHEEN) | KILN_WITH(TRANSMISSION),
                  KILN_SURROUNDING_LIGHT | KILN_VIEW_WITH(INDIRECT)) < draws->count)
        kiln_albedo_table_build(gl);
    kiln_gl_bind(KILN_TABLE_UNIT, gl->albedo_table.texture, gl->linear);
    kiln_environment_bind(gl);
    kiln_gl_bind(KILN_GUIDE_UNIT, KILN_ATTACHED(gl, GUIDE).texture, gl->nearest);
    kiln_gl_bind(KILN_DIFFUSE_UNIT, KILN_ATTACHED(gl, DIFFUSE).texture, gl->linear);
    kiln_gl_bind(KILN_SPECULAR_UNIT, KILN_ATTACHED(gl, SPECULAR).texture, gl->linear);
    kiln_gl_bind(KILN_REFLECTIONS_UNIT, KILN_ATTACHED(gl, REFLECTIONS).texture, gl->trilinear);
    kiln_gl_bind(KILN_SHADOW_UNIT, KILN_ATTACHED(gl, SHADOW_MAPS).texture, gl->comparing);
    kiln_gl_bind(KILN_SHADOW_DEPTH_UNIT, KILN_ATTACHED(gl, SHADOW_MAPS).texture, gl->nearest);
    kiln_gl_bind(KILN_BEHIND_UNIT, KILN_ATTACHED(gl, PORTAL).texture, gl->nearest);
}

static void target_scene(kiln_gl *gl)
{
    kiln_gl_target(gl, &KILN_ATTACHED(gl, HDR), 1, KILN_ATTACHED(gl, SCENE_DEPTH));
}

static void draw_blended(kiln_gl *gl, const kiln_draw_list *list, uint32_t first, uint32_t end)
{
    kiln_draws_begin(gl, list);
    glEnable(GL_BLEND);
    kiln_draws_issue(gl, list, first, end);
    glDisable(GL_BLEND);
    kiln_draws_end();
}

void kiln_run_opaque(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_frame_view *view = gl->view;
    if (view->shortcuts.skips_scatter)
        return;
    const kiln_gl_image shaded = KILN_ATTACHED(gl, HDR); /* of the small triangles, if there are any */
    const GLenum depth_format =
        view->attachments[KILN_ATTACHMENT_STENCIL] ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    kiln_lighting_bind(gl, &pass->draws);
    KILN_ATTACHED(gl, HDR) =
        kiln_gl_acquire(gl, (kiln_image_shape){ view->settings.blend_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA16F,
                                                view->width, view->height, .samples = view->samples });
    KILN_ATTACHED(gl, SCENE_DEPTH) = kiln_gl_acquire(
        gl, (kiln_image_shape){ depth_format, view->width, view->height, .samples = view->samples });
    target_scene(gl);
    kiln_gl_clear_depth(gl);
    kiln_draws_begin(gl, &pass->draws);
    kiln_draws_occlude(gl, &pass->draws);
    kiln_gl_clear_bytes(gl, view->settings.blend_srgb ? view->background_bytes : (uint8_t[4]){ 0 });
    if (shaded.texture)
        kiln_visibility_scatter(gl, shaded);
    kiln_pool_release(&gl->pool, shaded);
    kiln_draws_issue(gl, &pass->draws, 0, pass->draws.count);
    kiln_draws_end();
}

void kiln_run_sky(kiln_gl *gl, const kiln_pass *pass)
{
    target_scene(gl);
    kiln_draws_begin(gl, &pass->draws);
    const kiln_object *environment = kiln_object_get(gl, gl->view->environment);
    char defines[96];
    snprintf(defines, sizeof defines, "#define FOGGED %s\n#define BLURRED %s\n#define ENCODED_FOG %s\n",
             KILN_BOOL(pass->sky.fogged), KILN_BOOL(pass->sky.blurred),
             KILN_BOOL(gl->view->settings.blend_srgb));
    kiln_gl_bind(0, environment->image.texture, gl->around);
    kiln_gl_bind(1, environment->whole.radiance, gl->trilinear);
    glEnable(GL_FRAMEBUFFER_SRGB);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "scene/sky.frag", .defines = defines }))
        kiln_gl_fill(gl, NULL);
    glDisable(GL_FRAMEBUFFER_SRGB);
    kiln_draws_end();
}

/* The stencil lets each sample be darkened once, however many triangles cover it. */
void kiln_run_planar_shadow(kiln_gl *gl, const kiln_pass *pass)
{
    target_scene(gl);
    glClearNamedFramebufferiv(gl->framebuffer, GL_STENCIL, 0, (GLint[]){ 0 });
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    glDepthMask(GL_FALSE);
    draw_blended(gl, &pass->draws, 0, pass->draws.count);
    glDisable(GL_STENCIL_TEST);
}

/* A copy of what is drawn so far, with mipmaps, for glass to look through. */
static kiln_gl_image copy_behind(kiln_gl *gl, kiln_gl_image color)
{
    const uint32_t width = color.shape.width, height = color.shape.height;
    const kiln_gl_image behind = kiln_gl_acquire(
        gl, (kiln_image_shape){ GL_RGBA16F, width, height, .levels = kiln_full_levels(width, height) });
    kiln_image_copy(gl, color, behind);
    kiln_mipmaps_draw(gl, behind, 0, NULL);
    kiln_gl_bind(KILN_BEHIND_UNIT, behind.texture, gl->trilinear);
    return behind;
}

void kiln_run_blended(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_draw_list *list = &pass->draws;
    kiln_gl_image behind = KILN_NO_IMAGE;
    kiln_lighting_bind(gl, list);
    for (uint32_t first = 0, end = 1; first < list->count; first = end++) {
        const kiln_draw *draws = &gl->frame->draws.items[list->first];
        while (end < list->count && !draws[end].copies_behind)
            end++;
        if (draws[first].copies_behind) {
            kiln_pool_release(&gl->pool, behind);
            behind = copy_behind(gl, KILN_ATTACHED(gl, HDR));
        }
        target_scene(gl);
        draw_blended(gl, list, first, end);
    }
    kiln_pool_release(&gl->pool, behind);
}

void kiln_run_wireframe(kiln_gl *gl, const kiln_pass *pass)
{
    target_scene(gl);
    draw_blended(gl, &pass->draws, 0, pass->draws.count);
}

/* With no depth buffer to test against, so that flares can read it. */
void kiln_run_on_top(kiln_gl *gl, const kiln_pass *pass)
{
    kiln_gl_target(gl, &KILN_ATTACHED(gl, HDR), 1, KILN_NO_IMAGE);
    kiln_gl_bind(KILN_BEHIND_UNIT, KILN_ATTACHED(gl, SCENE_DEPTH).texture, gl->nearest);
    draw_blended(gl, &pass->draws, 0, pass->draws.count);
    glBindTextureUnit(KILN_BEHIND_UNIT, 0);
}
