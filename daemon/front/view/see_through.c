#include "see_through.h"
#include "sprites.h"

enum { PLANES_TRIED = 32 };
enum { MOST_COPIES = 8, MOST_AREAS = 64, MOST_NESTING = 4, MOST_PAIRS = 1 << 18 };

static f4 vertex_position(const mesh_resource *mesh, size_t vertex)
{
    return load3(&mesh->vertices.items[vertex * mesh->stride]);
}

/* By a sample of its faces. A flat mesh counts as convex. */
static bool is_convex(const mesh_resource *mesh)
{
    const size_t triangles = mesh->index_count / 3, tried = KILN_MIN(triangles, PLANES_TRIED);
    const float slack = 1e-3F * length3(box_half(mesh->bounds));
    for (size_t i = 0; i < tried; i++) {
        const size_t first = i * triangles / tried * 3;
        const f4 corner = kiln_mesh_corner(mesh, first);
        const f4 normal = normalize3(
            cross3(kiln_mesh_corner(mesh, first + 1) - corner, kiln_mesh_corner(mesh, first + 2) - corner));
        for (size_t vertex = 0; vertex < mesh->shape.vertex_count; vertex++)
            if (dot3(vertex_position(mesh, vertex) - corner, normal) > slack)
                return false;
    }
    return true;
}

bool kiln_item_overlaps_itself(const kiln_item *item)
{
    const uint64_t blending = KILN_WITH(BLENDED) | KILN_WITH(ADDED) | KILN_WITH(FILTERED);
    mesh_resource *mesh = item->mesh;
    if ((item->material->variant.features & blending) != KILN_WITH(BLENDED) || !item->entity ||
        item->spans.count || item->portal || mesh->shape.primitive != KILN_PRIMITIVE_TRIANGLES)
        return false;
    if (mesh->convex_as_of != mesh->edition) {
        mesh->is_convex = is_convex(mesh);
        mesh->convex_as_of = mesh->edition;
    }
    return !mesh->is_convex || kiln_pose_deforms(item->pose);
}

static f4 posed_position(const kiln_item *item, size_t vertex)
{
    const mesh_resource *mesh = item->mesh;
    const kiln_part_pose *pose = item->pose;
    f4 position = vertex_position(mesh, vertex), skinned = { 0 };
    for (size_t i = 0; i < pose->morph_count; i++) {
        const kiln_active_morph *morph = &kiln_pose_morphs(pose)[i];
        position += load3(&mesh->morphs.items[morph->offset + vertex * mesh->morph_stride]) * morph->weight;
    }
    for (size_t i = 0; pose->skinned && i < mesh->influence_count; i++) {
        const kiln_influence influence = mesh->influences.items[vertex * mesh->influence_count + i];
        skinned += affine_point(&kiln_pose_bones(pose)[influence.bone], position) * influence.weight;
    }
    return pose->skinned ? skinned : position;
}

bool kiln_item_sort_triangles(const kiln_item *item, const kiln_camera *camera, kiln_sorted_array *scratch,
                              kiln_frame *frame, size_t *offset)
{
    const uint32_t(*triangles)[3] = (const uint32_t(*)[3])item->mesh->indices.items;
    const size_t count = item->mesh->index_count / 3;
    kiln_array_clear(scratch);
    kiln_sorted *keys = kiln_array_grow(scratch, 2 * count);
    uint32_t(*out)[3] = kiln_frame_stream(frame, count * sizeof *out, offset);
    if (!keys || !out)
        return false;
    for (size_t i = 0; i < count; i++) {
        const f4 sum = posed_position(item, triangles[i][0]) + posed_position(item, triangles[i][1]) +
                       posed_position(item, triangles[i][2]);
        keys[i] = (kiln_sorted){ kiln_depth_key(dot3(affine_direction(&item->transform, sum), camera->back)),
                                 .item = i };
    }
    const kiln_sorted *order = kiln_sort(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        memcpy(out[i], triangles[order[i].item], sizeof *out);
    return true;
}

static bool is_glass(const kiln_item *item)
{
    return item->material->variant.features & KILN_WITH(TRANSMISSION) && !item->portal;
}

static bool is_see_through(const kiln_item *item)
{
    return item->material->variant.features & KILN_SEE_THROUGH && !item->portal;
}

/* By their boxes. A drink may stand a little proud of its glass, and a straw far more. */
static bool holds(const kiln_item *glass, const affine *into_glass, const kiln_item *thing)
{
    const affine placed = affine_times(into_glass, &thing->transform);
    const box outer = glass->pose->bounds;
    const f4 centre = affine_point(&placed, box_centre(thing->pose->bounds));
    return box_touches(outer, (box){ centre, centre }) &&
           length3(affine_direction(&placed, box_half(thing->pose->bounds))) < length3(box_half(outer));
}

/* Returns whether it moved any. */
static bool push_back_contents(const kiln_item *glass, kiln_item_array *items)
{
    affine into_glass;
    bool moved = false;
    if (!affine_invert(&glass->transform, &into_glass))
        return false;
    kiln_array_for_each(kiln_item, thing, items)
        if (thing != glass && thing->depth <= glass->depth && is_see_through(thing) &&
            holds(glass, &into_glass, thing)) {
            thing->depth = nextafterf(glass->depth, INFINITY);
            moved = true;
        }
    return moved;
}

void kiln_glass_nest(kiln_item_array *items)
{
    size_t pairs = 0;
    bool moved = true;
    for (size_t round = 0; moved && round < MOST_NESTING; round++) {
        moved = false;
        kiln_array_for_each(const kiln_item, item, items)
            if (is_glass(item) && (pairs += items->count) < MOST_PAIRS)
                moved |= push_back_contents(item, items);
    }
}

/* Across the image plane. It leaves out the rim, so that neighbours which barely touch do not count. */
static box screen_area(const kiln_item *item, const kiln_camera *camera)
{
    const affine frame = kiln_camera_frame(camera), to_view = affine_times(&frame, &item->transform);
    const box seen = box_transform(&to_view, item->pose->bounds);
    if (!camera->orthographic && seen.min[2] <= 0)
        return (box){ { -FLT_MAX, -FLT_MAX }, { FLT_MAX, FLT_MAX } };
    const f4 centre = box_centre(seen), half = box_half(seen) * 0.8F;
    const f4 scale = (f4){ 1, 1 } / (camera->orthographic ? 1 : centre[2]);
    return (box){ (centre - half) * scale, (centre + half) * scale };
}

void kiln_glass_mark_copies(kiln_item *items, const kiln_sorted *order, size_t count,
                            const kiln_camera *camera)
{
    box drawn[MOST_AREAS]; /* since the last copy */
    size_t areas = 0, copies = 0;
    for (size_t i = 0; i < count; i++) {
        kiln_item *item = &items[order[i].item];
        if (!copies ? !is_glass(item) : !is_see_through(item))
            continue;
        const box area = screen_area(item, camera);
        bool covers = !copies;
        for (size_t j = 0; j < KILN_MIN(areas, MOST_AREAS); j++)
            covers |= box_touches(area, drawn[j]);
        item->copies_behind = covers && is_glass(item) && copies < MOST_COPIES;
        copies += item->copies_behind;
        areas = item->copies_behind ? 0 : areas;
        box *slot = &drawn[areas % MOST_AREAS];
        *slot = areas++ < MOST_AREAS ? area : box_join(*slot, area);
    }
}
