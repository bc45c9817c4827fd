/* obj.h: a Wavefront OBJ file's statements, as parse.c lists them and the rest makes parts of them. */
#pragma once

#include "mtl.h"

typedef enum { KILN_OBJ_POSITION, KILN_OBJ_UV, KILN_OBJ_NORMAL, KILN_OBJ_LISTS } kiln_obj_list;

#define KILN_OBJ_ABSENT UINT32_MAX

/* Once the file is parsed, each index counts from 0 and is in its list, or else is absent. */
typedef struct {
    uint32_t indices[KILN_OBJ_LISTS];
} kiln_obj_corner;

/* A face, a line through several points, or a set of points. */
typedef struct {
    uint32_t corners;
    uint32_t primitive; /* kiln_primitive */
} kiln_obj_element;

/* A stretch of the file with one object and one material. It ends where the next begins. */
typedef struct {
    const char *name, *material; /* either may be empty */
    uint32_t object;             /* counted from 1; 0 before the first */
    size_t first_element, first_corner, first_position;
} kiln_obj_run;

/* A position that could not be read, and so is NaN. */
typedef struct {
    size_t position, line_number;
    const char *line;
} kiln_obj_unread;

typedef struct {
    kiln_builder *builder;
    kiln_mtl mtl;
    kiln_float_array lists[KILN_OBJ_LISTS]; /* 3, 2 and 3 floats for each entry */
    kiln_float_array remainders;            /* 3 for each position: see origin.h */
    kiln_float_array colors; /* 4 for each position, or empty. Alpha is 0 if a position has no colour */
    KILN_ARRAY(kiln_obj_corner) corners;
    KILN_ARRAY(kiln_obj_element) elements;
    KILN_ARRAY(kiln_obj_run) runs;
    KILN_ARRAY(const char *) objects; /* the name of each object and group */
    KILN_ARRAY(kiln_obj_unread) unread;
    bool has_free_form; /* curves or surfaces */
} kiln_obj;

static inline size_t kiln_obj_count(const kiln_obj *obj, kiln_obj_list list)
{
    return obj->lists[list].count / (list == KILN_OBJ_UV ? 2 : 3);
}

/* The names then point into the file. The last run is an empty one that marks the end. */
void kiln_obj_parse(kiln_obj *obj, kiln_file file);

/* Fails, with the cause, for a position that is used and is not finite. */
void kiln_obj_refuse_vertex(const kiln_obj *obj, size_t position);

/* Adds a part for each primitive that the run has. */
void kiln_obj_add_run(kiln_obj *obj, const kiln_obj_run *run, uint32_t node);
/* Adds the run's vertices as points. */
void kiln_obj_add_cloud(kiln_obj *obj, const kiln_obj_run *run, uint32_t node);
