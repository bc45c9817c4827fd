#include "itemize.h"

#include <linebreak.h>
#include <math.h>

enum { ZERO_WIDTH_SPACE = 0x200b, JOINER = 0x200d, AS_TEXT = 0xfe0e, AS_EMOJI = 0xfe0f };
enum { FIRST_EMOJI = 0x1f000, LAST_EMOJI = 0x1faff };

static bool allocate(kiln_letters *letters, kiln_buffer *memory)
{
    const size_t count = letters->count;
    kiln_buffer_clear(memory);
    letters->faces = kiln_buffer_grow(memory, (count + 1) * (sizeof(void *) + 6 * sizeof(uint32_t) + 2));
    if (!letters->faces)
        return false;
    letters->characters = (uint32_t *)(letters->faces + count);
    letters->scripts = (hb_script_t *)(letters->characters + count);
    letters->types = (FriBidiCharType *)(letters->scripts + count);
    letters->brackets = letters->types + count;
    letters->order = (FriBidiStrIndex *)(letters->brackets + count);
    letters->advances = (float *)(letters->order + count);
    letters->levels = (FriBidiLevel *)(letters->advances + count);
    letters->breaks = (char *)(letters->levels + count);
    return true;
}

/* Spaces, digits and marks take the script before them or, at the start, the first there is. */
static void find_scripts(kiln_letters *letters)
{
    hb_script_t script = HB_SCRIPT_COMMON;
    for (uint32_t i = 0; i < letters->count; i++) {
        const hb_script_t own = hb_unicode_script(hb_unicode_funcs_get_default(), letters->characters[i]);
        if (own != HB_SCRIPT_COMMON && own != HB_SCRIPT_INHERITED && own != HB_SCRIPT_UNKNOWN) {
            for (uint32_t before = 0; script == HB_SCRIPT_COMMON && before < i; before++)
                letters->scripts[before] = own;
            script = own;
        }
        letters->scripts[i] = script;
    }
}

/* Whether it belongs with the character before it, and so in the same font. */
static bool clings(const kiln_letters *letters, uint32_t i)
{
    const uint32_t character = letters->characters[i];
    switch (hb_unicode_general_category(hb_unicode_funcs_get_default(), character)) {
    case HB_UNICODE_GENERAL_CATEGORY_FORMAT: return true;
    case HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK:
    case HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK:
    case HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK:
        return character == AS_TEXT || character == AS_EMOJI ||
               kiln_face_has(letters->faces[i - 1], character);
    default: return letters->characters[i - 1] == JOINER && kiln_face_has(letters->faces[i - 1], character);
    }
}

static const kiln_face *choose_face(kiln_fonts *fonts, const kiln_face *face, uint32_t style,
                                    const kiln_letters *letters, uint32_t i)
{
    const uint32_t character = letters->characters[i];
    const uint32_t next = i + 1 < letters->count ? letters->characters[i + 1] : 0;
    const bool emoji =
        next == AS_EMOJI || (next != AS_TEXT && character >= FIRST_EMOJI && character <= LAST_EMOJI);
    const bool has = character == '\t' || kiln_face_has(face, character);
    if (i && clings(letters, i))
        return letters->faces[i - 1];
    if (has && !(emoji && face->of_system))
        return face;
    const kiln_face *other = emoji ? kiln_fonts_find(fonts, style, character, true) : NULL;
    if (!other && !has)
        other = kiln_fonts_find(fonts, style, character, false);
    return other ? other : face;
}

bool kiln_itemize(kiln_fonts *fonts, const kiln_face *face, uint32_t style, kiln_blob utf8,
                  hb_buffer_t *scratch, kiln_buffer *memory, kiln_letters *out)
{
    *out = (kiln_letters){ .direction = FRIBIDI_PAR_ON };
    hb_buffer_clear_contents(scratch);
    hb_buffer_add_utf8(scratch, utf8.size ? utf8.data : "", (int)utf8.size, 0, (int)utf8.size);
    const hb_glyph_info_t *decoded = hb_buffer_get_glyph_infos(scratch, &out->count);
    if (!hb_buffer_allocation_successful(scratch) || !allocate(out, memory))
        return false;
    for (uint32_t i = 0; i < out->count; i++) {
        const uint32_t character = decoded[i].codepoint;
        const bool control =
            (character < ' ' && character != '\t') || (character >= 0x7f && character < 0xa0);
        out->characters[i] = control ? ZERO_WIDTH_SPACE : character;
        out->order[i] = (FriBidiStrIndex)i;
        out->advances[i] = NAN;
    }
    if (!out->count)
        return true;
    find_scripts(out);
    for (uint32_t i = 0; i < out->count; i++)
        out->faces[i] = choose_face(fonts, face, style, out, i);
    set_linebreaks_utf32(out->characters, out->count, NULL, out->breaks);
    const FriBidiStrIndex count = (FriBidiStrIndex)out->count;
    fribidi_get_bidi_types(out->characters, count, out->types);
    fribidi_get_bracket_types(out->characters, count, out->types, out->brackets);
    return fribidi_get_par_embedding_levels_ex(out->types, out->brackets, count, &out->direction,
                                               out->levels);
}
