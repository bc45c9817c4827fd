/* indirect.c: the passes that work out the indirect light at each pixel. shaders/rays/gathered.glsl says what
 * they sum, and where. */
#include "gl/draw.h"
#include "gl/environment.h"
#include "passes.h"

enum { RAY_MAPS_UNIT, RADIANCE_UNIT, GATHERED_UNIT, EXTRA_UNIT };
enum { SUM_LAYERS = 4, QUARTER_UNIFORM = 0, TURNS_UNIFORM = 0 };

void kiln_rays_bind(kiln_gl *gl, const kiln_pass *pass)
{
    kiln_gl_uniforms(gl, KILN_RAYS_BLOCK, pass->rays.uniforms, sizeof(kiln_ray_uniforms));
    kiln_gl_bind(RAY_MAPS_UNIT, KILN_ATTACHED(gl, RAY_MAPS).texture, gl->nearest_or_zero);
    kiln_gl_bind(RADIANCE_UNIT, KILN_ATTACHED(gl, RADIANCE).texture, gl->nearest);
}

static bool use(kiln_gl *gl, const kiln_pass *pass, const char *file, const char *defines)
{
    kiln_rays_bind(gl, pass);
    kiln_gl_uniforms(gl, KILN_VIEW_BLOCK, gl->view->uniforms, sizeof(kiln_view_uniforms));
    kiln_gl_bind(KILN_GUIDE_UNIT, KILN_ATTACHED(gl, GUIDE).texture, gl->nearest);
    return kiln_gl_use(gl, (kiln_program_key){ .file = file, .defines = defines });
}

static kiln_gl_image acquire(kiln_gl *gl, GLenum format)
{
    return kiln_gl_acquire(gl, (kiln_image_shape){ format, gl->view->width, .height = gl->view->height });
}

void kiln_run_guide(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_gl_image guide = KILN_ATTACHED(gl, GUIDE) = acquire(gl, GL_RGBA32UI),
                        depth = acquire(gl, GL_DEPTH_COMPONENT32F);
    kiln_gl_target(gl, &guide, 1, depth);
    glClearNamedFramebufferuiv(gl->framebuffer, GL_COLOR, 0, (GLuint[4]){ 0 });
    kiln_gl_clear_depth(gl);
    kiln_draws_run(gl, &pass->draws);
    kiln_pool_release(&gl->pool, depth);

    const kiln_gl_image sums = KILN_ATTACHED(gl, GATHERED) =
        kiln_gl_acquire(gl, (kiln_image_shape){ GL_RGBA32F, (gl->view->width + 1) & ~1U,
                                                (gl->view->height + 1) & ~1U, .layers = SUM_LAYERS });
    if (sums.texture)
        glClearTexImage(sums.texture, 0, GL_RGBA, GL_FLOAT, NULL);
}

/* Adds the program's outputs to the sums of the pixels in one quarter. */
static void add_to_quarter(kiln_gl *gl, uint32_t quarter, uint32_t first_layer)
{
    const kiln_gl_image sums = KILN_ATTACHED(gl, GATHERED);
    const kiln_rect covered = gl->view->covered;
    const int32_t x = (int32_t)(quarter % 2 * sums.shape.width / 2),
                  y = (int32_t)(quarter / 2 * sums.shape.height / 2);
    glUniform4i(QUARTER_UNIFORM, x, y, (GLint)quarter % 2, (GLint)quarter / 2);
    kiln_gl_target_layers(gl, sums, first_layer, SUM_LAYERS - first_layer);
    kiln_gl_fill_adding(gl, &(kiln_rect){ x + covered.x0 / 2, y + covered.y0 / 2, x + (covered.x1 + 1) / 2,
                                          y + (covered.y1 + 1) / 2 });
}

void kiln_run_occlusion(kiln_gl *gl, const kiln_pass *pass)
{
    for (uint32_t quarter = 0; quarter < 4 && use(gl, pass, "rays/occlusion.frag", NULL); quarter++)
        add_to_quarter(gl, quarter, SUM_LAYERS - 1);
}

void kiln_run_gather(kiln_gl *gl, const kiln_pass *pass)
{
    char defines[64];
    snprintf(defines, sizeof defines, "#define BOUNCES %s\n#define TRACED %s\n",
             KILN_BOOL(KILN_ATTACHED(gl, RADIANCE).texture),
             KILN_BOOL(gl->view->settings.indirect == KILN_INDIRECT_TRACED));
    if (use(gl, pass, "rays/gather.frag", defines))
        add_to_quarter(gl, pass->rays.step % 4, 0);
    kiln_watch_advanced(gl->watch);
}

/* Outside what is covered, the whole environment arrives. */
static void fill_light(kiln_gl *gl, const kiln_gl_image *images, size_t count)
{
    kiln_gl_target(gl, images, count, KILN_NO_IMAGE);
    for (size_t i = 0; i < count; i++)
        kiln_gl_clear(gl, (int)i, 0, 0, 0, 1);
    kiln_gl_fill(gl, &gl->view->covered);
}

void kiln_run_denoise(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_gl_image merged[] = { acquire(gl, GL_RGBA16F),
                                     KILN_ATTACHED(gl, SPECULAR) = acquire(gl, GL_RGBA16F),
                                     acquire(gl, GL_RG16F) };
    KILN_ATTACHED(gl, DIFFUSE) = acquire(gl, GL_RGBA16F);
    kiln_environment_bind(gl);
    kiln_gl_bind(KILN_REFLECTIONS_UNIT, KILN_ATTACHED(gl, REFLECTIONS).texture, gl->trilinear);
    kiln_gl_bind(GATHERED_UNIT, KILN_ATTACHED(gl, GATHERED).texture, gl->nearest);
    if (use(gl, pass, "rays/merge.frag",
            KILN_ATTACHED(gl, REFLECTIONS).texture ? "#define REFLECTIONS true\n"
                                                   : "#define REFLECTIONS false\n"))
        fill_light(gl, merged, KILN_LENGTH(merged));
    const kiln_gl_image diffuse[] = { merged[0], acquire(gl, GL_RGBA16F), KILN_ATTACHED(gl, DIFFUSE) };
    kiln_gl_bind(EXTRA_UNIT, merged[2].texture, gl->nearest);
    for (size_t turn = 0; turn < 2 && use(gl, pass, "rays/smooth.frag", NULL); turn++) {
        glUniform1f(TURNS_UNIFORM, (float)turn);
        kiln_gl_bind(GATHERED_UNIT, diffuse[turn].texture, gl->nearest);
        fill_light(gl, &diffuse[turn + 1], 1);
    }
    kiln_pool_release(&gl->pool, diffuse[0]);
    kiln_pool_release(&gl->pool, diffuse[1]);
    kiln_pool_release(&gl->pool, merged[2]);
}
