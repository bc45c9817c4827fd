/* md3.c: Quake 3's key-framed models. */
#include "game/animation.h"
#include "game/game.h"
#include "game/skin.h"
#include "mesh.h"
#include "readers.h"
#include "section.h"
#include "shader_script/script_material.h"
#include "vectors.h"

#include <stdlib.h>
#include <string.h>

enum {
    VERSION = 15,
    NAME_BYTES = 64,
    FRAME_BYTES = 56,
    STEPS_PER_UNIT = 64,
    LEVELS = 3,
    MAX_SHADERS = 256, /* of a surface, in the game */
    MAX_SURFACES = 1024,
    MAX_TAGS = 1024
};

typedef struct {
    char magic[4];
    int32_t version;
    char name[NAME_BYTES];
    int32_t flags, frame_count, tag_count, surface_count, skin_count;
    int32_t frames_at, tags_at, surfaces_at, end_at;
} md3_header;

typedef struct {
    char name[NAME_BYTES];
    float origin[3], axes[3][3];
} md3_tag;

/* Its offsets count from its own start. */
typedef struct {
    char magic[4], name[NAME_BYTES];
    int32_t flags, frame_count, shader_count, vertex_count, triangle_count;
    int32_t triangles_at, shaders_at, uvs_at, vertices_at, end_at;
} md3_surface;

typedef struct {
    char name[NAME_BYTES];
    int32_t index;
} md3_shader;

typedef struct {
    int16_t position[3];
    uint8_t zenith, azimuth; /* of the normal, in 256ths of a turn */
} md3_vertex;

typedef struct {
    kiln_builder *builder;
    kiln_skin_file skin;
    uint32_t shader;       /* which of each surface's own */
    uint32_t most_shaders; /* that any surface has */
    uint32_t frame_count, first_morph;
    float sines[256];
} reader;

static const md3_header *read_header(kiln_builder *builder, kiln_bytes file)
{
    if (file.size >= 4 && memcmp(file.data, "IDP3", 4) != 0)
        kiln_builder_fail(builder, KILN_ERR_FILE, "it is not an MD3 file, which starts with IDP3");
    const md3_header *h = KILN_SECTION(md3_header, builder, file, "the header", 0, 1);
    if (!h)
        return NULL;
    if (h->version != VERSION)
        kiln_builder_fail(builder, KILN_ERR_UNSUPPORTED, "this is MD3 version %d; only %d is read",
                          h->version, VERSION);
    if (h->frame_count == 0)
        kiln_builder_fail(builder, KILN_ERR_FILE, "it has no frames");
    kiln_section_bytes(builder, file, "the frames", h->frames_at, h->frame_count, FRAME_BYTES);
    kiln_section_bytes(builder, file, "the tags", h->tags_at, h->tag_count,
                       (size_t)h->frame_count * sizeof(md3_tag));
    kiln_section_bytes(builder, file, "the surfaces", h->surfaces_at, h->surface_count, sizeof(md3_surface));
    kiln_section_rest(builder, file, "its end", h->end_at);
    if (h->surface_count > MAX_SURFACES || h->tag_count > MAX_TAGS)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "it has %d surfaces and %d tags; the limits are %d and %d",
                          h->surface_count, h->tag_count, MAX_SURFACES, MAX_TAGS);
    return kiln_builder_ok(builder) ? h : NULL;
}

static void unpack_frames(const reader *r, const md3_vertex *vertices, kiln_facing facing,
                          kiln_mesh_desc *mesh)
{
    const size_t count = (size_t)mesh->vertex_count * r->frame_count;
    float *positions = kiln_builder_alloc(r->builder, count, sizeof(vec3));
    float *normals = kiln_builder_alloc(r->builder, count, sizeof(vec3));
    if (!normals)
        return;
    const uint8_t quarter = KILN_LENGTH(r->sines) / 4;
    for (size_t i = 0; i < count; i++) {
        const md3_vertex v = vertices[i];
        for (size_t axis = 0; axis < 3; axis++)
            positions[3 * i + axis] = (float)v.position[axis] / STEPS_PER_UNIT;
        const float across = r->sines[v.zenith];
        kiln_vec3_store(normals, i,
                        (vec3s){ { across * r->sines[(uint8_t)(v.azimuth + quarter)],
                                   across * r->sines[v.azimuth], r->sines[(uint8_t)(v.zenith + quarter)] } });
    }
    if (facing)
        kiln_autosprite_pivot_frames(r->builder, facing, mesh, positions, normals, r->frame_count);
    kiln_mesh_set_key_frames(r->builder, mesh, positions, normals, r->frame_count);
}

static void add_surface(reader *r, const md3_header *header, kiln_bytes bytes, const md3_surface *s,
                        const char *name)
{
    kiln_builder *builder = r->builder;
    if (s->frame_count != header->frame_count)
        kiln_builder_fail(builder, KILN_ERR_FILE, "it has %d frames, and the model has %d", s->frame_count,
                          header->frame_count);
    kiln_mesh_desc mesh = { .label = name,
                            .vertex_count = s->vertex_count,
                            .index_count = 3U * s->triangle_count };
    mesh.indices = kiln_section_items(builder, bytes, "the triangles", s->triangles_at, s->triangle_count,
                                      3 * sizeof(uint32_t));
    mesh.uv0 = kiln_section_items(builder, bytes, "the texture coordinates", s->uvs_at, s->vertex_count,
                                  sizeof(vec2));
    const md3_shader *shaders =
        KILN_SECTION(md3_shader, builder, bytes, "the shaders", s->shaders_at, s->shader_count);
    const md3_vertex *vertices = KILN_SECTION(md3_vertex, builder, bytes, "the vertices", s->vertices_at,
                                              (int64_t)s->vertex_count * s->frame_count);
    if (!vertices || !s->triangle_count)
        return;
    r->most_shaders = KILN_MAX(r->most_shaders, (uint32_t)s->shader_count);
    const char *shader =
        s->shader_count ? kiln_section_text(builder, shaders[r->shader % s->shader_count].name, NAME_BYTES)
                        : "";
    const uint32_t material = kiln_skin_file_material(&r->skin, name, shader);
    if (!material)
        return;
    const kiln_facing facing = builder->rules.is_running
                                   ? kiln_script_for_use(builder, shader, KILN_GAME_IMAGE_LIT).facing
                                   : KILN_FACING_FIXED;
    unpack_frames(r, vertices, facing, &mesh);
    kiln_builder_add_moving_part(builder,
                                 (kiln_part){ .mesh = { kiln_builder_add_mesh(builder, mesh, material) },
                                              .material = { material },
                                              .first_morph = r->first_morph });
}

static kiln_builder_parts add_surfaces(reader *r, kiln_bytes file, const md3_header *header)
{
    kiln_builder *builder = r->builder;
    const uint32_t first = builder->parts.count;
    int64_t at = header->surfaces_at;
    for (int32_t i = 0; i < header->surface_count; i++) {
        const md3_surface *surface = KILN_SECTION(md3_surface, builder, file, "a surface", at, 1);
        if (!surface)
            break;
        const kiln_bytes bytes = kiln_section_rest(builder, file, "a surface", at);
        const char *name = kiln_section_text(builder, surface->name, NAME_BYTES);
        if (surface->end_at < (int32_t)sizeof *surface)
            kiln_builder_fail(builder, KILN_ERR_FILE, "its size is given as %d bytes", surface->end_at);
        add_surface(r, header, bytes, surface, name);
        kiln_section_rest(builder, bytes, "its end", surface->end_at);
        if (!kiln_builder_ok(builder))
            kiln_error_prefix(&builder->error, "surface \"%s\": ", name);
        at += surface->end_at;
    }
    return (kiln_builder_parts){ first, builder->parts.count };
}

/* Gives no parts if there is no such file, or if it lacks some of the model's frames. */
static kiln_builder_parts add_level(reader *r, uint32_t level)
{
    kiln_builder *builder = r->builder;
    const char *path = kiln_search_find_sibling(
        &builder->search, kiln_builder_print(builder, "%s_%u.md3", kiln_game_model_stem(builder), level));
    const kiln_file file = path ? kiln_builder_open(builder, path, &builder->error) : (kiln_file){ 0 };
    kiln_builder_parts parts = { 0 };
    if (!file.bytes)
        return parts;
    const kiln_bytes bytes = { file.bytes, file.size };
    const md3_header *header = read_header(builder, bytes);
    if (header && header->frame_count >= (int32_t)r->frame_count)
        parts = add_surfaces(r, bytes, header);
    else if (header)
        kiln_builder_warn(builder, "a level of detail is left out: %s has only %d frames of %u", path,
                          header->frame_count, r->frame_count);
    if (!kiln_builder_ok(builder))
        kiln_error_prefix(&builder->error, "its level of detail %s: ", path);
    return parts;
}

static void add_levels(reader *r, kiln_builder_parts finest)
{
    kiln_builder_parts levels[LEVELS] = { finest };
    uint32_t count = 1;
    for (uint32_t level = 1; level < LEVELS && finest.end && kiln_builder_ok(r->builder); level++) {
        levels[count] = add_level(r, level);
        count += levels[count].end > levels[count].first;
    }
    kiln_builder_set_levels(r->builder, levels, count);
}

/* The game makes each axis one unit long, so a tag never scales its rider, though it may mirror it. */
static kiln_trs place_tag(kiln_builder *builder, const md3_tag *tag)
{
    kiln_trs place = KILN_TRS_IDENTITY;
    if (kiln_count_finite(tag->origin, 3) < 3 || kiln_count_finite((const float *)tag->axes, 9) < 9)
        kiln_builder_fail(builder, KILN_ERR_FILE, "tag \"%.*s\" is not finite", NAME_BYTES, tag->name);
    place.translation = kiln_vec3_load(tag->origin, 0);
    mat3s axes;
    for (int i = 0; i < 3; i++)
        axes.col[i] = glms_vec3_normalize(kiln_vec3_load(tag->axes[i], 0));
    const float volume = glms_mat3_det(axes);
    if (volume < 0) {
        place.scale.z = -1;
        axes.col[2] = glms_vec3_negate(axes.col[2]);
    }
    if (fabsf(volume) > FLT_EPSILON)
        place.rotation = glms_mat3_quat(axes);
    return place;
}

static void add_tags_and_clips(const reader *r, kiln_bytes file, const md3_header *header)
{
    kiln_builder *builder = r->builder;
    const size_t tag_count = header->tag_count, count = tag_count * r->frame_count;
    const md3_tag *tags = KILN_SECTION(md3_tag, builder, file, "the tags", header->tags_at, count);
    kiln_trs *places = kiln_builder_scratch(builder, count, sizeof *places);
    if (!places)
        return;
    for (size_t i = 0; i < count; i++)
        places[i] = place_tag(builder, &tags[i]);
    const uint32_t first_node = builder->nodes.count + 1;
    for (size_t i = 0; i < tag_count; i++)
        kiln_builder_mark_node(
            builder,
            kiln_builder_add_trs_node(builder, 0, places[i],
                                      kiln_section_text(builder, tags[i].name, NAME_BYTES)),
            KILN_ASSET_NODE_TAG);
    uint32_t run_count;
    const kiln_frame_run *runs = kiln_animation_runs(builder, r->frame_count, &run_count);
    for (uint32_t run = 0; run < run_count && kiln_builder_ok(builder); run++) {
        const kiln_timeline timeline = kiln_builder_add_timeline(builder, runs[run], r->frame_count);
        kiln_builder_sample_key_frames(builder, &timeline, r->first_morph, r->frame_count);
        for (size_t i = 0; i < tag_count; i++)
            kiln_builder_sample_trs(builder, &timeline, first_node + i, places + i,
                                    tag_count * sizeof *places);
    }
    free(places);
}

/* A variant is a .skin file, or else a number that picks among each surface's own shaders. */
static void choose_skin(reader *r, const char *variant)
{
    if (variant && kiln_game_is_number(variant, &r->shader) && !kiln_skin_file_exists(r->builder, variant)) {
        kiln_skin_list_files(r->builder);
        r->skin = (kiln_skin_file){ .builder = r->builder };
    } else {
        r->shader = 0;
        r->skin = kiln_skin_file_read(r->builder, variant);
    }
}

void kiln_md3_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    const kiln_bytes bytes = { file.bytes, file.size };
    const md3_header *header = read_header(builder, bytes);
    if (!header)
        return;
    reader r = { .builder = builder, .frame_count = header->frame_count };
    const size_t steps = KILN_LENGTH(r.sines);
    for (size_t i = 0; i < steps; i++)
        r.sines[i] = (float)sin(2 * M_PI * i / steps);
    choose_skin(&r, desc->variant);
    r.first_morph = header->surface_count ? kiln_builder_add_key_frames(builder, r.frame_count) : 0;
    const kiln_builder_parts finest = add_surfaces(&r, bytes, header);
    if (r.shader && r.shader >= r.most_shaders)
        kiln_builder_fail(builder, KILN_ERR_INVALID,
                          "it has no skin %u: no surface has more than %u shaders, counted from 0", r.shader,
                          r.most_shaders);
    for (uint32_t i = 0; r.most_shaders > 1 && i < KILN_MIN(r.most_shaders, MAX_SHADERS); i++)
        kiln_skin_add_variant(builder, kiln_builder_print(builder, "%u", i));
    add_levels(&r, finest);
    add_tags_and_clips(&r, bytes, header);
    kiln_builder_turn_from_id(builder);
}
