#include "deform.h"

#define INLINE static inline __attribute__((always_inline))

/* What the loops below read, copied so that the compiler knows that their stores leave it alone. */
typedef struct {
    const float *vertices, *offsets;
    const kiln_influence *influences;
    const affine *bones;
    const kiln_active_morph *morphs;
    size_t stride, morph_stride, morph_count;
} deformer;

static deformer deformer_of(const mesh_resource *mesh, const kiln_part_pose *pose)
{
    return (deformer){ mesh->vertices.items,  mesh->morphs.items,     mesh->influences.items,
                       kiln_pose_bones(pose), kiln_pose_morphs(pose), mesh->stride,
                       mesh->morph_stride,    pose->morph_count };
}

/* Of one attribute, which is at `at` in a vertex and at `morph_at` in an offset. The fourth lane is rubbish.
 */
INLINE f4 morphed(const deformer *d, size_t vertex, size_t at, size_t morph_at, size_t morph_count)
{
    f4 value = load4(d->vertices + vertex * d->stride + at);
    for (size_t i = 0; i < morph_count; i++)
        value += load4(d->offsets + d->morphs[i].offset + vertex * d->morph_stride + morph_at) *
                 d->morphs[i].weight;
    return value;
}

INLINE affine blend(const deformer *d, size_t vertex, size_t count)
{
    const kiln_influence *own = d->influences + vertex * count;
    const affine *m = &d->bones[own->bone];
    affine sum = { m->x * own->weight, m->y * own->weight, m->z * own->weight, m->origin * own->weight };
#pragma GCC unroll 3
    for (size_t i = 1; i < count; i++) {
        const float weight = own[i].weight;
        m = &d->bones[own[i].bone];
        sum = (affine){ sum.x + m->x * weight, sum.y + m->y * weight, sum.z + m->z * weight,
                        sum.origin + m->origin * weight };
    }
    return sum;
}

INLINE void store_four(kiln_position_pack *pack, size_t lane, const f4 p[4])
{
    const f4 xy01 = __builtin_shufflevector(p[0], p[1], 0, 4, 1, 5),
             xy23 = __builtin_shufflevector(p[2], p[3], 0, 4, 1, 5);
    const f4 z01 = __builtin_shufflevector(p[0], p[1], 2, 6, 3, 7),
             z23 = __builtin_shufflevector(p[2], p[3], 2, 6, 3, 7);
    store4(pack->x + lane, __builtin_shufflevector(xy01, xy23, 0, 1, 4, 5));
    store4(pack->y + lane, __builtin_shufflevector(xy01, xy23, 2, 3, 6, 7));
    store4(pack->z + lane, __builtin_shufflevector(z01, z23, 0, 1, 4, 5));
}

INLINE void move_positions(deformer d, size_t count, size_t influences, size_t morphs,
                           kiln_position_pack *out)
{
    for (size_t first = 0; first < (count + KILN_LANES - 1) / KILN_LANES * KILN_LANES; first += 4) {
        f4 p[4];
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++) {
            const size_t vertex = KILN_MIN(first + lane, count - 1);
            p[lane] = morphed(&d, vertex, 0, 0, morphs);
            if (influences) {
                const affine skin = blend(&d, vertex, influences);
                p[lane] = affine_point(&skin, p[lane]);
            }
        }
        store_four(&out[first / KILN_LANES], first % KILN_LANES, p);
    }
}

/* The usual cases each get a loop with constant counts. */
KILN_HOT void kiln_deform_positions(const mesh_resource *mesh, const kiln_part_pose *pose,
                                    kiln_position_pack *out)
{
    const deformer d = deformer_of(mesh, pose);
    const size_t count = mesh->shape.vertex_count, influences = pose->skinned ? mesh->influence_count : 0;
    if (!influences && d.morph_count == 2)
        move_positions(d, count, 0, 2, out);
    else if (influences == 2 && !d.morph_count)
        move_positions(d, count, 2, 0, out);
    else if (influences == 4 && !d.morph_count)
        move_positions(d, count, 4, 0, out);
    else
        move_positions(d, count, influences, d.morph_count, out);
}

KILN_HOT void kiln_deform_frames(const mesh_resource *mesh, const kiln_part_pose *pose,
                                 const uint32_t *vertices, size_t count, uint32_t layout,
                                 kiln_vertex_frame *out)
{
    const bool tangents = layout >> KILN_TANGENTS & 1;
    const deformer d = deformer_of(mesh, pose);
    const size_t normal_at = mesh->offsets[KILN_NORMALS], tangent_at = mesh->offsets[KILN_TANGENTS];
    const size_t normal_morphs = d.morph_stride > 3 ? d.morph_count : 0,
                 tangent_morphs = d.morph_stride > 6 ? d.morph_count : 0;
    const size_t influences = pose->skinned ? mesh->influence_count : 0;
    for (size_t i = 0; i < count; i++) {
        f4 position = morphed(&d, vertices[i], 0, 0, d.morph_count), normal = { 0 }, tangent = { 0 };
        if (layout >> KILN_NORMALS & 1)
            normal = morphed(&d, vertices[i], normal_at, 3, normal_morphs);
        if (tangents)
            tangent = morphed(&d, vertices[i], tangent_at, 6, tangent_morphs);
        if (influences) {
            const affine skin = blend(&d, vertices[i], influences), cofactors = affine_cofactors(&skin);
            position = affine_point(&skin, position);
            normal = affine_direction(&cofactors, normal);
            tangent = tangents ? affine_direction(&skin, tangent) : tangent;
        }
        if (tangents)
            tangent[3] = d.vertices[vertices[i] * d.stride + tangent_at + 3];
        out[i] = (kiln_vertex_frame){ position, normal, tangent };
    }
}
