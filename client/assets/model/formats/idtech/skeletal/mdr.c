/* mdr.c: Raven's MDR, and id's MD4 that it grew from. Bones have no parents: a frame has each one's matrix in
 * the model's space. */
#include "mdr.h"
#include "anchored.h"
#include "game/skin.h"
#include "motion.h"
#include "readers.h"
#include "section.h"

#include <string.h>

/* In these two, offsets count from the struct's own start, and the next one starts at `end`. */
typedef struct {
    int32_t surface_count, surfaces_offset, end;
} mdr_level;

typedef struct {
    int32_t magic;
    char name[MDR_NAME_BYTES], material[MDR_NAME_BYTES];
    int32_t unused[2];
    int32_t vertex_count, vertices_offset, triangle_count, triangles_offset;
    int32_t used_bone_count, used_bones_offset; /* only a hint: weights name the model's bones */
    int32_t end;
} mdr_surface;

/* Each is followed by its weights. */
typedef struct {
    float normal[3], uv[2];
    int32_t weight_count;
} mdr_vertex;

typedef struct {
    uint32_t bone;
    float weight, offset[3];
} mdr_weight;

typedef struct {
    char magic[4];
    int32_t version;
    char name[MDR_NAME_BYTES];
    int32_t frame_count, bone_count;
    int32_t more[4];
} mdr_header;

/* MD4 has two layouts under one version. The fourth number from the counts is the file's size in the earlier,
 * and the offset of the levels in the later. */
static bool is_early_md4(const mdr_header *h, kiln_bytes bytes)
{
    return (size_t)h->more[3] == bytes.size ||
           (h->more[0] == sizeof *h && h->more[1] <= KILN_SKELETAL_MAX_LEVELS);
}

static mdr_file read_header(kiln_builder *builder, kiln_bytes bytes)
{
    mdr_file file = { builder, .bytes = bytes };
    const mdr_header *h = KILN_SECTION(mdr_header, builder, bytes, "the header", 0, 1);
    if (!h)
        return file;
    const bool is_mdr = memcmp(h->magic, "RDM5", sizeof h->magic) == 0;
    if (!is_mdr && memcmp(h->magic, "IDP4", sizeof h->magic) != 0)
        kiln_builder_fail(builder, KILN_ERR_FILE,
                          "it is not an MDR or MD4 file: it does not start with RDM5 or IDP4");
    if (h->version != (is_mdr ? 2 : 1))
        kiln_builder_fail(builder, KILN_ERR_UNSUPPORTED, "it is %s version %d; only %d is read",
                          is_mdr ? "MDR" : "MD4", h->version, is_mdr ? 2 : 1);
    if (h->frame_count < 1 || h->bone_count < 1)
        kiln_builder_fail(builder, KILN_ERR_FILE,
                          "it has %d frames of %d bones, and needs at least one of each", h->frame_count,
                          h->bone_count);
    file.frame_count = h->frame_count;
    file.bone_count = h->bone_count;
    file.has_bone_names = !is_mdr && !is_early_md4(h, bytes);
    file.bone_names_offset = h->more[0];
    const int32_t *lumps = &h->more[file.has_bone_names];
    file.frames_offset = lumps[0];
    file.level_count = lumps[1];
    file.levels_offset = lumps[2];
    const int32_t *tags_offset =
        is_mdr ? KILN_SECTION(int32_t, builder, bytes, "the header", sizeof *h, 2) : NULL;
    file.tag_count = tags_offset ? h->more[3] : 0;
    file.tags_offset = tags_offset ? *tags_offset : 0;
    if (file.level_count < 0 || file.level_count > KILN_SKELETAL_MAX_LEVELS)
        kiln_builder_fail(builder, KILN_ERR_FILE, "it has %d levels of detail; the limit is %d",
                          file.level_count, KILN_SKELETAL_MAX_LEVELS);
    return file;
}

static void read_vertices(kiln_anchored *model, kiln_bytes within, const mdr_surface *surface)
{
    kiln_builder *builder = model->builder;
    int64_t at = surface->vertices_offset;
    kiln_section_bytes(builder, within, "the vertices", at, surface->vertex_count, sizeof(mdr_vertex));
    for (int32_t v = 0; v < surface->vertex_count; v++) {
        const mdr_vertex *vertex = kiln_section_items(builder, within, "a vertex", at,
                                                      sizeof *vertex / sizeof(float), sizeof(float));
        const mdr_weight *weights = vertex ? KILN_SECTION(mdr_weight, builder, within, "a vertex's weights",
                                                          at + (int64_t)sizeof *vertex, vertex->weight_count)
                                           : NULL;
        if (!weights)
            return;
        kiln_anchored_add_vertex(model, vertex->uv, vertex->normal, vertex->weight_count);
        for (int32_t i = 0; i < vertex->weight_count && kiln_builder_ok(builder); i++)
            kiln_anchored_add_weight(model, weights[i].bone, weights[i].weight, weights[i].offset);
        at += (int64_t)(sizeof *vertex + vertex->weight_count * sizeof *weights);
    }
}

/* What follows a struct that starts `within` and says where it ends. */
static kiln_bytes step_over(kiln_builder *builder, kiln_bytes within, const char *name, int32_t end,
                            size_t least)
{
    if (end < (int32_t)least)
        kiln_builder_fail(builder, KILN_ERR_FILE,
                          "the file is broken: the offset of %s is %d, within the one before", name, end);
    return kiln_section_rest(builder, within, name, end);
}

/* Gives what follows it. */
static kiln_bytes read_surface(kiln_anchored *model, const kiln_skin_file *skin, kiln_bytes within,
                               uint32_t level)
{
    kiln_builder *builder = model->builder;
    const mdr_surface *s = KILN_SECTION(mdr_surface, builder, within, "a surface", 0, 1);
    if (!s)
        return within;
    kiln_skeletal_surface surface = { kiln_section_text(builder, s->name, sizeof s->name),
                                      .triangle_count = s->triangle_count, .level = level };
    surface.material = kiln_skin_file_shader(skin, surface.name,
                                             kiln_section_text(builder, s->material, sizeof s->material));
    const kiln_bytes next = step_over(builder, within, "the next surface", s->end, sizeof *s);
    within.size -= next.size;
    surface.indices = kiln_section_items(builder, within, "the triangles", s->triangles_offset,
                                         s->triangle_count, sizeof(uint32_t[3]));
    read_vertices(model, within, s);
    kiln_anchored_add_surface(model, surface);
    return next;
}

static void read_levels(const mdr_file *file, const kiln_skin_file *skin, kiln_anchored *model)
{
    kiln_builder *builder = file->builder;
    kiln_bytes rest = kiln_section_rest(builder, file->bytes, "the levels of detail",
                                        file->level_count ? file->levels_offset : 0);
    for (int32_t i = 0; i < file->level_count; i++) {
        const mdr_level *level = KILN_SECTION(mdr_level, builder, rest, "a level of detail", 0, 1);
        if (!level)
            return;
        const int32_t offset = level->surface_count ? level->surfaces_offset : 0;
        kiln_section_bytes(builder, rest, "the surfaces", offset, level->surface_count, sizeof(mdr_surface));
        kiln_bytes surfaces = kiln_section_rest(builder, rest, "the surfaces", offset);
        for (int32_t s = 0; s < level->surface_count && kiln_builder_ok(builder); s++)
            surfaces = read_surface(model, skin, surfaces, i);
        rest = step_over(builder, rest, "the next level of detail", level->end, sizeof *level);
    }
}

void kiln_mdr_read(kiln_builder *builder, kiln_file content, const kiln_asset_desc *desc)
{
    const mdr_file file = read_header(builder, (kiln_bytes){ content.bytes, content.size });
    if (!kiln_builder_ok(builder))
        return;
    const uint32_t *nodes = mdr_add_bones(&file);
    const kiln_skin_file skin = kiln_skin_file_read(builder, desc->variant);
    kiln_anchored model = { builder, .bone_count = file.bone_count };
    read_levels(&file, &skin, &model);
    kiln_anchored_finish(&model, nodes);
    kiln_builder_turn_from_id(builder);
}
