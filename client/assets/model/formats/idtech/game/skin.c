#include "skin.h"

#include "game.h"
#include "material.h"
#include "resolve.h"
#include "script.h"
#include "texture.h"
#include "tokens.h"
#include "words.h"

#include <ctype.h>
#include <string.h>

#define PADDING " \t\r\n\""

/* Files and surfaces for the lower levels of detail have names such as upper_1. */
static int length_less_level(const char *name)
{
    const int length = (int)strlen(name);
    return length > 2 && name[length - 2] == '_' && isdigit((unsigned char)name[length - 1]) ? length - 2
                                                                                             : length;
}

/* The names of a model's skins start with one of these. */
typedef struct {
    const char *names[3];
} stems;

static stems stems_of(kiln_builder *builder)
{
    const char *stem = kiln_game_model_stem(builder);
    return (stems){ { stem, basename(builder->path),
                      kiln_builder_print(builder, "%.*s", length_less_level(stem), stem) } };
}

static const char *find_file(kiln_builder *builder, const char *joiner, const char *variant)
{
    const stems s = stems_of(builder);
    const char *path = NULL;
    for (size_t i = 0; i < KILN_LENGTH(s.names) && !path; i++)
        path = kiln_search_find_sibling(
            &builder->search, kiln_builder_print(builder, "%s%s%s.skin", s.names[i], joiner, variant));
    return path;
}

bool kiln_skin_file_exists(kiln_builder *builder, const char *variant)
{
    return find_file(builder, "_", variant);
}

void kiln_skin_add_variant(kiln_builder *builder, const char *name)
{
    kiln_array_for_each(const char *, known, &builder->variants)
        if (strcasecmp(*known, name) == 0)
            return;
    kiln_builder_add_choice(builder, &builder->variants, name);
}

void kiln_skin_list_files(kiln_builder *builder)
{
    const stems s = stems_of(builder);
    for (const char *const *path = kiln_search_list(&builder->search, NULL, ".skin"); *path; path++)
        for (size_t i = 0; i < KILN_LENGTH(s.names); i++) {
            const char *file = basename(*path);
            const int stem = (int)strlen(s.names[i]), length = (int)(strlen(file) - strlen("_.skin")) - stem;
            if (length > 0 && strncasecmp(file, s.names[i], stem) == 0 && file[stem] == '_') {
                kiln_skin_add_variant(builder, kiln_builder_print(builder, "%.*s", length, file + stem + 1));
                break;
            }
        }
}

static void fail_variant(kiln_builder *builder, const char *variant)
{
    const char *stem = kiln_game_model_stem(builder), *known = "";
    kiln_array_for_each(const char *, name, &builder->variants)
        if (strlen(known) < sizeof builder->error.message)
            known = kiln_builder_print(builder, "%s%s%s", known, *known ? ", " : "; its skins are ", *name);
    kiln_builder_fail(builder, KILN_ERR_INVALID, "it has no skin \"%s\", which would be %.*s_%s.skin%s",
                      variant, length_less_level(stem), stem, variant, known);
}

/* What lies from `start` to `end`, less blanks and quotes. */
static kiln_token trim(const char *start, const char *end)
{
    while (start < end && strchr(PADDING, *start))
        start++;
    while (end > start && strchr(PADDING, end[-1]))
        end--;
    return (kiln_token){ start, (int)(end - start) };
}

/* A line is "surface,shader". */
static bool parse_line(kiln_builder *builder, const char *line, kiln_game_skin_line *out)
{
    const char *comma = strchr(line, ',');
    if (!comma)
        return false;
    const char *comment = strstr(comma, "//");
    const kiln_token surface = trim(line, comma),
                     shader = trim(comma + 1, comment ? comment : comma + strlen(comma));
    *out = (kiln_game_skin_line){ kiln_builder_print(builder, "%.*s", surface.length, surface.text),
                                  kiln_builder_print(builder, "%.*s", shader.length, shader.text) };
    return shader.length;
}

kiln_game_skin kiln_skin_parse(kiln_builder *builder, char *text)
{
    size_t commas = 0;
    for (const char *c = text; c && *c; c++)
        commas += *c == ',';
    kiln_game_skin_line *lines = kiln_builder_alloc(builder, commas, sizeof *lines);
    uint32_t count = 0;
    for (char *line = text, *next; lines && line && *line; line = next) {
        next = kiln_text_cut_line(line);
        count += parse_line(builder, line, &lines[count]);
    }
    return (kiln_game_skin){ .lines = lines, .line_count = count };
}

static const char *find_shader(const kiln_game_skin *skin, kiln_token surface)
{
    for (uint32_t i = 0; i < skin->line_count; i++)
        if (kiln_token_is(surface, skin->lines[i].surface))
            return skin->lines[i].shader;
    return NULL;
}

const char *kiln_game_skin_find(const kiln_game_skin *skin, const char *part)
{
    const char *shader = find_shader(skin, (kiln_token){ part, (int)strlen(part) });
    return shader ? shader : find_shader(skin, (kiln_token){ part, length_less_level(part) });
}

kiln_skin_file kiln_skin_file_read(kiln_builder *builder, const char *variant)
{
    if (builder->rules.is_running)
        return (kiln_skin_file){ .builder = builder };
    kiln_skin_list_files(builder);
    const char *path = find_file(builder, "_", variant ? variant : "default");
    if (!path && variant)
        fail_variant(builder, variant);
    path = path ? path : find_file(builder, "", "");
    path = path ? path : find_file(builder, "_", "0");
    const bool is_spare = !path;
    if (is_spare && builder->variants.count)
        path = find_file(builder, "_", builder->variants.items[0]);
    return (kiln_skin_file){ builder, kiln_skin_parse(builder, kiln_game_read_text(builder, path)),
                             is_spare };
}

const char *kiln_skin_file_shader(const kiln_skin_file *skin, const char *surface, const char *own_shader)
{
    kiln_builder *builder = skin->builder;
    const char *shader = kiln_game_skin_find(&skin->skin, surface);
    if (!shader || (skin->is_spare && (kiln_script_find(builder, own_shader, &(kiln_script){ 0 }) ||
                                       kiln_resolve_image(&builder->search, own_shader, ""))))
        shader = own_shader;
    return shader;
}

uint32_t kiln_skin_file_material(const kiln_skin_file *skin, const char *surface, const char *own_shader)
{
    kiln_builder *builder = skin->builder;
    const char *shader = kiln_skin_file_shader(skin, surface, own_shader);
    for (uint32_t known = 1; known <= builder->materials.count; known++)
        if (strcasecmp(kiln_builder_material_at(builder, known)->desc.label, shader) == 0)
            return known;
    const kiln_material_desc material = kiln_game_material(builder, shader);
    return material.base_color[3] > 0 ? kiln_builder_add_material(builder, material) : 0;
}
