/* fbx.h: what the parts of the FBX reader share. A file is a graph of objects, which have properties and are
 * connected from a source, such as a texture, to a target, such as a material. */
#pragma once

#include "classic.h"
#include "curve.h"
#include "euler.h"
#include "materials.h"
#include "record.h"
#include "submesh.h"

typedef struct kiln_fbx_object kiln_fbx_object;

typedef struct kiln_fbx_link {
    kiln_fbx_object *object;
    const char *property; /* of the target; "" for the target itself */
    struct kiln_fbx_link *next;
} kiln_fbx_link;

typedef struct {
    kiln_fbx_link *first, *last;
} kiln_fbx_links;

/* The properties that a clip can move. The first three are a model's transform. */
typedef enum {
    KILN_FBX_TRANSLATION,
    KILN_FBX_ROTATION,
    KILN_FBX_SCALING,
    KILN_FBX_VISIBILITY,
    KILN_FBX_DEFORM_PERCENT,
    KILN_FBX_LAYER_WEIGHT,
    KILN_FBX_MOVABLES
} kiln_fbx_movable;

struct kiln_fbx_object {
    const kiln_fbx_record *record, *template;
    const char *kind, *type, *name; /* such as "Deformer", "Skin" and the user's name for it */
    int64_t id;
    kiln_fbx_links sources, targets;

    /* What has been made of it, by its kind. */
    struct kiln_fbx_node *node;
    struct kiln_fbx_mesh *mesh;
    struct kiln_fbx_track *tracks; /* in the clip that is being read, a layer after the one below it */
    uint32_t image, first_morph;
};

/* A model that is in the scene. */
typedef struct kiln_fbx_node {
    kiln_fbx_object *model;
    const struct kiln_fbx_node *parent; /* NULL for the root */
    uint32_t number, depth;             /* the first is the builder's */
    kiln_dvec3 rest[3];                 /* translation, rotation and scaling */
    kiln_affine world;                  /* at rest */
    kiln_euler_order rotation_order;
    struct kiln_fbx_pivots *pivots;
    kiln_dvec3 inherited_scale; /* at rest: what its children may take back, with its own scaling */
    bool is_rescaled;           /* the clip that is being read changes that */

    const struct kiln_fbx_node *hider; /* the parent, if its visibility counts here */
    bool is_left_out, is_hidden;       /* for good; at rest */
    bool blinks;                       /* a clip hides or shows it */
    uint32_t blinker;                  /* the builder's node that such a clip scales to nothing */
} kiln_fbx_node;

typedef KILN_ARRAY(kiln_fbx_object *) kiln_fbx_object_array;

typedef struct {
    kiln_builder *builder;
    kiln_arena arena;
    uint32_t version;
    bool is_text, is_from_blender, has_blender_pbr;
    double ticks_per_second;
    float color_scale;
    kiln_fbx_record top;
    kiln_fbx_object root, settings;
    kiln_fbx_object_array objects;     /* in the file's order */
    kiln_fbx_object_array by_id;       /* the same, sorted */
    KILN_ARRAY(kiln_fbx_node *) nodes; /* each after its parent */
    kiln_material_cache materials;
} kiln_fbx;

/* ---- document.c: objects, properties and connections ---- */

void kiln_fbx_read_objects(kiln_fbx *fbx);
kiln_fbx_object *kiln_fbx_add_object(kiln_fbx *fbx, const kiln_fbx_record *record, const char *kind,
                                     const char *type, const char *name);
/* By the "Class::name" that stands for an id before version 7. */
kiln_fbx_object *kiln_fbx_find_named(kiln_fbx *fbx, const char *full_name);
/* Does nothing if either is NULL. */
void kiln_fbx_connect(kiln_fbx *fbx, kiln_fbx_object *source, kiln_fbx_object *target, const char *property);

/* The first link from this one on to an object of that kind, and of that type unless it is NULL. */
const kiln_fbx_link *kiln_fbx_find_link(const kiln_fbx_link *link, const char *kind, const char *type);
kiln_fbx_object *kiln_fbx_source(const kiln_fbx_object *object, const char *kind, const char *type);
kiln_fbx_object *kiln_fbx_nth_source(const kiln_fbx_object *object, const char *kind, uint32_t index);
uint32_t kiln_fbx_count_sources(const kiln_fbx_object *object, const char *kind, const char *type);
/* The first texture of any kind that is connected to the property. */
kiln_fbx_object *kiln_fbx_texture_on(const kiln_fbx_object *object, const char *property);

/* NOLINTBEGIN(bugprone-macro-parentheses): `link` makes a declaration */
#define KILN_FBX_EACH_SOURCE(link, target, kind, type)                                                       \
    for (const kiln_fbx_link *link = kiln_fbx_find_link((target)->sources.first, kind, type); link;          \
         link = kiln_fbx_find_link(link->next, kind, type))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The record that lists a record's own properties. */
const kiln_fbx_record *kiln_fbx_properties(const kiln_fbx_record *record);
/* The object's own, else its template's, else NULL. Letter case does not count. */
const kiln_fbx_record *kiln_fbx_property(const kiln_fbx_object *object, const char *name);
double kiln_fbx_scalar(const kiln_fbx_object *object, const char *name, double fallback);
kiln_dvec3 kiln_fbx_vector(const kiln_fbx_object *object, const char *name, double fallback);
const char *kiln_fbx_string(const kiln_fbx_object *object, const char *name);

/* ---- legacy.c ---- */

/* Adds the objects and connections that version 7 would have in place of version 6's records. */
void kiln_fbx_upgrade(kiln_fbx *fbx);

/* ---- nodes.c ---- */

void kiln_fbx_add_nodes(kiln_fbx *fbx, kiln_affine root);
void kiln_fbx_show_meshes(kiln_fbx *fbx);

/* ---- placement.c ---- */

/* After its parent. */
void kiln_fbx_read_rest(kiln_fbx *fbx, kiln_fbx_node *node);
/* As at rest, unless there are tracks. */
kiln_placement kiln_fbx_placement_at(const kiln_fbx_node *node, double time_s);
/* Whether the parent's scale has a part in the node's placement. */
bool kiln_fbx_compensates(const kiln_fbx_node *node);
/* From a mesh's space to its model's. Children do not inherit it. */
kiln_affine kiln_fbx_geometric_transform(const kiln_fbx_object *model);

/* ---- mesh.c ---- */

typedef struct {
    kiln_submesh submesh;
    uint32_t slot; /* among the materials of a model that shows it */
} kiln_fbx_submesh;

typedef struct kiln_fbx_mesh {
    kiln_points points;
    KILN_ARRAY(kiln_fbx_submesh) *submeshes;
    const char **uv_names;
    uint32_t first_morph;
    const kiln_fbx_object *skin;
} kiln_fbx_mesh;

/* Made once for each geometry. NULL if it has nothing that can be drawn. */
kiln_fbx_mesh *kiln_fbx_mesh_of(kiln_fbx *fbx, kiln_fbx_object *geometry, const char *model_name);
/* The value that means 1 in the vertex colours of the whole file. */
float kiln_fbx_color_scale(const kiln_fbx *fbx);

/* ---- skin.c and shapes.c ---- */

void kiln_fbx_read_skin(kiln_fbx_mesh *mesh, const kiln_fbx_object *geometry);
/* For one model that shows the mesh. Gives the first. */
uint32_t kiln_fbx_add_bones(kiln_builder *builder, const kiln_fbx_mesh *mesh, const kiln_fbx_node *node);
/* Also gives `shared`, which every submesh starts from, its morph_normals. */
void kiln_fbx_read_shapes(const kiln_fbx *fbx, kiln_fbx_mesh *mesh, const kiln_fbx_object *geometry,
                          kiln_submesh *shared);
uint32_t kiln_fbx_count_shapes(const kiln_fbx_object *channel);
/* The weight of each of a channel's shapes. */
void kiln_fbx_shape_weights(const kiln_fbx_object *channel, double time_s, float *out);

/* ---- material.c, pbr.c and texture.c ---- */

/* A material as one mesh uses it, while it is being read. */
typedef struct {
    kiln_fbx *fbx;
    const kiln_fbx_object *material;
    const char *const *uv_names;
    uint32_t uv_set_count;
    kiln_classic classic;
} kiln_fbx_shading;

/* `material` may be NULL. */
uint32_t kiln_fbx_add_material(kiln_fbx *fbx, const kiln_fbx_object *material, const kiln_fbx_mesh *mesh,
                               const kiln_submesh *submesh);
/* False unless it is one of the physically based materials of Maya or 3ds Max. */
bool kiln_fbx_read_pbr(kiln_fbx_shading *shading);
/* The texture with a picture that feeds a property, or NULL. */
kiln_fbx_object *kiln_fbx_find_texture(const kiln_fbx_object *material, const char *property);
/* Fills the slot from that texture, unless it is full. Says whether it is now. */
bool kiln_fbx_read_map(kiln_fbx_shading *shading, kiln_classic_slot slot, const char *property);

/* ---- curves.c, tracks.c and animation.c ---- */

/* One layer's curves for one property. */
typedef struct kiln_fbx_track {
    kiln_fbx_movable property;
    const kiln_fbx_object *layer; /* NULL for the lowest */
    kiln_curve curves[3];
    double defaults[3]; /* where a curve has no keys; NAN leaves the value as it was */
    double weight;      /* the layer's, in percent, unless that has tracks */
    bool overrides;
    bool composes; /* rotations and scales are multiplied, and not added number by number */
    struct kiln_fbx_track *next;
} kiln_fbx_track;

kiln_curve kiln_fbx_read_curve(const kiln_fbx *fbx, kiln_arena *arena, const kiln_fbx_record *record);

/* Blends the layers of the clip that is being read over the value at rest. */
kiln_dvec3 kiln_fbx_value_at(const kiln_fbx_object *object, kiln_fbx_movable property, kiln_dvec3 value,
                             double time_s);

/* Whether any clip has a key that gives the model the other visibility. */
bool kiln_fbx_blinks(const kiln_fbx *fbx, const kiln_fbx_object *model, bool is_visible);
/* Gives objects their tracks, which last as long as `arena`, and lists those objects in `moved`. */
void kiln_fbx_read_tracks(const kiln_fbx *fbx, kiln_arena *arena, const kiln_fbx_object *stack,
                          kiln_fbx_object_array *moved);

void kiln_fbx_add_clips(const kiln_fbx *fbx);
