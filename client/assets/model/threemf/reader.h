/* reader.h: what the parts of the 3MF reader share. A call of the library that fails leaves its results as
 * they were, and a null handle only makes it fail, so most need no check. */
#pragma once

#include "library.h"

enum { KILN_3MF_NAME_BYTES = 1024 }; /* a longer name is left empty */

/* What a triangle's material is made from. */
typedef struct {
    uint32_t kind; /* kiln_3mf_property */
    uint32_t resource, index;
} kiln_3mf_look;

typedef struct {
    kiln_form *form;
    kiln_3mf_library lib;
    kiln_3mf_handle *model;
    void *materials; /* a search tree of the looks that have been added */
} kiln_3mf;

/* The form's material, which is added on first use. */
uint32_t kiln_3mf_material(kiln_3mf *r, kiln_3mf_look look);

/* Adds a part for each material of a mesh object. */
void kiln_3mf_add_mesh(kiln_3mf *r, kiln_3mf_handle *object, const char *name, uint32_t node);
