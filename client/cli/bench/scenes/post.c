/* post.c: tone mapping alone, on a generated picture of a town at dusk. The sun and the lit windows, a few
 * per cent of it, are too bright for any operator, so bloom has work to do all over it. */
#include "bench/scene.h"

#include <cglm/vec3.h>
#include <stdlib.h>

/* x and y are in picture heights, from the top left. */
static void paint_sky(float x, float y, vec3 color)
{
    const float from_sun = hypotf(x - 1.25F, y - 0.3F);
    const float glare = from_sun < 0.035F ? 4000 : 0.015F / (from_sun * from_sun);
    glm_vec3_lerp((vec3){ 0.1F, 0.2F, 0.6F }, (vec3){ 1.4F, 0.6F, 0.25F }, y / 0.7F, color);
    glm_vec3_muladds((vec3){ 1, 0.7F, 0.35F }, glare, color);
}

/* Returns false where there is no building. */
static bool paint_town(float x, float y, vec3 color)
{
    const float across = x * 40, down = y * 30; /* in windows */
    const uint32_t column = (uint32_t)across, storey = (uint32_t)down;
    float building[2], window[2];
    bench_scatter(column / 5, building);
    bench_scatter(column * column * 31 + storey * storey, window);
    if (down < floorf(11 + 11 * building[0]))
        return false;
    const bool lit = window[0] < 0.4F && fabsf(across - column - 0.5F) < 0.2F && down - storey > 0.5F;
    if (lit)
        glm_vec3_scale((vec3){ 1, 0.7F, 0.2F + 0.6F * building[1] }, 10 + 60 * window[1], color);
    else
        glm_vec3_scale((vec3){ 0.8F, 0.8F, 1 }, 0.02F + 0.05F * building[1], color);
    return true;
}

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    float(*pixels)[4] = malloc(sizeof *pixels * harness->width * harness->height);
    if (!pixels)
        return kiln_fail_memory(err);
    for (uint32_t row = 0; row < harness->height; row++)
        for (uint32_t column = 0; column < harness->width; column++) {
            const float x = 16 / 9.0F * column / harness->width, y = (float)row / harness->height;
            float *pixel = pixels[(size_t)row * harness->width + column];
            if (!paint_town(x, y, pixel))
                paint_sky(x, y, pixel);
            pixel[3] = 1;
        }
    const kiln_texture_desc *desc =
        KILN_DESC(kiln_texture_desc, .width = harness->width, .height = harness->height,
                  .format = KILN_FORMAT_RGBA32F, .flags = KILN_TEXTURE_NO_MIPMAPS, .pixels = pixels);
    const kiln_status status = kiln_texture_create(harness->client, desc, &harness->view.image, err);
    free(pixels);
    harness->sun.intensity = 0;
    return status;
}

const bench_scene bench_post = {
    "post",
    "An HDR image copied to 8 bits, then metered, tone mapped and bloomed",
    1280,
    720,
    .create = create,
    .steps = { { "copy", .settings = { "tone.operator=linear", "tone.auto_exposure=false" } },
               { "full", .settings = { "tone.operator=reinhard", "bloom.strength=0.15" } } },
    .relative = true,
};
