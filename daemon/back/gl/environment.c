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
enum { SUMMARY_SIDE = 256, SUN_SIDE = 2048 };
enum { SIZE_UNIFORM, FACE_UNIFORM, LEVEL_UNIFORM, SAMPLES_UNIFORM, SUN_UNIFORM, CEILING_UNIFORM };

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

static void filter_cube(kiln_gl *gl, kiln_filtered_sky *out, GLuint sharp, uint32_t face_size)
{
    const GLint last = (GLint)kiln_full_levels(face_size / LAST_FACE, 1) - 1;
    out->radiance = make_cube(face_size, last + 1);
    out->irradiance = make_cube(IRRADIANCE_FACE, 1);
    glCopyImageSubData(sharp, GL_TEXTURE_CUBE_MAP, 0, 0, 0, 0, out->radiance, GL_TEXTURE_CUBE_MAP, 0, 0, 0, 0,
                       (GLsizei)face_size, (GLsizei)face_size, 6);
    /* A wider lobe needs more samples, and its level has fewer texels to pay for them. */
    for (GLint level = 1, samples = FIRST_SAMPLES; level <= last; level++, samples *= 2)
        if (use_filter(gl, sharp, (float)level, (float)last, level + 1 < last ? samples : 0))
            draw_faces(gl, out->radiance, face_size, level);
    /* The lobe of roughness 1 is the cosine. */
    if (use_filter(gl, sharp, 1, 1, 0))
        draw_faces(gl, out->irradiance, IRRADIANCE_FACE, 0);
}

static void draw_copy(kiln_gl *gl, kiln_gl_image copy, bool for_cube, kiln_sun without)
{
    const char *file = "environment/copy.frag",
               *defines = for_cube ? "#define FOR_CUBE true\n" : "#define FOR_CUBE false\n";
    if (!kiln_gl_use(gl, (kiln_program_key){ .file = file, .defines = defines }))
        return;
    glUniform4f(SUN_UNIFORM, without.direction[0], without.direction[1], without.direction[2],
                without.least_cosine);
    glUniform1f(CEILING_UNIFORM, without.ceiling);
    draw_image(gl, copy, file, defines);
}

/* The panorama as the background shows it or, in full floats, as the cube map is made from it. */
static kiln_gl_image copy_panorama(kiln_gl *gl, const kiln_gl_image *given, bool for_cube, kiln_sun without)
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
        draw_copy(gl, copy, for_cube, without);
    else
        draw_image(gl, copy, "environment/studio.frag", NULL);
    kiln_mipmaps_draw(gl, copy, 0, NULL);
    return copy;
}

static void filter_panorama(kiln_gl *gl, kiln_gl_image source, kiln_filtered_sky *out)
{
    uint32_t face_size = LEAST_FACE;
    while (face_size < LARGEST_FACE && face_size * 4 < source.shape.width)
        face_size *= 2;
    if (!kiln_gl_use(gl, (kiln_program_key){ .file = "environment/cube.frag" }))
        return;
    const GLuint sharp = make_cube(face_size, kiln_full_levels(face_size, 1));
    kiln_gl_bind(0, source.texture, gl->around);
    draw_faces(gl, sharp, face_size, 0);
    const kiln_image_shape face = { GL_RGBA32F, face_size, face_size,
                                    .levels = kiln_full_levels(face_size, 1) };
    for (GLuint layer = 0; layer < 6; layer++)
        kiln_mipmaps_draw(gl, (kiln_gl_image){ sharp, .shape = face }, layer, NULL);
    filter_cube(gl, out, sharp, face_size);
    glDeleteTextures(1, &sharp);
}

/* Of the finest mipmap that is small enough, between two angles from the zenith. Its pixels may be NULL. */
static kiln_panorama read_rows(kiln_gl_image source, uint32_t most_side, float top_rad, float bottom_rad)
{
    GLint level = 0;
    while (KILN_MAX(source.shape.width, source.shape.height) >> level > most_side)
        level++;
    kiln_panorama p = { .width = KILN_MAX(source.shape.width >> level, 1),
                        .height = KILN_MAX(source.shape.height >> level, 1) };
    p.first_row = (uint32_t)(fmaxf(top_rad / (float)M_PI, 0) * (float)p.height);
    p.rows = KILN_MIN((uint32_t)(bottom_rad / (float)M_PI * (float)p.height) + 1, p.height) - p.first_row;
    const size_t bytes = sizeof(f4) * p.width * p.rows;
    if ((p.pixels = calloc(1, bytes)))
        glGetTextureSubImage(source.texture, level, 0, (GLint)p.first_row, 0, (GLsizei)p.width,
                             (GLsizei)p.rows, 1, GL_RGBA, GL_FLOAT, (GLsizei)bytes, p.pixels);
    return p;
}

static kiln_sky *summarise(kiln_gl *gl, kiln_gl_image source)
{
    if (gl->error->code)
        return NULL;
    const kiln_panorama whole = read_rows(source, SUMMARY_SIDE, 0, (float)M_PI);
    kiln_sky *sky = whole.pixels ? kiln_sky_create(whole) : NULL;
    free(whole.pixels);
    if (!sky) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
    } else if (sky->sun.least_cosine > 0) {
        const float drop = acosf(fminf(fmaxf(sky->sun.direction[1], -1), 1));
        const kiln_panorama band = read_rows(source, SUN_SIDE, drop - KILN_SUN_RAD, drop + KILN_SUN_RAD);
        if (band.pixels)
            kiln_sun_measure(&sky->sun, &band);
        free(band.pixels);
    }
    return sky;
}

kiln_sky *kiln_environment_build(kiln_gl *gl, kiln_object *object, const kiln_gl_image *panorama)
{
    const kiln_sun none = { 0 };
    object->image = copy_panorama(gl, panorama, false, none);
    const kiln_gl_image source = panorama ? copy_panorama(gl, panorama, true, none) : object->image;
    filter_panorama(gl, source, &object->whole);
    kiln_sky *sky = summarise(gl, source);
    object->sun = sky ? sky->sun : none;
    if (panorama)
        glDeleteTextures(1, &source.texture);
    return sky;
}

void kiln_environment_bind(kiln_gl *gl)
{
    kiln_object *object = kiln_object_get(gl, gl->view->environment);
    pthread_mutex_lock(&object->lock);
    if (gl->view->without_sun && !object->sunless.radiance && !gl->error->code) {
        gl->pieces.pauses_barred++;
        const kiln_gl_image source = copy_panorama(gl, &object->image, true, object->sun);
        filter_panorama(gl, source, &object->sunless);
        glDeleteTextures(1, &source.texture);
        gl->pieces.pauses_barred--;
        glFlush();
    }
    pthread_mutex_unlock(&object->lock);
    const kiln_filtered_sky *maps = gl->view->without_sun ? &object->sunless : &object->whole;
    kiln_gl_bind(KILN_ENVIRONMENT_UNIT, maps->radiance, gl->trilinear);
    kiln_gl_bind(KILN_IRRADIANCE_UNIT, maps->irradiance, gl->linear);
}

void kiln_albedo_table_build(kiln_gl *gl)
{
    if (gl->albedo_table.texture || gl->error->code)
        return;
    gl->albedo_table =
        kiln_gl_image_create((kiln_image_shape){ GL_RGBA32F, TABLE_SIDE, .height = TABLE_SIDE });
    gl->pieces.pauses_barred++;
    draw_image(gl, gl->albedo_table, "environment/table.frag", NULL);
    gl->pieces.pauses_barred--;
}
