/* read.c: PLY's vertices, faces and edges. assimp's reader is not used, because it hangs or crashes on a
 * file that is cut off, or else fills the gap with zeros. */
#include "model/classic.h"
#include "model/formats.h"
#include "model/locate.h"
#include "model/mesh.h"
#include "model/polygon.h"
#include "model/text.h"
#include "model/vectors.h"
#include "table.h"

#include <stdlib.h>

/* Properties that make one vector, each by its usual names. */
typedef const char *const vector_names[4];
static vector_names position_names = { "x", "y", "z" };
static vector_names normal_names = { "nx normal_x", "ny normal_y", "nz normal_z" };
static vector_names uv_names = { "s u texture_u texture_s", "t v texture_v texture_t" };
static vector_names color_names = { "red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue" };

typedef struct {
    const kiln_ply_property *parts[4];
    size_t count; /* 0 unless all are there */
} vector;

typedef struct {
    kiln_ply ply;
    kiln_form *form;
    kiln_mesh_desc vertices;
    uint32_t *lines, line_corners;
    kiln_buffer corners;                   /* uint32_t: the vertices of the triangles */
    kiln_buffer corner_uvs, corner_colors; /* vec2 and vec4, if the faces have their own */
} ply_reader;

static vector find_vector(const kiln_ply_element *element, vector_names names)
{
    vector v = { 0 };
    for (; v.count < 4 && names[v.count]; v.count++)
        if (!(v.parts[v.count] = kiln_ply_find(element, names[v.count], false)))
            return (vector){ 0 };
    return v;
}

static void load_vector(const kiln_ply *ply, const vector *v, float *array, size_t row)
{
    for (size_t i = 0; array && i < v->count; i++)
        array[row * v->count + i] = (float)*kiln_ply_values(ply, v->parts[i]);
}

static void load_color(const kiln_ply *ply, const vector *v, float color[4])
{
    for (size_t i = 0; i < v->count; i++)
        color[i] = kiln_srgb_decode_clamped(
            (float)(*kiln_ply_values(ply, v->parts[i]) / kiln_ply_full_scale(v->parts[i])));
    color[3] = 1;
}

static void read_vertices(ply_reader *r, kiln_ply_element *element)
{
    const vector position = find_vector(element, position_names), normal = find_vector(element, normal_names);
    const vector uv = find_vector(element, uv_names), color = find_vector(element, color_names);
    const size_t count = element->rows;
    if (!position.count)
        kiln_form_fail(r->form, KILN_ERR_FILE, "the vertices have no x, y and z");
    if (count > KILN_MAX_VERTICES)
        kiln_form_fail(r->form, KILN_ERR_LIMIT, "it has %zu vertices; the limit is %d", count,
                       KILN_MAX_VERTICES);
    float *positions = kiln_form_alloc(r->form, count, sizeof(vec3));
    float *normals = normal.count ? kiln_form_alloc(r->form, count, sizeof(vec3)) : NULL;
    float *uvs = uv.count ? kiln_form_alloc(r->form, count, sizeof(vec2)) : NULL;
    float *colors = color.count ? kiln_form_alloc(r->form, count, sizeof(vec4)) : NULL;
    for (size_t i = 0; i < count && kiln_ply_read_row(&r->ply, element, i); i++) {
        load_vector(&r->ply, &position, positions, i);
        load_vector(&r->ply, &normal, normals, i);
        load_vector(&r->ply, &uv, uvs, i);
        if (normals && kiln_count_finite(normals + 3 * i, 3) < 3)
            kiln_vec3_store(normals, i, glms_vec3_zero());
        if (uvs)
            uvs[2 * i + 1] = 1 - uvs[2 * i + 1];
        if (colors)
            load_color(&r->ply, &color, colors + 4 * i);
    }
    if (normals && kiln_all_zero(normals, 3 * count))
        normals = NULL;
    r->vertices = (kiln_mesh_desc){
        .vertex_count = count, .positions = positions, .normals = normals, .uv0 = uvs, .colors = colors
    };
}

static uint32_t vertex_index(ply_reader *r, double value, const char *noun, size_t row)
{
    if (value >= 0 && value < r->vertices.vertex_count)
        return (uint32_t)value;
    kiln_form_fail(r->form, KILN_ERR_FILE, "%s %zu uses vertex %.0f, but only %u come before it", noun, row,
                   value, r->vertices.vertex_count);
    return 0;
}

typedef struct {
    const kiln_ply_property *vertices, *uvs;
    vector color;
} face_properties;

static void add_face(ply_reader *r, const face_properties *face, size_t row)
{
    uint32_t vertices[KILN_POLYGON_MAX_CORNERS], places[3 * KILN_POLYGON_MAX_CORNERS];
    const size_t count = face->vertices->count;
    if (count > KILN_POLYGON_MAX_CORNERS)
        kiln_form_fail(r->form, KILN_ERR_LIMIT, "face %zu has %zu corners; the limit is %d", row, count,
                       KILN_POLYGON_MAX_CORNERS);
    for (size_t i = 0; i < count && kiln_form_ok(r->form); i++)
        vertices[i] = vertex_index(r, kiln_ply_values(&r->ply, face->vertices)[i], "face", row);
    if (count < 3 || !kiln_form_ok(r->form))
        return;
    float color[4];
    load_color(&r->ply, &face->color, color);
    const double *uvs =
        face->uvs && face->uvs->count == 2 * count ? kiln_ply_values(&r->ply, face->uvs) : NULL;
    kiln_polygon_triangulate(r->vertices.positions, vertices, count, places);
    for (const uint32_t *place = places; place < places + 3 * (count - 2); place++) {
        kiln_form_append(r->form, &r->corners, &vertices[*place], sizeof *vertices);
        if (face->uvs)
            kiln_form_append(r->form, &r->corner_uvs,
                             uvs ? (vec2){ (float)uvs[2 * *place], 1 - (float)uvs[2 * *place + 1] } : NULL,
                             sizeof(vec2));
        if (face->color.count)
            kiln_form_append(r->form, &r->corner_colors, color, sizeof color);
    }
}

static void read_faces(ply_reader *r, kiln_ply_element *element)
{
    face_properties face = { .vertices = kiln_ply_find(element, "vertex_indices vertex_index", true) };
    if (r->ply.texture)
        face.uvs = kiln_ply_find(element, "texcoord", true);
    if (!r->vertices.colors)
        face.color = find_vector(element, color_names);
    if (!face.vertices)
        kiln_form_fail(r->form, KILN_ERR_FILE, "the faces have no vertex_indices");
    for (size_t i = 0; face.vertices && i < element->rows && kiln_ply_read_row(&r->ply, element, i); i++)
        add_face(r, &face, i);
}

static void read_edges(ply_reader *r, kiln_ply_element *element)
{
    const vector ends = find_vector(element, (vector_names){ "vertex1", "vertex2" });
    r->lines = kiln_form_alloc(r->form, element->rows * ends.count, sizeof *r->lines);
    for (size_t i = 0; r->lines && i < element->rows && kiln_ply_read_row(&r->ply, element, i); i++)
        for (size_t end = 0; end < ends.count; end++)
            r->lines[r->line_corners++] =
                vertex_index(r, *kiln_ply_values(&r->ply, ends.parts[end]), "edge", i);
}

static void read_element(ply_reader *r, kiln_ply_element *element)
{
    const char *name = element->name;
    if (!r->vertices.positions && kiln_text_take_word(&name, "vertex"))
        read_vertices(r, element);
    else if (!r->corners.size && kiln_text_take_word(&name, "face"))
        read_faces(r, element);
    else if (!r->lines && kiln_text_take_word(&name, "edge"))
        read_edges(r, element);
    else
        for (size_t i = 0; i < element->rows && kiln_ply_read_row(&r->ply, element, i); i++)
            continue;
    if (kiln_text_take_word(&name, "tristrips"))
        kiln_form_warn(r->form, "its tristrips are not read");
}

static void add_part(ply_reader *r, kiln_mesh_desc mesh)
{
    const char *texture = mesh.uv0 ? r->ply.texture : NULL;
    kiln_classic classic = kiln_classic_plain(mesh.colors || texture);
    if (texture) {
        char *path = kiln_locate(r->form, texture);
        classic.maps[KILN_CLASSIC_DIFFUSE].image = kiln_form_add_image_file(r->form, texture, path);
        free(path);
    }
    const uint32_t material = kiln_form_add_classic(r->form, &classic);
    kiln_form_add_part(r->form, kiln_form_add_mesh(r->form, mesh, material), material, 0);
}

static void add_triangles(ply_reader *r)
{
    kiln_mesh_desc mesh = r->vertices;
    const size_t count = KILN_COUNT(uint32_t, &r->corners);
    if (r->corner_uvs.size || r->corner_colors.size) {
        kiln_mesh_gather(r->form, &mesh, r->corners.data, count);
        mesh.uv0 = r->corner_uvs.size ? r->corner_uvs.data : mesh.uv0;
        mesh.colors = r->corner_colors.size ? r->corner_colors.data : mesh.colors;
        kiln_mesh_weld(r->form, &mesh);
    } else {
        uint32_t *indices = kiln_form_alloc(r->form, count, sizeof *indices);
        mesh.indices = indices ? memcpy(indices, r->corners.data, r->corners.size) : NULL;
        mesh.index_count = count;
    }
    add_part(r, mesh);
}

static void add_lines(ply_reader *r)
{
    kiln_mesh_desc mesh = r->vertices;
    mesh.primitive = KILN_PRIMITIVE_LINES;
    mesh.indices = r->lines;
    mesh.index_count = r->line_corners;
    add_part(r, mesh);
}

/* A scanner writes NaN where it saw nothing. */
static void add_points(ply_reader *r)
{
    kiln_mesh_desc mesh = r->vertices;
    mesh.primitive = KILN_PRIMITIVE_POINTS;
    uint32_t *seen = kiln_form_scratch(r->form, mesh.vertex_count, sizeof *seen);
    uint32_t count = 0;
    for (size_t i = 0; seen && i < mesh.vertex_count; i++)
        if (kiln_count_finite(mesh.positions + 3 * i, 3) == 3)
            seen[count++] = i;
    if (count < mesh.vertex_count)
        kiln_mesh_gather(r->form, &mesh, seen, count);
    free(seen);
    add_part(r, mesh);
}

void kiln_ply_read(kiln_form *form, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    ply_reader r = { .form = form };
    kiln_ply_init(&r.ply, form, file);
    KILN_EACH(kiln_ply_element, element, &r.ply.elements)
        if (element->rows && kiln_form_ok(form))
            read_element(&r, element);
    if (r.corners.size)
        add_triangles(&r);
    if (r.line_corners)
        add_lines(&r);
    if (!r.corners.size && !r.line_corners)
        add_points(&r);
    kiln_buffer_finish(&r.corners);
    kiln_buffer_finish(&r.corner_uvs);
    kiln_buffer_finish(&r.corner_colors);
    kiln_ply_finish(&r.ply);
}
