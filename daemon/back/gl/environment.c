#include "environment.h"
#include "baked.h"
#include "driver_lock.h"
#include "filter.h"
#include "mipmap.h"
#include "thread_pool.h"

#include <stdlib.h>

enum { SUMMARY_SIDE = 256, SUN_SIDE = 2048, MOST_FILTER_THREADS = 16 };
enum { SIZE_UNIFORM, SUN_UNIFORM, CEILING_UNIFORM };

static kiln_gl_image upload(kiln_gl *gl, const kiln_float_image *from, uint32_t channels, const float *values)
{
    const bool is_grey = channels == 1, is_cube = from->faces == KILN_CUBE_FACES;
    const GLenum layout = is_grey ? GL_RED : GL_RGBA;
    const kiln_gl_image image =
        kiln_gl_image_create((kiln_image_shape){ is_grey ? GL_R32F : GL_RGBA32F, from->width, from->height,
                                                 .levels = from->levels, .is_cube = is_cube });
    if (!image.texture) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room for an environment");
        return image;
    }
    kiln_gl_swizzle(image);
    for (GLint level = 0; level < (GLint)from->levels; level++) {
        const GLsizei width = KILN_MAX(from->width >> level, 1), height = KILN_MAX(from->height >> level, 1);
        const float *first = values + channels * kiln_float_image_offset(from, level);
        if (is_cube)
            glTextureSubImage3D(image.texture, level, 0, 0, 0, width, height, KILN_CUBE_FACES, layout,
                                GL_FLOAT, first);
        else
            glTextureSubImage2D(image.texture, level, 0, 0, width, height, layout, GL_FLOAT, first);
    }
    return image;
}

static kiln_gl_image upload_baked(kiln_gl *gl, const kiln_baked_image *baked)
{
    return upload(gl, &baked->shape, baked->channels, baked->values);
}

/* The panorama as the background shows it or, in full floats, as the cube map is made from it. */
static kiln_gl_image copy_panorama(kiln_gl *gl, kiln_gl_image given, bool for_cube, kiln_sun without)
{
    const uint32_t width = given.shape.width, height = given.shape.height;
    const kiln_image_shape shape = { for_cube ? GL_RGBA32F : GL_RGBA16F, width, height,
                                     .levels = kiln_full_levels(width, height) };
    const kiln_gl_image copy = given.texture ? kiln_gl_image_create(shape) : KILN_NO_IMAGE;
    if (!copy.texture)
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room for a panorama of %ux%u", width,
                          height);
    if (!kiln_gl_use(gl, (kiln_program_key){ .file = "environment/copy.frag",
                                             .defines = for_cube ? "#define FOR_CUBE true\n"
                                                                 : "#define FOR_CUBE false\n" }))
        return copy;
    glUniform2f(SIZE_UNIFORM, (float)width, (float)height);
    glUniform4f(SUN_UNIFORM, without.direction[0], without.direction[1], without.direction[2],
                without.least_cosine);
    glUniform1f(CEILING_UNIFORM, without.ceiling);
    kiln_gl_bind(0, given.texture, gl->nearest);
    kiln_gl_target(gl, &copy, 1, KILN_NO_IMAGE);
    kiln_gl_fill(gl, NULL);
    kiln_mipmaps_draw(gl, copy, 0, NULL);
    return copy;
}

/* The first mipmap in which a side is small enough. */
static GLint finest_within(uint32_t side, uint32_t most)
{
    GLint level = 0;
    while (side >> level > most)
        level++;
    return level;
}

/* Of a mipmap, between two angles from the zenith. Its pixels may be NULL. */
static kiln_panorama read_rows(kiln_gl_image source, GLint level, float top_rad, float bottom_rad)
{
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

static kiln_filtered_sky filter_panorama(kiln_gl *gl, kiln_gl_image source)
{
    kiln_filtered_sky out = { 0 };
    if (gl->error->code)
        return out;
    const kiln_panorama panorama =
        read_rows(source, finest_within(source.shape.width, KILN_FILTERED_WIDTH), 0, (float)M_PI);
    const uint32_t threads = gl->device.software ? gl->device.threads : kiln_cpu_count();
    kiln_light_cubes cubes = { 0 };
    kiln_driver_unlock();
    const bool is_filtered =
        panorama.pixels && kiln_light_cubes_init(&cubes, &panorama, KILN_MIN(threads, MOST_FILTER_THREADS));
    kiln_driver_lock();
    if (is_filtered) {
        out.radiance = upload(gl, &cubes.radiance, 4, (const float *)cubes.radiance.texels).texture;
        out.irradiance = upload(gl, &cubes.irradiance, 4, (const float *)cubes.irradiance.texels).texture;
    } else {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
    }
    kiln_light_cubes_finish(&cubes);
    free(panorama.pixels);
    return out;
}

static kiln_sky *summarise(kiln_gl *gl, kiln_gl_image source)
{
    if (gl->error->code)
        return NULL;
    const uint32_t longer = KILN_MAX(source.shape.width, source.shape.height);
    const kiln_panorama whole = read_rows(source, finest_within(longer, SUMMARY_SIDE), 0, (float)M_PI);
    kiln_sky *sky = whole.pixels ? kiln_sky_create(whole) : NULL;
    free(whole.pixels);
    if (!sky) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
    } else if (sky->sun.least_cosine > 0) {
        const float drop = acosf(fminf(fmaxf(sky->sun.direction[1], -1), 1));
        const kiln_panorama band =
            read_rows(source, finest_within(longer, SUN_SIDE), drop - KILN_SUN_RAD, drop + KILN_SUN_RAD);
        if (band.pixels)
            kiln_sun_measure(&sky->sun, &band);
        free(band.pixels);
    }
    return sky;
}

static kiln_sky *load_studio(kiln_gl *gl, kiln_object *object)
{
    object->image = upload_baked(gl, &kiln_studio_panorama);
    object->whole.radiance = upload_baked(gl, &kiln_studio_radiance).texture;
    object->whole.irradiance = upload_baked(gl, &kiln_studio_irradiance).texture;
    kiln_sky *sky = malloc(sizeof *sky);
    if (sky)
        *sky = kiln_studio_sky;
    else
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
    return sky;
}

kiln_sky *kiln_environment_build(kiln_gl *gl, kiln_object *object, const kiln_gl_image *panorama)
{
    if (!panorama)
        return load_studio(gl, object);
    const kiln_sun none = { 0 };
    object->image = copy_panorama(gl, *panorama, false, none);
    const kiln_gl_image source = copy_panorama(gl, *panorama, true, none);
    object->whole = filter_panorama(gl, source);
    kiln_sky *sky = summarise(gl, source);
    object->sun = sky ? sky->sun : none;
    glDeleteTextures(1, &source.texture);
    return sky;
}

void kiln_environment_bind(kiln_gl *gl)
{
    kiln_object *object = kiln_object_get(gl, gl->view->environment);
    kiln_driver_lock_with(&object->lock);
    if (gl->view->without_sun && !object->sunless.radiance && !gl->error->code) {
        gl->pieces.pauses_barred++;
        const kiln_gl_image source = copy_panorama(gl, object->image, true, object->sun);
        object->sunless = filter_panorama(gl, source);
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
    if (!gl->albedo_table.texture)
        gl->albedo_table = upload_baked(gl, &kiln_albedo_table);
}
