/* bsp.c: the maps of many games end in .bsp, and are told apart by their first bytes. */
#include "readers.h"

#include <string.h>

static const struct {
    char magic[9];
    size_t length;
    kiln_reader *read;
    const char *game; /* for one that is not read */
} kinds[] = {
    { "IBSP\x26\0\0\0", 8, .game = "Quake 2" },
    { "IBSP\x2e\0\0\0", 8, .read = kiln_quake3_map_read },
    { "IBSP\x2f\0\0\0", 8, .read = kiln_quake3_map_read },
    { "VBSP", 4, .game = "the Source engine" },
    { "\x1d\0\0\0", 4, .read = kiln_quake_map_read },
    { "BSP2", 4, .read = kiln_quake_map_read },
    { "2PSB", 4, .read = kiln_quake_map_read },
    { "\x1e\0\0\0", 4, .game = "Half-Life" },
};

void kiln_bsp_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    for (size_t i = 0; i < KILN_LENGTH(kinds); i++) {
        if (file.size < kinds[i].length || memcmp(file.bytes, kinds[i].magic, kinds[i].length) != 0)
            continue;
        if (kinds[i].read)
            kinds[i].read(builder, file, desc);
        else
            kiln_builder_fail(builder, KILN_ERR_UNSUPPORTED,
                              "it is a map for %s; Kiln reads those of Quake and Quake 3", kinds[i].game);
        return;
    }
    kiln_builder_fail(builder, KILN_ERR_FILE, "it does not start as a map for Quake or Quake 3 does");
}
