#include "paragraph.h"
#include "itemize.h"

#include <linebreak.h>
#include <math.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { UNITS_PER_PX = 1024, SPACES_PER_TAB = 8, MOST_BYTES = 8 << 20 };

static hb_font_t *scaled(const kiln_face *face, float size_px)
{
    const int scale = (int)lroundf(size_px * UNITS_PER_PX);
    hb_font_set_scale(face->shaper, scale, scale);
    return face->shaper;
}

void kiln_type_metrics(const kiln_type *type, float *above, float *below, float *gap)
{
    hb_font_extents_t extents;
    hb_font_get_extents_for_direction(scaled(type->face, type->size_px), HB_DIRECTION_LTR, &extents);
    *above = (float)extents.ascender / UNITS_PER_PX;
    *below = (float)-extents.descender / UNITS_PER_PX;
    *gap = (float)extents.line_gap / UNITS_PER_PX;
}

static float next_tab_stop(const kiln_type *type, float x)
{
    hb_font_t *font = scaled(type->face, type->size_px);
    hb_codepoint_t space = 0;
    hb_font_get_nominal_glyph(font, ' ', &space);
    const float step =
        fmaxf((float)hb_font_get_glyph_h_advance(font, space) / UNITS_PER_PX * SPACES_PER_TAB, 1);
    return (floorf(x / step + 0.01F) + 1) * step;
}

/* Shapes characters that share a font, a script and a direction, onto the end of the line. */
static bool add_run(kiln_typesetter *setter, const kiln_type *type, kiln_letters *letters, uint32_t first,
                    uint32_t length, kiln_text_line *line)
{
    hb_buffer_t *buffer = setter->shaping;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_utf32(buffer, letters->characters, (int)letters->count, first, (int)length);
    hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    hb_buffer_set_script(buffer, letters->scripts[first]);
    hb_buffer_set_direction(buffer, letters->levels[first] % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_shape(scaled(letters->faces[first], type->size_px), buffer, NULL, 0);

    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; i < count; i++) {
        const uint32_t at = glyphs[i].cluster;
        const bool tab = letters->characters[at] == '\t';
        const float advance =
            tab ? next_tab_stop(type, line->width) - line->width : (float)places[i].x_advance / UNITS_PER_PX;
        const kiln_placed_glyph glyph = { letters->faces[first], glyphs[i].codepoint,
                                          line->width + (float)places[i].x_offset / UNITS_PER_PX,
                                          (float)-places[i].y_offset / UNITS_PER_PX };
        if (!tab && !kiln_array_append(&setter->glyphs, &glyph, 1))
            return false;
        line->count += !tab;
        line->width += advance;
        /* After a line is broken, a tab in it may be as wide as any. */
        letters->advances[at] = (isnan(letters->advances[at]) ? 0 : letters->advances[at]) +
                                (tab ? next_tab_stop(type, 0) : advance);
    }
    return hb_buffer_allocation_successful(buffer);
}

static bool same_run(const kiln_letters *letters, FriBidiStrIndex a, FriBidiStrIndex b)
{
    return b - a == (letters->levels[a] % 2 ? -1 : 1) && letters->levels[a] == letters->levels[b] &&
           letters->scripts[a] == letters->scripts[b] && letters->faces[a] == letters->faces[b];
}

static bool add_line(kiln_typesetter *setter, const kiln_type *type, kiln_letters *letters, uint32_t start,
                     uint32_t end)
{
    kiln_text_line line = { .first = setter->glyphs.count, .leftward = FRIBIDI_IS_RTL(letters->direction) };
    FriBidiStrIndex *order = letters->order;
    for (uint32_t i = start; i < end; i++)
        order[i] = (FriBidiStrIndex)i;
    if (end > start &&
        !fribidi_reorder_line(0, letters->types, (FriBidiStrIndex)(end - start), (FriBidiStrIndex)start,
                              letters->direction, letters->levels, NULL, order))
        return false;
    for (uint32_t left = start, right = start; left < end; left = ++right) {
        while (right + 1 < end && same_run(letters, order[right], order[right + 1]))
            right++;
        if (!add_run(setter, type, letters, KILN_MIN(order[left], order[right]), right - left + 1, &line))
            return false;
    }
    return kiln_array_append(&setter->lines, &line, 1);
}

/* Where the next line starts: after the last word that fits or, if none does, the last cluster. */
static uint32_t find_break(const kiln_letters *letters, uint32_t start, float wrap_px)
{
    uint32_t word = start;
    float width = 0;
    for (uint32_t i = start; i < letters->count; i++) {
        const bool starts_cluster = !isnan(letters->advances[i]);
        width += starts_cluster ? letters->advances[i] : 0;
        if (width > wrap_px && starts_cluster && i > start && letters->characters[i] != ' ')
            return word > start ? word : i;
        if (letters->breaks[i] == LINEBREAK_ALLOWBREAK)
            word = i + 1;
    }
    return letters->count;
}

/* Set as one line first, which finds the advances and is usually all there is to do. */
static bool add_lines(kiln_typesetter *setter, const kiln_type *type, kiln_letters *letters)
{
    if (!add_line(setter, type, letters, 0, letters->count))
        return false;
    const kiln_text_line whole = setter->lines.items[setter->lines.count - 1];
    if (type->wrap_px == 0 || whole.width <= type->wrap_px)
        return true;
    setter->lines.count--;
    setter->glyphs.count = whole.first;
    for (uint32_t start = 0, next; start < letters->count; start = next) {
        uint32_t end = next = find_break(letters, start, type->wrap_px);
        while (end > start && letters->characters[end - 1] == ' ')
            end--;
        if (!add_line(setter, type, letters, start, end))
            return false;
    }
    return true;
}

/* 128 bits stand for the paragraph, so its bytes need not be kept. */
static kiln_table_key key_of(const kiln_type *type, kiln_blob utf8)
{
    const double how[] = { (double)type->face->serial, type->style, type->size_px, type->wrap_px };
    const XXH128_hash_t hash = XXH3_128bits(utf8.data, utf8.size);
    return (kiln_table_key){ hash.low64 ^ XXH3_64bits(how, sizeof how), hash.high64 };
}

bool kiln_paragraph_set(kiln_typesetter *setter, const kiln_type *type, kiln_blob utf8, kiln_paragraph *out)
{
    const kiln_table_key key = key_of(type, utf8);
    const kiln_paragraph *known = kiln_table_find(&setter->paragraphs, key);
    if (known) {
        *out = *known;
        return true;
    }
    if (!setter->shaping) {
        init_linebreak();
        setter->shaping = hb_buffer_create();
    }
    kiln_letters letters;
    out->first = setter->lines.count;
    if (!kiln_itemize(&setter->fonts, type->face, type->style, utf8, setter->shaping, &setter->letters,
                      &letters) ||
        !add_lines(setter, type, &letters))
        return false;
    out->count = setter->lines.count - out->first;
    return kiln_table_add(&setter->paragraphs, key, out, sizeof *out);
}

static void forget(kiln_typesetter *setter)
{
    kiln_table_finish(&setter->paragraphs);
    kiln_array_finish(&setter->lines);
    kiln_array_finish(&setter->glyphs);
    kiln_buffer_finish(&setter->letters);
    hb_buffer_destroy(setter->shaping);
    setter->shaping = NULL;
}

void kiln_typesetter_trim(kiln_typesetter *setter)
{
    if (kiln_table_bytes(&setter->paragraphs) + kiln_array_bytes(&setter->lines) +
            kiln_array_bytes(&setter->glyphs) >
        MOST_BYTES)
        forget(setter);
}

void kiln_typesetter_finish(kiln_typesetter *setter)
{
    forget(setter);
    kiln_fonts_finish(&setter->fonts);
}
