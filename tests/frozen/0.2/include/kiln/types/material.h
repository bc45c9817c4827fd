/* kiln/types/material.h: textures, custom shaders and materials. */
#ifndef KILN_TYPES_MATERIAL_H
#define KILN_TYPES_MATERIAL_H

#include <kiln/types/base.h>

/* ---- Textures ---- */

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
    uint32_t row_bytes; /* bytes from one row of `pixels` to the next; 0 means packed */
    const void *pixels;
} kiln_texture_patch;

/* ---- Custom shaders: docs/shaders.md describes the GLSL. ---- */

typedef struct {
    const char *name; /* a GLSL identifier */
    float value[4];
    uint32_t components; /* 1 for a float, up to 4 for a vec4; 0 means 1. Needed only in a declaration. */
    uint32_t reserved;   /* 0 */
} kiln_param;

/* A material's shader needs `surface`, `vertex` or both. A view's effect needs `screen`. */
typedef struct {
    uint32_t size;
    uint32_t param_count, param_stride; /* sizeof(kiln_param) */
    const kiln_param *params;           /* declares up to 32 parameters, with their initial values */
    const char *surface;                /* defines void surface(inout Surface s) */
    const char *vertex;                 /* defines void vertex(inout Vertex v) */
    const char *screen;                 /* defines vec4 screen(vec2 uv) */
    const char *label;
} kiln_shader_desc;

/* ---- Materials ---- */

typedef enum { KILN_WRAP_REPEAT = 0, KILN_WRAP_CLAMP = 1, KILN_WRAP_MIRROR = 2 } kiln_wrap;

/* With no flags, filtering is trilinear. */
enum {
    KILN_FILTER_MAG_NEAREST = 1,
    KILN_FILTER_MIN_NEAREST = 2,
    KILN_FILTER_MIP_NEAREST = 4,
    KILN_FILTER_NO_MIPMAPS = 8
};

/* A texture and how to sample it. Its value multiplies the matching factor. This struct never grows. */
typedef struct {
    kiln_texture texture;    /* 0 for none */
    uint32_t uv_set;         /* 0 or 1 */
    uint32_t wrap_u, wrap_v; /* kiln_wrap */
    uint32_t filter;         /* KILN_FILTER_* */
    float transform[6];      /* u' = t0 u + t2 v + t4, v' = t1 u + t3 v + t5; all 0 means identity */
} kiln_map;

typedef enum {
    KILN_SHADING_PBR = 0,   /* glTF's metallic-roughness */
    KILN_SHADING_UNLIT = 1, /* the base colour plus the emissive */
    /* specular_color is the reflectance at normal incidence. Glossiness is (1 - roughness) times the alpha
     * of specular_color_map. */
    KILN_SHADING_SPECULAR_GLOSSINESS = 2,
    /* Blinn-Phong, as in OBJ files. The highlight's colour is specular_color, and its exponent is
     * shininess times the red channel of specular_map. */
    KILN_SHADING_PHONG = 3,
    KILN_SHADING_MATTE = 4 /* Lambertian, with no highlight: the cheapest lit shading */
} kiln_shading;

/* ADD and FILTER surfaces are scaled by their alpha. They cast no shadow, and do not appear in depth, ids
 * or picks. */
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
    /* Zero means zero, and not the default, in base_color, alpha_cutoff, the normal scales,
     * occlusion_strength and iridescence_thickness_nm. Use it for values that are animated or come from a
     * file. */
    KILN_MATERIAL_LITERAL = 4,
    KILN_MATERIAL_DECAL = 8, /* drawn over any other surface in the same plane */
    KILN_MATERIAL_SKY = 16,  /* distant scenery: it casts no shadow and is not fogged */
    /* Its base colour and emissive come out sRGB-encoded, as an old game's shaders work them out. It must be
       unlit. */
    KILN_MATERIAL_SRGB = 32,
    /* With blend.srgb and in 2D, a filter cannot otherwise brighten what is behind it. This one can double
     * it, but its emissive is ignored there. */
    KILN_MATERIAL_BRIGHTENS = 64,
    /* Only the edges of triangles are drawn, one pixel wide. They cast no shadow, and are unlit if the mesh
     * has no normals. */
    KILN_MATERIAL_WIREFRAME = 128
};

/* One frame of a flipbook (an animated texture). */
typedef struct {
    kiln_texture base_color, emissive; /* replace the textures of those maps; 0 keeps the map's own */
    float duration_s;                  /* 0 means 0.1 */
    uint32_t reserved;                 /* 0 */
} kiln_page;

/* Fields and map channels have the same meaning as in glTF and its KHR_materials extensions. A layer such
 * as clearcoat is off, and costs nothing, while its factor is 0. */
typedef struct {
    uint32_t size;
    uint32_t shading;    /* kiln_shading */
    uint32_t alpha_mode; /* kiln_alpha_mode */
    uint32_t flags;      /* KILN_MATERIAL_* */
    const char *label;

    float base_color[4]; /* 0 to 1, though an unlit material's RGB may be more; all 0 means opaque white */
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
    float iridescence_thickness_nm[2]; /* minimum and maximum; all 0 means 100 and 400 */
    kiln_map iridescence_map, iridescence_thickness_map;

    float anisotropy, anisotropy_rotation_rad;
    kiln_map anisotropy_map;

    kiln_shader shader;                 /* 0 for none */
    uint32_t param_count, param_stride; /* sizeof(kiln_param) */
    const kiln_param *params;           /* values that replace the shader's own */

    uint32_t page_count, page_stride; /* sizeof(kiln_page) */
    const kiln_page *pages;           /* flipbook frames, looped according to the frame's time */

    /* Baked light, which replaces the environment's light. A white matt surface gets the map's colour
     * times the gain. */
    kiln_map light_map;
    float light_map_gain; /* 0 means 1 */
    /* -100 to 100. Transparent parts are sorted by this as a whole number, lowest first, then far to near. */
    float order;

    float dispersion;  /* 20 divided by the Abbe number: how strongly refraction separates colours */
    uint32_t reserved; /* 0 */

    /* A mesh's points are discs that face the camera. Their diameter is the larger of these, but from 1 to
     * 255 pixels. The second is scaled with the mesh, by its node and its entity. */
    float point_size_px, point_size_m;
} kiln_material_desc;

#endif
