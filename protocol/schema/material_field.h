/* material_field.h: the numbers of a material that a clip can move, by the names that channels give. */
#pragma once

#include "fail.h"

typedef enum {
    KILN_MOVES_FLOATS, /* of the desc itself */
    KILN_MOVES_EMISSIVE_STRENGTH,
    KILN_MOVES_MAP_OFFSET,
    KILN_MOVES_MAP_ROTATION,
    KILN_MOVES_MAP_SCALE
} kiln_material_move;

typedef struct {
    kiln_material_move move;
    uint32_t offset; /* in kiln_material_desc: of the floats, or of the map */
    uint32_t width;  /* floats in a value; 0 if there is no such field */
    float min, max;
} kiln_material_field;

/* Accepts NULL. */
kiln_material_field kiln_material_field_find(const char *name);
