#include "environment.h"
#include "mipmap.h"

enum {
    STUDIO_WIDTH = 512,
    LEAST_FACE = 64,
    LARGEST_FACE = 256,
    LAST_FACE = 8,
    FIRST_SAMPLES = 32,
    TABLE_SIDE = 32
};
enum { IRRADIANCE_FACE = 15 }; /* odd, so that walls and floors read one texel, not a blend of four */
enum { SIZE_UNIFORM, FACE_UNIFORM, LEVEL_UNIFORM, SAMPLES_UNIFORM };

static void draw_image(kiln_gl *gl, kiln_gl_image image, const char *file, const char *defines)
{
    if (!kiln_gl_use(gl, (kiln_program_key){ .file = file, .defines = defines }))
        return;

    glUniform2f(SIZE_UNIFORM, (float)image.shape.width, (float)image.shape.height);
    kiln_gl_target(gl, &image, 1, KILN_NO_IMAGE);
    kiln_gl_fill(gl, NULL);
}

static void draw_faces(kiln_gl *gl, GLuint cube, uint32_t face_size, GLint level)
{
    glUniform2f(SIZE_UNIFORM, (float)(face_size >> level), (float)(face_size >> level));
    for (GLint face = 0; face < 6; face++) {
        glUniform1i(FACE_UNIFORM, face);
        kiln_gl_target_layer(gl, GL_COLOR_ATTACHMENT0, cube, level, face, face_size >> level);
        kiln_gl_fill(gl, NULL);
    }
}

static GLuint make_cube(uint32_t face_size, uint32_t levels)
{
    GLuint cube;
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &cube);
    glTextureStorage2D(cube, (GLsizei)levels, GL_RGBA32F, (GLsizei)face_size, (GLsizei)face_size);
    return cube;
}

/* With no count of samples, every texel of a coarse mipmap is summed. */
static bool use_filter(kiln_gl *gl, GLuint sharp, float level, float last, GLint samples)
{
    const kiln_binding unfiltered = { .filter = KILN_FILTER_MIN_NEAREST | KILN_FILTER_MIP_NEAREST |
                                                KILN_FILTER_MAG_NEAREST };
    if (!kiln_gl_use(
            gl, (kiln_program_key){ .file = "environment/filter.frag",
                                    .defines = samples ? "#define WIDE false\n" : "#define WIDE true\n" }))
        return false;
    kiln_gl_bind(0, sharp, samples ? gl->trilinear : kiln_gl_sampler(gl, unfiltered));
    glUniform2f(LEVEL_UNIFORM, level, last);
    if (samples)
        glUniform1i(SAMPLES_UNIFORM, samples);
    return true;
}

static void filter_cube(kiln_gl *gl, kiln_object *object, GLuint sharp, uint32_t face_size)
{
    const GLint last = (GLint)kiln_full_levels(face_size / LAST_FACE, 1) - 1;
    object->radiance = make_cube(face_size, last + 1);
    object->irradiance = make_cube(IRRADIANCE_FACE, 1);
    glCopyImageSubData(sharp, GL_TEXTURE_CUBE_MAP, 0, 0, 0, 0, object->radiance, GL_TEXTURE_CUBE_MAP, 0, 0, 0,
                       0, (GLsizei)face_size, (GLsizei)face_size, 6);
    /* A wider lobe needs more samples, and its level has fewer texels to pay for them. */
    for (GLint level = 1, samples = FIRST_SAMPLES; level <= last; level++, samples *= 2)
        if (use_filter(gl, sharp, (float)level, (float)last, level + 1 < last ? samples : 0))
            draw_faces(gl, object->radiance, face_size, level);
    /* The lobe of roughness 1 is the cosine. */
    if (use_filter(gl, sharp, 1, 1, 0))
        draw_faces(gl, object->irradiance, IRRADIANCE_FACE, 0);
}

/* The panorama as the background shows it or, in full floats, as the cube map is made from it. */
static kiln_gl_image copy_panorama(kiln_gl *gl, const kiln_gl_image *given, bool for_cube)
{
    const uint32_t width = given ? given->shape.width : STUDIO_WIDTH,
                   height = given ? given->shape.height : STUDIO_WIDTH / 2;
    const kiln_image_shape shape = { for_cube ? GL_RGBA32F : GL_RGBA16F, width, height,
                                     .levels = kiln_full_levels(width, height) };
    const kiln_gl_image copy = !given || given->texture ? kiln_gl_image_create(shape) : KILN_NO_IMAGE;
    if (!copy.texture) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room for a panorama of %ux%u", width,
                          height);
        return copy;
    }
    kiln_gl_bind(0, given ? given->texture : 0, gl->nearest);
    if (given)
        draw_image(gl, copy, "environment/copy.frag",
                   for_cube ? "#define FOR_CUBE true\n" : "#define FOR_CUBE false\n");
    else
        draw_image(gl, copy, "environment/studio.frag", NULL);
    kiln_mipmaps_draw(gl, copy, 0, NULL);
    return copy;
}

void kiln_environment_build(kiln_gl *gl, kiln_object *object, const kiln_gl_image *panorama)
{
    object->image = copy_panorama(gl, panorama, false);
    const kiln_gl_image source = panorama ? copy_panorama(gl, panorama, true) : object->image;
    uint32_t face_size = LEAST_FACE;
    while (face_size < LARGEST_FACE && face_size * 4 < source.shape.width)
        face_size *= 2;
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "environment/cube.frag" })) {
        const GLuint sharp = make_cube(face_size, kiln_full_levels(face_size, 1));
        kiln_gl_bind(0, source.texture, gl->around);
        draw_faces(gl, sharp, face_size, 0);
        const kiln_image_shape face = { GL_RGBA32F, face_size, face_size,
                                        .levels = kiln_full_levels(face_size, 1) };
        for (GLuint layer = 0; layer < 6; layer++)
            kiln_mipmaps_draw(gl, (kiln_gl_image){ sharp, .shape = face }, layer, NULL);
        filter_cube(gl, object, sharp, face_size);
        glDeleteTextures(1, &sharp);
    }
    if (panorama)
        glDeleteTextures(1, &source.texture);
}

void kiln_albedo_table_build(kiln_gl *gl)
{
    if (gl->albedo_table.texture || gl->error->code)
        return;
    gl->albedo_table =
        kiln_gl_image_create((kiln_image_shape){ GL_RGBA32F, TABLE_SIDE, .height = TABLE_SIDE });
    draw_image(gl, gl->albedo_table, "environment/table.frag", NULL);
}
