/* iqm_vertices.c: IQM's vertex arrays. Any of them may have any format and any number of components. */
#include "iqm.h"
#include "section.h"
#include "vectors.h"

enum { POSITIONS, UV, NORMALS, TANGENTS, BONES, WEIGHTS, COLORS, TYPES };
enum { I8, U8, I16, U16, I32, U32, HALF, FLOAT, DOUBLE, FORMATS };

static const char *const type_names[TYPES] = { "the positions",     "the texture coordinates",
                                               "the normals",       "the tangents",
                                               "the blend indices", "the blend weights",
                                               "the colours" };

static const struct {
    size_t bytes;
    double full; /* the value that stands for 1, unless it is an index */
} formats[FORMATS] = { { 1, INT8_MAX },   { 1, UINT8_MAX }, { 2, INT16_MAX },
                       { 2, UINT16_MAX }, { 4, INT32_MAX }, { 4, UINT32_MAX },
                       { 2, 1 },          { 4, 1 },         { 8, 1 } };

typedef struct {
    uint32_t type, flags, format, width, offset;
} iqm_array;

typedef struct {
    const uint8_t *data; /* NULL if the file has none */
    uint32_t format, width;
} array;

static double decode_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? INFINITY
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static double component(const array *a, size_t vertex, size_t index)
{
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        float f32;
        double f64;
    } v = { .f64 = 0 };
    memcpy(&v, a->data + (vertex * a->width + index) * formats[a->format].bytes, formats[a->format].bytes);
    const double whole[] = { v.i8, v.u8, v.i16, v.u16, v.i32, v.u32 };
    return a->format < HALF     ? whole[a->format]
           : a->format == HALF  ? decode_half(v.u16)
           : a->format == FLOAT ? v.f32
                                : v.f64;
}

static float scaled_component(const array *a, size_t vertex, size_t index)
{
    return (float)(component(a, vertex, index) / formats[a->format].full);
}

/* The first of each type. Custom types are for other programs. */
static void find_arrays(const iqm_file *file, array arrays[TYPES])
{
    const iqm_header *h = &file->header;
    const iqm_array *all = KILN_SECTION(iqm_array, file->builder, file->bytes, "the vertex arrays",
                                        h->arrays_offset, h->array_count);
    for (const iqm_array *a = all; kiln_builder_ok(file->builder) && a < all + h->array_count; a++) {
        if (a->type >= TYPES || arrays[a->type].data)
            continue;
        if (a->format >= FORMATS || !a->width) {
            kiln_builder_fail(file->builder, KILN_ERR_FILE,
                              "%s have %u components of format %u; there must be some, of a format up to %d",
                              type_names[a->type], a->width, a->format, FORMATS - 1);
            return;
        }
        const kiln_bytes bytes =
            kiln_section_bytes(file->builder, file->bytes, type_names[a->type], a->offset, h->vertex_count,
                               a->width * formats[a->format].bytes);
        arrays[a->type] = (array){ bytes.data, a->format, a->width };
    }
    if (!arrays[POSITIONS].data)
        kiln_builder_fail(file->builder, KILN_ERR_FILE, "it has meshes, but no array of positions");
}

/* A component that the file lacks is 0, or 1 if it is the fourth. */
static float *read_floats(const iqm_file *file, const array *a, size_t width)
{
    float *values =
        a->data ? kiln_builder_alloc(file->builder, file->header.vertex_count, width * sizeof *values) : NULL;
    for (size_t vertex = 0; values && vertex < file->header.vertex_count; vertex++)
        for (size_t i = 0; i < width; i++)
            values[vertex * width + i] = i < a->width ? scaled_component(a, vertex, i) : (float)(i == 3);
    return values;
}

/* Without weights a vertex follows its first joint. Gives false if no joint moves it. */
static bool add_influences(kiln_skin *skin, const array arrays[TYPES], uint32_t vertex)
{
    const array *bones = &arrays[BONES], *weights = &arrays[WEIGHTS];
    bool is_moved = false;
    for (uint32_t i = 0; i < (weights->data ? KILN_MIN(bones->width, weights->width) : 1); i++) {
        const double bone = component(bones, vertex, i);
        const float weight = weights->data ? scaled_component(weights, vertex, i) : 1;
        kiln_skin_add(skin, vertex, bone >= 0 && bone < UINT32_MAX ? (uint32_t)bone : UINT32_MAX, weight);
        is_moved |= weight > 0;
    }
    return is_moved;
}

static void read_skin(kiln_builder *builder, const array arrays[TYPES], const uint32_t *nodes,
                      uint32_t joint_count, kiln_mesh_desc *mesh)
{
    kiln_builder_bind_at_rest(builder, nodes, joint_count);
    kiln_skin skin = kiln_skin_begin(builder, mesh->vertex_count, joint_count);
    bool are_all_moved = true;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count && kiln_builder_ok(builder); vertex++)
        are_all_moved &= add_influences(&skin, arrays, vertex);
    if (!are_all_moved) {
        kiln_builder_add_bone(builder, 0, glms_mat4_identity());
        skin.loose_bone = skin.bone_count++;
    }
    kiln_skin_end(&skin, mesh);
}

kiln_mesh_desc iqm_read_vertices(const iqm_file *file, const uint32_t *nodes, uint32_t joint_count)
{
    array arrays[TYPES] = { 0 };
    find_arrays(file, arrays);
    kiln_mesh_desc mesh = { .vertex_count = file->header.vertex_count };
    mesh.positions = read_floats(file, &arrays[POSITIONS], 3);
    mesh.uv0 = read_floats(file, &arrays[UV], 2);
    mesh.normals = read_floats(file, &arrays[NORMALS], 3);
    float *tangents = read_floats(file, &arrays[TANGENTS], 4),
          *colors = read_floats(file, &arrays[COLORS], 4);
    for (size_t i = 0; tangents && i < mesh.vertex_count; i++)
        tangents[4 * i + 3] = tangents[4 * i + 3] < 0 ? -1 : 1;
    for (size_t i = 0; colors && i < (size_t)4 * mesh.vertex_count; i++)
        colors[i] = i % 4 < 3 ? kiln_srgb_decode_clamped(colors[i]) : glm_clamp_zo(colors[i]);
    mesh.tangents = tangents;
    mesh.colors = colors;
    if (joint_count && arrays[BONES].data && kiln_builder_ok(file->builder))
        read_skin(file->builder, arrays, nodes, joint_count, &mesh);
    return mesh;
}
