#include "textures.h"

#include <cglm/cglm.h>
#include <stb_perlin.h>
#include <stdlib.h>

typedef void painter(const void *subject, float u, float v, vec4 out);

/* In KILN_FORMAT_RGBA32F, or else as bytes. */
static kiln_status paint(kiln_client *client, kiln_texture_desc desc, painter *color_at, const void *subject,
                         kiln_texture *out, kiln_error *err)
{
    void *pixels = malloc(desc.width * desc.height * kiln_format_bytes(desc.format));
    if (!pixels)
        return kiln_fail_memory(err);
    for (uint32_t y = 0, i = 0; y < desc.height; y++) {
        for (uint32_t x = 0; x < desc.width; x++) {
            vec4 color = { 0, 0, 0, 1 };
            color_at(subject, (x + 0.5F) / desc.width, (y + 0.5F) / desc.height, color);
            for (int c = 0; c < 4; c++, i++) {
                if (desc.format == KILN_FORMAT_RGBA32F)
                    ((float *)pixels)[i] = color[c];
                else
                    ((uint8_t *)pixels)[i] = (uint8_t)lroundf(glm_clamp_zo(color[c]) * UINT8_MAX);
            }
        }
    }
    desc.size = sizeof desc;
    desc.pixels = pixels;
    const kiln_status status = kiln_texture_create(client, &desc, out, err);
    free(pixels);
    return status;
}

/* ---- Sky ---- */

/* The clouds lie on a level sheet, so they crowd into streaks towards the horizon. */
static float cloud_cover(const vec3 towards)
{
    const float distance = 1 / (towards[1] + 0.12F);
    const float noise =
        stb_perlin_fbm_noise3(towards[0] * distance * 0.6F, towards[2] * distance * 0.9F, 4.3F, 2, 0.5F, 4);
    return glm_smoothstep(0, 0.6F, noise) * glm_smoothstep(0.02F, 0.12F, towards[1]);
}

static void paint_sky(const void *subject, float u, float v, vec4 out)
{
    demo_sky sky = *(const demo_sky *)subject;
    const float around = (u - 0.5F) * 2 * GLM_PIf, down = v * GLM_PIf;
    vec3 towards = { sinf(down) * cosf(around), cosf(down), sinf(down) * sinf(around) };
    const float height = fmaxf(towards[1], 0), from_sun = 1 - glm_vec3_dot(towards, sky.sun);

    glm_vec3_lerp(sky.zenith, sky.horizon, expf(-height * 7), out);
    if (height > 0)
        glm_vec3_lerp(out, sky.cloud, cloud_cover(towards) * (0.3F + 0.6F * expf(-from_sun * 1.5F)), out);
    glm_vec3_muladds(sky.glow, expf(-from_sun * 3 - height * 12) + expf(-from_sun * 90), out);
    /* Ranges of hills, each lower and less hazy than the one behind. */
    for (int range = 0; range < 3 && height < 0.15F; range++) {
        const float ridge =
            0.045F - 0.018F * range +
            0.04F * stb_perlin_fbm_noise3(towards[0] * 4, towards[2] * 4, range * 1.7F + 0.4F, 2, 0.4F, 3);
        glm_vec3_lerp(out, sky.ground, 0.6F * glm_smoothstep(-0.004F, 0.004F, ridge - towards[1]), out);
    }
}

kiln_status demo_sky_create(kiln_client *client, const demo_sky *sky, kiln_environment *out, kiln_error *err)
{
    const kiln_texture_desc desc = { .width = 1024, .height = 512, .format = KILN_FORMAT_RGBA32F };
    kiln_texture panorama;
    KILN_TRY(paint(client, desc, paint_sky, sky, &panorama, err));
    KILN_TRY(
        kiln_environment_create(client, KILN_DESC(kiln_environment_desc, .panorama = panorama), out, err));
    return kiln_texture_destroy(client, panorama, err);
}

/* ---- Grain ---- */

enum { GRAIN_SIDE = 256 };

static float roughness_at(float u, float v)
{
    float sum = 0;
    for (int cells = 4; cells <= 64; cells *= 2)
        sum += stb_perlin_noise3(u * cells, v * cells, 0.5F, cells, cells, 0) / sqrtf(cells);
    return sum;
}

static void paint_mottle(const void *subject, float u, float v, vec4 out)
{
    (void)subject;
    glm_vec3_fill(out, 0.75F + 0.45F * roughness_at(u, v));
}

static void paint_bumps(const void *subject, float u, float v, vec4 out)
{
    (void)subject;
    const float step = 1.0F / GRAIN_SIDE, here = roughness_at(u, v);
    vec3 normal = { here - roughness_at(u + step, v), roughness_at(u, v + step) - here, 0.25F };
    glm_vec3_scale_as(normal, 0.5F, normal);
    glm_vec3_adds(normal, 0.5F, out);
}

kiln_status demo_grain_create(kiln_client *client, kiln_texture *mottle, kiln_texture *bumps, kiln_error *err)
{
    const kiln_texture_desc desc = { .width = GRAIN_SIDE, .height = GRAIN_SIDE, .format = KILN_FORMAT_RGBA8 };
    KILN_TRY(paint(client, desc, paint_mottle, NULL, mottle, err));
    return paint(client, desc, paint_bumps, NULL, bumps, err);
}
