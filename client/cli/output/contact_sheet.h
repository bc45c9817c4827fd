/* contact_sheet.h: a contact sheet: reduced pictures in a grid, each with a caption. */
#pragma once

#include "cli.h"

typedef struct {
    kiln_image image; /* opaque SRGBA8 */
    uint32_t columns, cell_width, cell_height;
    uint32_t shrink; /* pixels of a picture to one of its tile, each way */
} cli_contact_sheet;

/* Room for `count` pictures of this size. */
kiln_status cli_contact_sheet_init(cli_contact_sheet *sheet, uint32_t count, uint32_t width, uint32_t height,
                                   kiln_error *err);
void cli_contact_sheet_finish(cli_contact_sheet *sheet);

/* The picture is SRGBA8, of the size that the sheet was made for. The caption is ASCII. */
void cli_contact_sheet_place(cli_contact_sheet *sheet, uint32_t index, const kiln_image *picture,
                             const char *caption);
