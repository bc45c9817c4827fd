/* mdl.c: Quake's key-framed models. */
#include "mdl.h"

#include "game/game.h"
#include "game/texture.h"
#include "material.h"
#include "mesh.h"
#include "motion.h"
#include "palette.h"
#include "readers.h"
#include "section.h"

#include <stdlib.h>
#include <string.h>

enum {
    VERSION = 6,
    FPS = 10,
    FLAG_HOLES = 1 << 14,
    BOUNDS_BYTES = 8,
    MAX_FRAMES = 8192,
    MAX_GROUP = KILN_MAX_PAGES
};

typedef struct {
    uint8_t bounds[BOUNDS_BYTES];
    char name[16];
} frame_header;

/* A skin or a frame is either single or a group of them, each shown until its time. */
typedef struct {
    int32_t count;
    const float *ends_s; /* NULL if it is single */
} group;

static const void *take(kiln_mdl *mdl, const char *name, int64_t count, size_t item_bytes)
{
    const void *items = kiln_section_items(mdl->builder, mdl->rest, name, 0, count, item_bytes);
    mdl->rest = kiln_section_rest(mdl->builder, mdl->rest, name, items ? count * item_bytes : 0);
    return items;
}

static int32_t take_number(kiln_mdl *mdl, const char *name)
{
    const int32_t *number = take(mdl, name, 1, sizeof *number);
    return number ? *number : 0;
}

static group take_group(kiln_mdl *mdl, const char *name, size_t bounds_bytes)
{
    if (!take_number(mdl, name))
        return (group){ kiln_builder_ok(mdl->builder), NULL };
    const int32_t count = take_number(mdl, name);
    take(mdl, name, bounds_bytes, 1);
    const float *ends_s = take(mdl, name, count, sizeof *ends_s);
    if (count < 1 || count > MAX_GROUP)
        kiln_builder_fail(mdl->builder, KILN_ERR_FILE, "a group among %s has %d members; use 1 to %d", name,
                          count, MAX_GROUP);
    return (group){ kiln_builder_ok(mdl->builder) ? count : 0, ends_s };
}

/* Some tools write times that do not rise. */
static float duration_in(group g, int32_t index)
{
    const float least_s = 1e-4F, most_s = 1e4F;
    const float duration_s = g.ends_s ? g.ends_s[index] - (index ? g.ends_s[index - 1] : 0) : 0;
    return duration_s >= least_s && duration_s <= most_s ? duration_s : 1.0F / FPS;
}

static uint32_t add_skin(const kiln_mdl *mdl, group g, const uint8_t *texels, const char *name)
{
    kiln_builder *builder = mdl->builder;
    const kiln_mdl_header *h = mdl->header;
    const kiln_palette palette = kiln_palette_read(builder);
    kiln_paletted picture = { texels, h->skin_width, h->skin_height * g.count, h->flags & FLAG_HOLES };
    const bool shines = kiln_paletted_has_fullbrights(picture);
    picture.height = h->skin_height;
    kiln_page *pages = kiln_builder_alloc(builder, g.count, sizeof *pages);
    if (!pages)
        return 0;
    for (int32_t i = 0; i < g.count; i++, picture.texels += (size_t)picture.width * picture.height) {
        pages[i] = kiln_palette_add_page(builder, &palette, picture, shines, name);
        pages[i].duration_s = duration_in(g, i);
    }
    kiln_material_desc m = kiln_game_matt(name);
    m.alpha_mode = picture.has_holes ? KILN_ALPHA_MASK : KILN_ALPHA_OPAQUE;
    m.base_color_map.texture = pages->base_color;
    m.emissive_map.texture = pages->emissive;
    glm_vec3_fill(m.emissive, shines);
    m.pages = g.count > 1 ? pages : NULL;
    m.page_count = g.count > 1 ? g.count : 0;
    return kiln_builder_add_material(builder, m);
}

static uint32_t read_skins(kiln_mdl *mdl, const char *variant)
{
    kiln_builder *builder = mdl->builder;
    const kiln_mdl_header *h = mdl->header;
    uint32_t chosen = 0, material = 0;
    if (variant && !(kiln_game_is_number(variant, &chosen) && (int64_t)chosen < h->skin_count))
        kiln_builder_fail(builder, KILN_ERR_INVALID, "it has no skin \"%s\": its %d are numbered from 0",
                          variant, h->skin_count);
    for (int32_t i = 0; i < h->skin_count && kiln_builder_ok(builder); i++) {
        const group g = take_group(mdl, "the skins", 0);
        const uint8_t *texels = take(mdl, "the skins", (int64_t)g.count * h->skin_width * h->skin_height, 1);
        kiln_builder_add_choice(builder, &builder->variants, kiln_builder_print(builder, "%d", i));
        if (texels && i == (int32_t)chosen)
            material = add_skin(mdl, g, texels, kiln_builder_print(builder, "skin %d", i));
    }
    return material ? material : kiln_builder_add_material(builder, kiln_game_material(builder, ""));
}

static const char *stem_of(kiln_builder *builder, const frame_header *frame)
{
    int length = (int)strnlen(frame->name, sizeof frame->name);
    while (length && strchr("0123456789_-. ", frame->name[length - 1]))
        length--;
    return length ? kiln_section_text(builder, frame->name, length) : "frame";
}

static void read_frames(kiln_mdl *mdl)
{
    kiln_builder *builder = mdl->builder;
    for (int32_t i = 0; i < mdl->header->frame_count && kiln_builder_ok(builder); i++) {
        const group g = take_group(mdl, "the frames", BOUNDS_BYTES);
        for (int32_t member = 0; member < g.count; member++) {
            const frame_header *header = take(mdl, "the frames", 1, sizeof *header);
            const kiln_mdl_vertex *vertices =
                take(mdl, "the vertices of a frame", mdl->header->vertex_count, sizeof *vertices);
            if (!header || !vertices)
                return;
            const kiln_mdl_frame frame = { stem_of(builder, header), vertices, g.ends_s ? i + 1 : 0,
                                           duration_in(g, member) };
            kiln_builder_push(builder, &mdl->frames, &frame, "frames");
        }
        if (mdl->frames.count > MAX_FRAMES)
            kiln_builder_fail(builder, KILN_ERR_LIMIT, "it has more than %d frames", MAX_FRAMES);
    }
}

/* A stem that comes again is told apart by a number: run, run_2. */
static const char *name_clip(kiln_builder *builder, const char *stem)
{
    const size_t length = strlen(stem);
    uint32_t earlier = 0;
    kiln_array_for_each(const kiln_clip, clip, &builder->clips)
        earlier += strncmp(clip->name, stem, length) == 0 &&
                   !clip->name[length + strspn(clip->name + length, "_0123456789")];
    return earlier ? kiln_builder_print(builder, "%s_%u", stem, earlier + 1) : stem;
}

/* A group is a clip, and so is a row of single frames with one stem. The file does not say which ones loop.
 */
static void add_clips(const kiln_mdl *mdl, uint32_t first_morph)
{
    kiln_builder *builder = mdl->builder;
    const kiln_mdl_frame *frames = mdl->frames.items;
    const uint32_t count = mdl->frames.count;
    float *durations_s = kiln_builder_scratch(builder, count, sizeof *durations_s);
    for (uint32_t first = 0, end = 0; first_morph && first < count && kiln_builder_ok(builder); first = end) {
        const kiln_mdl_frame *start = &frames[first];
        for (; end < count && frames[end].group == start->group &&
               (start->group || strcmp(frames[end].stem, start->stem) == 0);
             end++)
            durations_s[end - first] = frames[end].duration_s;
        const bool loops = start->group || !strcasestr(start->stem, "death");
        const kiln_frame_run run = { .name = name_clip(builder, start->stem),
                                     .first = first,
                                     .count = end - first,
                                     .loop_count = loops ? end - first : 0,
                                     .fps = FPS,
                                     .durations_s = start->group ? durations_s : NULL };
        const kiln_timeline timeline = kiln_builder_add_timeline(builder, run, count);
        kiln_builder_sample_key_frames(builder, &timeline, first_morph, count);
    }
    free(durations_s);
}

static void check_magic(kiln_builder *builder, kiln_file file)
{
    if (file.size < 4 || memcmp(file.bytes, "IDPO", 4) == 0)
        return;
    if (memcmp(file.bytes, "IDS", 3) == 0 || memcmp(file.bytes, "MDL", 3) == 0)
        kiln_builder_fail(builder, KILN_ERR_UNSUPPORTED, "it is an MDL file of %s; only Quake's are read",
                          file.bytes[0] == 'I' ? "Half-Life or Source" : "3D GameStudio");
    kiln_builder_fail(builder, KILN_ERR_FILE, "it is not a Quake MDL file, which starts with IDPO");
}

static void check_header(kiln_builder *builder, const kiln_mdl_header *h)
{
    if (h->version != VERSION)
        kiln_builder_fail(builder, KILN_ERR_UNSUPPORTED, "this is MDL version %d; only %d is read",
                          h->version, VERSION);
    if (KILN_MIN(h->skin_width, h->skin_height) < 1 ||
        KILN_MAX(h->skin_width, h->skin_height) > KILN_MAX_SIDE)
        kiln_builder_fail(builder, KILN_ERR_FILE, "its skins are %d by %d texels; use 1 to %d", h->skin_width,
                          h->skin_height, KILN_MAX_SIDE);
    if (h->skin_count < 0 || h->frame_count < 1 || h->vertex_count < 1)
        kiln_builder_fail(builder, KILN_ERR_FILE,
                          "the file is broken: it has %d skins, %d vertices and %d frames", h->skin_count,
                          h->vertex_count, h->frame_count);
}

void kiln_mdl_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    check_magic(builder, file);
    kiln_mdl mdl = { .builder = builder, .rest = { file.bytes, file.size } };
    mdl.header = take(&mdl, "the header", 1, sizeof *mdl.header);
    if (!mdl.header)
        return;
    check_header(builder, mdl.header);
    const uint32_t material = read_skins(&mdl, desc->variant);
    const kiln_mdl_texel *texels =
        take(&mdl, "the texture coordinates", mdl.header->vertex_count, sizeof *texels);
    const kiln_mdl_triangle *triangles =
        take(&mdl, "the triangles", mdl.header->triangle_count, sizeof *triangles);
    read_frames(&mdl);
    const uint32_t first_morph = kiln_builder_add_key_frames(builder, mdl.frames.count);
    if (kiln_builder_ok(builder)) {
        kiln_mesh_desc mesh = kiln_mdl_make_mesh(&mdl, texels, triangles);
        mesh.label = kiln_game_model_stem(builder);
        kiln_builder_add_moving_part(builder,
                                     (kiln_part){ .mesh = { kiln_builder_add_mesh(builder, mesh, material) },
                                                  .material = { material },
                                                  .first_morph = first_morph });
        add_clips(&mdl, first_morph);
        kiln_builder_turn_from_id(builder);
    }
    kiln_array_finish(&mdl.frames);
}
