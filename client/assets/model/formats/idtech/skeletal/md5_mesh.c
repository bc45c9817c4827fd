/* md5_mesh.c: Doom 3's .md5mesh. The number after vert, tri and weight is only a label. */
#include "anchored.h"
#include "md5_text.h"
#include "readers.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    float uv[2];
    uint32_t first_weight, weight_count;
} vertex;

/* The file has each joint in the model's space. */
static kiln_trs within(kiln_trs parent, kiln_trs joint)
{
    const versors back = glms_quat_conjugate(parent.rotation);
    joint.translation = glms_quat_rotatev(back, glms_vec3_sub(joint.translation, parent.translation));
    joint.rotation = glms_quat_mul(back, joint.rotation);
    return joint;
}

static kiln_skeletal_file read_joints(md5_text *text, uint32_t *mesh_count)
{
    const uint32_t count = md5_count(text, "numJoints");
    *mesh_count = md5_count(text, "numMeshes");
    kiln_skeletal_file_check_size(text->builder, count, 0);
    kiln_builder_joint *joints = kiln_builder_alloc(text->builder, count, sizeof *joints);
    kiln_trs *worlds = kiln_builder_scratch(text->builder, count, sizeof *worlds);
    md5_expect(text, "joints");
    md5_expect(text, "{");
    for (uint32_t i = 0; i < count && kiln_builder_ok(text->builder); i++) {
        float numbers[6];
        joints[i].name = md5_name(text);
        joints[i].parent = md5_integer(text);
        md5_numbers(text, numbers, 3);
        md5_numbers(text, numbers + 3, 3);
        worlds[i] = md5_pose(numbers);
    }
    md5_expect(text, "}");
    for (uint32_t i = 0; i < count && kiln_builder_ok(text->builder); i++)
        joints[i].rest =
            (uint32_t)joints[i].parent < count ? within(worlds[joints[i].parent], worlds[i]) : worlds[i];
    free(worlds);
    return (kiln_skeletal_file){ joints, count, .has_mesh = true };
}

kiln_skeletal_file md5_read_skeleton(kiln_builder *builder, kiln_file file)
{
    md5_text text = md5_begin(builder, file);
    uint32_t mesh_count = 0;
    return read_joints(&text, &mesh_count);
}

/* Reads as far as the numbers of the next item in a list. False after a failure. */
static bool start_item(md5_text *text, const char *word)
{
    md5_expect(text, word);
    md5_integer(text);
    return kiln_builder_ok(text->builder);
}

static vertex *read_vertices(md5_text *text, uint32_t count)
{
    vertex *vertices = kiln_builder_scratch(text->builder, count, sizeof *vertices);
    for (uint32_t i = 0; i < count && start_item(text, "vert"); i++) {
        md5_numbers(text, vertices[i].uv, 2);
        vertices[i].first_weight = md5_integer(text);
        vertices[i].weight_count = md5_integer(text);
    }
    return vertices;
}

static const uint32_t *read_triangles(md5_text *text, uint32_t count)
{
    uint32_t *indices = kiln_builder_alloc(text->builder, count, 3 * sizeof *indices);
    for (size_t i = 0; i < count && start_item(text, "tri"); i++)
        for (size_t corner = 0; corner < 3; corner++)
            indices[3 * i + corner] = md5_integer(text);
    return indices;
}

static kiln_anchor *read_weights(md5_text *text, uint32_t count)
{
    kiln_anchor *weights = kiln_builder_scratch(text->builder, count, sizeof *weights);
    for (uint32_t i = 0; i < count && start_item(text, "weight"); i++) {
        weights[i].bone = md5_integer(text);
        weights[i].weight = md5_number(text);
        md5_numbers(text, weights[i].offset.raw, 3);
    }
    return weights;
}

static void add_vertex(kiln_anchored *model, const vertex *v, const kiln_anchor *weights,
                       uint32_t weight_count)
{
    if ((uint64_t)v->first_weight + v->weight_count > weight_count)
        kiln_builder_fail(model->builder, KILN_ERR_FILE,
                          "vertex %u of mesh %zu has %d weights from weight %d, but there are only %u",
                          model->vertex_count - model->surface_start, model->surfaces.count,
                          (int32_t)v->weight_count, (int32_t)v->first_weight, weight_count);
    kiln_anchored_add_vertex(model, v->uv, NULL, v->weight_count);
    for (uint32_t i = 0; i < v->weight_count && kiln_builder_ok(model->builder); i++) {
        const kiln_anchor *w = &weights[v->first_weight + i];
        kiln_anchored_add_weight(model, w->bone, w->weight, w->offset.raw);
    }
}

/* The game never draws its shapes for collisions and shadows. */
static bool is_unseen(const char *material)
{
    const char *const starts[] = { "textures/common/collision", "textures/common/shadow",
                                   "textures/common/nodraw" };
    for (size_t i = 0; i < KILN_LENGTH(starts); i++)
        if (strncasecmp(material, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static void read_mesh(md5_text *text, kiln_anchored *model)
{
    md5_expect(text, "mesh");
    md5_expect(text, "{");
    kiln_skeletal_surface surface = { .name = md5_accept(text, "name") ? md5_name(text) : NULL };
    surface.material = md5_accept(text, "shader") ? md5_name(text) : "";
    surface.name = surface.name ? surface.name : surface.material;
    const uint32_t vertex_count = md5_count(text, "numverts");
    vertex *vertices = read_vertices(text, vertex_count);
    surface.triangle_count = md5_count(text, "numtris");
    surface.indices = read_triangles(text, surface.triangle_count);
    const uint32_t weight_count = md5_count(text, "numweights");
    kiln_anchor *weights = read_weights(text, weight_count);
    md5_expect(text, "}");

    for (uint32_t i = 0; i < vertex_count && kiln_builder_ok(text->builder); i++)
        add_vertex(model, &vertices[i], weights, weight_count);
    if (is_unseen(surface.material))
        surface.triangle_count = 0;
    kiln_anchored_add_surface(model, surface);
    free(vertices);
    free(weights);
}

void kiln_md5_mesh_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    md5_text text = md5_begin(builder, file);
    uint32_t mesh_count = 0;
    const kiln_skeletal_file skeleton = read_joints(&text, &mesh_count);
    const uint32_t *nodes = kiln_skeletal_file_add(builder, &skeleton);
    kiln_anchored model = { builder, .bone_count = skeleton.joint_count };
    for (uint32_t i = 0; i < mesh_count && kiln_builder_ok(builder); i++)
        read_mesh(&text, &model);
    if (md5_accept(&text, "mesh"))
        kiln_builder_warn(builder, "numMeshes is %u, so the meshes from line %u on are left out", mesh_count,
                          text.line);
    kiln_anchored_finish(&model, nodes);
    kiln_skeletal_file_add_animations(builder, &skeleton, nodes, desc,
                                      (kiln_skeletal_file_format){ ".md5anim", md5_read_animation });
    kiln_builder_turn_from_id(builder);
}
