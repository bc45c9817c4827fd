/* library.c: elements by their ids, and the arrays that they hold. */
#include "collada.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>

typedef struct kiln_collada_id {
    const char *id;
    kiln_xml *element;
    size_t order;
} entry;

static int compare_to(const entry *each, const char *id, const char *name)
{
    const int by_id = strcmp(each->id, id);
    return by_id ? by_id : strcmp(each->element->name, name);
}

static int compare_entries(const void *a, const void *b)
{
    const entry *left = a, *right = b;
    const int by_key = compare_to(left, right->id, right->element->name);
    return by_key ? by_key : (left->order > right->order) - (left->order < right->order);
}

void kiln_collada_index(kiln_collada *dae)
{
    size_t count = 0;
    for (kiln_xml *element = dae->root; element; element = kiln_xml_walk(dae->root, element)) {
        const entry each = { kiln_xml_attribute(element, "id"), element, count };
        count += *each.id && kiln_builder_append(dae->builder, &dae->ids, &each, 1);
        if (kiln_xml_is(element, "morph"))
            kiln_builder_append(dae->builder, &dae->morphs, &element, 1);
    }
    if (count)
        qsort(dae->ids.items, count, sizeof(entry), compare_entries);
}

kiln_xml *kiln_collada_find(const kiln_collada *dae, const char *name, const char *url)
{
    const char *id = url + (*url == '#');
    const entry *entries = dae->ids.items;
    size_t low = 0, count = dae->ids.count;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare_to(&entries[middle], id, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && compare_to(&entries[low], id, name) == 0 ? entries[low].element : NULL;
}

kiln_xml *kiln_collada_follow(kiln_collada *dae, const kiln_xml *from, const char *attribute,
                              const char *name)
{
    const char *url = kiln_xml_attribute(from, attribute);
    kiln_xml *found = kiln_collada_find(dae, name, url);
    if (from && !found)
        kiln_builder_warn(dae->builder, "<%s> at line %u is left out: the %s %s is not in this file",
                          from->name, from->line, name, url);
    return found;
}

kiln_xml *kiln_collada_input(const kiln_xml *parent, const char *semantic)
{
    KILN_XML_EACH(input, parent, "input")
        if (strcmp(kiln_xml_attribute(input, "semantic"), semantic) == 0)
            return input;
    return NULL;
}

/* Ids that should be unique are often unique only among neighbours. */
kiln_xml *kiln_collada_source_of(const kiln_collada *dae, const kiln_xml *input)
{
    const char *url = kiln_xml_attribute(input, "source");
    kiln_xml *found = kiln_collada_find(dae, "source", url);
    if (found && found->parent != input->parent->parent)
        KILN_XML_EACH(near, input->parent->parent, "source")
            if (strcmp(kiln_xml_attribute(near, "id"), url + (*url == '#')) == 0)
                return near;
    return found;
}

kiln_xml *kiln_collada_input_source(const kiln_collada *dae, const kiln_xml *parent, const char *semantic)
{
    return kiln_collada_source_of(dae, kiln_collada_input(parent, semantic));
}

static uint32_t as_index(double number)
{
    return number >= 0 && number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

uint32_t kiln_collada_unsigned(const kiln_xml *element, const char *attribute, uint32_t fallback)
{
    return as_index(kiln_xml_number(kiln_xml_attribute(element, attribute), fallback));
}

static bool take_number(kiln_builder *builder, const kiln_xml *element, const char **text, double *out)
{
    if (**text && !kiln_text_take_number(text, out))
        kiln_builder_fail(builder, KILN_ERR_FILE, "<%s> at line %u has \"%.*s\", which is not a number",
                          element->name, element->line, KILN_MIN(kiln_text_word_length(*text), 40), *text);
    return kiln_builder_ok(builder);
}

size_t kiln_collada_numbers(kiln_builder *builder, const kiln_xml *element, double *out, size_t count)
{
    size_t read = 0;
    for (const char *text = kiln_xml_text(element);
         *text && read < count && take_number(builder, element, &text, &out[read]);)
        read++;
    return read;
}

size_t kiln_collada_indices(kiln_builder *builder, const kiln_xml *element, kiln_index_array *list)
{
    size_t read = 0;
    double number = 0;
    for (const char *text = kiln_xml_text(element); *text && take_number(builder, element, &text, &number);
         read++)
        kiln_builder_append(builder, list, &(uint32_t){ as_index(number) }, 1);
    return read;
}

static size_t count_words(const char *text)
{
    size_t count = 0;
    for (; *text; text = kiln_text_next_word(text))
        count++;
    return count;
}

/* The counts that a file states are not trusted over what it holds. */
static kiln_attribute read_source(kiln_collada *dae, const kiln_xml *source)
{
    const kiln_xml *accessor = kiln_xml_child(kiln_xml_child(source, "technique_common"), "accessor");
    const kiln_xml *array = kiln_xml_child(source, "float_array");
    array = array ? array : kiln_collada_find(dae, "float_array", kiln_xml_attribute(accessor, "source"));
    const size_t words = count_words(kiln_xml_text(array)),
                 offset = kiln_collada_unsigned(accessor, "offset", 0);
    const size_t stride = kiln_collada_unsigned(accessor, "stride", 1);
    if (!stride || stride > words || offset >= words)
        return (kiln_attribute){ 0 };
    double *values = KILN_NEW(double, &dae->arena, words + stride); /* an interleaved item may end early */
    if (!values || kiln_collada_numbers(dae->builder, array, values, words) < words)
        return (kiln_attribute){ 0 };
    return (kiln_attribute){ values + offset, words / stride - offset / stride, .stride = stride };
}

kiln_attribute kiln_collada_source(kiln_collada *dae, kiln_xml *source, size_t width)
{
    if (source && !source->made) {
        const kiln_attribute read = read_source(dae, source);
        source->made = kiln_arena_copy(&dae->arena, &read, sizeof read);
    }
    const kiln_attribute *attribute = source ? source->made : NULL;
    return attribute && attribute->stride >= width ? *attribute : (kiln_attribute){ 0 };
}

const char **kiln_collada_names(kiln_arena *arena, const kiln_xml *source, size_t *count)
{
    static const char *const kinds[] = { "Name_array", "IDREF_array", "SIDREF_array" };
    const char *text = "";
    for (size_t i = 0; !*text && i < KILN_LENGTH(kinds); i++)
        text = kiln_xml_text(kiln_xml_child(source, kinds[i]));
    const char **names = KILN_NEW(const char *, arena, *count = count_words(text));
    for (size_t i = 0; names && i < *count; i++, text = kiln_text_next_word(text))
        names[i] = kiln_arena_copy(arena, text, kiln_text_word_length(text));
    *count = kiln_builder_ok(arena->builder) ? *count : 0;
    return names;
}
