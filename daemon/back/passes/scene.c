#include "gl/draw.h"
#include "gl/environment.h"
#include "gl/mipmap.h"
#include "passes.h"

/* The first draw from `first` on that has one of the features; the count if there is none. */
static uint32_t find_draw(const kiln_gl *gl, const kiln_pass *pass, uint32_t first, uint64_t features)
{
    while (first < pass->count && !(gl->frame->draws.items[pass->first + first].variant.features & features))
        first++;
    return first;
}

void kiln_lights_bind(kiln_gl *gl, const kiln_frame_view *view)
{
    kiln_gl_bind_range(gl, KILN_LIGHTS_UNIT, GL_RGBA32F, gl->stream, view->lights);
    kiln_gl_bind_range(gl, KILN_CELLS_UNIT, GL_R32UI, gl->stream, view->cells);
}

/* After the solid things, so that it is worked out only where they leave room. */
static void draw_sky(kiln_gl *gl, const kiln_frame_view *view)
{
    kiln_gl_bind(0, kiln_object_get(gl, view->environment)->image.texture, gl->around);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "scene/sky.frag" }))
        kiln_gl_fill(gl, NULL);
}

/* The stencil lets each sample be darkened once, however many triangles cover it. */
static void draw_planar_shadow(kiln_gl *gl, const kiln_frame_view *view)
{
    kiln_draws_begin(gl, &view->plane);
    glClearNamedFramebufferiv(gl->framebuffer, GL_STENCIL, 0, (GLint[]){ 0 });
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    glDepthMask(GL_FALSE);
    kiln_draws_issue(gl, &view->plane, 0, view->plane.count);
    glDisable(GL_STENCIL_TEST);
    kiln_draws_begin(gl, &view->scene);
}

/* A copy of what is drawn so far, with mipmaps, for glass to look through. */
static kiln_gl_image copy_behind(kiln_gl *gl, kiln_gl_image color)
{
    const uint32_t width = color.shape.width, height = color.shape.height;
    const kiln_gl_image behind = kiln_gl_acquire(
        gl, (kiln_image_shape){ GL_RGBA16F, width, height, .levels = kiln_full_levels(width, height) });
    glDisable(GL_BLEND);
    kiln_image_copy(gl, color, behind);
    kiln_mipmaps_draw(gl, behind, 0, NULL);
    glEnable(GL_BLEND);
    kiln_gl_bind(KILN_BEHIND_UNIT, behind.texture, gl->trilinear);
    return behind;
}

/* Lifted off their own surfaces, but hidden by any others. */
static void draw_wires(kiln_gl *gl, const kiln_frame_view *view)
{
    kiln_draws_begin(gl, &view->wires);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glEnable(GL_POLYGON_OFFSET_LINE);
    kiln_draws_issue(gl, &view->wires, 0, view->wires.count);
    glDisable(GL_POLYGON_OFFSET_LINE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

/* With no depth test, so that flares can read the depth. */
static void draw_late_sprites(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image color,
                              kiln_gl_image depth)
{
    kiln_gl_target(gl, &color, 1, KILN_NO_IMAGE);
    kiln_gl_bind(KILN_BEHIND_UNIT, depth.texture, gl->nearest);
    kiln_draws_issue(gl, &view->late, 0, view->late.count);
    glBindTextureUnit(KILN_BEHIND_UNIT, 0);
}

static void bind_surroundings(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image shadows)
{
    const uint64_t tabled = KILN_WITH(ENVIRONMENT) | KILN_WITH(SHEEN) | KILN_WITH(TRANSMISSION);
    if (find_draw(gl, &view->scene, 0, tabled) < view->scene.count ||
        find_draw(gl, &view->list.pass, 0, tabled) < view->list.pass.count)
        kiln_albedo_table_build(gl);
    kiln_gl_bind(KILN_TABLE_UNIT, gl->albedo_table.texture, gl->linear);
    kiln_gl_bind(KILN_ENVIRONMENT_UNIT, kiln_object_get(gl, view->environment)->radiance, gl->trilinear);
    kiln_gl_bind(KILN_IRRADIANCE_UNIT, kiln_object_get(gl, view->environment)->irradiance, gl->linear);
    kiln_gl_bind(KILN_SHADOW_UNIT, shadows.texture, gl->comparing);
}

kiln_gl_image kiln_pass_scene(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image shadows,
                              kiln_gl_image beyond)
{
    const kiln_pass *pass = &view->scene;
    bind_surroundings(gl, view, shadows);
    const kiln_gl_image listed = view->list.pass.count ? kiln_pass_list(gl, view) : KILN_NO_IMAGE;
    if (view->list.alone)
        return listed;

    const kiln_gl_image color = kiln_gl_acquire(
        gl, (kiln_image_shape){ GL_RGBA16F, view->width, view->height, .samples = view->samples });
    const GLenum depth_format = view->plane.count ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    const kiln_gl_image depth = kiln_gl_acquire(
        gl, (kiln_image_shape){ depth_format, view->width, view->height, .samples = view->samples });
    kiln_gl_target(gl, &color, 1, depth);
    kiln_gl_clear_depth(gl);
    kiln_draws_begin(gl, pass);
    kiln_draws_occlude(gl, pass);
    kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    if (listed.texture)
        kiln_pass_spread(gl, view, listed);
    kiln_pool_release(&gl->pool, listed);
    kiln_gl_bind(KILN_BEHIND_UNIT, beyond.texture, gl->nearest);
    kiln_draws_issue(gl, pass, 0, pass->solid);
    if (view->background == KILN_BACKGROUND_ENVIRONMENT)
        draw_sky(gl, view);

    glEnable(GL_BLEND);
    if (view->plane.count)
        draw_planar_shadow(gl, view);
    const uint32_t first_glass = find_draw(gl, pass, pass->solid, KILN_WITH(TRANSMISSION));
    kiln_draws_issue(gl, pass, pass->solid, first_glass);
    if (first_glass < pass->count) {
        const kiln_gl_image behind = copy_behind(gl, color);
        kiln_gl_target(gl, &color, 1, depth);
        kiln_draws_issue(gl, pass, first_glass, pass->count);
        kiln_pool_release(&gl->pool, behind);
    }
    if (view->wires.count)
        draw_wires(gl, view);
    kiln_draws_end();
    if (view->late.count)
        draw_late_sprites(gl, view, color, depth);
    glDisable(GL_BLEND);
    kiln_pool_release(&gl->pool, depth);
    return color;
}
