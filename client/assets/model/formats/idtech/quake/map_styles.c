/* map_styles.c: a face has a light map for each style of light that reaches it. The game gives each style a
 * run of letters, where a is dark and m is as built. */
#include "map.h"

#include <string.h>

enum { FIRST_SWITCHED = 32, ALWAYS_DARK = 63, STARTS_OFF = 1 };

static const char *const letters[] = {
    [1] = "mmnmmommommnonmmonqnmmo",
    [2] = "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
    [3] = "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
    [4] = "ma",
    [5] = "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
    [6] = "nmonqnmomnmomomno",
    [7] = "mmmaaaabcdefgmmmmaaaammmaamm",
    [8] = "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
    [9] = "aaaaaaaazzzzzzzz",
    [10] = "mmamammmmammamamaaamammma",
    [11] = "abcdefghijklmnopqrrqponmlkjihgfedcba",
};

const char *kiln_quake_style_letters(uint8_t style)
{
    return style < KILN_LENGTH(letters) ? letters[style] : NULL;
}

kiln_texture kiln_quake_style_table(kiln_builder *builder)
{
    uint8_t(*rows)[KILN_QUAKE_STYLE_STEPS] = kiln_builder_alloc(builder, KILN_LENGTH(letters), sizeof *rows);
    for (size_t style = 0; rows && style < KILN_LENGTH(letters); style++)
        for (size_t step = 0; letters[style] && letters[style][step]; step++)
            rows[style][step] = letters[style][step] - 'a';
    const kiln_image table = { KILN_QUAKE_STYLE_STEPS, KILN_LENGTH(letters), KILN_FORMAT_R8, rows };
    return kiln_builder_add_pixels(builder, KILN_USAGE_LIGHT_MAP, "light styles", table);
}

void kiln_quake_find_dark_styles(kiln_bsp_entities entities, bool is_dark[UINT8_MAX + 1])
{
    is_dark[ALWAYS_DARK] = true;
    for (const kiln_bsp_entity *entity = entities.items; entities.count--; entity++) {
        const float style = kiln_bsp_entity_number(entity, "style");
        if (style >= FIRST_SWITCHED && style < ALWAYS_DARK &&
            strncasecmp(kiln_bsp_entity_text(entity, "classname"), "light", strlen("light")) == 0)
            is_dark[(int)style] = kiln_bsp_entity_flags(entity) & STARTS_OFF;
    }
}
