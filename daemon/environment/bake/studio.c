/* studio.c: the built-in environment: soft boxes in a grey room, neutral in colour. It lights a white matt
 * surface to about 1 from the front and above. */
#include "array.h"
#include "bake.h"
#include "sky.h"

/* A panel with round corners. */
typedef struct {
    f4 toward;
    float half_width, half_height; /* as tangents */
    float radiance;
} soft_box;

static const soft_box boxes[] = {
    { { -0.55F, 0.62F, 0.62F }, 0.34F, 0.26F, 7 },   /* key */
    { { 0.92F, 0.18F, 0.40F }, 0.24F, 0.42F, 2.2F }, /* fill */
    { { 0.45F, 0.42F, -0.80F }, 0.13F, 0.40F, 6 },   /* rim */
    { { -0.80F, 0.15F, -0.55F }, 0.22F, 0.34F, 2 },  /* side */
    { { 0.05F, 1, -0.1F }, 0.45F, 0.30F, 1.2F },     /* top */
};

static float smoothstep(float from, float to, float x)
{
    const float t = fminf(fmaxf((x - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

static float box_radiance(const soft_box *panel, f4 direction)
{
    const f4 forward = normalize3(panel->toward), right = normalize3(cross3(forward, (f4){ 0, 1, 0 }));
    const f4 place = (f4){ dot3(direction, right), dot3(direction, cross3(right, forward)) } /
                     fmaxf(dot3(direction, forward), 1e-3F);
    const f4 outside = abs4(place) - (f4){ panel->half_width, panel->half_height } + (f4){ 0.08F, 0.08F };
    return panel->radiance * (1 - smoothstep(0.05F, 0.11F, length3(max4(outside, (f4){ 0 }))));
}

static float radiance(f4 direction)
{
    float sum = 0.22F + 0.2F * smoothstep(-0.25F, 0.05F, direction[1]) + 0.12F * direction[1];
    for (size_t i = 0; i < KILN_LENGTH(boxes); i++)
        sum += box_radiance(&boxes[i], direction);
    return sum;
}

void kiln_studio_draw(kiln_float_image panorama)
{
    for (uint32_t y = 0; y < panorama.height; y++)
        for (uint32_t x = 0; x < panorama.width; x++) {
            const float grey = radiance(kiln_panorama_direction(((float)x + 0.5F) / (float)panorama.width,
                                                                ((float)y + 0.5F) / (float)panorama.height));
            panorama.texels[y * panorama.width + x] = (f4){ grey, grey, grey, 1 };
        }
}
