/* kiln/types/scene.h: what a frame holds: entities and their poses, sprites, lines and lights. */
#ifndef KILN_TYPES_SCENE_H
#define KILN_TYPES_SCENE_H

#include <kiln/types/base.h>

enum {
    /* On a stage, the client's layer stays as its last frame left it. Use it for thumbnails and menus. */
    KILN_FRAME_KEEP_LAYER = 1,
    KILN_FRAME_COMPILE_ONLY = 2 /* what kiln_frame_compile sends */
};

/* The mask that things have, and that views see, unless they are given another. */
enum { KILN_DEFAULT_MASK = 1 };

enum {
    KILN_ENTITY_NO_SHADOW = 1, /* the entity casts no shadow */
    KILN_ENTITY_LITERAL = 2,   /* a tint of all 0 means transparent, and not white */
    /* It is drawn in front of the rest of the scene, like a weapon that must not sink into a wall. */
    KILN_ENTITY_FIRST_PERSON = 4
};

/* Hold `clip` or `next_clip` at its ends, even if it is a looping clip. */
enum { KILN_POSE_ONCE = 1, KILN_POSE_NEXT_ONCE = 2 };

/* A time in a clip, or a blend of two clips. Clip 0 is the rest pose. This struct never grows. */
typedef struct {
    uint32_t clip;
    float time_s;
    uint32_t next_clip;
    float next_time_s;
    float blend;    /* the weight of next_clip, 0 to 1 */
    uint32_t flags; /* KILN_POSE_* */
} kiln_pose;

/* A frame's entities are counted from 1, in the order that they are added. */
typedef struct {
    float transform[16]; /* model to world, or to the parent's joint; all 0 means identity */
    kiln_model model;
    uint32_t id;            /* the value that the ids output shows for it */
    uint32_t flags;         /* KILN_ENTITY_* */
    kiln_material material; /* replaces the material of every part; 0 keeps them */
    float tint[4];          /* multiplies the base colour; all 0 means white */
    kiln_pose pose;
    uint32_t parent; /* an earlier entity to attach it to; 0 for none */
    uint32_t joint;  /* the node of the parent's model to attach it to; 0 for the model itself */
} kiln_entity;

typedef enum {
    KILN_JOINT_LOCAL = 0, /* node to parent; replaces the pose's transform */
    KILN_JOINT_ADDED = 1, /* applied in the node's own space on top of the pose, as to turn a head */
    KILN_JOINT_MODEL = 2  /* node to model, as a physics engine gives it */
} kiln_joint_mode;

/* Sets one node of an entity; the node's children follow. Set every node to supply a whole pose. */
typedef struct {
    float transform[16]; /* all 0 means identity */
    uint32_t entity;     /* an earlier entity; 0 for the one added last */
    uint32_t node;
    uint32_t mode; /* kiln_joint_mode */
} kiln_joint;

/* Sets one morph of an entity, in place of the pose's weight. */
typedef struct {
    uint32_t entity; /* an earlier entity; 0 for the one added last */
    uint32_t morph;
    float weight;
} kiln_weight;

enum { KILN_PART_HIDDEN = 1 };

/* Changes one part of an entity, as a skin does. */
typedef struct {
    uint32_t entity;        /* an earlier entity; 0 for the one added last */
    uint32_t part;          /* of its model, counted from 0 */
    kiln_material material; /* replaces the part's own and the entity's; 0 keeps those */
    uint32_t flags;         /* KILN_PART_* */
    uint32_t reserved;      /* 0 */
} kiln_part_change;

/* What one thing in a frame gives its materials. This struct never grows. */
typedef struct {
    float start_s;    /* is taken from the frame's time, for kiln_time and for flipbooks */
    float params[16]; /* a custom shader's `vec4 kiln_entity_params[4]` */
} kiln_shader_inputs;

typedef struct {
    uint32_t entity; /* an earlier entity; 0 for the one added last */
    kiln_shader_inputs inputs;
} kiln_entity_inputs;

/* Changes what a portal of a world shows. */
typedef struct {
    float transform[16]; /* as in kiln_portal */
    uint32_t entity;     /* an earlier entity whose model is a world; 0 for the one added last */
    uint32_t portal;     /* counted from 0 */
} kiln_portal_change;

/* A vertex of triangles that last for one frame. */
typedef struct {
    float position[3]; /* in the world; or in 2D, x and y in pixels from the target's top left */
    float uv[2];
    float color[4]; /* as a mesh's; or in 2D, sRGB and alpha. All 0 is transparent */
} kiln_vertex;

/* Triangles in the world, from the frame's latest vertices. They are flat shaded. */
typedef struct {
    kiln_material material; /* 0 for matt white */
    /* A range of the latest indices or, if there are none, of the vertices. A count of 0 means all from
     * `first`. */
    uint32_t first, count;
    uint32_t id, flags; /* as an entity's; the flags are KILN_ENTITY_NO_SHADOW and KILN_ENTITY_FIRST_PERSON */
    kiln_shader_inputs inputs;
    uint32_t reserved; /* 0 */
} kiln_triangles;

enum {
    KILN_SPRITE_ADDITIVE = 1, /* adds its light, and hides nothing */
    KILN_SPRITE_BEAM = 2,     /* a ribbon from position to end, size[0] wide, with u along it */
    KILN_SPRITE_FLARE = 4,    /* drawn over everything, and faded by how much its centre is hidden */
    KILN_SPRITE_ON_TOP = 8,   /* drawn over everything */
    KILN_SPRITE_LITERAL = 16  /* a colour of all 0 means transparent, and not white */
};

/* An unlit rectangle that faces the camera. It casts no shadow, and is absent from depth, ids and picks. */
typedef struct {
    float position[3];
    float rotation_rad;   /* counter-clockwise */
    float size[2];        /* width and height in metres; a height of 0 is the width */
    kiln_texture texture; /* a texture, or that of a sampled target; 0 for a soft round spot */
    float color[4];       /* may be far above 1; all 0 means white */
    float uv[4];    /* left, top, right and bottom in the texture, which repeats; all 0 means all of it */
    uint32_t flags; /* KILN_SPRITE_* */
    float end[3];
} kiln_sprite;

/* Draws sprites with a material. Their colours and `uv` become the vertices' colours and first coordinates.
 * They cannot have a texture, or be additive, flares or on top: the material decides how they blend. */
typedef struct {
    kiln_material material; /* required */
    kiln_shader_inputs inputs;
    uint32_t reserved; /* 0 */
} kiln_sprite_material;

enum { KILN_LINE_ON_TOP = 1 };

typedef struct {
    float start[3], end[3];
    float color[4]; /* all 0 means white */
    float width_px; /* 0 means 1 */
    uint32_t flags; /* KILN_LINE_* */
} kiln_line;

typedef enum { KILN_LIGHT_DIRECTIONAL = 0, KILN_LIGHT_POINT = 1, KILN_LIGHT_SPOT = 2 } kiln_light_type;

enum {
    KILN_LIGHT_SHADOWS = 1,
    KILN_LIGHT_LITERAL = 2 /* a colour of all 0 means black, and not white */
};

/* As in glTF's KHR_lights_punctual: a white matt surface that faces a directional light of intensity pi
 * has luminance 1. */
typedef struct {
    uint32_t type;  /* kiln_light_type */
    uint32_t flags; /* KILN_LIGHT_* */
    float position[3];
    float direction[3]; /* the direction in which the light travels; all 0 means -Z */
    float color[3];     /* all 0 means white */
    float intensity;    /* lux if directional, else candela */
    float range_m;      /* the distance at which it has faded to zero; 0 means unlimited */
    float inner_deg;    /* a spot is at full strength up to this angle from its axis */
    float outer_deg;    /* and dark beyond this one; 0 means 45 */
} kiln_light;

#endif
