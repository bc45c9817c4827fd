/* sky.c: sky boxes and cloud layers, worked out for each pixel from the way that the eye looks. */
#include "resolve.h"
#include "stages.h"

#include <string.h>

enum { FACES = 6, ACROSS = 3, MAX_SIDE_PX = 4096 };

/* Toward id's +X, +Y and +Z, and then away. */
static const char *const suffixes[FACES] = { "_rt", "_bk", "_up", "_lf", "_ft", "_dn" };

/* The clouds are on a sphere round a planet of this radius. */
static const float planet_radius = 4096;

static const char clouds[] =
    "vec2 clouds = acos(clamp(ray.xy * (sqrt(ray.z * ray.z + sky.x) - ray.z) * sky.y, -1.0, 1.0));";

/* On each face, x and y are to the right and down. The filter is kept half a texel from the next face. */
static const char box[] =
    "vec3 size = abs(ray), side = step(ray, vec3(0.0)), way = 1.0 - 2.0 * side;\n"
    "vec4 face = size.y > size.x ? vec4(ray.x * way.y, -ray.z, 1.0, side.y) : vec4(-ray.y * way.x, -ray.z, "
    "0.0, side.x);\n"
    "face = size.z > max(size.x, size.y) ? vec4(-ray.y, ray.x * way.z, 2.0, side.z) : face;\n"
    "uv = clamp(face.xy * (0.5 / max(max(size.x, size.y), size.z)), -sky.z, sky.z);\n"
    "uv = (uv + 0.5 + face.zw) / vec2(3.0, 2.0);";

void kiln_sky_write(kiln_glsl *glsl, const kiln_stage_stack *stack)
{
    const float radius = 1 + stack->script->cloud_height / planet_radius;
    kiln_glsl_line(glsl, "vec3 ray = -s.to_eye.%s, box = vec3(0.0);\nvec4 sky = %s;", kiln_glsl_id_axes(glsl),
                   kiln_glsl_numbers(glsl, radius * radius - 1, 1 / radius,
                                     0.5F - 0.5F / (float)KILN_MAX(stack->box_px, 1), 0));
    kiln_glsl_line(glsl, "%s", clouds);
    if (stack->box_sampler)
        kiln_glsl_line(glsl, "%s\nbox = %s * texture(%s, uv).rgb;", box, kiln_glsl_white(glsl),
                       stack->box_sampler);
}

static kiln_image read_face(kiln_builder *builder, const char *name, const char *suffix)
{
    const char *path = kiln_resolve_image(&builder->search, name, suffix);
    kiln_image image = { 0 };
    kiln_error problem = { 0 };
    if (path && kiln_builder_read_image(builder, path, &image, &problem) != KILN_OK)
        kiln_builder_warn(builder, "a side of the sky is left out: %s", problem.message);
    if (image.pixels && image.format != KILN_FORMAT_SRGBA8) {
        kiln_builder_warn(builder, "a side of the sky is left out: %s does not have 8-bit colours", path);
        kiln_image_finish(&image);
    }
    return image;
}

/* A smaller face, as the bottom often is, is stretched. */
static void place_face(const kiln_image *face, size_t index, kiln_image *atlas)
{
    const size_t side = atlas->width / ACROSS;
    for (size_t y = 0; face->pixels && y < side; y++) {
        const uint32_t *from = (const uint32_t *)face->pixels + y * face->height / side * face->width;
        uint32_t *to =
            (uint32_t *)atlas->pixels + (index / ACROSS * side + y) * atlas->width + index % ACROSS * side;
        for (size_t x = 0; x < side; x++)
            to[x] = from[x * face->width / side];
    }
}

kiln_texture kiln_sky_box(kiln_builder *builder, const char *name, uint32_t *side_px)
{
    kiln_image faces[FACES];
    uint32_t side = 0;
    for (size_t i = 0; i < FACES; i++) {
        faces[i] = read_face(builder, name, suffixes[i]);
        side = KILN_MIN(KILN_MAX(side, faces[i].width), MAX_SIDE_PX);
    }
    kiln_image atlas = { ACROSS * side, FACES / ACROSS * side, KILN_FORMAT_RGBA8, NULL };
    atlas.pixels =
        side ? kiln_builder_alloc(builder, (size_t)atlas.width * atlas.height, sizeof(uint32_t)) : NULL;
    for (size_t i = 0; i < FACES; i++) {
        if (atlas.pixels)
            place_face(&faces[i], i, &atlas);
        kiln_image_finish(&faces[i]);
    }
    *side_px = side;
    if (!side)
        kiln_builder_warn(builder, "a sky box is left out: %s_up and its other sides were not found", name);
    return atlas.pixels ? kiln_builder_add_pixels(builder, KILN_USAGE_LIGHT_MAP, name, atlas)
                        : (kiln_texture){ 0 };
}
