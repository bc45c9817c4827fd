#include "primitive.h"

#include "accessor.h"
#include "json.h"
#include "mesh.h"

#include <stdio.h>
#include <string.h>

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };

static void decode_draco(kiln_gltf_primitive *primitive, const json_t *extension)
{
    kiln_gltf *gltf = primitive->gltf;
    kiln_gltf_require(gltf, extension, "bufferView");
    primitive->draco_ids =
        kiln_gltf_object(gltf, kiln_gltf_require(gltf, extension, "attributes"), "attributes");
    const kiln_gltf_item view = kiln_gltf_ref(gltf, extension, "bufferView", KILN_GLTF_BUFFER_VIEWS);
    const kiln_bytes bytes = kiln_gltf_view_bytes(gltf, view);
    primitive->draco = bytes.data ? kiln_draco_decode(bytes.data, bytes.size) : NULL;
    if (primitive->draco)
        primitive->vertex_count = kiln_draco_vertex_count(primitive->draco);
    else
        kiln_gltf_fail(gltf, extension, NULL, "has compressed data that is broken");
}

void kiln_gltf_primitive_init(kiln_gltf_primitive *primitive, kiln_gltf *gltf, const json_t *json)
{
    *primitive = (kiln_gltf_primitive){ .gltf = gltf, .json = json };
    primitive->attributes = kiln_gltf_object(gltf, kiln_gltf_require(gltf, json, "attributes"), "attributes");
    const kiln_gltf_item positions =
        kiln_gltf_ref(gltf, primitive->attributes, "POSITION", KILN_GLTF_ACCESSORS);
    primitive->vertex_count = kiln_gltf_accessor_count(gltf, positions);
    const json_t *draco = kiln_gltf_extension(gltf, json, "KHR_draco_mesh_compression");
    if (draco)
        decode_draco(primitive, draco);
}

void kiln_gltf_primitive_finish(kiln_gltf_primitive *primitive)
{
    kiln_draco_destroy(primitive->draco);
}

static const float *draco_attribute(const kiln_gltf_primitive *primitive, const char *name,
                                    kiln_gltf_item accessor, kiln_gltf_shape shape)
{
    kiln_gltf *gltf = primitive->gltf;
    const uint32_t id = kiln_gltf_integer(gltf, primitive->draco_ids, name, 0);
    float *values =
        kiln_builder_alloc(gltf->builder, primitive->vertex_count, shape.components * sizeof *values);
    if (!values || !kiln_draco_copy_attribute(primitive->draco, id, shape.components, values)) {
        kiln_gltf_fail(gltf, primitive->draco_ids, name, "is %u, which the compressed data lacks", id);
        return NULL;
    }
    kiln_gltf_normalize(gltf, accessor, values, primitive->vertex_count, shape);
    return values;
}

const float *kiln_gltf_attribute(const kiln_gltf_primitive *primitive, const char *name, uint32_t components)
{
    const kiln_gltf_item accessor =
        kiln_gltf_ref(primitive->gltf, primitive->attributes, name, KILN_GLTF_ACCESSORS);
    kiln_gltf_shape shape = { .components = components, .may_lack_last = strcmp(name, "COLOR_0") == 0 };
    if (accessor.json && json_object_get(primitive->draco_ids, name))
        return draco_attribute(primitive, name, accessor, shape);
    shape.least_count = primitive->vertex_count;
    return kiln_gltf_floats(primitive->gltf, accessor, shape);
}

kiln_gltf_name kiln_gltf_set_name(const char *stem, uint32_t set)
{
    kiln_gltf_name name;
    snprintf(name.text, sizeof name.text, "%s_%u", stem, set);
    return name;
}

/* Which of the file's `count` corners comes at a place in the list. */
static size_t listed_corner(size_t mode, size_t place, size_t count)
{
    const size_t triangle = place / 3, corner = place % 3;
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    if (mode == TRIANGLE_STRIP) /* every other triangle is turned over, so that all face one way */
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    return (place + 1) / 2 % count;
}

static void unroll(kiln_builder *builder, kiln_mesh_desc *mesh, size_t mode)
{
    const size_t count = kiln_mesh_corners(mesh);
    size_t listed = 0;
    if (mode < TRIANGLES && count >= 2)
        listed = 2 * (count - (mode == LINE_STRIP));
    else if (mode > TRIANGLES && count >= 3)
        listed = 3 * (count - 2);
    uint32_t *indices = kiln_builder_alloc(builder, listed, sizeof *indices);
    for (size_t i = 0; indices && i < listed; i++)
        indices[i] = kiln_mesh_vertex(mesh, listed_corner(mode, i, count));
    mesh->indices = indices;
    mesh->index_count = listed;
}

static void read_draco_triangles(const kiln_gltf_primitive *primitive, kiln_mesh_desc *mesh)
{
    const size_t count = kiln_draco_index_count(primitive->draco);
    uint32_t *indices = kiln_builder_alloc(primitive->gltf->builder, count, sizeof *indices);
    if (indices)
        kiln_draco_copy_indices(primitive->draco, indices);
    mesh->indices = indices;
    mesh->index_count = count;
}

void kiln_gltf_read_topology(const kiln_gltf_primitive *primitive, kiln_mesh_desc *mesh)
{
    kiln_gltf *gltf = primitive->gltf;
    if (primitive->draco) {
        read_draco_triangles(primitive, mesh);
        return;
    }
    const size_t mode = kiln_gltf_integer(gltf, primitive->json, "mode", TRIANGLES);
    if (mode > TRIANGLE_FAN)
        kiln_gltf_fail(gltf, primitive->json, "mode", "is %zu, and must be 0 to 6", mode);
    if (mode < TRIANGLES)
        mesh->primitive = mode == POINTS ? KILN_PRIMITIVE_POINTS : KILN_PRIMITIVE_LINES;
    const kiln_gltf_item indices = kiln_gltf_ref(gltf, primitive->json, "indices", KILN_GLTF_ACCESSORS);
    mesh->indices = kiln_gltf_indices(gltf, indices);
    mesh->index_count = kiln_gltf_accessor_count(gltf, indices);
    if (mode != POINTS && mode != LINES && mode != TRIANGLES)
        unroll(gltf->builder, mesh, mode);
}
