/* mesh.c: a 3MF mesh object, whose every triangle may have a look of its own. */
#include "model/mesh.h"
#include "model/colors.h"
#include "model/keys.h"
#include "model/soup.h"
#include "reader.h"

#include <stdlib.h>

typedef struct {
    kiln_3mf *r;
    kiln_3mf_handle *object, *properties;
    kiln_mesh_desc vertices;
    uint32_t node;
} source;

static kiln_3mf_look read_look(const source *s, uint32_t triangle)
{
    const kiln_3mf_library *lib = &s->r->lib;
    kiln_3mf_property kind = KILN_3MF_PLAIN;
    kiln_3mf_coordinates coordinates = { 0 };
    kiln_3mf_look look = { 0 };
    lib->propertyhandler_getpropertytype(s->properties, triangle, &kind);
    if (kind == KILN_3MF_BASE_MATERIAL)
        lib->propertyhandler_getbasematerial(s->properties, triangle, &look.resource, &look.index);
    if (kind == KILN_3MF_TEXTURE &&
        lib->propertyhandler_gettexture(s->properties, triangle, &coordinates) == 0)
        look.resource = coordinates.texture;
    look.kind = kind;
    return look;
}

/* A colour's alpha serves only to layer it over another. */
static void add_triangle(const source *s, uint32_t triangle, kiln_3mf_property kind, kiln_soup *soup)
{
    const kiln_3mf_library *lib = &s->r->lib;
    uint32_t vertices[3] = { 0 };
    uint8_t colors[3][4] = { 0 };
    kiln_3mf_coordinates at = { 0 };
    lib->meshobject_gettriangle(s->object, triangle, vertices);
    if (kind == KILN_3MF_COLORS)
        lib->propertyhandler_getcolor(s->properties, triangle, colors);
    if (kind == KILN_3MF_TEXTURE)
        lib->propertyhandler_gettexture(s->properties, triangle, &at);
    for (int i = 0; i < 3; i++) {
        const vec2 uv = { at.u[i], 1 - at.v[i] };
        const vec4 color = { colors[i][0], colors[i][1], colors[i][2], 1 };
        kiln_soup_add_corner(s->r->form, soup, vertices[i], kind == KILN_3MF_TEXTURE ? uv : NULL,
                             kind == KILN_3MF_COLORS ? color : NULL);
    }
}

/* A key is a triangle's material, above its number. Takes those of the first key's material; gives how many.
 */
static size_t add_part(const source *s, const uint64_t *keys, size_t most)
{
    kiln_form *form = s->r->form;
    const uint32_t material = keys[0] >> 32;
    const kiln_3mf_property kind = read_look(s, (uint32_t)keys[0]).kind;
    kiln_soup soup = { 0 };
    size_t count = 0;
    while (count < most && keys[count] >> 32 == material)
        add_triangle(s, (uint32_t)keys[count++], kind, &soup);
    kiln_colors_decode(soup.colors.data, KILN_COUNT(vec4, &soup.colors), UINT8_MAX);
    const kiln_mesh_desc mesh = kiln_soup_mesh(form, &soup, s->vertices);
    kiln_form_add_part(form, kiln_form_add_mesh(form, mesh, material), material, s->node);
    kiln_soup_finish(&soup);
    return count;
}

static void add_parts(const source *s)
{
    uint32_t count = 0;
    s->r->lib.meshobject_gettrianglecount(s->object, &count);
    uint64_t *keys = kiln_form_scratch(s->r->form, count, sizeof *keys);
    if (!keys)
        return;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)kiln_3mf_material(s->r, read_look(s, i)) << 32 | i;
    qsort(keys, count, sizeof *keys, kiln_compare_keys);
    for (size_t done = 0; done < count && kiln_form_ok(s->r->form);)
        done += add_part(s, keys + done, count - done);
    free(keys);
}

void kiln_3mf_add_mesh(kiln_3mf *r, kiln_3mf_handle *object, const char *name, uint32_t node)
{
    source s = { r, object, .vertices.label = name, .node = node };
    uint32_t beams = 0;
    r->lib.meshobject_getbeamcount(object, &beams);
    if (beams)
        kiln_form_warn(r->form, "its lattices of beams are left out");
    r->lib.meshobject_getvertexcount(object, &s.vertices.vertex_count);
    float *positions = kiln_form_alloc(r->form, s.vertices.vertex_count, sizeof(vec3));
    for (size_t i = 0; positions && i < s.vertices.vertex_count; i++)
        r->lib.meshobject_getvertex(object, i, positions + 3 * i);
    s.vertices.positions = positions;
    r->lib.meshobject_createpropertyhandler(object, &s.properties);
    add_parts(&s);
    r->lib.release(s.properties);
}
