/* kiln/types.h: the plain data that clients and the daemon agree on.
 *
 * Space:  right-handed, +Y up, metres; a camera looks down -Z. Matrices are column-major and affine.
 * Colour: linear Rec. 709 unless a field says sRGB. Images are top row first, with straight alpha.
 * Growth: structs grow only at the end, and zero always picks the default. A struct passed alone starts
 *         with its size; an array is passed with its stride. Enums are stored in uint32_t fields. None
 *         ends in padding, where a later field would find rubbish. */
#ifndef KILN_TYPES_H
#define KILN_TYPES_H

#include <kiln/keys.h>
#include <stddef.h>
#include <stdint.h>

#define KILN_API __attribute__((visibility("default")))

/* In C, a pointer to a sized struct: KILN_DESC(kiln_target_desc, .width = 640, .height = 480). */
#define KILN_DESC(type, ...) (&(type){ .size = sizeof(type), __VA_ARGS__ })

/* ---- Errors ---- */

typedef enum {
    KILN_OK = 0,
    KILN_ERR_INVALID = 1,      /* a bad field, handle or setting; nothing has changed */
    KILN_ERR_BUSY = 2,         /* take a result first */
    KILN_ERR_LIMIT = 3,        /* past a stated limit */
    KILN_ERR_MEMORY = 4,       /* the client, the daemon or the device ran out */
    KILN_ERR_FILE = 5,         /* a file is missing, broken or cannot be written */
    KILN_ERR_UNSUPPORTED = 6,  /* valid, but Kiln or the device cannot do it */
    KILN_ERR_DISCONNECTED = 7, /* no daemon, or it has gone; final for this client */
    KILN_ERR_DEVICE = 8,       /* no usable OpenGL */
    KILN_ERR_PROTOCOL = 9,     /* a malformed message, or credit overspent */
    KILN_ERR_SHADER = 10       /* GLSL did not compile; the message has the compiler's words */
} kiln_status;

typedef struct {
    kiln_status code;
    char message[1020]; /* one sentence for people, naming the cause */
} kiln_error;

/* ---- Handles: a slot and a generation. 0 is never valid, and means "none" where that is allowed. ---- */

/* clang-format off */
typedef struct { uint64_t id; } kiln_mesh;
typedef struct { uint64_t id; } kiln_texture;
typedef struct { uint64_t id; } kiln_font;
typedef struct { uint64_t id; } kiln_material;
typedef struct { uint64_t id; } kiln_model;
typedef struct { uint64_t id; } kiln_environment;
typedef struct { uint64_t id; } kiln_target;
typedef struct { uint64_t id; } kiln_shader;
typedef struct { uint64_t id; } kiln_group;
/* clang-format on */

/* ---- Images and textures ---- */

typedef enum {
    KILN_FORMAT_SRGBA8 = 0,  /* colour: sRGB-encoded bytes, linear alpha */
    KILN_FORMAT_RGBA8 = 1,   /* data, such as normals or roughness: linear bytes */
    KILN_FORMAT_R8 = 2,      /* one linear byte; a texture reads as opaque grey */
    KILN_FORMAT_RGBA32F = 3, /* linear floats */
    KILN_FORMAT_RGB32F = 4,
    KILN_FORMAT_R32F = 5,
    KILN_FORMAT_R32U = 6 /* ids; not for textures */
} kiln_format;

/* Rows are packed with no padding. This struct never grows. */
typedef struct {
    uint32_t width, height;
    uint32_t format; /* kiln_format */
    void *pixels;
} kiln_image;

enum { KILN_TEXTURE_NO_MIPMAPS = 1 };

typedef struct {
    uint32_t size;
    uint32_t width, height; /* pixels; required */
    uint32_t format;        /* kiln_format */
    uint32_t flags;         /* KILN_TEXTURE_* */
    const void *pixels;     /* packed rows; NULL gives zeros */
    const char *label;      /* optional; quoted in error messages */
} kiln_texture_desc;

/* A rectangle of new pixels, in the texture's own format. */
typedef struct {
    uint32_t size;
    uint32_t x, y, width, height;
    uint32_t row_bytes; /* from one row of `pixels` to the next; 0 means packed */
    const void *pixels;
} kiln_texture_patch;

/* ---- Meshes ---- */

typedef enum {
    KILN_PRIMITIVE_TRIANGLES = 0, /* the front is counter-clockwise */
    KILN_PRIMITIVE_LINES = 1,
    KILN_PRIMITIVE_POINTS = 2
} kiln_primitive;

enum { KILN_MESH_NO_CULL = 1 /* drawn even if its bounds are out of view, for shaders that move it */ };

/* Only positions are required. Without normals, triangles are flat and lines and points are unlit.
 * Without tangents, a normal map follows the texture coordinates across each triangle. */
typedef struct {
    uint32_t size;
    uint32_t primitive; /* kiln_primitive */
    uint32_t flags;     /* KILN_MESH_* */
    uint32_t vertex_count, index_count;
    uint32_t vertex_stride;  /* bytes between vertices if the arrays are interleaved; 0 means packed */
    const float *positions;  /* 3 floats a vertex */
    const float *normals;    /* 3 */
    const float *tangents;   /* 4: w is +1 or -1, as in glTF */
    const float *uv0, *uv1;  /* 2: (0, 0) is the top left of a texture */
    const float *colors;     /* 4: multiplies the base colour */
    const uint32_t *indices; /* NULL draws the vertices in order */
    const char *label;

    /* Skinning: 4 bones a vertex with their weights, and 4 more. Bones count from 0, from the part's first.
     * Weights are 0 or more, and are scaled to sum to 1; with none, a vertex follows bone 0. */
    const uint32_t *bones0;
    const float *weights0;
    const uint32_t *bones1;
    const float *weights1;

    /* Morphs, or key frames: offsets that are weighted and added before skinning. Each array is packed, and
     * has 3 floats for every vertex of the first morph, then of the second, and so on. */
    uint32_t morph_count;
    uint32_t reserved; /* 0 */
    const float *morph_positions, *morph_normals, *morph_tangents;
} kiln_mesh_desc;

/* New values for a range of vertices, a range of indices, or both. NULL arrays stay as they are. */
typedef struct {
    uint32_t size;
    uint32_t first_vertex, vertex_count;
    uint32_t first_index, index_count;
    uint32_t vertex_stride;
    const float *positions, *normals, *tangents, *uv0, *uv1, *colors;
    const uint32_t *indices;
    const uint32_t *bones0;
    const float *weights0;
    const uint32_t *bones1;
    const float *weights1;
    uint32_t first_offset,
        offset_count; /* of the morphs' arrays, where morph m starts at m times the vertices */
    const float *morph_positions, *morph_normals, *morph_tangents;
} kiln_mesh_patch;

/* ---- Custom shaders: docs/shaders.md describes the GLSL. ---- */

typedef struct {
    const char *name; /* a GLSL identifier */
    float value[4];
    uint32_t components; /* 1 to 4, for a float to a vec4; 0 means 1. Only a shader's desc needs it. */
    uint32_t reserved;   /* 0 */
} kiln_param;

/* A material's shader has a surface, a vertex or both; a view's effect has a screen. */
typedef struct {
    uint32_t size;
    uint32_t param_count, param_stride; /* sizeof(kiln_param) */
    const kiln_param *params;           /* declares up to 32, with their values */
    const char *surface;                /* defines void surface(inout Surface s) */
    const char *vertex;                 /* defines void vertex(inout Vertex v) */
    const char *screen;                 /* defines vec4 screen(vec2 uv) */
    const char *label;
} kiln_shader_desc;

/* ---- Materials ---- */

typedef enum { KILN_WRAP_REPEAT = 0, KILN_WRAP_CLAMP = 1, KILN_WRAP_MIRROR = 2 } kiln_wrap;

/* No flag is trilinear filtering. */
enum {
    KILN_FILTER_MAG_NEAREST = 1,
    KILN_FILTER_MIN_NEAREST = 2,
    KILN_FILTER_MIP_NEAREST = 4,
    KILN_FILTER_NO_MIPMAPS = 8
};

/* A texture and the way to read it. Its value multiplies the matching factor. This struct never grows. */
typedef struct {
    kiln_texture texture;    /* 0 for none */
    uint32_t uv_set;         /* 0 or 1 */
    uint32_t wrap_u, wrap_v; /* kiln_wrap */
    uint32_t filter;         /* KILN_FILTER_* */
    float transform[6];      /* u' = t0 u + t2 v + t4, v' = t1 u + t3 v + t5; all 0 means identity */
} kiln_map;

typedef enum {
    KILN_SHADING_PBR = 0, /* glTF's metallic-roughness */
    KILN_SHADING_UNLIT = 1,
    /* specular_color is the reflectance head on, and glossiness is (1 - roughness) times the alpha of
     * specular_color_map. */
    KILN_SHADING_SPECULAR_GLOSSINESS = 2,
    /* Blinn-Phong as OBJ means it: specular_color, and shininess times the red of specular_map. */
    KILN_SHADING_PHONG = 3,
    KILN_SHADING_MATT = 4 /* Lambert's, with no highlight: the cheapest that takes light */
} kiln_shading;

/* The last two are as strong as their alpha, cast no shadow, and are in no depth, id or pick. */
typedef enum {
    KILN_ALPHA_OPAQUE = 0,
    KILN_ALPHA_MASK = 1,
    KILN_ALPHA_BLEND = 2,
    KILN_ALPHA_ADD = 3,   /* its light is added to what is behind it */
    KILN_ALPHA_FILTER = 4 /* what is behind it is multiplied by the base colour, and the emissive is added */
} kiln_alpha_mode;

enum {
    KILN_MATERIAL_DOUBLE_SIDED = 1,
    KILN_MATERIAL_SPECULAR = 2, /* PBR reads specular and specular_color, which are otherwise 1 */
    /* For values that are animated or come from a file: 0 is 0 in base_color, alpha_cutoff, the normal
     * scales and occlusion_strength. */
    KILN_MATERIAL_LITERAL = 4,
    KILN_MATERIAL_DECAL = 8, /* it shows over another surface in the same plane */
    KILN_MATERIAL_SKY = 16   /* it stands for what is far away: it casts no shadow, and takes no fog */
};

/* One picture of a material that flips through several. */
typedef struct {
    kiln_texture base_color, emissive; /* shown in those two maps; 0 leaves a map its own texture */
    float duration_s;                  /* 0 means 0.1 */
    uint32_t reserved;                 /* 0 */
} kiln_page;

/* Fields and map channels mean what they do in glTF and its KHR_materials extensions. A layer whose
 * factor is 0 is off and costs nothing. */
typedef struct {
    uint32_t size;
    uint32_t shading;    /* kiln_shading */
    uint32_t alpha_mode; /* kiln_alpha_mode */
    uint32_t flags;      /* KILN_MATERIAL_* */
    const char *label;

    float base_color[4]; /* all 0 means opaque white */
    float metallic, roughness;
    float emissive[3];        /* may be far above 1 */
    float alpha_cutoff;       /* 0 means 0.5 */
    float normal_scale;       /* 0 means 1 */
    float occlusion_strength; /* 0 means 1 */
    kiln_map base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map;

    float ior; /* 0 means 1.5 */
    float specular, specular_color[3];
    float shininess;
    kiln_map specular_map, specular_color_map;

    float clearcoat, clearcoat_roughness;
    float clearcoat_normal_scale; /* 0 means 1 */
    kiln_map clearcoat_map, clearcoat_roughness_map, clearcoat_normal_map;

    float sheen_color[3], sheen_roughness;
    kiln_map sheen_color_map, sheen_roughness_map;

    float transmission;
    float thickness;            /* in the mesh's units; 0 is a thin wall */
    float attenuation_color[3]; /* what is left of white light after attenuation_distance */
    float attenuation_distance; /* metres; 0 means that nothing is absorbed */
    kiln_map transmission_map, thickness_map;

    float iridescence;
    float iridescence_ior;             /* 0 means 1.3 */
    float iridescence_thickness_nm[2]; /* least and most */
    kiln_map iridescence_map, iridescence_thickness_map;

    float anisotropy, anisotropy_rotation_rad;
    kiln_map anisotropy_map;

    kiln_shader shader;                 /* 0 for none */
    uint32_t param_count, param_stride; /* sizeof(kiln_param) */
    const kiln_param *params;           /* values that replace the shader's own */

    uint32_t page_count, page_stride; /* sizeof(kiln_page) */
    const kiln_page *pages;           /* shown in turn, over and over, by the frame's time */

    /* Light that was worked out beforehand, and that takes the place of the environment's: a white matt
     * surface has the map's colour, times the gain. */
    kiln_map light_map;
    float light_map_gain; /* 0 means 1 */
    float order; /* -100 to 100: see-through things are drawn by rising whole order, then from far to near */
} kiln_material_desc;

/* ---- Models: the one form that every file format becomes ---- */

/* A model's nodes, bones, morphs and clips are each counted from 1, and 0 means none. */

enum { KILN_NODE_LITERAL = 1 /* a scale of all 0 is that */ };

/* A joint, a tag, or a place for parts. A point reaches the parent's space through the scale, the rotation,
 * the translation and then the transform. */
typedef struct {
    float transform[16]; /* all 0 means identity */
    uint32_t parent;     /* an earlier node; 0 for the model itself */
    uint32_t flags;      /* KILN_NODE_* */
    const char *name;
    float translation[3];
    float rotation[4]; /* a quaternion x, y, z, w of any length; all 0 means none */
    float scale[3];    /* all 0 means 1 */
} kiln_node;

/* Ties skinned vertices to a node. */
typedef struct {
    float inverse_bind[16]; /* from the mesh's space to the node's; all 0 means identity */
    uint32_t node;
    uint32_t reserved; /* 0 */
} kiln_bone;

/* A weight that clips and frames can set, for one morph of any number of parts. */
typedef struct {
    const char *name;
    float weight;      /* at rest */
    uint32_t reserved; /* 0 */
} kiln_morph;

typedef struct {
    kiln_mesh mesh;
    kiln_material material; /* 0 is matt white */
    uint32_t node;          /* 0 for the model itself */
    uint32_t first_bone;    /* the model's bone for the mesh's bone 0. A skinned part ignores its node */
    uint32_t first_morph;   /* the model's morph for the mesh's first */
    /* A level of detail: drawn while the model at rest is at least min_px and under max_px across on
     * screen, from corner to corner of its bounds. A max_px of 0 is no limit. */
    float min_px, max_px;
    uint32_t reserved; /* 0 */
} kiln_part;

enum { KILN_CLIP_ONCE = 1 /* it stays at its end, and does not start again */ };

typedef struct {
    const char *name;
    float duration_s;
    float loop_s;      /* where it starts again */
    uint32_t flags;    /* KILN_CLIP_* */
    uint32_t reserved; /* 0 */
} kiln_clip;

/* What a channel moves, and the floats of each of its values. */
typedef enum {
    KILN_PROPERTY_TRANSLATION = 0, /* 3 */
    KILN_PROPERTY_ROTATION = 1,    /* 4, blended along the shorter arc */
    KILN_PROPERTY_SCALE = 2,       /* 3 */
    KILN_PROPERTY_TRANSFORM = 3,   /* 16, blended number by number */
    KILN_PROPERTY_WEIGHTS = 4,     /* one for each of its morphs */
    KILN_PROPERTY_KEY_FRAME = 5 /* 1: which of its morphs has weight 1, counted from 0; the others have 0 */
} kiln_property;

typedef enum {
    KILN_INTERPOLATION_LINEAR = 0,
    KILN_INTERPOLATION_STEP = 1,
    KILN_INTERPOLATION_CUBIC = 2 /* as in glTF: a key has a tangent in, a value and a tangent out */
} kiln_interpolation;

/* One property over a clip's time. Before its first key and after its last, it holds still. */
typedef struct {
    uint32_t clip;
    uint32_t property;      /* kiln_property */
    uint32_t interpolation; /* kiln_interpolation */
    uint32_t target;        /* a node, or the first of its morphs */
    uint32_t morph_count;   /* for weights and key frames */
    uint32_t key_count;
    uint32_t times, values; /* where each starts among the model's keys, from 0. Times are seconds, rising */
} kiln_channel;

typedef struct {
    uint32_t size;
    uint32_t part_count, part_stride; /* sizeof(kiln_part) */
    uint32_t node_count, node_stride; /* sizeof(kiln_node) */
    const kiln_part *parts;
    const kiln_node *nodes;
    const char *label;

    uint32_t bone_count, bone_stride; /* each stride is sizeof the element */
    uint32_t morph_count, morph_stride;
    uint32_t clip_count, clip_stride;
    uint32_t channel_count, channel_stride;
    const kiln_bone *bones;
    const kiln_morph *morphs;
    const kiln_clip *clips;
    const kiln_channel *channels;
    const float *keys; /* the times and values of every channel; channels may share them */
    uint64_t key_bytes;
} kiln_model_desc;

/* ---- Environments and targets ---- */

typedef struct {
    uint32_t size;
    /* Equirectangular, with +X in the middle and +Y at the top; read once, so it can be destroyed at once.
     * 0 gives the built-in studio. */
    kiln_texture panorama;
    const char *label;
} kiln_environment_desc;

enum {
    KILN_TARGET_SAMPLED = 1, /* it keeps its last finished picture, which a kiln_map can show */
    /* Its views are shown in a window, and its size follows that window's: see docs/windows.md. The width and
     * height that are asked for are multiplied by the display's scale. */
    KILN_TARGET_WINDOW = 2
};

typedef struct {
    uint32_t size;
    uint32_t width, height; /* pixels; required */
    uint32_t flags;         /* KILN_TARGET_* */
    const char *label;
} kiln_target_desc;

enum {
    KILN_WINDOW_FULLSCREEN = 1,
    KILN_WINDOW_CAPTURE_CURSOR =
        2 /* it is hidden and held, and motion has no bounds, as for looking around */
};

typedef struct {
    uint32_t size;
    uint32_t flags;    /* KILN_WINDOW_* */
    const char *title; /* NULL keeps it; at first it is the target's label, or else the client's name */
} kiln_window_desc;

/* ---- What a frame holds ---- */

enum {
    KILN_ENTITY_NO_SHADOW = 1, /* casts none */
    KILN_ENTITY_LITERAL = 2    /* a tint of all 0 is that, as at the end of a fade */
};

enum { KILN_POSE_ONCE = 1, KILN_POSE_NEXT_ONCE = 2 }; /* that clip stays at its ends, even if it could loop */

/* A moment of a clip, or a blend of two. Clip 0 is the model at rest. This struct never grows. */
typedef struct {
    uint32_t clip;
    float time_s;
    uint32_t next_clip;
    float next_time_s;
    float blend;    /* the share of the next clip, 0 to 1 */
    uint32_t flags; /* KILN_POSE_* */
} kiln_pose;

/* A frame's entities are counted from 1, in the order that they are added. */
typedef struct {
    float transform[16]; /* model to world, or to what it rides on; all 0 means identity */
    kiln_model model;
    uint32_t id;            /* what the ids output shows for it */
    uint32_t flags;         /* KILN_ENTITY_* */
    kiln_material material; /* replaces that of every part; 0 keeps them */
    float tint[4];          /* multiplies the base colour; all 0 means white */
    kiln_pose pose;
    uint32_t parent; /* an earlier entity that it rides on; 0 for none */
    uint32_t joint;  /* the node of that one's model to ride on; 0 for the model itself */
} kiln_entity;

typedef enum {
    KILN_JOINT_LOCAL = 0, /* from the node's space to its parent's, in place of the pose's */
    KILN_JOINT_ADDED = 1, /* within the node's own space, on top of the pose: to turn a head, say */
    KILN_JOINT_MODEL = 2  /* from the node's space to the model's, as from a physics engine */
} kiln_joint_mode;

/* Sets one node of an entity, whose children follow it. One for each node makes a whole pose. */
typedef struct {
    float transform[16]; /* all 0 means identity */
    uint32_t entity;     /* an earlier one; 0 for the one added last */
    uint32_t node;
    uint32_t mode; /* kiln_joint_mode */
} kiln_joint;

/* Sets one morph of an entity, in place of the pose's weight. */
typedef struct {
    uint32_t entity; /* an earlier one; 0 for the one added last */
    uint32_t morph;
    float weight;
} kiln_weight;

enum {
    KILN_SPRITE_ADDITIVE = 1, /* it adds light and hides nothing */
    KILN_SPRITE_BEAM = 2,     /* a ribbon from position to end, size[0] wide, with u along it */
    KILN_SPRITE_FLARE = 4,    /* drawn over everything, as strongly as its middle is in sight */
    KILN_SPRITE_ON_TOP = 8,   /* drawn over everything */
    KILN_SPRITE_LITERAL = 16  /* a colour of all 0 is that */
};

/* An unlit rectangle that faces the camera. It casts no shadow, and is in no depth, id or pick. */
typedef struct {
    float position[3];
    float rotation_rad;   /* counter-clockwise */
    float size[2];        /* width and height in metres; a height of 0 is the width */
    kiln_texture texture; /* 0 for a soft round spot */
    float color[4];       /* may be far above 1; all 0 means white */
    float uv[4];          /* left, top, right and bottom in the texture; all 0 means all of it */
    uint32_t flags;       /* KILN_SPRITE_* */
    float end[3];
} kiln_sprite;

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
    KILN_LIGHT_LITERAL = 2 /* a colour of all 0 is black */
};

/* As in glTF's KHR_lights_punctual: a white matt surface that faces a directional light of intensity pi
 * has luminance 1. */
typedef struct {
    uint32_t type;  /* kiln_light_type */
    uint32_t flags; /* KILN_LIGHT_* */
    float position[3];
    float direction[3]; /* the way the light travels; all 0 means -Z */
    float color[3];     /* all 0 means white */
    float intensity;    /* lux if directional, else candela */
    float range_m;      /* where it has faded to nothing; 0 means never */
    float inner_deg;    /* a spot is at full strength up to this angle from its axis */
    float outer_deg;    /* and dark beyond this one; 0 means 45 */
} kiln_light;

typedef enum {
    KILN_OUTPUT_COLOR = 1,     /* SRGBA8: the finished picture */
    KILN_OUTPUT_HDR = 2,       /* RGBA32F: the scene's light before exposure and tone mapping */
    KILN_OUTPUT_DISPLAY = 4,   /* RGBA32F: the finished picture, linear and unrounded */
    KILN_OUTPUT_DEPTH = 8,     /* R32F: distance along the view axis; 0 where nothing is drawn */
    KILN_OUTPUT_IDS = 16,      /* R32U: the entity's id; 0 where nothing is drawn */
    KILN_OUTPUT_NORMALS = 32,  /* RGB32F: unit shading normals in world space; 0 where nothing is drawn */
    KILN_OUTPUT_STATS = 64,    /* a kiln_stats */
    KILN_OUTPUT_TIMINGS = 128, /* every result has a kiln_timings; this asks for a result and nothing more */
    KILN_OUTPUT_PICK = 256     /* a kiln_pick */
} kiln_output;

typedef enum {
    KILN_PROJECTION_PERSPECTIVE = 0,
    KILN_PROJECTION_ORTHOGRAPHIC = 1,
    KILN_PROJECTION_INTRINSICS = 2
} kiln_projection;

typedef enum {
    KILN_BACKGROUND_COLOR = 0,
    KILN_BACKGROUND_TRANSPARENT = 1,
    KILN_BACKGROUND_ENVIRONMENT = 2
} kiln_background;

enum {
    KILN_VIEW_RESET_ADAPTATION = 1,
    /* The background, the environment, the fog and the shadow plane are those of the stage's oldest other
     * client that has a view, if there is one. */
    KILN_VIEW_STAGE_SURROUNDINGS = 2
};

/* One picture of the frame's entities and lights, filling a target. */
typedef struct {
    uint32_t size;
    uint32_t outputs; /* kiln_output bits: what comes back */
    kiln_target target;
    uint32_t flags; /* KILN_VIEW_* */

    uint32_t projection; /* kiln_projection */
    float camera[16];    /* camera to world, scale ignored; all 0 means identity */
    float fov_y_deg;     /* perspective; 0 means 45 */
    float height_m;      /* orthographic: how much is seen from top to bottom; required */
    float intrinsics[4]; /* OpenCV's fx, fy, cx, cy: y down, the top-left pixel's centre at (0, 0) */
    float near_m;        /* 0 means 0.001, or 0 itself if orthographic */
    float far_m;         /* 0 means no limit */

    uint32_t background;       /* kiln_background */
    float background_color[3]; /* sRGB, 0 to 1; not tone mapped, so it comes back as given */

    kiln_environment environment;   /* 0 for none */
    float environment_ev;           /* stops of gain */
    float environment_rotation_deg; /* about +Y */

    /* Tone map this texture, which must be the target's size, and draw no scene. 0 for none. */
    kiln_texture image;
    kiln_shader effect; /* a full-screen pass over the scene's light, before exposure; 0 for none */

    float fog_color[3];
    float fog_density; /* per metre: exp(-density * distance) of a surface's light gets through */
    float fog_start_m; /* the air is clear up to here */

    /* A cheap shadow from the first directional light, on the plane ax + by + cz + d = 0. It falls on the
     * background too, so the plane needs no mesh. */
    float shadow_plane[4];
    float shadow_plane_opacity; /* 0 is off */

    float pick_at[2]; /* for KILN_OUTPUT_PICK: a point in the target's pixels, from its top left corner */
    /* Entities with this id get an outline, even behind others. An id of 0 is none. */
    uint32_t highlight_session; /* their owner; 0 for this client */
    uint32_t highlight_id;
} kiln_view;

/* ---- Worlds: what makes a model a place to be in. docs/worlds.md describes them.
 *
 * All is in the model's space. Cells are counted from 1, and the rest from 0. Only the desc ever grows. ----
 */

/* Triangles of a part that are culled together. */
typedef struct {
    uint32_t part, first_index, index_count;
} kiln_surface;

/* A plane that divides space. A side is a later split if above 0, minus a cell if below 0, and solid if 0. */
typedef struct {
    float plane[4]; /* the front is where ax + by + cz + d is 0 or more */
    int32_t front, back;
} kiln_split;

/* So many in a row. */
typedef struct {
    uint32_t first, count;
} kiln_span;

/* A piece of open space. */
typedef struct {
    kiln_span surfaces; /* in cell_surfaces: those that touch it */
    kiln_span sights;   /* in sights: what can be seen from anywhere in it; with none, everything */
} kiln_cell;

/* The light at a point, as the colour that it gives a white matt surface. All 0 is passed over, as solid. */
typedef struct {
    float ambient[3];
    float directed[3];  /* on a surface that faces it */
    float direction[3]; /* toward it */
} kiln_probe;

/* A box of fog. */
typedef struct {
    float min[3], max[3];
    float color[3];
    float opaque_m; /* its cover grows evenly, and is whole after this far; 0 for never */
    float density;  /* of the light that is left, exp(-density * metres) gets through */
} kiln_fog;

/* A flat part that shows another place behind its material. */
typedef struct {
    float transform[16]; /* takes what is behind it to the place that it shows; all 0 for a mirror */
    uint32_t part;
} kiln_portal;

/* Any of the lists may be empty. */
typedef struct {
    uint32_t size;
    uint32_t surface_count, split_count, cell_count, cell_surface_count, sight_count;
    uint32_t fog_count, portal_count;
    const kiln_surface *surfaces; /* by rising part. A part that has none is culled whole */
    const kiln_split *splits;     /* the first is the root */
    const kiln_cell *cells;
    const uint32_t *cell_surfaces;
    const kiln_span *sights; /* of cells */
    const kiln_fog *fogs;
    const kiln_portal *portals;

    /* A grid of light for the other entities in it, with x changing fastest, and then y. */
    const kiln_probe *probes;
    uint32_t grid_size[3];
    float grid_origin[3], grid_step[3];

    uint32_t sprite_count, sprite_stride; /* sizeof(kiln_sprite) */
    uint32_t reserved;                    /* 0 */
    const kiln_sprite *sprites;           /* such as flares */
} kiln_world_desc;

/* ---- Stages: docs/stages.md describes them. ---- */

enum {
    KILN_OVERRIDE_BASE_COLOR = 1, /* in place of the entity's tint too */
    KILN_OVERRIDE_EMISSIVE = 2,
    KILN_OVERRIDE_METALLIC = 4,
    KILN_OVERRIDE_ROUGHNESS = 8,
    KILN_OVERRIDE_PARAM = 16
};

/* Changes how a client's things look to all on the stage, for as long as its author stays. It adds to the
 * author's earlier overrides of the same things; one with no fields withdraws them. */
typedef struct {
    uint32_t size;
    uint32_t fields;        /* KILN_OVERRIDE_*: those below that count */
    uint32_t session;       /* the owner; 0 for this client */
    uint32_t id;            /* of its entities; 0 for all */
    kiln_material material; /* the owner's handle, from a pick or the stage's list; 0 for all */
    const char *param;      /* of the material's custom shader */
    float param_value[4];
    float base_color[4], emissive[3], metallic, roughness;
    uint32_t reserved; /* 0 */
} kiln_override;

/* ---- Text and 2D: docs/overlay.md. Lengths are pixels, with y down. Colours are sRGB and alpha, 0 to 1.
 *
 * A thing's `pivot` goes x and y from the target's `anchor`. Both are shares of a width and a height:
 * { 0, 0 } is the top left, { 0.5, 0.5 } the middle, and { 1, 1 } the bottom right. ---- */

typedef struct {
    uint32_t size;
    uint32_t index;    /* which font of a collection, from 0 */
    const void *bytes; /* a TrueType or OpenType file */
    size_t byte_count;
    const char *label;
} kiln_font_desc;

enum {
    KILN_QUAD_LITERAL = 1, /* an image's colour of all 0 is that, as at the end of a fade */
    KILN_QUAD_NEAREST = 2  /* an image's pixels stay square when it is enlarged */
};

/* A rectangle of one colour, or an image. */
typedef struct {
    float x, y, width, height;
    float color[4];       /* multiplies an image, where all 0 means white */
    kiln_texture texture; /* or a sampled target's; 0 for none */
    float uv[4];          /* its left, top, right and bottom, 0 to 1; all 0 means the whole */
    float anchor[2], pivot[2];
    float stretch[2];   /* shares of the target's size, added to width and height */
    float clip[4];      /* x, y, width and height from the anchor; all 0 means none */
    float radius_px;    /* of its corners */
    float border_px;    /* only this much is drawn, inside its edge; 0 fills it */
    float rotation_deg; /* clockwise about the pivot */
    uint32_t flags;     /* KILN_QUAD_* */
    kiln_target target; /* drawn only on this one; 0 for every view of the frame */
} kiln_quad;

enum {
    KILN_TEXT_LITERAL = 1, /* a colour of all 0 is that */
    KILN_TEXT_BOLD = 2,    /* these two choose among the system's fonts */
    KILN_TEXT_MONO = 4
};

typedef enum {
    KILN_ALIGN_START = 0, /* left, or right for a paragraph that reads from the right */
    KILN_ALIGN_LEFT = 1,
    KILN_ALIGN_CENTER = 2,
    KILN_ALIGN_RIGHT = 3
} kiln_align;

/* How a string is drawn, as a block of lines. */
typedef struct {
    uint32_t size;
    uint32_t flags; /* KILN_TEXT_* */
    float x, y;
    float color[4]; /* all 0 means white */
    kiln_font font; /* 0 is the system's, which also gives the characters that another lacks */
    float size_px;  /* of an em, 1 to 512; 0 means 16 */
    uint32_t align; /* kiln_align: of the lines within the block */
    float anchor[2], pivot[2];
    float wrap_px;          /* the block's width, which lines are broken to fit; 0 for that of the widest */
    float line_spacing;     /* times the font's own; 0 means 1 */
    float clip[4];          /* x, y, width and height from the anchor; all 0 means none */
    float outline_px;       /* round each glyph, up to 32 */
    float outline_color[4]; /* all 0 means black, as opaque as the text */
    float padding_px;       /* round the lines, as part of the block */
    float backdrop[4];      /* the colour behind the block */
    kiln_target target;     /* drawn only on this one; 0 for every view of the frame */
} kiln_text;

/* The room that a string's lines take, without padding. This struct never grows. */
typedef struct {
    float width, height;
    float baseline; /* of the first line, from the top */
    uint32_t lines;
} kiln_extent;

/* ---- What a frame returns ---- */

/* Luminance before exposure, in scene units, over the pixels that something covers. */
typedef struct {
    uint32_t view; /* counted from 0 */
    float log_average, min, max, mean;
    float adapted, cone, rod;        /* the level that the eye is used to: overall, and each kind of cell */
    float white;                     /* the level that the eye takes for the brightest */
    float cone_pigment, rod_pigment; /* the share that is not bleached */
} kiln_stats;

/* What a view shows at one pixel. */
typedef struct {
    uint32_t view;    /* counted from 0 */
    uint32_t session; /* the owner. 0 if nothing is there, and then so is all the rest */
    uint32_t id;
    uint32_t part;                /* of the entity's model, counted from 0 */
    kiln_material material;       /* the handle that the owner made it with */
    float position[3], normal[3]; /* in the world */
    float depth;
    float base_color[4], emissive[3], metallic, roughness; /* its factors, with the tint and any overrides */
} kiln_pick;

/* Instants are on the daemon's CLOCK_MONOTONIC. */
typedef struct {
    double received_ms, front_start_ms, back_start_ms, back_end_ms, done_ms;
    float front_ms; /* checking, culling, sorting, batching, and resource changes since the last frame */
    float back_ms;  /* the back end's own work, driver calls and read-back included */
    float wait_ms;  /* the back end waiting for the device */
    uint32_t draws, triangles;
    uint32_t visible;    /* parts left by culling, summed over the views */
    uint32_t dropped;    /* 1 if a newer frame replaced this one, which then has no images */
    uint32_t smp;        /* 1 if the back end had its own thread */
    uint32_t unshadowed; /* lights that cast none because their view had used up its 96 shadow maps */

} kiln_timings;

/* ---- Events: what the daemon tells a client unasked ---- */

/* Each names the fields that it sets, besides `target` and `time_ms`. Pass over a type that you do not know.
 */
typedef enum {
    KILN_EVENT_NONE = 0,
    KILN_EVENT_LOST = 1,   /* count: so many were never taken, and are gone. Treat every key as released. */
    KILN_EVENT_RESIZE = 2, /* width, height, scale: a window's first event, and then at each change */
    KILN_EVENT_CLOSE = 3,  /* the user asks; the window stays until its target is destroyed */
    KILN_EVENT_FOCUS = 4,
    KILN_EVENT_BLUR = 5,       /* whatever was held is released, with an event for each */
    KILN_EVENT_PRESS = 6,      /* key, mods, position, pad: of a key, or a button of the mouse or a gamepad */
    KILN_EVENT_REPEAT = 7,     /* the same, while a key is held */
    KILN_EVENT_RELEASE = 8,    /* the same */
    KILN_EVENT_TEXT = 9,       /* text: a character that was typed */
    KILN_EVENT_MOTION = 10,    /* position, delta */
    KILN_EVENT_WHEEL = 11,     /* position, delta: in notches, positive to the left and away from the user */
    KILN_EVENT_DROP = 12,      /* text, position: the path of a file; one event for each */
    KILN_EVENT_AXIS = 13,      /* pad, axis, value */
    KILN_EVENT_PAD_ADDED = 14, /* pad, text: its name */
    KILN_EVENT_PAD_REMOVED = 15, /* pad */
    KILN_EVENT_STAGE = 16,       /* session: it has come, gone, or changed what it shows; only if watched */
    KILN_EVENT_PICKED = 17,      /* session, id, material, point: it has picked something of this client's */
    /* session, id, material, text and the fields after them: it has overridden something of this client's, as
     * in kiln_override, where text is the param. With no fields, that is over. */
    KILN_EVENT_OVERRIDDEN = 18,
    KILN_EVENT_REDRAW = 19,    /* the user has changed a setting: for a client that draws on demand */
    KILN_EVENT_SCREENSHOT = 20 /* width, height, text: the file that libkiln saved, or NULL if it failed */
} kiln_event_type;

typedef struct {
    uint32_t size;
    uint32_t type;      /* kiln_event_type */
    kiln_target target; /* the window, if it concerns one */
    double time_ms;     /* when the daemon learnt of it, on its CLOCK_MONOTONIC */
    const char *text;   /* UTF-8, or NULL; valid until the next event is asked for */

    uint32_t key;      /* kiln_key */
    uint32_t mods;     /* KILN_MOD_* */
    float position[2]; /* of the cursor, in the target's pixels from its top left corner */
    float delta[2];
    uint32_t width, height; /* pixels */
    float scale;            /* of the display: 2 where text should be drawn twice as large */
    uint32_t pad;           /* counted from 0 */
    uint32_t axis;          /* kiln_axis */
    float value;
    uint32_t count;

    uint32_t session; /* another client on the stage */
    kiln_material material;
    uint32_t id;
    float point[3];  /* in the world */
    uint32_t fields; /* KILN_OVERRIDE_* */
    float param_value[4];
    float base_color[4], emissive[3], metallic, roughness;
} kiln_event;

#endif
