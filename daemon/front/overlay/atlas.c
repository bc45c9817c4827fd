#include "atlas.h"

enum { SIDE = KILN_GLYPH_PAGE_SIDE, SHELF_STEP = 8, MOST_GLYPHS = 1 << 18 };

typedef struct kiln_shelf {
    uint16_t page, x, y, height;
} shelf;

static kiln_status find_room(kiln_atlas *atlas, kiln_glyph *glyph, kiln_error *err)
{
    const uint16_t height = (glyph->box.height + SHELF_STEP - 1) / SHELF_STEP * SHELF_STEP;
    shelf *found = NULL;
    kiln_array_for_each(shelf, each, &atlas->shelves)
        if (!found && each->height == height && each->x + glyph->box.width <= SIDE)
            found = each;
    if (!found) {
        if (atlas->y + height > SIDE) {
            atlas->page++;
            atlas->y = 0;
        }
        if (atlas->page >= KILN_GLYPH_PAGES)
            return kiln_fail(
                err, KILN_ERR_LIMIT,
                "the frame's glyphs do not fit in %d pages of %dx%d pixels; use fewer large ones",
                KILN_GLYPH_PAGES, SIDE, SIDE);
        if (!(found = kiln_array_push(&atlas->shelves)))
            return kiln_fail_memory(err);
        *found = (shelf){ atlas->page, 0, atlas->y, height };
        atlas->y += height;
    }
    glyph->page = found->page;
    glyph->x = found->x;
    glyph->y = found->y;
    found->x += glyph->box.width;
    return KILN_OK;
}

static kiln_status upload(kiln_atlas *atlas, kiln_glyph_variant variant, kiln_frame *frame, kiln_job *job,
                          kiln_glyph *glyph, kiln_error *err)
{
    const size_t offset = frame->uploads.size;
    if (!kiln_glyph_draw(variant, &glyph->box, &frame->uploads))
        return kiln_fail_memory(err);
    if (!glyph->box.width)
        return KILN_OK;
    KILN_TRY(find_room(atlas, glyph, err));
    kiln_op *op = kiln_frame_add_op(frame, KILN_OP_GLYPH, 0, job);
    if (!op)
        return kiln_fail_memory(err);
    op->glyph =
        (kiln_glyph_op){ glyph->page, glyph->x, glyph->y, glyph->box.width, glyph->box.height, offset };
    return KILN_OK;
}

kiln_status kiln_atlas_find(kiln_atlas *atlas, kiln_glyph_variant variant, kiln_frame *frame, kiln_job *job,
                            kiln_glyph *out, kiln_error *err)
{
    const kiln_table_key key = kiln_glyph_key(variant);
    const kiln_glyph *known = kiln_table_find(&atlas->glyphs, key);
    *out = known ? *known : (kiln_glyph){ 0 };
    if (known)
        return KILN_OK;
    if (atlas->glyphs.items.size / sizeof(kiln_glyph) == MOST_GLYPHS)
        return kiln_fail(err, KILN_ERR_LIMIT, "the frame has more than %d different glyphs", MOST_GLYPHS);
    KILN_TRY(upload(atlas, variant, frame, job, out, err));
    return kiln_table_add(&atlas->glyphs, key, out, sizeof *out) ? KILN_OK : kiln_fail_memory(err);
}

void kiln_atlas_finish(kiln_atlas *atlas)
{
    kiln_table_finish(&atlas->glyphs);
    kiln_array_finish(&atlas->shelves);
    *atlas = (kiln_atlas){ 0 };
}
