#include "filter.h"
#include "array.h"
#include "cube.h"
#include "environment/levels.glsl"
#include "panorama.h"
#include "sampling.h"
#include "thread_pool.h"

enum { LEAST_SIDE = 64, LARGEST_SIDE = 256, LAST_SIDE = 8, COARSE_SIDE = 16 };
enum { IRRADIANCE_SIDE = 15 }; /* odd, so that walls and floors read one texel, not a blend of four */
enum { FIRST_SAMPLES = 32, MOST_SAMPLES = 128, COARSE_TEXELS = KILN_CUBE_FACES * COARSE_SIDE * COARSE_SIDE };

/* ---- Filling a level of a cube map ---- */

/* Gives the light of the texel whose middle is at `place` in the frame of its face. The fourth lane has the
 * sum of the weights. */
typedef f4 texel_function(const void *input, const affine *face, f4 place);

typedef struct {
    kiln_float_image level;
    texel_function *function;
    const void *input;
} fill_job;

static void fill_row(void *context, uint32_t row)
{
    const fill_job *job = context;
    const uint32_t side = job->level.width;
    const affine face = kiln_cube_face_frame(side, row / side);
    for (uint32_t x = 0; x < side; x++) {
        const f4 sum =
            job->function(job->input, &face, (f4){ (float)x + 0.5F, (float)(row % side) + 0.5F, 1 });
        job->level.texels[row * side + x] = sum / sum[3];
    }
}

static void fill(kiln_thread_pool *pool, kiln_float_image level, texel_function *function, const void *input)
{
    kiln_thread_pool_run(pool, fill_row, &(fill_job){ level, function, input }, level.faces * level.height);
}

/* ---- A mirror: four taps a texel, so that a sun of one pixel keeps its light ---- */

static f4 project(const void *panorama, const affine *face, f4 place)
{
    const kiln_directions taps = { place[0] + (f4){ -1, 1, -1, 1 } / 4,
                                   place[1] + (f4){ -1, -1, 1, 1 } / 4,
                                   { 1, 1, 1, 1 } };
    return kiln_panorama_sum(panorama, kiln_directions_turn(face, taps));
}

/* ---- A narrow lobe: each sample reads the mipmap whose texels are as large as its share of the lobe
 * (Krivanek and Colbert 2008), so that a few samples see all of the light ---- */

typedef struct {
    const kiln_bordered_cube *cube;
    uint32_t samples;
    kiln_cube_reads reads[MOST_SAMPLES / 4]; /* about +Z */
} narrow_lobe;

static kiln_cube_reads four_samples(const narrow_lobe *lobe, uint32_t first, float alpha)
{
    const float a2 = alpha * alpha, side = (float)lobe->cube->side;
    const float texel_angle = 4 * (float)M_PI / (KILN_CUBE_FACES * side * side);
    kiln_directions d;
    f4 level;
    for (uint32_t i = 0; i < 4; i++) {
        /* Only the facets within 45 degrees reflect light from above the surface. */
        const f4 facet =
            kiln_sample_facet(first + i, kiln_sample_share(first + i, lobe->samples) / (1 + a2), alpha);
        const float spread = facet[2] * facet[2] * (a2 - 1) + 1;
        const float density = a2 * (1 + a2) / (4 * (float)M_PI * spread * spread);
        level[i] = fminf(fmaxf(1 - log2f((float)lobe->samples * density * texel_angle) / 2, 0), log2f(side));
        const f4 toward = kiln_mirror((f4){ 0, 0, 1 }, facet);
        d.x[i] = toward[0];
        d.y[i] = toward[1];
        d.z[i] = toward[2];
    }
    const i4 finer = WHOLE4(level), coarser = finer + ((level > FLOAT4(finer)) & 1);
    const f4 coarseness = level - FLOAT4(finer);
    return (kiln_cube_reads){ d,
                              { kiln_bordered_cube_levels(lobe->cube, finer),
                                kiln_bordered_cube_levels(lobe->cube, coarser) },
                              { d.z * (1 - coarseness), d.z * coarseness } };
}

static narrow_lobe narrow_lobe_of(const kiln_bordered_cube *cube, float alpha, uint32_t samples)
{
    narrow_lobe lobe = { cube, .samples = samples };
    for (uint32_t i = 0; i < samples; i += 4)
        lobe.reads[i / 4] = four_samples(&lobe, i, alpha);
    return lobe;
}

static f4 sample_lobe(const void *input, const affine *face, f4 place)
{
    const narrow_lobe *lobe = input;
    const f4 n = normalize3(affine_direction(face, place));
    const f4 t = normalize3(cross3(fabsf(n[1]) < 0.999F ? (f4){ 0, 1, 0 } : (f4){ 1, 0, 0 }, n));
    return kiln_bordered_cube_sum(lobe->cube, &(affine){ t, cross3(n, t), n, { 0 } }, lobe->reads,
                                  lobe->samples / 4);
}

/* ---- A wide lobe, which that would blur too much: every texel of a coarse mipmap ---- */

typedef struct {
    float alpha;
    struct {
        f4 direction, light; /* the second is weighted by its solid angle */
    } texels[COARSE_TEXELS];
} wide_lobe;

static void list_coarse_texels(wide_lobe *lobe, const kiln_float_image *sharp)
{
    const f4 *light = kiln_float_image_level(sharp, __builtin_ctz(sharp->width / COARSE_SIDE)).texels;
    for (uint32_t i = 0; i < COARSE_TEXELS; i++) {
        const uint32_t row = i / COARSE_SIDE;
        const affine face = kiln_cube_face_frame(COARSE_SIDE, row / COARSE_SIDE);
        const f4 point = affine_direction(
            &face, (f4){ (float)(i % COARSE_SIDE) + 0.5F, (float)(row % COARSE_SIDE) + 0.5F, 1 });
        const float nearness = 1 / length3(point);
        lobe->texels[i].direction = point * nearness;
        lobe->texels[i].light = light[i] * (nearness * nearness * nearness);
    }
}

static f4 sum_lobe(const void *input, const affine *face, f4 place)
{
    const wide_lobe *lobe = input;
    const f4 n = normalize3(affine_direction(face, place));
    f4 sum = { 0 };
    for (size_t i = 0; i < COARSE_TEXELS; i++) {
        const float nl = dot3(n, lobe->texels[i].direction);
        const float spread = (1 + nl) / 2 * (lobe->alpha * lobe->alpha - 1) + 1;
        if (nl > 0)
            sum += lobe->texels[i].light * (nl / (spread * spread));
    }
    return sum;
}

/* ---- The whole ---- */

static bool blur(kiln_thread_pool *pool, const kiln_float_image *sharp, kiln_light_cubes *cubes)
{
    kiln_bordered_cube bordered;
    if (!kiln_bordered_cube_init(&bordered, sharp))
        return false;
    const uint32_t last = cubes->radiance.levels - 1;
    wide_lobe wide;
    list_coarse_texels(&wide, sharp);
    memcpy(cubes->radiance.texels, sharp->texels, sizeof(f4) * kiln_float_image_offset(sharp, 1));
    for (uint32_t i = 1; i <= last; i++) {
        const kiln_float_image level = kiln_float_image_level(&cubes->radiance, i);
        const float roughness = (float)ROUGHNESS_OF_LEVEL((double)i, last), alpha = roughness * roughness;
        if (level.width > COARSE_SIDE) {
            /* A wider lobe needs more samples, and its level has fewer texels to pay for them. */
            const narrow_lobe narrow = narrow_lobe_of(&bordered, alpha, FIRST_SAMPLES << (i - 1));
            fill(pool, level, sample_lobe, &narrow);
        } else {
            wide.alpha = alpha;
            fill(pool, level, sum_lobe, &wide);
        }
    }
    wide.alpha = 1; /* whose lobe is the cosine */
    fill(pool, cubes->irradiance, sum_lobe, &wide);
    kiln_bordered_cube_finish(&bordered);
    return true;
}

static kiln_float_image cube_shape(uint32_t side, uint32_t last_side)
{
    return (kiln_float_image){ side, side, KILN_CUBE_FACES, .levels = __builtin_ctz(side / last_side) + 1 };
}

bool kiln_light_cubes_init(kiln_light_cubes *cubes, const kiln_panorama *panorama, uint32_t threads)
{
    uint32_t side = LEAST_SIDE;
    while (side < LARGEST_SIDE && side * 4 < panorama->width)
        side *= 2;
    kiln_float_image sharp = cube_shape(side, 1);
    *cubes = (kiln_light_cubes){ cube_shape(side, LAST_SIDE), cube_shape(IRRADIANCE_SIDE, IRRADIANCE_SIDE) };
    bool has_memory = kiln_float_image_init(&sharp) && kiln_float_image_init(&cubes->radiance) &&
                      kiln_float_image_init(&cubes->irradiance);
    if (has_memory) {
        kiln_thread_pool pool;
        kiln_thread_pool_init(&pool, "kilnd-filter", KILN_MAX(threads, 1) - 1);
        fill(&pool, sharp, project, panorama);
        kiln_float_image_make_mipmaps(&sharp);
        has_memory = blur(&pool, &sharp, cubes);
        kiln_thread_pool_finish(&pool);
    }
    kiln_float_image_finish(&sharp);
    return has_memory;
}

void kiln_light_cubes_finish(kiln_light_cubes *cubes)
{
    kiln_float_image_finish(&cubes->radiance);
    kiln_float_image_finish(&cubes->irradiance);
}
