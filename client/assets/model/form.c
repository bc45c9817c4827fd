#include "form.h"
#include "limit.h"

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
    KILN_EACH(void *, block, &form->blocks)
        free(*block);
    KILN_EACH(char *, warning, &form->warnings)
        free(*warning);
    kiln_buffer *lists[] = { &form->meshes,   &form->materials, &form->textures, &form->images,
                             &form->nodes,    &form->worlds,    &form->parts,    &form->lights,
                             &form->cameras,  &form->warnings,  &form->blocks,   &form->roles,
                             &form->bones,    &form->morphs,    &form->weights,  &form->clips,
                             &form->channels, &form->keys,      &form->shaders,  &form->scenes,
                             &form->variants, &form->hidden };
    for (size_t i = 0; i < KILN_LENGTH(lists); i++)
        kiln_buffer_finish(lists[i]);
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
    KILN_EACH(char *, warning, &form->warnings)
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
    if (KILN_COUNT(char *, &form->warnings) == KILN_FORM_MAX_WARNINGS ||
        asprintf(&warning, "%s: %s", form->path, text) < 0)
        return;
    if (has_warning(form, warning) || !kiln_buffer_append(&form->warnings, &warning, sizeof warning))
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
    void **slot = KILN_PUSH(void *, &form->blocks);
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

void *kiln_form_append(kiln_form *form, kiln_buffer *list, const void *bytes, size_t size)
{
    void *added = kiln_form_ok(form) ? kiln_buffer_append(list, bytes, size) : NULL;
    if (!added)
        kiln_form_fail_memory(form);
    return added;
}

uint32_t kiln_form_push(kiln_form *form, kiln_buffer *list, const void *item, size_t item_bytes,
                        const char *plural)
{
    const size_t limit = list == &form->images   ? KILN_FORM_MAX_IMAGES
                         : list == &form->lights ? KILN_MAX_LIGHTS
                                                 : KILN_MAX_PARTS;
    if (list->size / item_bytes == limit)
        kiln_form_fail(form, KILN_ERR_LIMIT, "the model has more than %zu %s", limit, plural);
    return kiln_form_append(form, list, item, item_bytes) ? list->size / item_bytes : 0;
}

void kiln_form_add_choice(kiln_form *form, kiln_buffer *list, const char *name)
{
    name = kiln_form_copy_text(form, name);
    kiln_form_push(form, list, &name, sizeof name, list == &form->scenes ? "scenes" : "variants");
}
