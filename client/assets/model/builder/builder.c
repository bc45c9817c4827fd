#include "builder.h"
#include "limit.h"
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void on_report(void *form, kiln_status code, const char *message)
{
    if (code == KILN_OK)
        kiln_form_warn(form, "%s", message);
    else
        kiln_form_fail(form, code, "%s", message);
}

void kiln_form_init(kiln_form *form, const char *path)
{
    *form = (kiln_form){ 0 };
    kiln_search_init(&form->search, (kiln_context){ .report = on_report, .listener = form });
    form->path = kiln_form_copy_text(form, path);
}

void kiln_form_finish(kiln_form *form)
{
    kiln_search_finish(&form->search);
    if (form->draft)
        form->finish_draft(form->draft);
    kiln_array_for_each(void *, block, &form->blocks)
        free(*block);
    kiln_array_for_each(char *, warning, &form->warnings)
        free(*warning);
    kiln_array_finish(&form->meshes);
    kiln_array_finish(&form->materials);
    kiln_array_finish(&form->textures);
    kiln_array_finish(&form->images);
    kiln_array_finish(&form->nodes);
    kiln_array_finish(&form->worlds);
    kiln_array_finish(&form->parts);
    kiln_array_finish(&form->lights);
    kiln_array_finish(&form->cameras);
    kiln_array_finish(&form->warnings);
    kiln_array_finish(&form->blocks);
    kiln_array_finish(&form->roles);
    kiln_array_finish(&form->bones);
    kiln_array_finish(&form->morphs);
    kiln_array_finish(&form->weights);
    kiln_array_finish(&form->clips);
    kiln_array_finish(&form->channels);
    kiln_array_finish(&form->keys);
    kiln_array_finish(&form->shaders);
    kiln_array_finish(&form->scenes);
    kiln_array_finish(&form->variants);
    kiln_array_finish(&form->hidden);
}

void kiln_form_fail(kiln_form *form, kiln_status code, const char *format, ...)
{
    if (!kiln_form_ok(form))
        return;
    va_list args;
    va_start(args, format);
    form->error.code = code;
    vsnprintf(form->error.message, sizeof form->error.message, format, args);
    va_end(args);
}

void kiln_form_fail_memory(kiln_form *form)
{
    kiln_form_fail(form, KILN_ERR_MEMORY, "out of memory");
}

static bool has_warning(const kiln_form *form, const char *text)
{
    kiln_array_for_each(char *, warning, &form->warnings)
        if (strcmp(*warning, text) == 0)
            return true;
    return false;
}

void kiln_form_warn(kiln_form *form, const char *format, ...)
{
    char text[sizeof form->error.message];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);

    char *warning = NULL;
    if (form->warnings.count == KILN_FORM_MAX_WARNINGS || asprintf(&warning, "%s: %s", form->path, text) < 0)
        return;
    if (has_warning(form, warning) || !kiln_array_append(&form->warnings, &warning, 1))
        free(warning);
}

bool kiln_form_has_room(kiln_form *form, size_t count, size_t item_bytes)
{
    kiln_error err;
    const uint64_t bytes = KILN_MIN(count, UINT64_MAX / 2 / item_bytes) * item_bytes;
    if (kiln_limit_unpacked(form->allocated_bytes + bytes, &err))
        kiln_form_fail(form, err.code, "%s", err.message);
    return kiln_form_ok(form);
}

void *kiln_form_scratch(kiln_form *form, size_t count, size_t item_bytes)
{
    if (!kiln_form_has_room(form, count, item_bytes))
        return NULL;
    void *block = calloc(KILN_MAX(count, 1), item_bytes);
    if (!block)
        kiln_form_fail_memory(form);
    return block;
}

static void **new_block_slot(kiln_form *form)
{
    void **slot = kiln_array_push(&form->blocks);
    if (!slot)
        kiln_form_fail_memory(form);
    return slot;
}

void *kiln_form_alloc(kiln_form *form, size_t count, size_t item_bytes)
{
    void **slot = new_block_slot(form);
    if (!slot)
        return NULL;
    *slot = kiln_form_scratch(form, count, item_bytes);
    if (*slot)
        form->allocated_bytes += count * item_bytes;
    return *slot;
}

const char *kiln_form_copy_text(kiln_form *form, const char *text)
{
    const size_t bytes = text ? strlen(text) + 1 : 0;
    char *copy = bytes > 1 ? kiln_form_alloc(form, bytes, 1) : NULL;
    return copy ? memcpy(copy, text, bytes) : "";
}

const char *kiln_form_print(kiln_form *form, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = NULL;
    if (vasprintf(&text, format, args) < 0) {
        text = NULL;
        kiln_form_fail_memory(form);
    }
    va_end(args);
    const char *copy = kiln_form_copy_text(form, text);
    free(text);
    return copy;
}

kiln_file kiln_form_open(kiln_form *form, const char *path, kiln_error *err)
{
    kiln_file file = { 0 };
    if (strcmp(path, form->path) != 0 &&
        kiln_access_check(&form->search.access, path, KILN_USE_DATA, err) != KILN_OK)
        return file;
    void **slot = new_block_slot(form);
    if (!slot)
        *err = form->error;
    else if (kiln_file_read(path, SIZE_MAX, &file, err) == KILN_OK)
        *slot = file.bytes;
    return file;
}

kiln_file kiln_form_decode_text(kiln_form *form, kiln_bytes bytes, kiln_error *err)
{
    kiln_utf8 text;
    void **slot = new_block_slot(form);
    if (!slot)
        *err = form->error;
    if (!slot || kiln_text_decode(bytes.data, bytes.size, &text, err))
        return (kiln_file){ 0 };
    *slot = text.copy;
    return (kiln_file){ (uint8_t *)text.chars, text.size };
}

kiln_file kiln_form_open_text(kiln_form *form, const char *path, kiln_error *err)
{
    kiln_file file = kiln_form_open(form, path, err);
    if (!file.bytes)
        return file;
    file = kiln_form_decode_text(form, (kiln_bytes){ file.bytes, file.size }, err);
    if (!file.bytes)
        kiln_error_prefix(err, "%s: ", path);
    return file;
}

void *kiln_form_append_untyped(kiln_form *form, kiln_untyped_array *array, size_t item_bytes,
                               const void *from, size_t n)
{
    void *added = kiln_form_ok(form) ? kiln_untyped_append(array, item_bytes, from, n) : NULL;
    if (!added)
        kiln_form_fail_memory(form);
    return added;
}

uint32_t kiln_form_push_untyped(kiln_form *form, kiln_untyped_array *array, size_t item_bytes,
                                const void *item, const char *plural)
{
    const size_t limit = array == &form->images.untyped   ? KILN_FORM_MAX_IMAGES
                         : array == &form->lights.untyped ? KILN_MAX_LIGHTS
                                                          : KILN_MAX_PARTS;
    if (array->count == limit)
        kiln_form_fail(form, KILN_ERR_LIMIT, "the model has more than %zu %s", limit, plural);
    return kiln_form_append_untyped(form, array, item_bytes, item, 1) ? array->count : 0;
}

void kiln_form_add_choice(kiln_form *form, kiln_string_array *list, const char *name)
{
    name = kiln_form_copy_text(form, name);
    kiln_form_push(form, list, &name, list == &form->scenes ? "scenes" : "variants");
}
