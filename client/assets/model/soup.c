#include "soup.h"

#include "mesh.h"

#include <string.h>

void kiln_soup_add_corner(kiln_form *form, kiln_soup *soup, uint32_t vertex, const float *uv,
                          const float *color)
{
    kiln_form_append(form, &soup->vertices, &vertex, sizeof vertex);
    if (uv)
        kiln_form_append(form, &soup->uvs, uv, sizeof(vec2));
    if (color)
        kiln_form_append(form, &soup->colors, color, sizeof(vec4));
}

kiln_mesh_desc kiln_soup_mesh(kiln_form *form, const kiln_soup *soup, kiln_mesh_desc vertices)
{
    kiln_mesh_desc mesh = vertices;
    const size_t count = KILN_COUNT(uint32_t, &soup->vertices);
    if (soup->uvs.size || soup->colors.size) {
        kiln_mesh_gather(form, &mesh, soup->vertices.data, count);
        mesh.uv0 = soup->uvs.size ? soup->uvs.data : mesh.uv0;
        mesh.colors = soup->colors.size ? soup->colors.data : mesh.colors;
        kiln_mesh_weld(form, &mesh);
    } else {
        uint32_t *indices = kiln_form_alloc(form, count, sizeof *indices);
        mesh.indices = indices ? memcpy(indices, soup->vertices.data, soup->vertices.size) : NULL;
        mesh.index_count = count;
    }
    return mesh;
}

void kiln_soup_finish(kiln_soup *soup)
{
    kiln_buffer_finish(&soup->vertices);
    kiln_buffer_finish(&soup->uvs);
    kiln_buffer_finish(&soup->colors);
}
