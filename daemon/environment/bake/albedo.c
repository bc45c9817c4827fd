/* albedo.c: the shaders' lobes integrated over the hemisphere, by the cosine of the view along x and the
 * roughness along y. The first and last texels are at exactly 0 and 1. */
#include "bake.h"
#include "sampling.h"

/* Enough of GLSL to compile the very lobes that the shaders use. */
#define min fmin
#define max fmax
#define clamp(x, least, most) min(max(x, least), most)
#define mix(a, b, t) ((a) + ((b) - (a)) * (t))
#include "constants.glsl"
#include "scene/brdf.glsl"

enum { SAMPLES = 256 };

/* What GGX returns per unit of f0, and of f90. */
static f4 ggx_sample(uint32_t index, f4 v, float alpha)
{
    const f4 h = kiln_sample_facet(index, kiln_sample_share(index, SAMPLES), alpha);
    const float vh = SATURATE(dot3(v, h)), nl = SATURATE(kiln_mirror(v, h)[2]), edge = schlick_weight(vh);
    return (f4){ 1 - edge, edge } * (2 * nl * vh / (h[2] * ggx_masking(nl, v[2], alpha)));
}

/* Sheen is broad, so its samples are spread evenly over the hemisphere. */
static float sheen_sample(uint32_t index, f4 v, float alpha)
{
    const f4 l = kiln_sample_direction(index, kiln_sample_share(index, SAMPLES));
    return sheen_lobe(l[2], v[2], normalize3(l + v)[2], fmaxf(alpha, 0.0049F)) * l[2] * 2 * (float)M_PI;
}

static f4 albedo(float nv, float alpha)
{
    const f4 v = { sqrtf(1 - nv * nv), 0, nv };
    f4 ggx = { 0 };
    float sheen = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        ggx += ggx_sample(i, v, alpha) / SAMPLES;
        sheen += sheen_sample(i, v, alpha) / SAMPLES;
    }
    return ggx / fmaxf(ggx[0] + ggx[1], 1) + (f4){ 0, 0, fminf(sheen, 1), 1 };
}

void kiln_albedo_table_draw(kiln_float_image table)
{
    for (uint32_t y = 0; y < table.height; y++)
        for (uint32_t x = 0; x < table.width; x++) {
            const float nv = fmaxf((float)x / (float)(table.width - 1), 0.01F);
            const float roughness = fmaxf((float)y / (float)(table.height - 1), LEAST_ROUGHNESS);
            table.texels[y * table.width + x] = albedo(nv, roughness * roughness);
        }
}
