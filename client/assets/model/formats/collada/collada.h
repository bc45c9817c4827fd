/* collada.h: what the parts of the Collada reader share. */
#pragma once

#include "classic.h"
#include "curve.h"
#include "materials.h"
#include "submesh.h"
#include "xml.h"

/* An element may be in the scene many times, through <instance_node>. */
typedef struct {
    kiln_xml *element;
    uint32_t parent, depth; /* like the builder's nodes, which these match, they count from 1 */
    bool is_hidden;
    kiln_affine world; /* at rest */
} kiln_collada_node;

/* The morphs that a <source> holds the weights of. */
typedef struct {
    const kiln_xml *source;
    uint32_t first_morph, count;
    kiln_curve *curves; /* as in a kiln_collada_step */
} kiln_collada_weights;

typedef struct {
    kiln_builder *builder;
    kiln_arena arena;
    kiln_xml *root;
    bool inverts_transparency, has_transparency_of_one;
    float color_scale;
    KILN_ARRAY(struct kiln_collada_id) ids; /* for library.c */
    KILN_ARRAY(kiln_collada_node) nodes;
    KILN_ARRAY(kiln_xml *) morphs; /* every <morph> */
    KILN_ARRAY(kiln_collada_weights) weights;
    kiln_material_cache materials;
} kiln_collada;

/* ---- library.c: elements by their ids, and the arrays that they hold ---- */

void kiln_collada_index(kiln_collada *dae);
/* The element of that name, whose id is the URL less its #. Things of several kinds may share an id. */
kiln_xml *kiln_collada_find(const kiln_collada *dae, const char *name, const char *url);
/* The same for the URL in an attribute, with a warning if there is no such element. */
kiln_xml *kiln_collada_follow(kiln_collada *dae, const kiln_xml *from, const char *attribute,
                              const char *name);
kiln_xml *kiln_collada_source_of(const kiln_collada *dae, const kiln_xml *input);
/* The first <input> among the children that has the semantic, and the <source> that it names. */
kiln_xml *kiln_collada_input(const kiln_xml *parent, const char *semantic);
kiln_xml *kiln_collada_input_source(const kiln_collada *dae, const kiln_xml *parent, const char *semantic);

/* Reads at most `count` of the element's numbers, and gives how many. */
size_t kiln_collada_numbers(kiln_builder *builder, const kiln_xml *element, double *out, size_t count);
/* Appends the element's integers as uint32_t, and gives how many. A negative one becomes UINT32_MAX. */
size_t kiln_collada_indices(kiln_builder *builder, const kiln_xml *element, kiln_index_array *list);
/* A <source> of numbers, without indices. It is absent unless its items have at least `width` of them. */
kiln_attribute kiln_collada_source(kiln_collada *dae, kiln_xml *source, size_t width);
/* A <source> of names. */
const char **kiln_collada_names(kiln_arena *arena, const kiln_xml *source, size_t *count);
/* An attribute that counts something. */
uint32_t kiln_collada_unsigned(const kiln_xml *element, const char *attribute, uint32_t fallback);

/* ---- transform.c ---- */

enum { KILN_COLLADA_MAX_VALUES = 16 };

/* What is made of each <translate>, <rotate> and so on within a node. */
typedef struct {
    kiln_affine (*convert)(const double *values);
    double values[KILN_COLLADA_MAX_VALUES];
    kiln_curve *curves; /* for each value, in the clip that is being read; or NULL */
} kiln_collada_step;

kiln_affine kiln_collada_matrix(const double *values);
void kiln_collada_read_steps(kiln_collada *dae, kiln_xml *node);
/* NULL unless the element is one. */
kiln_collada_step *kiln_collada_step_of(const kiln_xml *element);
kiln_affine kiln_collada_transform_at(const kiln_xml *node, double time_s);

/* ---- scene.c ---- */

void kiln_collada_add_scene(kiln_collada *dae, kiln_affine root);

/* ---- geometry.c ---- */

/* The value that means 1 in the vertex colours of the whole file. */
float kiln_collada_color_scale(kiln_collada *dae);
typedef struct {
    kiln_submesh submesh;
    const kiln_xml *element; /* <triangles>, <polylist> and so on */
    uint32_t *uv_numbers;    /* the file's for each of its sets */
    size_t corner_count;
} kiln_collada_submesh;

typedef struct {
    kiln_points points;
    KILN_ARRAY(kiln_collada_submesh) *submeshes;
    uint32_t first_morph;
    const kiln_xml *skin;
    const char **joints;
    size_t joint_count;
} kiln_collada_mesh;

kiln_attribute kiln_collada_positions(kiln_collada *dae, const kiln_xml *geometry);
/* NULL unless the <geometry> has a mesh. Without `with_faces` its submeshes have only their attributes. */
kiln_collada_mesh *kiln_collada_read_geometry(kiln_collada *dae, const kiln_xml *geometry, bool with_faces);

/* ---- controller.c ---- */

/* Made once for each <geometry> or <controller>, with its morphs and its skin's weights. May be NULL. */
kiln_collada_mesh *kiln_collada_mesh_of(kiln_collada *dae, kiln_xml *element);

/* ---- skin.c ---- */

void kiln_collada_read_skin(kiln_collada *dae, kiln_collada_mesh *mesh, const kiln_xml *element);
/* For the <instance_controller> of a node. Gives the first. */
uint32_t kiln_collada_add_bones(kiln_collada *dae, const kiln_collada_mesh *mesh, const kiln_xml *instance,
                                uint32_t node);

/* ---- material.c and texture.c ---- */

/* A material as one submesh of one instance uses it, while it is being read. */
typedef struct {
    kiln_collada *dae;
    const kiln_collada_submesh *submesh;
    const kiln_xml *binding, *effect; /* the first is an <instance_material>, or NULL */
    kiln_classic classic;
} kiln_collada_shading;

uint32_t kiln_collada_add_material(kiln_collada *dae, const kiln_xml *instance,
                                   const kiln_collada_submesh *submesh);
void kiln_collada_survey_transparency(kiln_collada *dae);
/* The <newparam> of the effect. */
kiln_xml *kiln_collada_parameter(const kiln_xml *effect, const char *sid);
/* Fills the slot from the <texture> within `owner`, and says whether there is one. */
bool kiln_collada_read_map(kiln_collada_shading *shading, kiln_classic_slot slot, const kiln_xml *owner);

/* ---- sampler.c and animation.c ---- */

/* A curve for each number of the output, up to `most`. They last as long as `arena`. */
void kiln_collada_read_sampler(kiln_collada *dae, kiln_arena *arena, const kiln_xml *sampler,
                               kiln_curve *curves, size_t most);
void kiln_collada_add_clips(kiln_collada *dae);
