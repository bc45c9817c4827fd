/* script_index.c: finds a shader script by its name, among all of a game's. */
#include "game.h"
#include "names.h"
#include "script.h"
#include "text.h"
#include "tokens.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    kiln_token name; /* less any extension */
    const char *body;
    uint32_t depth; /* of its file. The greatest wins, */
    size_t rank;    /* and then the lowest of these */
} entry;

typedef KILN_ARRAY(entry) entry_array;

struct kiln_script_index {
    size_t count;
    entry entries[]; /* by name */
};

static int fold(char c)
{
    return c == '\\' ? '/' : kiln_ascii_lower(c);
}

static int compare_names(const void *first, const void *second)
{
    const kiln_token a = ((const entry *)first)->name, b = ((const entry *)second)->name;
    for (int i = 0; i < a.length && i < b.length; i++)
        if (fold(a.text[i]) != fold(b.text[i]))
            return fold(a.text[i]) - fold(b.text[i]);
    return a.length - b.length;
}

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    int order = compare_names(a, b);
    order = order ? order : (a->depth < b->depth) - (a->depth > b->depth);
    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

static entry make_entry(kiln_token name, const char *body, uint32_t depth, size_t rank)
{
    return (entry){ { name.text, (int)kiln_name_stem_length(name.text, name.length) }, body, depth, rank };
}

/* A script is the word before a block. Games put up with stray words and braces between them. */
static void index_file(kiln_builder *builder, const char *text, uint32_t depth, entry_array *entries)
{
    size_t nesting = 0;
    for (kiln_token word, before = { 0 }; (word = kiln_token_next(&text)).text; before = word)
        if (kiln_token_is(word, "}")) {
            nesting -= nesting > 0;
        } else if (kiln_token_is(word, "{") && nesting++ == 0 && before.text) {
            const entry script = make_entry(before, text, depth, entries->count);
            kiln_builder_push(builder, entries, &script, "shader scripts");
        }
}

static kiln_script_index *make_index(kiln_builder *builder)
{
    const char *const *paths = kiln_search_list(&builder->search, "scripts", ".shader"), *const *path = paths;
    while (*path)
        path++;
    entry_array entries = { 0 };
    while (path > paths) {
        const char *text = kiln_game_read_text(builder, *--path);
        index_file(builder, text ? text : "", kiln_search_depth(&builder->search, *path), &entries);
    }
    kiln_script_index *index = kiln_builder_alloc(builder, sizeof *index + kiln_array_bytes(&entries), 1);
    if (index && entries.count) {
        index->count = entries.count;
        qsort(memcpy(index->entries, entries.items, kiln_array_bytes(&entries)), index->count, sizeof(entry),
              compare_entries);
    }
    kiln_array_finish(&entries);
    return index;
}

void kiln_script_index_all(kiln_builder *builder)
{
    if (!builder->scripts)
        builder->scripts = make_index(builder);
}

bool kiln_script_find(kiln_builder *builder, const char *name, kiln_script *out)
{
    kiln_script_index_all(builder);
    const kiln_script_index *index = builder->scripts;
    const entry key = make_entry((kiln_token){ name, (int)strlen(name) }, NULL, 0, 0);
    const entry *found =
        index ? bsearch(&key, index->entries, index->count, sizeof key, compare_names) : NULL;
    if (!found)
        return false;
    while (found > index->entries && compare_names(found - 1, found) == 0)
        found--;
    kiln_script_parse(builder, found->body, out);
    return true;
}
