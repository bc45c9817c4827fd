#include "iqm.h"

#include "game/animation.h"
#include "game/skin.h"
#include "readers.h"
#include "section.h"
#include "surface.h"

#include <string.h>

typedef struct {
    uint32_t name, material, first_vertex, vertex_count, first_triangle, triangle_count;
} iqm_mesh;

const char *iqm_name(const iqm_file *file, uint32_t offset)
{
    if (offset && offset >= file->text.size)
        kiln_builder_fail(file->builder, KILN_ERR_FILE,
                          "a name is at offset %u of the text, which has only %zu bytes", offset,
                          file->text.size);
    if (!kiln_builder_ok(file->builder) || !file->text.size)
        return "";
    return kiln_section_text(file->builder, (const char *)file->text.data + offset,
                             KILN_MIN(file->text.size - offset, 1024));
}

static iqm_file open_file(kiln_builder *builder, kiln_file content)
{
    static const char magic[] = "INTERQUAKEMODEL";
    iqm_file file = { builder, .bytes = { content.bytes, content.size } };
    if (memcmp(content.bytes, magic, KILN_MIN(content.size, sizeof magic)) != 0)
        kiln_builder_fail(builder, KILN_ERR_FILE, "it is not an IQM file: it does not start with %s", magic);
    const iqm_header *header = KILN_SECTION(iqm_header, builder, file.bytes, "the header", 0, 1);
    if (!header)
        return file;
    if (header->version < 1 || header->version > 2)
        kiln_builder_fail(builder, KILN_ERR_UNSUPPORTED, "it is IQM version %u; only 1 and 2 are read",
                          header->version);
    if (header->file_bytes > content.size)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the file is cut off: it has %zu of its %u bytes",
                          content.size, header->file_bytes);
    file.header = *header;
    file.text =
        kiln_section_bytes(builder, file.bytes, "the text", header->text.offset, header->text.count, 1);
    return file;
}

static kiln_skeletal_file read_take(kiln_builder *builder, kiln_file content)
{
    const iqm_file file = open_file(builder, content);
    return iqm_read_take(&file);
}

static void add_meshes(const iqm_file *file, const kiln_skin_file *skin, kiln_mesh_desc vertices)
{
    kiln_builder *builder = file->builder;
    const iqm_header *h = &file->header;
    const iqm_mesh *meshes =
        KILN_SECTION(iqm_mesh, builder, file->bytes, "the meshes", h->meshes.offset, h->meshes.count);
    const uint32_t *indices = kiln_section_items(builder, file->bytes, "the triangles", h->triangles.offset,
                                                 h->triangles.count, sizeof(uint32_t[3]));
    float *smooth =
        vertices.normals ? NULL : kiln_builder_alloc(builder, vertices.vertex_count, sizeof(vec3s));
    vertices.normals = smooth ? smooth : vertices.normals;
    kiln_surface_check_count(builder, h->meshes.count);
    for (uint32_t i = 0; i < h->meshes.count && kiln_builder_ok(builder); i++) {
        const iqm_mesh *mesh = &meshes[i];
        kiln_skeletal_surface surface = { .name = iqm_name(file, mesh->name) };
        surface.material = kiln_skin_file_shader(skin, surface.name, iqm_name(file, mesh->material));
        if ((uint64_t)mesh->first_triangle + mesh->triangle_count > h->triangles.count) {
            kiln_builder_fail(builder, KILN_ERR_FILE,
                              "mesh \"%s\" has %u triangles from triangle %u, but there are only %u",
                              surface.name, mesh->triangle_count, mesh->first_triangle, h->triangles.count);
            return;
        }
        surface.indices = indices + (size_t)3 * mesh->first_triangle;
        surface.triangle_count = mesh->triangle_count;
        if (kiln_surface_check(builder, &surface, vertices.vertex_count) && smooth)
            kiln_surface_smooth(builder, &surface, vertices.positions, smooth);
        kiln_surface_add(builder, &surface, vertices, 1);
    }
}

void kiln_iqm_read(kiln_builder *builder, kiln_file content, const kiln_asset_desc *desc)
{
    const kiln_skeletal_file_format format = { ".iqm", read_take };
    const iqm_file file = open_file(builder, content);
    kiln_skeletal_file anim = iqm_read_take(&file);
    /* The players of ioquake3's games have one long animation, which this file cuts up. */
    const bool is_player = anim.run_count == 1 && kiln_search_find_sibling(&builder->search, "animation.cfg");
    if (anim.has_mesh && (is_player || (anim.run_count && builder->rules.is_running)))
        anim.runs = kiln_animation_runs(builder, anim.frame_count, &anim.run_count);
    const kiln_skin_file skin = kiln_skin_file_read(builder, desc->variant);
    const uint32_t *nodes = kiln_skeletal_file_add(builder, &anim);
    if (anim.has_mesh && kiln_builder_ok(builder))
        add_meshes(&file, &skin, iqm_read_vertices(&file, nodes, anim.joint_count));
    if (anim.has_mesh || desc->animation_count)
        kiln_skeletal_file_add_animations(builder, &anim, nodes, desc, format);
    if (!anim.has_mesh && anim.run_count)
        kiln_skeletal_file_warn_no_mesh(builder, &anim, format);
    kiln_builder_turn_from_id(builder);
}
