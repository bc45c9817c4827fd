/* particles.c: a fountain of sprites, all moving and all in view, so that every frame sorts them afresh. */
#include "bench/scene.h"

#include <stdlib.h>

enum { PARTICLES = 50000, CYCLE = 8, LIFE_FRAMES = 24 };

/* The nth of a repeating stream that is thrown up and falls back. Sparks add light, and the rest is smoke. */
static kiln_sprite particle(uint32_t n, uint32_t frame)
{
    float aim[2];
    bench_scatter(n, aim);
    const float age = fmodf(n * 0.618034F + (float)frame / LIFE_FRAMES, 1), turn = 2 * (float)M_PI * aim[0];
    const float out_m = 5 * sqrtf(aim[1]) * age, up_m = (24 - 12 * aim[1]) * age * (1 - age) - 3;
    kiln_sprite sprite = { .position = { out_m * cosf(turn), up_m, out_m * sinf(turn) },
                           .rotation_rad = turn,
                           .size = { 0.06F },
                           .color = { 0.1F, 0.1F, 0.1F, 0.5F } };
    if (n % 2) {
        sprite.flags = KILN_SPRITE_ADDITIVE;
        sprite.color[0] = 4 * (1 - age);
        sprite.color[1] = sprite.color[0] * (1 - age) / 3;
    }
    return sprite;
}

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    kiln_sprite *sprite = harness->state = calloc((size_t)CYCLE * PARTICLES, sizeof *sprite);
    if (!sprite)
        return kiln_fail_memory(err);
    for (uint32_t frame = 0; frame < CYCLE; frame++)
        for (uint32_t n = 0; n < PARTICLES; n++)
            *sprite++ = particle(n, frame);
    bench_harness_look_from(harness, 0, 0, 13);
    return KILN_OK;
}

static kiln_status advance(bench_harness *harness, uint32_t frame, kiln_error *err)
{
    (void)err;
    const kiln_sprite *sprites = harness->state;
    kiln_frame_add_sprites(harness->client, sprites + (size_t)(frame % CYCLE) * PARTICLES, PARTICLES,
                           sizeof *sprites);
    return KILN_OK;
}

const bench_scene bench_particles = {
    "particles", "50,000 sprites, each moved every frame", 640, 480, .create = create, .advance = advance,
};
