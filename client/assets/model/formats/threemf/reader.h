/* reader.h: what the parts of the 3MF reader share. A package is a zip, whose model files are XML. */
#pragma once

#include "xml.h"

#define KILN_3MF_ABSENT UINT32_MAX
#define KILN_3MF_HEX_DIGITS "0123456789abcdefABCDEF"

typedef struct {
    uint32_t vertices[3];
    uint32_t group, indices[3]; /* pid and p1 to p3, each of which may be absent */
} kiln_3mf_triangle;

typedef struct {
    const char *name;
    float color[4];
    uint32_t material; /* the builder's, once it is used */
} kiln_3mf_base;

typedef KILN_ARRAY(kiln_3mf_triangle) kiln_3mf_triangle_array;
typedef KILN_ARRAY(kiln_3mf_base) kiln_3mf_base_array;
typedef KILN_ARRAY(struct kiln_3mf_resource_id) kiln_3mf_resource_array;

typedef struct kiln_3mf_document {
    const char *path;
    const kiln_xml *root;
    kiln_3mf_resource_array *resources; /* sorted by id */
    struct kiln_3mf_document *next;
} kiln_3mf_document;

typedef struct kiln_3mf_package kiln_3mf_package;

typedef struct {
    kiln_builder *builder;
    kiln_arena arena;
    kiln_3mf_package *package; /* NULL unless it has opened */
    kiln_3mf_document *documents;
    uint32_t plain[2]; /* the materials for no colours and for a colour group's, once they are used */
} kiln_3mf;

/* ---- package.c ---- */

void kiln_3mf_open(kiln_3mf *r, kiln_file file);
void kiln_3mf_close(kiln_3mf *r);
/* No bytes if the package lacks it. The caller frees them. */
kiln_file kiln_3mf_unpack(kiln_3mf *r, const char *path);
/* Errors go to the builder. */
kiln_xml *kiln_3mf_parse(kiln_3mf *r, const char *path, kiln_xml_filter *filter);
const char *kiln_3mf_main_path(kiln_3mf *r);

/* ---- document.c ---- */

/* A model file, which is read on first use. NULL after a failure. */
const kiln_3mf_document *kiln_3mf_document_at(kiln_3mf *r, const char *path);
kiln_xml *kiln_3mf_resource(const kiln_3mf_document *document, uint32_t id);
uint32_t kiln_3mf_index(const kiln_xml *element, const char *attribute);
/* The rows of <vertices> (3 floats each), <colorgroup> (4) or <texture2dgroup> (2). NULL has none. */
const kiln_float_array *kiln_3mf_floats(const kiln_xml *list);
/* The rows of <triangles>, and of <basematerials>. */
const kiln_3mf_triangle_array *kiln_3mf_triangles(const kiln_xml *list);
const kiln_3mf_base_array *kiln_3mf_bases(const kiln_xml *list);

/* ---- material.c ---- */

/* The builder's material for one entry of a property group, which may be NULL. */
uint32_t kiln_3mf_material(kiln_3mf *r, const kiln_3mf_document *document, const kiln_xml *group,
                           uint32_t index);

/* ---- mesh.c ---- */

/* Adds a part for each material of a mesh object. */
void kiln_3mf_add_mesh(kiln_3mf *r, const kiln_3mf_document *document, const kiln_xml *object, uint32_t node);
