/* library.h: version 1 of lib3mf, loaded when a file first needs it. Its headers are C++, so the part of its
 * C interface that Kiln calls is declared here. Each call gives 0 if it succeeds. */
#pragma once

#include "model/form.h"

typedef struct kiln_3mf_handle kiln_3mf_handle;

typedef enum { KILN_3MF_PLAIN, KILN_3MF_BASE_MATERIAL, KILN_3MF_COLORS, KILN_3MF_TEXTURE } kiln_3mf_property;
typedef enum { KILN_3MF_WRAP, KILN_3MF_MIRROR } kiln_3mf_tiling; /* any other stops at the edge */

/* Codes of errors and warnings. */
enum {
    KILN_3MF_REPEATED_VERTEX = 0x8026,
    KILN_3MF_UNKNOWN_EXTENSION = 0x8092,
    KILN_3MF_UNKNOWN_ELEMENT = 0x80A6
};

typedef struct {
    uint32_t texture;
    float u[3], v[3];
} kiln_3mf_coordinates;

/* Each function's name, and what it takes after the handle that it is called on. */
#define KILN_3MF_FUNCTIONS(X)                                                                                \
    X(attachment_getstreamsize, uint64_t *bytes)                                                             \
    X(attachment_writetobuffer, uint8_t *bytes, uint64_t size)                                               \
    X(basematerial_getdisplaycolor, uint32_t index, uint8_t *r, uint8_t *g, uint8_t *b, uint8_t *a)          \
    X(basematerial_getnameutf8, uint32_t index, char *name, uint32_t size, uint32_t *needed)                 \
    X(builditem_getobjectresource, kiln_3mf_handle **object)                                                 \
    X(builditem_getobjecttransform, float rows[3][4])                                                        \
    X(builditemiterator_getcurrent, kiln_3mf_handle **item)                                                  \
    X(builditemiterator_movenext, int *has_next)                                                             \
    X(component_getobjectresource, kiln_3mf_handle **object)                                                 \
    X(component_gettransform, float rows[3][4])                                                              \
    X(componentsobject_getcomponent, uint32_t index, kiln_3mf_handle **component)                            \
    X(componentsobject_getcomponentcount, uint32_t *count)                                                   \
    X(getlasterror, uint32_t *code, const char **message)                                                    \
    X(meshobject_createpropertyhandler, kiln_3mf_handle **properties)                                        \
    X(meshobject_getbeamcount, uint32_t *count)                                                              \
    X(meshobject_gettriangle, uint32_t index, uint32_t vertices[3])                                          \
    X(meshobject_gettrianglecount, uint32_t *count)                                                          \
    X(meshobject_getvertex, uint32_t index, float position[3])                                               \
    X(meshobject_getvertexcount, uint32_t *count)                                                            \
    X(model_getbasematerialbyid, uint32_t id, kiln_3mf_handle **materials)                                   \
    X(model_getbuilditems, kiln_3mf_handle **iterator)                                                       \
    X(model_gettexture2dbyid, uint32_t id, kiln_3mf_handle **texture)                                        \
    X(model_getunit, uint32_t *unit)                                                                         \
    X(model_queryreader, const char *kind, kiln_3mf_handle **reader)                                         \
    X(object_getnameutf8, char *name, uint32_t size, uint32_t *needed)                                       \
    X(object_ismeshobject, int *is_mesh)                                                                     \
    X(propertyhandler_getbasematerial, uint32_t triangle, uint32_t *id, uint32_t *index)                     \
    X(propertyhandler_getcolor, uint32_t triangle, uint8_t colors[3][4])                                     \
    X(propertyhandler_getpropertytype, uint32_t triangle, kiln_3mf_property *kind)                           \
    X(propertyhandler_gettexture, uint32_t triangle, kiln_3mf_coordinates *coordinates)                      \
    X(reader_getwarningcount, uint32_t *count)                                                               \
    X(reader_getwarningutf8, uint32_t index, uint32_t *code, char *text, uint32_t size, uint32_t *needed)    \
    X(reader_readfrombuffer, uint8_t *bytes, uint64_t size)                                                  \
    X(resource_getresourceid, uint32_t *id)                                                                  \
    X(texture2d_getattachment, kiln_3mf_handle **attachment)                                                 \
    X(texture2d_getpathutf8, char *path, uint32_t size, uint32_t *needed)                                    \
    X(texture2d_gettilestyleuv, kiln_3mf_tiling *u, kiln_3mf_tiling *v)

/* lib3mf brings libzip with it. This is the start of a zip_stat_t, and room for the rest. */
typedef struct {
    uint64_t valid;
    const char *name;
    uint64_t index, size, rest[8];
} kiln_3mf_entry;

typedef struct {
    void *(*source_buffer_create)(const void *bytes, uint64_t size, int frees, void *error);
    void (*source_free)(void *source);
    void *(*open_from_source)(void *source, int flags, void *error);
    int (*stat_index)(void *archive, uint64_t index, uint32_t flags, kiln_3mf_entry *entry);
    void (*discard)(void *archive);
} kiln_3mf_zip;

typedef struct {
    kiln_3mf_zip zip;
    uint32_t (*createmodel)(kiln_3mf_handle **model);
    uint32_t (*release)(kiln_3mf_handle *handle);
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it makes a declaration */
#define KILN_3MF_POINTER(name, ...) uint32_t (*name)(kiln_3mf_handle *, __VA_ARGS__);
    KILN_3MF_FUNCTIONS(KILN_3MF_POINTER)
} kiln_3mf_library;

/* The library then stays for the life of the process. A failure is the form's. */
bool kiln_3mf_load(kiln_form *form, kiln_3mf_library *out);
