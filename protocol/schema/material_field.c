#include "material_field.h"
#include "buffer.h"
#include "schema.h"

#include <float.h>
#include <string.h>

static kiln_material_field find_in_map(const kiln_field *map, const char *suffix)
{
    static const struct {
        const char *suffix;
        kiln_material_move move;
        uint32_t width;
    } parts[] = { { ".offset", KILN_MOVES_MAP_OFFSET, 2 },
                  { ".rotation_rad", KILN_MOVES_MAP_ROTATION, 1 },
                  { ".scale", KILN_MOVES_MAP_SCALE, 2 } };
    for (size_t i = 0; i < KILN_LENGTH(parts); i++)
        if (strcmp(suffix, parts[i].suffix) == 0)
            return (kiln_material_field){ parts[i].move, map->offset, parts[i].width, -FLT_MAX, FLT_MAX };
    return (kiln_material_field){ 0 };
}

/* All its floats, or the one that a suffix such as "[3]" picks. */
static kiln_material_field find_in_factor(const kiln_field *factor, const char *suffix)
{
    kiln_material_field found = { KILN_MOVES_FLOATS, factor->offset, factor->count, (float)factor->min,
                                  (float)factor->max };
    if (!*suffix)
        return found;
    const uint32_t index = (uint32_t)(suffix[1] - '0');
    if (suffix[0] != '[' || index >= factor->count || strcmp(suffix + 2, "]") != 0)
        return (kiln_material_field){ 0 };
    found.offset += index * sizeof(float);
    found.width = 1;
    return found;
}

kiln_material_field kiln_material_field_find(const char *name)
{
    if (!name)
        return (kiln_material_field){ 0 };
    if (strcmp(name, "emissive_strength") == 0)
        return (kiln_material_field){ KILN_MOVES_EMISSIVE_STRENGTH, 0, 1, 0, FLT_MAX };
    const size_t length = strcspn(name, ".[");
    for (const kiln_field *row = kiln_message_find(KILN_MSG_MATERIAL)->body->fields; row->name; row++) {
        if (strncmp(row->name, name, length) != 0 || row->name[length])
            continue;
        if (row->type == KILN_FIELD_STRUCT)
            return find_in_map(row, name + length);
        if (row->type == KILN_FIELD_FLOAT)
            return find_in_factor(row, name + length);
    }
    return (kiln_material_field){ 0 };
}
