#include "mtl.h"

#include "colors.h"
#include "locate.h"
#include "words.h"

#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT(field) offsetof(material, field)

typedef struct kiln_mtl_entry {
    const char *name, *library_path;
    const char *first_line, *end; /* each line ends in one zero or more */
} entry;

typedef struct {
    kiln_classic classic;
    float transparency, illumination;
} material;

typedef struct {
    const char *name;
    uint32_t materials[2]; /* the builder's, for meshes without and with vertex colours */
} use;

static const struct {
    const char *key;
    size_t offset, count;
} number_keys[] = {
    { "Kd", AT(classic.diffuse), 3 },       { "Ks", AT(classic.specular), 3 },
    { "Ke", AT(classic.emissive), 3 },      { "Ns", AT(classic.shininess), 1 },
    { "d", AT(classic.opacity), 1 },        { "Tr", AT(transparency), 1 },
    { "illum", AT(illumination), 1 },       { "Pr", AT(classic.roughness), 1 },
    { "Pm", AT(classic.metallic), 1 },      { "Ps", AT(classic.sheen), 3 },
    { "Pc", AT(classic.clearcoat), 1 },     { "Pcr", AT(classic.clearcoat_roughness), 1 },
    { "aniso", AT(classic.anisotropy), 1 }, { "anisor", AT(classic.anisotropy_turns), 1 },
};

static const struct {
    const char *key;
    kiln_classic_slot slot;
} map_keys[] = {
    { "map_Kd", KILN_CLASSIC_DIFFUSE },  { "map_d", KILN_CLASSIC_OPACITY },
    { "map_Ks", KILN_CLASSIC_SPECULAR }, { "map_Ns", KILN_CLASSIC_SHININESS },
    { "map_Ke", KILN_CLASSIC_EMISSIVE }, { "norm", KILN_CLASSIC_NORMAL },
    { "map_Kn", KILN_CLASSIC_NORMAL },   { "map_Bump", KILN_CLASSIC_BUMP },
    { "bump", KILN_CLASSIC_BUMP },       { "map_Pr", KILN_CLASSIC_ROUGHNESS },
    { "map_Pm", KILN_CLASSIC_METALLIC },
};

/* Takes up to `most` words that are numbers, and says how many. */
static size_t take_numbers(const char **text, float *out, size_t most)
{
    size_t count = 0;
    for (double value; count < most && kiln_text_take_number(text, &value) && isfinite((float)value);)
        out[count++] = (float)value;
    return count;
}

/* False once there are no more options, and the file's name begins. */
static bool take_option(const char **text, kiln_classic_map *map)
{
    static const char *const ignored_with_word[] = { "-blendu",  "-blendv", "-boost", "-cc",
                                                     "-imfchan", "-texres", "-type" };
    float unused[3];
    const struct {
        const char *name;
        float *values;
        size_t most;
    } with_numbers[] = { { "-s", map->scale, 3 },
                         { "-o", map->offset, 3 },
                         { "-bm", &map->strength, 1 },
                         { "-mm", unused, 2 },
                         { "-t", unused, 3 } };
    for (size_t i = 0; i < KILN_LENGTH(with_numbers); i++)
        if (kiln_text_take_word(text, with_numbers[i].name)) {
            take_numbers(text, with_numbers[i].values, with_numbers[i].most);
            return true;
        }
    for (size_t i = 0; i < KILN_LENGTH(ignored_with_word); i++)
        if (kiln_text_take_word(text, ignored_with_word[i])) {
            *text = kiln_text_next_word(*text);
            return true;
        }
    if (!kiln_text_take_word(text, "-clamp"))
        return false;
    map->wrap[0] = map->wrap[1] = kiln_text_take_word(text, "on") ? KILN_WRAP_CLAMP : KILN_WRAP_REPEAT;
    kiln_text_take_word(text, "off");
    return true;
}

static void read_map(const kiln_mtl *mtl, const entry *e, const char *text, kiln_classic_map *map)
{
    while (take_option(&text, map))
        continue;
    const char *options = strstr(text, " -bm "); /* some exporters put it after the name */
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(options ? (size_t)(options - text) : strlen(text)), text);
    if (options)
        take_option(&(const char *){ options + 1 }, map);
    if (!*name)
        return;
    char *path = kiln_locate_from(mtl->builder, e->library_path, name);
    if (!path)
        path = kiln_locate(mtl->builder, name);
    map->image = kiln_builder_add_image_file(mtl->builder, name, path);
    free(path);
}

static void read_line(const kiln_mtl *mtl, const entry *e, const char *line, material *m)
{
    const char *text = kiln_text_skip_spaces(line);
    for (size_t i = 0; i < KILN_LENGTH(map_keys); i++)
        if (kiln_text_take_word(&text, map_keys[i].key)) {
            read_map(mtl, e, text, &m->classic.maps[map_keys[i].slot]);
            return;
        }
    for (size_t i = 0; i < KILN_LENGTH(number_keys); i++)
        if (kiln_text_take_word(&text, number_keys[i].key)) {
            float *values = (float *)((char *)m + number_keys[i].offset);
            const size_t count = take_numbers(&text, values, number_keys[i].count);
            if (count == 1 && number_keys[i].count == 3) /* a grey */
                values[1] = values[2] = values[0];
            else if (count != number_keys[i].count)
                kiln_builder_warn(mtl->builder, "%s: \"%s\" in material %s is not understood",
                                  e->library_path, line, e->name);
            return;
        }
}

/* If Kd runs to 255, then so does Ks. */
static void rescale_colors(kiln_classic *classic)
{
    const float scale = kiln_color_scale(glm_vec3_max(classic->diffuse));
    glm_vec3_divs(classic->diffuse, scale, classic->diffuse);
    if (glm_vec3_max(classic->specular) > 1)
        glm_vec3_divs(classic->specular, scale, classic->specular);
}

static kiln_classic read_entry(const kiln_mtl *mtl, const entry *e)
{
    material m = { .classic = kiln_classic_initial(e->name), .illumination = 2 };
    m.classic.opacity = -1;
    for (const char *line = e->first_line; line < e->end; line += strlen(line) + 1)
        read_line(mtl, e, line, &m);
    rescale_colors(&m.classic);
    if (m.classic.opacity < 0)
        m.classic.opacity = 1 - m.transparency;
    if (m.classic.opacity <= 0) /* exporters disagree on which end of the scale is opaque */
        m.classic.opacity = 1;
    if (m.illumination < 2) /* the models without a highlight */
        m.classic.shininess = 0;
    return m.classic;
}

/* In any letter case, and with any spaces between the words. */
static bool is_spelling_of(const char *text, const char *name, bool has_comment)
{
    for (; *name; text = kiln_text_next_word(text), name = kiln_text_next_word(name)) {
        const int length = kiln_text_word_length(name);
        if (strncasecmp(text, name, length) != 0 || !kiln_text_ends_word(text + length))
            return false;
    }
    return *text == (has_comment ? '#' : '\0');
}

/* The last of exactly that name, or else the first that is spelled like it. */
static const entry *find_entry(const kiln_mtl *mtl, const char *text, bool has_comment)
{
    const entry *best = NULL;
    kiln_array_for_each(const entry, e, &mtl->entries)
        if (best ? strcmp(e->name, text) == 0 : *e->name && is_spelling_of(text, e->name, has_comment))
            best = e;
    return best;
}

/* Names such as "Material #2" are common, so a # starts a comment only if the whole name is unknown. */
static uint32_t add_material(const kiln_mtl *mtl, const char *name, bool has_colors)
{
    const entry *e = find_entry(mtl, name, false);
    e = e ? e : find_entry(mtl, name, true);
    if (!e && *name && mtl->entries.count)
        kiln_builder_warn(mtl->builder, "no library has the material %s", name);
    const kiln_classic classic = e ? read_entry(mtl, e) : kiln_classic_plain(has_colors);
    return kiln_builder_add_classic(mtl->builder, &classic);
}

static int compare_uses(const void *a, const void *b)
{
    return strcmp(((const use *)a)->name, ((const use *)b)->name);
}

uint32_t kiln_mtl_material(kiln_mtl *mtl, const char *name, bool has_colors)
{
    use *fresh = malloc(sizeof *fresh);
    if (fresh)
        *fresh = (use){ .name = name };
    use **found = fresh ? tsearch(fresh, &mtl->uses, compare_uses) : NULL;
    if (!found || *found != fresh)
        free(fresh);
    if (!found) {
        kiln_builder_fail_memory(mtl->builder);
        return 0;
    }
    uint32_t *added = &(*found)->materials[has_colors];
    return *added ? *added : (*added = add_material(mtl, name, has_colors));
}

static void index_library(kiln_mtl *mtl, const char *path, char *text)
{
    entry *open = NULL;
    while (*text) {
        char *rest = kiln_text_cut_line(text);
        const char *line = kiln_text_skip_spaces(text);
        if (kiln_text_take_word(&line, "newmtl")) {
            const entry e = { line, path, rest, rest };
            const uint32_t number = kiln_builder_push(mtl->builder, &mtl->entries, &e, "materials");
            open = number ? &mtl->entries.items[number - 1] : NULL;
        } else if (open) {
            open->end = rest;
        }
        text = rest;
    }
}

static bool open_library(kiln_mtl *mtl, const char *name)
{
    char *path = kiln_locate(mtl->builder, name);
    if (!path)
        return false;
    kiln_error problem;
    const kiln_file file = kiln_builder_open_text(mtl->builder, path, &problem);
    if (file.bytes)
        index_library(mtl, kiln_builder_copy_text(mtl->builder, path), (char *)file.bytes);
    else
        kiln_builder_warn(mtl->builder, "materials are left out: %s", problem.message);
    free(path);
    return true;
}

/* Renaming a model and its library together leaves the old name inside. */
static bool open_namesake(kiln_mtl *mtl)
{
    const char *path = mtl->builder->path, *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : path;
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s.mtl", (int)(strlen(base) - strlen(".obj")), base);
    return open_library(mtl, name);
}

/* The line may hold one name with spaces, or several names. */
void kiln_mtl_open(kiln_mtl *mtl, const char *names)
{
    if (mtl->latest_names && strcmp(names, mtl->latest_names) == 0) /* some exporters repeat the line */
        return;
    mtl->latest_names = names;
    if (open_library(mtl, names))
        return;
    bool found = false;
    for (const char *word = names; *word; word = kiln_text_next_word(word)) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%.*s", kiln_text_word_length(word), word);
        found = open_library(mtl, name) || found;
    }
    if (!found && !open_namesake(mtl))
        kiln_builder_warn(mtl->builder, "materials are left out: %s was not found", names);
}

void kiln_mtl_finish(kiln_mtl *mtl)
{
    tdestroy(mtl->uses, free);
    kiln_array_finish(&mtl->entries);
}
