/* separate.c: sorts a builder's parts into those that share a space, and searches each space for duplicates.
 */
#include "separate.h"
#include "find.h"
#include "rebuild.h"

#include "material.h"
#include "mesh.h"

#include <stdlib.h>
#include <string.h>

/* Parts with equal keys lie in one space, stay so, and are drawn at the same time. */
typedef struct {
    float world[16], min_px, max_px;
    uint32_t moving_node;
} space_key;

typedef struct {
    space_key key;
    uint32_t part; /* counted from 0 */
    uint32_t mesh, material;
} member;

typedef KILN_ARRAY(member) member_array;

typedef struct {
    member *members;
    size_t count;
} space;

typedef KILN_ARRAY(space) space_array;

static int compare_members(const void *a, const void *b)
{
    const member *x = a, *y = b;
    const int order = memcmp(a, b, sizeof(space_key));
    return order ? order : (x->part > y->part) - (x->part < y->part);
}

/* Instances of the same parts compare equal, and are searched only once. */
static int compare_contents(const void *first, const void *second)
{
    const space *x = first, *y = second;
    for (size_t i = 0; i < KILN_MIN(x->count, y->count); i++) {
        const member *a = &x->members[i], *b = &y->members[i];
        if (a->mesh != b->mesh || a->material != b->material)
            return (a->mesh != b->mesh ? a->mesh < b->mesh : a->material < b->material) ? -1 : 1;
    }
    return (x->count > y->count) - (x->count < y->count);
}

/* What a game's script or shader draws is left as the game has it, and a clip names a material by its part.
 */
static void list_members(kiln_builder *builder, member_array *members)
{
    bool has_backs = false;
    for (uint32_t i = 0; i < builder->parts.count; i++) {
        const kiln_part *part = &builder->parts.items[i];
        const kiln_material_desc *shading = &kiln_builder_material_at(builder, part->material.id)->desc;
        if (kiln_builder_mesh_at(builder, part->mesh.id)->desc.primitive != KILN_PRIMITIVE_TRIANGLES ||
            kiln_builder_material_at(builder, part->material.id)->is_moving || shading->shader.id ||
            shading->alpha_mode > KILN_ALPHA_BLEND)
            continue;
        has_backs = has_backs || shading->flags & KILN_MATERIAL_DOUBLE_SIDED;
        const uint32_t node = part->first_bone ? 0 : part->node;
        member m = { { .min_px = part->min_px,
                       .max_px = part->max_px,
                       .moving_node = builder->clips.count ? node : 0 },
                     i,
                     part->mesh.id,
                     part->material.id };
        const mat4s world = kiln_builder_world(builder, node);
        for (int k = 0; k < 16; k++)
            m.key.world[k] = world.raw[k / 4][k % 4] + 0.0F; /* -0 becomes 0 */
        kiln_builder_append(builder, members, &m, 1);
    }
    if (!has_backs)
        members->count = 0;
}

static void list_spaces(kiln_builder *builder, const member_array *members, space_array *spaces)
{
    qsort(members->items, members->count, sizeof(member), compare_members);
    space *latest = NULL;
    kiln_array_for_each(member, m, members)
        if (latest && memcmp((char *)&m->key, (char *)&latest->members->key, sizeof m->key) == 0)
            latest->count++;
        else
            latest = kiln_builder_append(builder, spaces, (&(space){ m, 1 }), 1);
    if (spaces->count)
        qsort(spaces->items, spaces->count, sizeof(space), compare_contents);
}

static bool is_sliver(const kiln_mesh_desc *mesh, size_t triangle)
{
    vec3s p[3];
    kiln_mesh_load_triangle(mesh, triangle, p);
    const vec3s a = glms_vec3_sub(p[1], p[0]), b = glms_vec3_sub(p[2], p[0]);
    return glms_vec3_norm(glms_vec3_cross(a, b)) <= 1e-3F * fmaxf(glms_vec3_norm2(a), glms_vec3_norm2(b));
}

/* Which way a sliver faces is unsure and hardly matters, so no part is split for one. */
static void decide_slivers(const kiln_mesh_desc *mesh, uint8_t *actions)
{
    const size_t count = kiln_mesh_corners(mesh) / 3;
    bool has_others = false, keeps_any = false;
    for (size_t t = 0; t < count && !keeps_any; t++)
        if (!is_sliver(mesh, t)) {
            has_others = true;
            keeps_any = actions[t] == KILN_DUPLICATE_KEEP;
        }
    for (size_t t = 0; has_others && t < count; t++)
        if (actions[t] != KILN_DUPLICATE_DROP && is_sliver(mesh, t))
            actions[t] = keeps_any ? KILN_DUPLICATE_KEEP : KILN_DUPLICATE_FRONT_ONLY;
}

static uint32_t select_triangles(kiln_builder *builder, const member *m, const uint8_t *actions,
                                 kiln_duplicate_action action)
{
    kiln_mesh_desc mesh = kiln_builder_mesh_at(builder, m->mesh)->desc;
    size_t count = 0;
    for (size_t t = 0; t < kiln_mesh_corners(&mesh) / 3; t++)
        count += actions[t] == action ? 3 : 0;
    if (!count || count == kiln_mesh_corners(&mesh))
        return count ? m->mesh : 0;
    uint32_t *indices = kiln_builder_alloc(builder, count, sizeof *indices);
    for (size_t corner = 0, kept = 0; indices && kept < count; corner++)
        if (actions[corner / 3] == action)
            indices[kept++] = kiln_mesh_vertex(&mesh, corner);
    mesh.indices = indices;
    mesh.index_count = count;
    return kiln_builder_add_mesh(builder, mesh, m->material);
}

/* Says whether it found any. */
static bool search(kiln_builder *builder, const space *s, kiln_duplicate_meshes *meshes)
{
    kiln_part *parts = kiln_builder_scratch(builder, s->count, sizeof *parts);
    uint8_t **actions = kiln_builder_scratch(builder, s->count, sizeof *actions);
    bool has_duplicates = false;
    if (parts && actions) {
        for (size_t i = 0; i < s->count; i++)
            parts[i] = builder->parts.items[s->members[i].part];
        kiln_duplicates_find(builder, parts, s->count, actions);
    }
    for (size_t i = 0; actions && i < s->count; i++)
        if (actions[i]) {
            const member *m = &s->members[i];
            decide_slivers(&kiln_builder_mesh_at(builder, m->mesh)->desc, actions[i]);
            meshes[m->part].kept = select_triangles(builder, m, actions[i], KILN_DUPLICATE_KEEP);
            meshes[m->part].front_only = select_triangles(builder, m, actions[i], KILN_DUPLICATE_FRONT_ONLY);
            has_duplicates = true;
            free(actions[i]);
        }
    free(actions);
    free(parts);
    return has_duplicates;
}

static void search_and_rebuild(kiln_builder *builder, const space_array *spaces)
{
    const size_t count = builder->parts.count;
    kiln_duplicate_meshes *meshes = kiln_builder_scratch(builder, count, sizeof *meshes);
    if (!meshes)
        return;
    for (size_t i = 0; i < count; i++)
        meshes[i].kept = builder->parts.items[i].mesh.id;
    bool has_duplicates = false;
    kiln_array_for_each(const space, s, spaces)
        if (s == spaces->items || compare_contents(s - 1, s) != 0)
            has_duplicates = search(builder, s, meshes) || has_duplicates;
        else
            for (size_t i = 0; i < s->count; i++)
                meshes[s->members[i].part] = meshes[s[-1].members[i].part];
    if (has_duplicates)
        kiln_duplicates_rebuild_parts(builder, meshes);
    free(meshes);
}

void kiln_builder_separate_duplicate_faces(kiln_builder *builder)
{
    member_array members = { 0 };
    space_array spaces = { 0 };
    if (kiln_builder_ok(builder) && !builder->world.size) /* a map's cells refer to its parts as they are */
        list_members(builder, &members);
    if (members.count) {
        list_spaces(builder, &members, &spaces);
        search_and_rebuild(builder, &spaces);
    }
    kiln_array_finish(&members);
    kiln_array_finish(&spaces);
}
