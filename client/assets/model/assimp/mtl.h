/* mtl.h: the material libraries of an OBJ file. They are read here because assimp refuses Blender's PBR
 * keys, drops the scale and offset of maps, and cannot find a library saved in another letter case. */
#pragma once

#include "model/classic.h"

typedef struct {
    kiln_form *form;
    kiln_buffer entries; /* one for each material */
} kiln_mtl;

/* Opens the libraries that the OBJ text names, and turns those lines into comments. */
void kiln_mtl_init(kiln_mtl *mtl, kiln_form *form, char *obj_text);
void kiln_mtl_finish(kiln_mtl *mtl);

/* False if no library has a material of this name. */
bool kiln_mtl_read(const kiln_mtl *mtl, const char *name, kiln_classic *out);
