#include "face.h"
#include "font_config.h"

#include <freetype/freetype.h>
#include <hb.h>
#include <stdlib.h>

enum { INSTANCE_SHIFT = 16 }; /* above a collection's index, as FreeType and fontconfig count */

static void close_face(kiln_face *face)
{
    FT_Done_Face(face->outlines);
    hb_font_destroy(face->shaper);
    face->outlines = NULL;
    face->shaper = NULL;
}

/* Takes the reference to the bytes. */
static kiln_status open_face(kiln_fonts *fonts, hb_blob_t *blob, uint32_t index, kiln_face *face,
                             kiln_error *err)
{
    unsigned size;
    const FT_Byte *bytes = (const FT_Byte *)hb_blob_get_data(blob, &size);
    const uint32_t count = hb_face_count(blob), member = index % (1U << INSTANCE_SHIFT);
    hb_face_t *tables = hb_face_create(blob, member);
    face->serial = ++fonts->last_serial;
    face->shaper = hb_font_create(tables);
    if (index >> INSTANCE_SHIFT)
        hb_font_set_var_named_instance(face->shaper, (index >> INSTANCE_SHIFT) - 1);

    kiln_status status = KILN_OK;
    if (!count)
        status = kiln_fail(err, KILN_ERR_INVALID, "its %u bytes are not a TrueType or OpenType file", size);
    else if (member >= count)
        status = kiln_fail(err, KILN_ERR_INVALID, "index is %u; use 0 to %u", member, count - 1);
    else if (!fonts->freetype && FT_Init_FreeType(&fonts->freetype))
        status = kiln_fail_memory(err);
    else if (FT_New_Memory_Face(fonts->freetype, bytes, size, index, &face->outlines) ||
             !hb_face_get_glyph_count(tables) || !face->outlines->charmap ||
             !(FT_IS_SCALABLE(face->outlines) || FT_HAS_COLOR(face->outlines)))
        status = kiln_fail(err, KILN_ERR_INVALID, "it is damaged or cut off, or has no outlines to draw");
    if (status)
        close_face(face);
    hb_face_destroy(tables);
    hb_blob_destroy(blob);
    return status;
}

static void finish_font(kiln_resource *resource)
{
    close_face(&((font_resource *)resource)->face);
}

kiln_status kiln_font_define(kiln_fonts *fonts, const kiln_change *change, kiln_error *err)
{
    const kiln_font_desc *desc = &change->body->font;
    if (desc->byte_count > KILN_MAX_FONT_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT, "it has %zu bytes; the limit is %d", desc->byte_count,
                         KILN_MAX_FONT_BYTES);
    if (!kiln_allowance_take(desc->byte_count))
        return kiln_fail_memory(err);
    font_resource *font = kiln_resource_create(change->store, KILN_KIND_FONT, sizeof *font, finish_font);
    if (!font)
        return kiln_fail_memory(err);
    hb_blob_t *copy = hb_blob_create(desc->bytes, desc->byte_count, HB_MEMORY_MODE_DUPLICATE, NULL, NULL);
    const kiln_status status = open_face(fonts, copy, desc->index, &font->face, err);
    if (status) {
        kiln_resource_release(font);
        return status;
    }
    kiln_resource_set_bytes(&font->base, sizeof *font + desc->byte_count);
    kiln_resource_publish(change, &font->base, desc->label);
    return KILN_OK;
}

static void list_family(FcConfig *config, kiln_family *family, uint32_t style)
{
    FcPattern *wanted = FcNameParse((const FcChar8 *)(style & KILN_TEXT_MONO ? "monospace" : "sans-serif"));
    if (!wanted)
        return;
    FcPatternAddInteger(wanted, FC_WEIGHT, style & KILN_TEXT_BOLD ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR);
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    family->set = FcFontSort(config, wanted, FcTrue, NULL, &(FcResult){ 0 });
    family->faces = family->set ? calloc(family->set->nfont + 1, sizeof *family->faces) : NULL;
    FcPatternDestroy(wanted);
}

static bool suits(const FcPattern *font, uint32_t character, bool in_color)
{
    FcCharSet *characters;
    FcBool has_color = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &has_color);
    return (has_color || !in_color) &&
           FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, character);
}

const kiln_face *kiln_fonts_find(kiln_fonts *fonts, uint32_t style, uint32_t character, bool in_color)
{
    kiln_family *family = &fonts->families[style & KILN_TEXT_STYLES];
    if (!fonts->config)
        fonts->config = kiln_font_config_load("/proc/self/exe");
    if (!family->set)
        list_family(fonts->config, family, style);
    for (int i = 0; family->set && family->faces && i < family->set->nfont; i++) {
        const FcPattern *font = family->set->fonts[i];
        kiln_face *face = &family->faces[i];
        if (!suits(font, character, in_color))
            continue;
        FcChar8 *path;
        int index = 0;
        FcPatternGetInteger(font, FC_INDEX, 0, &index);
        if (!face->serial && FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch)
            open_face(fonts, hb_blob_create_from_file((const char *)path), index, face, NULL);
        face->of_system = true;
        if (face->outlines)
            return face;
    }
    return NULL;
}

bool kiln_face_has(const kiln_face *face, uint32_t character)
{
    return hb_font_get_nominal_glyph(face->shaper, character, &(hb_codepoint_t){ 0 });
}

void kiln_fonts_finish(kiln_fonts *fonts)
{
    for (kiln_family *family = fonts->families; family <= &fonts->families[KILN_TEXT_STYLES]; family++) {
        if (!family->set)
            continue;
        for (int i = 0; family->set && family->faces && i < family->set->nfont; i++)
            close_face(&family->faces[i]);
        free(family->faces);
        FcFontSetDestroy(family->set);
    }
    if (fonts->config) {
        FcConfigDestroy(fonts->config);
        FcFini();
    }
    FT_Done_FreeType(fonts->freetype);
}
