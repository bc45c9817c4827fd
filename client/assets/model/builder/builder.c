#include "builder.h"
#include "limit.h"
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void on_report(void *builder, kiln_status code, const char *message)
{
    if (code == KILN_OK)
        kiln_builder_warn(builder, "%s", message);
    else
        kiln_builder_fail(builder, code, "%s", message);
}

void kiln_builder_init(kiln_builder *builder, const char *path)
{
    *builder = (kiln_builder){ .rules.white = 0.5F };
    kiln_search_init(&builder->search, (kiln_context){ .report = on_report, .listener = builder });
    builder->path = kiln_builder_copy_text(builder, path);
}

void kiln_builder_finish(kiln_builder *builder)
{
    kiln_search_finish(&builder->search);
    if (builder->draft)
        builder->finish_draft(builder->draft);
    kiln_array_for_each(void *, block, &builder->blocks)
        free(*block);
    kiln_array_for_each(char *, warning, &builder->warnings)
        free(*warning);
    kiln_array_finish(&builder->meshes);
    kiln_array_finish(&builder->materials);
    kiln_array_finish(&builder->textures);
    kiln_array_finish(&builder->images);
    kiln_array_finish(&builder->nodes);
    kiln_array_finish(&builder->worlds);
    kiln_array_finish(&builder->parts);
    kiln_array_finish(&builder->lights);
    kiln_array_finish(&builder->cameras);
    kiln_array_finish(&builder->warnings);
    kiln_array_finish(&builder->blocks);
    kiln_array_finish(&builder->roles);
    kiln_array_finish(&builder->bones);
    kiln_array_finish(&builder->morphs);
    kiln_array_finish(&builder->weights);
    kiln_array_finish(&builder->clips);
    kiln_array_finish(&builder->channels);
    kiln_array_finish(&builder->keys);
    kiln_array_finish(&builder->shaders);
    kiln_array_finish(&builder->scenes);
    kiln_array_finish(&builder->variants);
    kiln_array_finish(&builder->hidden);
}

void kiln_builder_fail(kiln_builder *builder, kiln_status code, const char *format, ...)
{
    if (!kiln_builder_ok(builder))
        return;
    va_list args;
    va_start(args, format);
    builder->error.code = code;
    vsnprintf(builder->error.message, sizeof builder->error.message, format, args);
    va_end(args);
}

void kiln_builder_fail_memory(kiln_builder *builder)
{
    kiln_builder_fail(builder, KILN_ERR_MEMORY, "out of memory");
}

static bool has_warning(const kiln_builder *builder, const char *text)
{
    kiln_array_for_each(char *, warning, &builder->warnings)
        if (strcmp(*warning, text) == 0)
            return true;
    return false;
}

void kiln_builder_warn(kiln_builder *builder, const char *format, ...)
{
    char text[sizeof builder->error.message];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);

    char *warning = NULL;
    if (builder->warnings.count == KILN_BUILDER_MAX_WARNINGS ||
        asprintf(&warning, "%s: %s", builder->path, text) < 0)
        return;
    if (has_warning(builder, warning) || !kiln_array_append(&builder->warnings, &warning, 1))
        free(warning);
}

bool kiln_builder_has_room(kiln_builder *builder, size_t count, size_t item_bytes)
{
    kiln_error err;
    const uint64_t bytes = KILN_MIN(count, UINT64_MAX / 2 / item_bytes) * item_bytes;
    if (kiln_limit_unpacked(builder->allocated_bytes + bytes, &err))
        kiln_builder_fail(builder, err.code, "%s", err.message);
    return kiln_builder_ok(builder);
}

void *kiln_builder_scratch(kiln_builder *builder, size_t count, size_t item_bytes)
{
    if (!kiln_builder_has_room(builder, count, item_bytes))
        return NULL;
    void *block = calloc(KILN_MAX(count, 1), item_bytes);
    if (!block)
        kiln_builder_fail_memory(builder);
    return block;
}

static void **new_block_slot(kiln_builder *builder)
{
    void **slot = kiln_array_push(&builder->blocks);
    if (!slot)
        kiln_builder_fail_memory(builder);
    return slot;
}

void *kiln_builder_alloc(kiln_builder *builder, size_t count, size_t item_bytes)
{
    void **slot = new_block_slot(builder);
    if (!slot)
        return NULL;
    *slot = kiln_builder_scratch(builder, count, item_bytes);
    if (*slot)
        builder->allocated_bytes += count * item_bytes;
    return *slot;
}

const char *kiln_builder_copy_text(kiln_builder *builder, const char *text)
{
    const size_t bytes = text ? strlen(text) + 1 : 0;
    char *copy = bytes > 1 ? kiln_builder_alloc(builder, bytes, 1) : NULL;
    return copy ? memcpy(copy, text, bytes) : "";
}

const char *kiln_builder_print(kiln_builder *builder, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = NULL;
    if (vasprintf(&text, format, args) < 0) {
        text = NULL;
        kiln_builder_fail_memory(builder);
    }
    va_end(args);
    const char *copy = kiln_builder_copy_text(builder, text);
    free(text);
    return copy;
}

kiln_file kiln_builder_open(kiln_builder *builder, const char *path, kiln_error *err)
{
    kiln_file file = { 0 };
    if (strcmp(path, builder->path) != 0 &&
        kiln_access_check(&builder->search.access, path, KILN_USE_DATA, err) != KILN_OK)
        return file;
    void **slot = new_block_slot(builder);
    if (!slot)
        *err = builder->error;
    else if (kiln_search_read(&builder->search, path, &file, err) == KILN_OK)
        *slot = file.bytes;
    return file;
}

kiln_file kiln_builder_decode_text(kiln_builder *builder, kiln_bytes bytes, kiln_error *err)
{
    kiln_utf8 text;
    void **slot = new_block_slot(builder);
    if (!slot)
        *err = builder->error;
    if (!slot || kiln_text_decode(bytes.data, bytes.size, &text, err))
        return (kiln_file){ 0 };
    *slot = text.copy;
    return (kiln_file){ (uint8_t *)text.chars, text.size };
}

kiln_file kiln_builder_open_text(kiln_builder *builder, const char *path, kiln_error *err)
{
    kiln_file file = kiln_builder_open(builder, path, err);
    if (!file.bytes)
        return file;
    file = kiln_builder_decode_text(builder, (kiln_bytes){ file.bytes, file.size }, err);
    if (!file.bytes)
        kiln_error_prefix(err, "%s: ", path);
    return file;
}

void *kiln_builder_append_untyped(kiln_builder *builder, kiln_untyped_array *array, size_t item_bytes,
                                  const void *from, size_t n)
{
    void *added = kiln_builder_ok(builder) ? kiln_untyped_append(array, item_bytes, from, n) : NULL;
    if (!added)
        kiln_builder_fail_memory(builder);
    return added;
}

uint32_t kiln_builder_push_untyped(kiln_builder *builder, kiln_untyped_array *array, size_t item_bytes,
                                   const void *item, const char *plural)
{
    const size_t limit = array == &builder->images.untyped   ? KILN_BUILDER_MAX_IMAGES
                         : array == &builder->lights.untyped ? KILN_MAX_LIGHTS
                                                             : KILN_MAX_PARTS;
    if (array->count == limit)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "the model has more than %zu %s", limit, plural);
    return kiln_builder_append_untyped(builder, array, item_bytes, item, 1) ? array->count : 0;
}

void kiln_builder_add_choice(kiln_builder *builder, kiln_string_array *list, const char *name)
{
    name = kiln_builder_copy_text(builder, name);
    kiln_builder_push(builder, list, &name, list == &builder->scenes ? "scenes" : "variants");
}
