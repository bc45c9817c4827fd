/* probes.c: the passes that capture a scene's light. */
#include "gl/draw.h"
#include "gl/environment.h"
#include "gl/mipmap.h"
#include "passes.h"

enum { SURFELS_IMAGE, COUNT_IMAGE, RADIANCE_IMAGE };
enum { SURFEL_LAYERS = 6, STORING_COUNTER = 5, COUNTERS = 8 }; /* as shaders/rays/surfel.glsl has them */
enum { SIZE_UNIFORM, FACE_UNIFORM };

static const kiln_image_shape radiance_shape = { GL_R32UI, 6 * KILN_GRID_SIDE,
                                                 .height = KILN_GRID_SIDE * KILN_GRID_SIDE };

/* Until they are drawn into, they may have any shape, or none. */
void kiln_run_recall(kiln_gl *gl, const kiln_pass *pass)
{
    for (uint32_t set = pass->uses.writes; set; set &= set - 1) {
        kiln_gl_image *image = kiln_gl_attachment(gl, __builtin_ctz(set));
        *image = *kiln_kept_image(gl, __builtin_ctz(set));
        image->is_kept = true;
    }
}

/* The attachment's image, which is made if it has none of that shape: for the target to keep, if it was
 * recalled. */
static kiln_gl_image image_for(kiln_gl *gl, kiln_attachment attachment, kiln_image_shape shape)
{
    kiln_gl_image *image = kiln_gl_attachment(gl, attachment);
    if (image->texture && memcmp(&image->shape, &shape, sizeof shape) == 0)
        return *image;
    if (!image->is_kept)
        return *image = kiln_gl_acquire(gl, shape);
    kiln_gl_image *kept = kiln_kept_image(gl, attachment);
    glDeleteTextures(1, &kept->texture);
    *image = *kept = kiln_gl_image_create(shape);
    image->is_kept = true;
    if (!image->texture)
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room for the scene's light");
    return *image;
}

/* Every surface is drawn, hidden or not, and blending keeps the greatest values. */
void kiln_run_ray_map(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_frame_attachment *array =
        &gl->frame->attachments.items[gl->view->attachments[KILN_ATTACHMENT_RAY_MAPS] - 1];
    const kiln_gl_image maps =
        image_for(gl, KILN_ATTACHMENT_RAY_MAPS,
                  (kiln_image_shape){ GL_RGBA16, array->side, array->side, .layers = array->layers });
    if (!maps.texture)
        return;
    kiln_gl_target_layers(gl, maps, pass->layer, 2);
    kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    kiln_gl_clear(gl, 1, 0, 0, 0, 0);
    glEnable(GL_BLEND);
    glBlendEquation(GL_MAX);
    kiln_draws_run(gl, &pass->draws);
    glBlendEquation(GL_FUNC_ADD);
    glDisable(GL_BLEND);
}

static void bind_surfels(kiln_gl *gl)
{
    glBindImageTexture(SURFELS_IMAGE, KILN_ATTACHED(gl, SURFELS).texture, 0, GL_TRUE, 0, GL_READ_WRITE,
                       GL_RGBA32F);
    glBindImageTexture(COUNT_IMAGE, KILN_ATTACHED(gl, SURFEL_COUNT).texture, 0, GL_FALSE, 0, GL_READ_WRITE,
                       GL_R32UI);
}

static void unbind_images(void)
{
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                    GL_TEXTURE_UPDATE_BARRIER_BIT);
    glBindImageTextures(0, RADIANCE_IMAGE + 1, NULL);
}

/* The fragments add themselves to the list, and the image that they are drawn into is of no use. */
void kiln_run_surfels(kiln_gl *gl, const kiln_pass *pass)
{
    const bool is_first = !KILN_ATTACHED(gl, SURFEL_COUNT).texture;
    image_for(gl, KILN_ATTACHMENT_SURFELS,
              (kiln_image_shape){ GL_RGBA32F, KILN_SURFEL_SIDE, KILN_SURFEL_SIDE, .layers = SURFEL_LAYERS });
    const kiln_gl_image count =
        image_for(gl, KILN_ATTACHMENT_SURFEL_COUNT, (kiln_image_shape){ GL_R32UI, COUNTERS, .height = 1 });
    const kiln_gl_image unused =
        kiln_gl_acquire(gl, (kiln_image_shape){ GL_R8, gl->view->width, .height = gl->view->height });
    if (!gl->error->code) {
        if (is_first)
            glTextureSubImage2D(count.texture, 0, 0, 0, COUNTERS, 1, GL_RED_INTEGER, GL_UNSIGNED_INT,
                                (GLuint[COUNTERS]){ 0, 0, 1, 1 });
        glTextureSubImage2D(count.texture, 0, STORING_COUNTER, 0, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT,
                            &(GLuint){ pass->stores });
        kiln_lighting_bind(gl, &pass->draws);
        kiln_gl_target(gl, &unused, 1, KILN_NO_IMAGE);
        bind_surfels(gl);
        kiln_draws_run(gl, &pass->draws);
        unbind_images();
    }
    kiln_pool_release(&gl->pool, unused);
}

/* Without the count ever coming to the CPU. */
static void prepare_dispatch(kiln_gl *gl)
{
    if (!gl->dispatch) {
        glCreateBuffers(1, &gl->dispatch);
        glNamedBufferStorage(gl->dispatch, sizeof(GLuint[COUNTERS]), NULL, 0);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, gl->dispatch);
    glGetTextureImage(KILN_ATTACHED(gl, SURFEL_COUNT).texture, 0, GL_RED_INTEGER, GL_UNSIGNED_INT,
                      sizeof(GLuint[COUNTERS]), NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, gl->dispatch);
}

/* The surfels gather light from the grid, and then fill it anew. */
void kiln_run_bounce(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_gl_image radiance = image_for(gl, KILN_ATTACHMENT_RADIANCE, radiance_shape);
    if (!pass->rays.step)
        prepare_dispatch(gl);
    for (int fills = 0; fills < 2; fills++) {
        if (!kiln_gl_use(gl, (kiln_program_key){ .file = fills ? "rays/fill.comp" : "rays/bounce.comp" }))
            return;
        if (fills || !pass->rays.step)
            glClearTexImage(radiance.texture, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
        kiln_rays_bind(gl, pass);
        bind_surfels(gl);
        if (fills)
            glBindImageTexture(RADIANCE_IMAGE, radiance.texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
        kiln_pieces_spend(gl, gl->pieces.most_ns);
        glDispatchComputeIndirect(sizeof(GLuint));
        unbind_images();
    }
}

void kiln_run_reflection(kiln_gl *gl, const kiln_pass *pass)
{
    const uint32_t side = gl->view->width;
    const kiln_gl_image cube =
        image_for(gl, KILN_ATTACHMENT_REFLECTIONS,
                  (kiln_image_shape){ GL_RGBA16F, side, side, .levels = kiln_full_levels(side, side),
                                      .is_cube = true });
    const kiln_gl_image scene = KILN_ATTACHED(gl, HDR);
    kiln_environment_bind(gl);
    if (!kiln_post_use(gl,
                       (kiln_post_program){ "rays/reflection.frag",
                                            scene.texture ? "#define EMPTY false\n" : "#define EMPTY true\n",
                                            .source = scene }))
        return;
    glUniform2f(SIZE_UNIFORM, (float)side, (float)side);
    glUniform1i(FACE_UNIFORM, (GLint)pass->layer);
    kiln_gl_target_layer(gl, GL_COLOR_ATTACHMENT0, cube.texture, 0, (GLint)pass->layer, side);
    kiln_gl_fill(gl, NULL);
    kiln_mipmaps_draw(gl, cube, pass->layer, NULL);
}
