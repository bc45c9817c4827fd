#include "column.h"

#include <cglm/mat4.h>
#include <stdlib.h>
#include <string.h>

enum { MESHES = 2, RINGS = 31, SIDES = 32, JOINTS = 31, FRAMES = BENCH_COLUMN_FRAMES };
enum { VERTICES = RINGS * SIDES, INDICES = 6 * (RINGS - 1) * SIDES, KEYS = FRAMES + 1, TEXELS = 8 };

typedef struct {
    vec3 positions[VERTICES], normals[VERTICES];
    float uv[VERTICES][2], weights[VERTICES][4];
    uint32_t bones[VERTICES][4];
} piece;

typedef struct {
    kiln_client *client;
    piece pieces[MESHES];
    uint32_t indices[INDICES];
    kiln_part parts[MESHES];
    kiln_bone bones[JOINTS];
    struct {
        float times[KEYS], values[JOINTS * KEYS * 4];
    } keys;
    vec3 moves[FRAMES][VERTICES], turns[FRAMES][VERTICES]; /* of one piece's positions and normals */
} column;

static const kiln_clip sway = { "sway", .duration_s = (float)FRAMES / BENCH_COLUMN_FPS };

static void shape_vertex(piece *p, uint32_t mesh, uint32_t index)
{
    const uint32_t ring = index / SIDES, side = index % SIDES;
    const double z = (mesh + (double)ring / (RINGS - 1)) / MESHES, radius = 0.2 * sin(M_PI * z);
    const double x = cos(2 * M_PI * side / SIDES), y = sin(2 * M_PI * side / SIDES);
    const uint32_t joint = (uint32_t)fmin(z * (JOINTS - 1), JOINTS - 2);
    const float share = (float)rint(255 * (z * (JOINTS - 1) - joint)) / 255;
    glm_vec3_copy((vec3){ (float)(radius * x), (float)(radius * y), (float)z }, p->positions[index]);
    glm_vec3_copy((vec3){ (float)x, (float)y, 0 }, p->normals[index]);
    p->uv[index][0] = (float)side / SIDES;
    p->uv[index][1] = (float)z;
    p->bones[index][0] = joint;
    p->bones[index][1] = joint + 1;
    p->weights[index][0] = 1 - share;
    p->weights[index][1] = share;
}

static void shape(column *c)
{
    for (uint32_t mesh = 0; mesh < MESHES; mesh++)
        for (uint32_t i = 0; i < VERTICES; i++)
            shape_vertex(&c->pieces[mesh], mesh, i);
    for (size_t a = 0; a < VERTICES - SIDES; a++) {
        const uint32_t b = a - a % SIDES + (a + 1) % SIDES;
        const uint32_t cell[] = { a, b, a + SIDES, b, b + SIDES, a + SIDES };
        memcpy(&c->indices[6 * a], cell, sizeof cell);
    }
    for (uint32_t key = 0; key < KEYS; key++)
        c->keys.times[key] = (float)key / BENCH_COLUMN_FPS;
}

static kiln_status create_material(kiln_client *client, kiln_material *out, kiln_error *err)
{
    uint8_t white[TEXELS * TEXELS * 4];
    memset(white, UINT8_MAX, sizeof white);
    kiln_material_desc desc = { sizeof desc, .roughness = 1 };
    KILN_TRY(kiln_texture_create(
        client, KILN_DESC(kiln_texture_desc, .width = TEXELS, .height = TEXELS, .pixels = white),
        &desc.base_color_map.texture, err));
    return kiln_material_create(client, &desc, out, err);
}

static kiln_mesh_desc describe_piece(const column *c, const piece *p)
{
    return *KILN_DESC(kiln_mesh_desc, .vertex_count = VERTICES, .index_count = INDICES,
                      .positions = *p->positions, .normals = *p->normals, .uv0 = *p->uv,
                      .indices = c->indices);
}

static kiln_model_desc describe_model(const column *c, const kiln_channel *channels, uint32_t channel_count)
{
    return *KILN_DESC(kiln_model_desc, .part_count = MESHES, .part_stride = sizeof(kiln_part),
                      .parts = c->parts, .clip_count = 1, .clip_stride = sizeof sway, .clips = &sway,
                      .channel_count = channel_count, .channel_stride = sizeof *channels,
                      .channels = channels, .keys = c->keys.times, .key_bytes = sizeof c->keys);
}

/* A wave runs up the column. */
static kiln_channel swing_joint(column *c, uint32_t joint)
{
    const uint32_t first = joint * KEYS * 4;
    for (uint32_t key = 0; key < KEYS; key++) {
        const double phase = (double)key / FRAMES + (double)joint / JOINTS;
        const double x = 0.03 * sin(2 * M_PI * phase);
        c->keys.values[first + 4 * key] = (float)(x / hypot(x, 1));
        c->keys.values[first + 4 * key + 3] = (float)(1 / hypot(x, 1));
    }
    return (kiln_channel){ .clip = 1,
                           .property = KILN_PROPERTY_ROTATION,
                           .target = joint + 1,
                           .key_count = KEYS,
                           .values = KEYS + first };
}

static kiln_status create_skinned(column *c, kiln_model *out, kiln_error *err)
{
    const float length = 1.0F / (JOINTS - 1);
    kiln_node nodes[JOINTS];
    kiln_channel channels[JOINTS];
    for (uint32_t j = 0; j < JOINTS; j++) {
        nodes[j] = (kiln_node){ .parent = j, .translation[2] = j ? length : 0 };
        c->bones[j] = (kiln_bone){ { 1, [5] = 1, [10] = 1, [14] = -length * (float)j, 1 }, .node = j + 1 };
        channels[j] = swing_joint(c, j);
    }
    for (uint32_t i = 0; i < MESHES; i++) {
        kiln_mesh_desc mesh = describe_piece(c, &c->pieces[i]);
        mesh.bones0 = *c->pieces[i].bones;
        mesh.weights0 = *c->pieces[i].weights;
        KILN_TRY(kiln_mesh_create(c->client, &mesh, &c->parts[i].mesh, err));
        c->parts[i].first_bone = 1;
    }
    kiln_model_desc model = describe_model(c, channels, JOINTS);
    model.node_count = model.bone_count = JOINTS;
    model.node_stride = sizeof(kiln_node);
    model.bone_stride = sizeof(kiln_bone);
    model.nodes = nodes;
    model.bones = c->bones;
    return kiln_model_create(c->client, &model, out, err);
}

/* How far skinning moves a position, whose `w` is 1, or a normal, whose `w` is 0. */
static void find_offset(const piece *p, uint32_t index, mat4 *skin, vec3 rest, float w, vec3 out)
{
    glm_vec3_negate_to(rest, out);
    for (int i = 0; i < 2; i++) {
        vec3 moved;
        glm_mat4_mulv3(skin[p->bones[index][i]], rest, w, moved);
        glm_vec3_muladds(moved, p->weights[index][i], out);
    }
}

static kiln_status bake_frame(column *c, piece *p, kiln_model skinned, uint32_t frame, kiln_error *err)
{
    const kiln_pose pose = { .clip = 1, .time_s = c->keys.times[frame] };
    mat4 skin[JOINTS];
    for (uint32_t j = 0; j < JOINTS; j++) {
        mat4 inverse_bind;
        memcpy(inverse_bind, c->bones[j].inverse_bind, sizeof inverse_bind);
        KILN_TRY(kiln_model_get_joint(c->client, skinned, &pose, j + 1, (float *)skin[j], err));
        glm_mat4_mul(skin[j], inverse_bind, skin[j]);
    }
    for (uint32_t i = 0; i < VERTICES; i++) {
        find_offset(p, i, skin, p->positions[i], 1, c->moves[frame][i]);
        find_offset(p, i, skin, p->normals[i], 0, c->turns[frame][i]);
    }
    return KILN_OK;
}

static kiln_status create_keyed(column *c, kiln_model skinned, kiln_model *out, kiln_error *err)
{
    for (uint32_t i = 0; i < MESHES; i++) {
        for (uint32_t frame = 0; frame < FRAMES; frame++)
            KILN_TRY(bake_frame(c, &c->pieces[i], skinned, frame, err));
        kiln_mesh_desc mesh = describe_piece(c, &c->pieces[i]);
        mesh.morph_count = FRAMES;
        mesh.morph_positions = **c->moves;
        mesh.morph_normals = **c->turns;
        c->parts[i] = (kiln_part){ .material = c->parts[i].material, .first_morph = 1 };
        KILN_TRY(kiln_mesh_create(c->client, &mesh, &c->parts[i].mesh, err));
    }
    for (uint32_t key = 0; key < KEYS; key++)
        c->keys.values[key] = (float)(key % FRAMES);
    const kiln_morph morphs[FRAMES] = { 0 };
    const kiln_channel channel = { .clip = 1,
                                   .property = KILN_PROPERTY_KEY_FRAME,
                                   .target = 1,
                                   .morph_count = FRAMES,
                                   .key_count = KEYS,
                                   .values = KEYS };
    kiln_model_desc model = describe_model(c, &channel, 1);
    model.morph_count = FRAMES;
    model.morph_stride = sizeof *morphs;
    model.morphs = morphs;
    return kiln_model_create(c->client, &model, out, err);
}

static kiln_status create_model(column *c, bool keyed, kiln_model *out, kiln_error *err)
{
    shape(c);
    KILN_TRY(create_material(c->client, &c->parts[0].material, err));
    c->parts[1] = c->parts[0];
    KILN_TRY(create_skinned(c, out, err));
    return keyed ? create_keyed(c, *out, out, err) : KILN_OK;
}

kiln_status bench_column_create(kiln_client *client, bool keyed, kiln_model *out, kiln_error *err)
{
    column *c = calloc(1, sizeof *c);
    if (!c)
        return kiln_fail_memory(err);
    c->client = client;
    const kiln_status status = create_model(c, keyed, out, err);
    free(c);
    return status;
}
