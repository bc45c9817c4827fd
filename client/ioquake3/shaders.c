#include "shaders.h"

#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_SHADERS = 16384, MAX_SKINS = 1024, MAX_SKIN_LINES = 256, MAX_REMAPS = 128 };

typedef struct {
    char name[ENGINE_PATH_BYTES];
    kiln_game_skin file;
    uint16_t shaders[MAX_SKIN_LINES];
} game_skin;

typedef struct {
    char from[ENGINE_PATH_BYTES];
    int to;
} remapping;

static game_shader shaders[MAX_SHADERS];
static game_skin skins[MAX_SKINS];
static remapping remaps[MAX_REMAPS];
static int shader_count, skin_count, remap_count;

static size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && !strchr(dot, '/') ? (size_t)(dot - name) : strlen(name);
}

static bool is_same_shader(const char *a, const char *b)
{
    return stem_length(a) == stem_length(b) && strncasecmp(a, b, stem_length(a)) == 0;
}

static int find_remap(const char *name)
{
    for (int i = 0; i < remap_count; i++)
        if (is_same_shader(remaps[i].from, name))
            return remaps[i].to;
    return 0;
}

static void load_shader(game_shader *shader)
{
    kiln_error err;
    session_check(kiln_game_load_shader(session.game, shader->name, shader->use, &shader->loaded, &err), &err,
                  PRINT_WARNING);
    session_note_load();
}

/* As in the game, a name's first registration decides whether its picture has mipmaps. */
static int register_shader(const char *name, kiln_game_image_use use)
{
    if (!session.game || !*name || strlen(name) >= ENGINE_PATH_BYTES)
        return 0;
    int handle = 0;
    while (handle < shader_count &&
           !((shaders[handle].use == KILN_GAME_IMAGE_LIT) == (use == KILN_GAME_IMAGE_LIT) &&
             is_same_shader(shaders[handle].name, name)))
        handle++;
    if (handle == MAX_SHADERS)
        return 0;
    if (handle == shader_count) {
        shaders[shader_count++] = (game_shader){ .use = use, .remap = find_remap(name) };
        snprintf(shaders[handle].name, ENGINE_PATH_BYTES, "%s", name);
        load_shader(&shaders[handle]);
    }
    return shaders[handle].loaded.flags & KILN_GAME_SHADER_MISSING ? 0 : handle;
}

static void read_skin(game_skin *skin)
{
    kiln_error err;
    session_check(kiln_game_read_skin(session.game, skin->name, &skin->file, &err), &err, PRINT_DEVELOPER);
    if (skin->file.line_count > MAX_SKIN_LINES)
        skin->file.line_count = MAX_SKIN_LINES;
}

void shaders_reset(void)
{
    shader_count = remap_count = 0;
    skin_count = 1;
    register_shader("<default>", KILN_GAME_IMAGE_PICTURE);
}

int shaders_register_picture(const char *name)
{
    return register_shader(name, KILN_GAME_IMAGE_PICTURE);
}

int shaders_register_icon(const char *name)
{
    return register_shader(name, KILN_GAME_IMAGE_ICON);
}

int shaders_register_skin(const char *name)
{
    if (!session.game || !name || strlen(name) >= ENGINE_PATH_BYTES)
        return 0;
    for (int i = 1; i < skin_count; i++)
        if (strcasecmp(skins[i].name, name) == 0)
            return i;
    if (skin_count == MAX_SKINS)
        return 0;
    game_skin *skin = &skins[skin_count];
    snprintf(skin->name, sizeof skin->name, "%s", name);
    read_skin(skin);
    if (!skin->file.line_count)
        return 0;
    skin_count++;
    for (uint32_t i = 0; i < skin->file.line_count; i++)
        skin->shaders[i] = register_shader(skin->file.lines[i].shader, KILN_GAME_IMAGE_LIT);
    return skin_count - 1;
}

/* A game comes with its fonts already drawn, in one file for each size. */
void shaders_register_font(const char *name, int points, game_font *out)
{
    char path[ENGINE_PATH_BYTES];
    snprintf(path, sizeof path, "fonts/fontImage_%d.dat", points > 0 ? points : 12);
    void *bytes = NULL;
    const bool is_whole = engine.read_file(path, &bytes) == sizeof *out;
    if (is_whole)
        memcpy(out, bytes, sizeof *out);
    if (bytes)
        engine.free_file(bytes);
    if (!is_whole) {
        engine.print(PRINT_WARNING, "Kiln: font %s needs %s, which is missing or broken\n", name, path);
        return;
    }
    memcpy(out->name, path, sizeof out->name);
    for (game_glyph *glyph = out->glyphs; glyph < out->glyphs + LENGTH(out->glyphs); glyph++) {
        glyph->shader_name[sizeof glyph->shader_name - 1] = '\0';
        glyph->shader = shaders_register_icon(glyph->shader_name);
    }
}

void shaders_remap(const char *from, const char *to, const char *start_s)
{
    const int target = is_same_shader(from, to) ? 0 : register_shader(to, KILN_GAME_IMAGE_LIT);
    int index = 0;
    while (index < remap_count && !is_same_shader(remaps[index].from, from))
        index++;
    if (index == MAX_REMAPS || (!target && !is_same_shader(from, to))) {
        engine.print(PRINT_WARNING, "Kiln: cannot remap shader %s to %s\n", from, to);
        return;
    }
    remap_count += index == remap_count;
    snprintf(remaps[index].from, sizeof remaps[index].from, "%s", from);
    remaps[index].to = target;
    const float start = start_s ? strtof(start_s, NULL) : 0;
    if (target && isfinite(start))
        shaders[target].start_s = start;
    for (int i = 0; i < shader_count; i++)
        shaders[i].remap = find_remap(shaders[i].name);
}

int shaders_count(void)
{
    return shader_count;
}

const game_shader *shaders_get(int shader)
{
    shader = shader > 0 && shader < shader_count ? shader : 0;
    return &shaders[shaders[shader].remap ? shaders[shader].remap : shader];
}

const game_shader *shaders_for_part(int skin, const char *part, const char *own_shader)
{
    const game_skin *worn = skin > 0 && skin < skin_count ? &skins[skin] : NULL;
    const char *name = worn ? kiln_game_skin_find(&worn->file, part) : NULL;
    for (uint32_t i = 0; name && i < worn->file.line_count; i++)
        if (worn->file.lines[i].shader == name)
            return shaders_get(worn->shaders[i]);
    const int remap = find_remap(own_shader);
    return remap ? &shaders[remap] : NULL;
}

kiln_shader_inputs shaders_trim_inputs(const game_shader *shader, kiln_shader_inputs inputs)
{
    inputs.start_s =
        shader->loaded.flags & KILN_GAME_SHADER_READS_TIME ? inputs.start_s + shader->start_s : 0;
    if (!(shader->loaded.flags & KILN_GAME_SHADER_READS_PARAMS))
        memset(inputs.params, 0, sizeof inputs.params);
    return inputs;
}
