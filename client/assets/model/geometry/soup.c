#include "soup.h"

#include "mesh.h"

#include <string.h>

void kiln_soup_add_corner(kiln_builder *builder, kiln_soup *soup, uint32_t vertex, const float *uv,
                          const float *color)
{
    kiln_builder_append(builder, &soup->vertices, &vertex, 1);
    if (uv)
        kiln_builder_append(builder, &soup->uvs, uv, 2);
    if (color)
        kiln_builder_append(builder, &soup->colors, color, 4);
}

kiln_mesh_desc kiln_soup_mesh(kiln_builder *builder, const kiln_soup *soup, kiln_mesh_desc vertices)
{
    kiln_mesh_desc mesh = vertices;
    const size_t count = soup->vertices.count;
    if (soup->uvs.count || soup->colors.count) {
        kiln_mesh_gather(builder, &mesh, soup->vertices.items, count);
        mesh.uv0 = soup->uvs.count ? soup->uvs.items : mesh.uv0;
        mesh.colors = soup->colors.count ? soup->colors.items : mesh.colors;
        kiln_mesh_weld(builder, &mesh);
    } else {
        uint32_t *indices = kiln_builder_alloc(builder, count, sizeof *indices);
        mesh.indices = indices ? memcpy(indices, soup->vertices.items, count * sizeof *indices) : NULL;
        mesh.index_count = count;
    }
    return mesh;
}

void kiln_soup_finish(kiln_soup *soup)
{
    kiln_array_finish(&soup->vertices);
    kiln_array_finish(&soup->uvs);
    kiln_array_finish(&soup->colors);
}
