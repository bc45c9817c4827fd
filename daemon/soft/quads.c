#include "quads.h"
#include "chain.h"
#include "vector.h"

enum { AHEAD = 12 };

#define SLIVER_PX 1e-4F

/* One triangle's corners, with the second and the third as differences from the first. */
typedef struct {
    f4 normal[3], tangent[3], uv[3], color[3]; /* the normal's last lane is the depth; uv is there twice */
    f4 origin;                                 /* the first corner's x and y, in pixels */
    f4 at, across, down; /* from there: the weights of the other two, over w; and in the third lane, 1 / w */
} corners;

static inline void subtract_first(f4 values[3])
{
    values[1] -= values[0];
    values[2] -= values[0];
}

static inline f4 blend(const f4 values[3], f4 weights)
{
    return values[0] + values[1] * weights[0] + values[2] * weights[1];
}

#define HAS(attribute) (layout >> KILN_##attribute & 1)

/* The back of a face has its normal and its tangent reversed, and a mesh with no normals is flat. */
static inline __attribute__((always_inline)) void read_corners(const kiln_soft_geometry *geometry,
                                                               const kiln_draw *draw, uint32_t layout,
                                                               const uint32_t *indices, corners *c)
{
    const f4 *places = &geometry->places.items[draw->first_point];
    const f4 p = places[indices[0]], q = places[indices[1]], r = places[indices[2]], to_q = q - p,
             to_r = r - p;
    /* A sliver that only snapping has made wide enough to cover a sample is shaded as its first corner. */
    const float area = to_q[0] * to_r[1] - to_r[0] * to_q[1],
                per_area = fabsf(area) > SLIVER_PX ? 1 / area : 0;
    const f4 for_q = (f4){ q[2], 0, to_q[2] } * per_area, for_r = (f4){ 0, r[2], to_r[2] } * per_area;
    c->origin = p;
    c->at = (f4){ 0, 0, p[2] };
    c->across = for_q * to_r[1] - for_r * to_q[1];
    c->down = for_r * to_q[0] - for_q * to_r[0];

    const uint32_t tangent = 3 + 3 * HAS(NORMALS), uv = tangent + 4 * HAS(TANGENTS),
                   color = uv + 2 * HAS(UV0);
    const float *vertices = (const float *)kiln_buffer_at(&geometry->vertices, draw->vertices), *v[3];
    for (size_t i = 0; i < 3; i++)
        v[i] = vertices + (size_t)indices[i] * (color + 4 * HAS(COLORS));
    const float side = area > 0 && draw->variant.features & KILN_WITH(DOUBLE_SIDED) ? -1 : 1;
    const f4 flat = HAS(NORMALS) ? (f4){ 0 }
                                 : normalize3(cross3(normalize3(load3(v[1]) - load3(v[0])),
                                                     normalize3(load3(v[2]) - load3(v[0]))));
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        c->normal[i] = (HAS(NORMALS) ? load4(v[i] + 3) : flat) * side;
        c->normal[i][3] = places[indices[i]][3];
        c->tangent[i] = HAS(TANGENTS) ? load4(v[i] + tangent) * side : (f4){ 0 };
        c->uv[i] = HAS(UV0) ? (f4){ v[i][uv], v[i][uv + 1], v[i][uv], v[i][uv + 1] } : (f4){ 0 };
        c->color[i] = HAS(COLORS) ? load4(v[i] + color) : (f4){ 0 };
    }
    subtract_first(c->normal);
    subtract_first(c->tangent);
    subtract_first(c->uv);
    subtract_first(c->color);
}

/* Four numbers from -1 to 1, as 16 bits each. */
static inline void pack(void *out, f4 v)
{
#ifdef __SSE2__
    const __m128i whole = _mm_cvtps_epi32(v * 32767);
    _mm_storel_epi64(out, _mm_packs_epi32(whole, whole));
#else
    for (size_t i = 0; i < 4; i++)
        ((int16_t *)out)[i] = (int16_t)lrintf(fminf(fmaxf(v[i], -1), 1) * 32767);
#endif
}

/* About eighths of a mipmap level, from the longer of the two steps through a texture. */
static inline uint32_t level_of(f4 steps)
{
    const f4 squares = steps * steps;
    const f4 sums = { squares[0] + squares[1], squares[2] + squares[3] };
    return (uint32_t)KILN_MAX(((i4)sums)[0], ((i4)sums)[1]) >> 21 & (KILN_MIP_STEPS - 1);
}

/* Where a slot is in the buffer's image, counting row by row. */
static inline uint32_t texel_of(uint32_t slot, uint32_t shift)
{
    const uint32_t row = (1U << shift) - 1;
    return (slot & ~(2 * row + 1)) | (slot >> 1 & 1) << shift | (slot >> 1 & row & ~1U) | (slot & 1);
}

static inline size_t first_sample(const kiln_quad_writer *l, uint32_t x, uint32_t y, uint32_t samples)
{
    return ((size_t)(y - l->rect.y0) * (l->rect.x1 - l->rect.x0) + x - l->rect.x0) * samples;
}

/* Asks for the memory of a pixel, and of the one below, before it is needed. */
static inline void fetch_pixel(const kiln_quad_writer *l, const kiln_raster *raster, uint32_t x, uint32_t y)
{
    const uintptr_t row_bytes = (size_t)(l->rect.x1 - l->rect.x0) * raster->samples * sizeof *l->slots,
                    slot = (uintptr_t)l->slots + first_sample(l, x, y, raster->samples) * sizeof *l->slots;
    __builtin_prefetch(kiln_raster_block(raster, x, y));
    __builtin_prefetch(kiln_raster_block(raster, x, y) + (size_t)raster->columns * raster->samples);
    __builtin_prefetch((const void *)slot);
    __builtin_prefetch((const void *)(slot + row_bytes));
}

static inline __attribute__((always_inline)) uint32_t write_draw(kiln_quad_writer l, const kiln_draw *draw,
                                                                 uint32_t layout, uint32_t samples)
{
    kiln_raster raster = l.raster;
    raster.samples = samples;
    const uint32_t *chains = l.chains, *indices = &l.geometry->indices.items[draw->indices];
    const size_t triangles = draw->index_count / 3;
    const size_t stride = kiln_pixel_texels(layout);
    uint32_t open[KILN_MIP_STEPS] = { 0 },
             used = 0; /* the next slot of each level's quad, and after all quads */
    for (size_t i = 0; i < triangles; i++) {
        const uint32_t later = chains[KILN_MIN(i + AHEAD, triangles - 1)];
        fetch_pixel(&l, &raster, kiln_link_x(later), kiln_link_y(later));
        if (!chains[i])
            continue;
        corners c;
        read_corners(l.geometry, draw, layout, indices + 3 * i, &c);
        const f4 q_steps = __builtin_shufflevector(c.across, c.down, 0, 0, 4, 4),
                 r_steps = __builtin_shufflevector(c.across, c.down, 1, 1, 5, 5),
                 w_steps = __builtin_shufflevector(c.across, c.down, 2, 2, 6, 6);
        const f4 uv_steps = c.uv[1] * q_steps + c.uv[2] * r_steps;
        uint32_t *next = &open[HAS(UV0) ? level_of(uv_steps / c.at[2]) : 0], slot = *next;
        for (uint32_t link = chains[i]; link;) {
            const uint32_t x = kiln_link_x(link), y = kiln_link_y(link),
                           mask = samples > 1 ? kiln_link_samples(link) : 1, sample = __builtin_ctz(mask);
            const kiln_block *block = kiln_raster_block(&raster, x, y);
            link = block[sample].triangle[kiln_raster_lane(x, y)];
            const uint32_t fresh = slot % 4 == 0;
            slot = fresh ? used : slot;
            used += 4 * fresh;

            const f4 over_w = c.at + c.across * ((float)(int32_t)x - c.origin[0]) +
                              c.down * ((float)(int32_t)y - c.origin[1]);
            const float w = 1 / over_w[2];
            const f4 weights = over_w * w, uv = blend(c.uv, weights);
            /* The middle may lie outside the triangle, where a normal would be wild. */
            const f4 shifted =
                over_w + (c.across * (float)kiln_sample_x[sample] + c.down * (float)kiln_sample_y[sample]) /
                             (float)KILN_SUBPIXELS;
            const f4 inside = mask == (1U << samples) - 1 ? weights : shifted / shifted[2];
            f4 *quad = (f4 *)l.texels + slot / 4 * (4 * stride + HAS(UV0));
            char *out = (char *)(quad + slot % 4 * stride);
            memcpy(out, &(uint32_t){ y << 16 | x }, 4);
            memcpy(out + 4, &(float){ blend(c.normal, weights)[3] }, 4);
            pack(out + 8, blend(c.normal, inside));
            if (HAS(UV0))
                memcpy(out + 16, &uv, 8);
            if (HAS(TANGENTS))
                pack(out + 24, blend(c.tangent, inside));
            if (HAS(COLORS))
                store4((float *)out + 4 * (stride - 1), blend(c.color, weights));
            if (HAS(UV0))
                quad[4 * stride] = (uv_steps - (uv - c.uv[0]) * w_steps) * w;

            const size_t first = first_sample(&l, x, y, samples);
            for (uint32_t left = mask; left; left &= left - 1) {
                const uint32_t s = __builtin_ctz(left);
                l.slots[first + s] = texel_of(l.first_slot + slot, l.shift);
                if (l.depths)
                    l.depths[first + s] = block[s].z[kiln_raster_lane(x, y)];
            }
            slot++;
        }
        *next = slot;
    }
    return used;
}

/* The commonest layouts get code of their own. */
KILN_HOT uint32_t kiln_quads_write(const kiln_quad_writer *writer, const kiln_draw *draw)
{
    enum {
        SHAPED = 1 << KILN_POSITIONS | 1 << KILN_NORMALS,
        TEXTURED = SHAPED | 1 << KILN_UV0,
        BUMPED = TEXTURED | 1 << KILN_TANGENTS
    };
    if (writer->raster.samples > 1)
        return write_draw(*writer, draw, draw->layout, 4);
    switch (draw->layout) {
    case SHAPED: return write_draw(*writer, draw, SHAPED, 1);
    case TEXTURED: return write_draw(*writer, draw, TEXTURED, 1);
    case BUMPED: return write_draw(*writer, draw, BUMPED, 1);
    default: return write_draw(*writer, draw, draw->layout, 1);
    }
}
