/* controller.c: a geometry with the morph and the skin that may be stacked on it. */
#include "collada.h"

#include <string.h>

/* A target's submeshes lend their normals if they match the mesh's one for one. */
static void copy_normals(const kiln_collada_mesh *mesh, const kiln_collada_mesh *target, size_t morph)
{
    for (size_t i = 0; target->submeshes->count == mesh->submeshes->count && i < mesh->submeshes->count;
         i++) {
        kiln_collada_submesh *own = &mesh->submeshes->items[i];
        const kiln_collada_submesh *other = &target->submeshes->items[i];
        if (!own->submesh.morph_normals)
            own->submesh.morph_normals =
                KILN_NEW(kiln_attribute, mesh->points.arena, mesh->points.desc.morph_count);
        if (own->submesh.morph_normals && other->corner_count == own->corner_count)
            own->submesh.morph_normals[morph] = other->submesh.normals;
    }
}

static void read_offsets(kiln_attribute base, kiln_attribute target, bool is_relative, float *offsets)
{
    for (size_t i = 0; i < KILN_MIN(base.count, target.count); i++)
        for (size_t axis = 0; axis < 3; axis++)
            offsets[3 * i + axis] = (float)(target.values[i * target.stride + axis] -
                                            (is_relative ? 0 : base.values[i * base.stride + axis]));
}

static void read_morph(kiln_collada *dae, kiln_collada_mesh *mesh, const kiln_xml *geometry,
                       const kiln_xml *morph)
{
    const kiln_xml *inputs = kiln_xml_child(morph, "targets");
    kiln_xml *source = kiln_collada_input_source(dae, inputs, "MORPH_WEIGHT");
    const kiln_attribute weights = kiln_collada_source(dae, source, 1),
                         base = kiln_collada_positions(dae, geometry);
    const bool is_relative = strcmp(kiln_xml_attribute(morph, "method"), "RELATIVE") == 0;
    size_t count = 0;
    const char **ids =
        kiln_collada_names(&dae->arena, kiln_collada_input_source(dae, inputs, "MORPH_TARGET"), &count);
    float *offsets = count ? kiln_points_add_morphs(&mesh->points, count) : NULL;
    mesh->first_morph = dae->builder->morphs.count + 1;
    for (size_t i = 0; offsets && i < count && kiln_builder_ok(dae->builder); i++) {
        const kiln_xml *target = kiln_collada_find(dae, "geometry", ids[i]);
        const char *name = kiln_xml_attribute(target, "name");
        kiln_builder_add_morph(dae->builder, *name ? name : ids[i],
                               i < weights.count ? (float)weights.values[i * weights.stride] : 0);
        read_offsets(base, kiln_collada_positions(dae, target), is_relative, offsets + 3 * i * base.count);
        const kiln_collada_mesh *shape = is_relative ? NULL : kiln_collada_read_geometry(dae, target, false);
        if (shape)
            copy_normals(mesh, shape, i);
    }
    const kiln_collada_weights added = { source, mesh->first_morph, .count = count };
    if (count && source)
        kiln_builder_append(dae->builder, &dae->weights, &added, 1);
}

/* Blender writes a mesh's morph, but shows the plain geometry. */
static const kiln_xml *find_morph_of(const kiln_collada *dae, const kiln_xml *geometry)
{
    kiln_array_for_each(kiln_xml *, morph, &dae->morphs)
        if (kiln_collada_find(dae, "geometry", kiln_xml_attribute(*morph, "source")) == geometry)
            return *morph;
    return NULL;
}

static kiln_collada_mesh *read_mesh(kiln_collada *dae, const kiln_xml *element)
{
    const kiln_xml *skin = kiln_xml_child(element, "skin");
    const kiln_xml *inner =
        skin ? kiln_collada_find(dae, "controller", kiln_xml_attribute(skin, "source")) : element;
    const kiln_xml *morph = kiln_xml_child(inner, "morph");
    const kiln_xml *geometry =
        morph || skin ? kiln_collada_follow(dae, morph ? morph : skin, "source", "geometry") : element;
    kiln_collada_mesh *mesh = kiln_collada_read_geometry(dae, geometry, true);
    morph = morph || !mesh ? morph : find_morph_of(dae, geometry);
    if (mesh && morph)
        read_morph(dae, mesh, geometry, morph);
    if (mesh && skin)
        kiln_collada_read_skin(dae, mesh, skin);
    return mesh;
}

kiln_collada_mesh *kiln_collada_mesh_of(kiln_collada *dae, kiln_xml *element)
{
    if (element && !element->made)
        element->made = read_mesh(dae, element);
    return element ? element->made : NULL;
}
