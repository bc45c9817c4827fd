/* mtl.h: the material libraries of an OBJ file. The names that it is given must outlast it. */
#pragma once

#include "classic.h"

typedef struct {
    kiln_builder *builder;
    KILN_ARRAY(struct kiln_mtl_entry) entries; /* one for each material in the libraries */
    void *uses;                                /* a search tree of the names that have been asked for */
    const char *latest_names;                  /* of libraries */
} kiln_mtl;

/* `names` is the rest of an mtllib line. */
void kiln_mtl_open(kiln_mtl *mtl, const char *names);
void kiln_mtl_finish(kiln_mtl *mtl);

/* The builder's material of that name, which is added on first use. An empty or unknown name gives a plain
 * one.
 */
uint32_t kiln_mtl_material(kiln_mtl *mtl, const char *name, bool has_colors);
