/* pass.h: the kinds of pass, and the images that they hand to each other.
 *
 * A frame is a list of passes, which the back end runs in order. Each declares which of its view's
 * attachments it uses, and how. From that, an attachment's image lasts from the pass that first writes it to
 * the last that uses it, and daemon/soft/ knows which shortcuts are safe. */
#pragma once

#include "draw.h"
#include "operators.h"
#include "rect.h"

typedef enum {
    KILN_ATTACHMENT_SHADOW_MAPS, /* an array of depth images, which views may share */
    KILN_ATTACHMENT_RAY_MAPS,    /* the scene's surfaces along many axes; see shaders/rays/coding.glsl */
    KILN_ATTACHMENT_SURFELS,     /* points spread over those surfaces, */
    KILN_ATTACHMENT_SURFEL_COUNT,
    KILN_ATTACHMENT_RADIANCE,    /* and the light that leaves them, in a grid */
    KILN_ATTACHMENT_REFLECTIONS, /* a cube map of the scene */
    KILN_ATTACHMENT_GUIDE,       /* depth, normals and roughness, at the size of the next three */
    KILN_ATTACHMENT_GATHERED,    /* the sums of the rays from each of its pixels */
    KILN_ATTACHMENT_DIFFUSE, /* the indirect light: what is bounced, and the share of the environment's that
                                arrives */
    KILN_ATTACHMENT_SPECULAR,
    KILN_ATTACHMENT_ACCUMULATED, /* the mean of several views' HDR images */
    KILN_ATTACHMENT_PORTAL,      /* the HDR image of the view through its portal */
    KILN_ATTACHMENT_HDR,         /* the lit scene. Passes read it with shaders/post/source.glsl */
    KILN_ATTACHMENT_SCENE_DEPTH, /* its depth buffer, with as many samples: 1 at the near plane, falling to 0
                                  */
    KILN_ATTACHMENT_STENCIL,     /* a part of that depth buffer */
    KILN_ATTACHMENT_DEPTH,       /* metres from the camera, at the middle of each pixel; 0 for nothing */
    KILN_ATTACHMENT_IDS,
    KILN_ATTACHMENT_NORMALS,
    KILN_ATTACHMENT_SUMS,     /* of luminance, for each 4x4 block, */
    KILN_ATTACHMENT_EXTREMES, /* and its least and greatest there */
    KILN_ATTACHMENT_SURROUND, /* the first of KILN_SURROUNDS blurred copies of those sums */
    KILN_ATTACHMENT_GLOW = KILN_ATTACHMENT_SURROUND + KILN_SURROUNDS,
    KILN_ATTACHMENT_COLOR,    /* the finished picture in sRGB bytes, */
    KILN_ATTACHMENT_DISPLAY,  /* and in linear floats */
    KILN_ATTACHMENT_VIEWPORT, /* another view's COLOR, to put into this one's */
    KILN_ATTACHMENT_RESOLVED, /* the HDR image with one sample a pixel and straight alpha */
    KILN_ATTACHMENTS
} kiln_attachment;

_Static_assert(KILN_ATTACHMENTS <= 32, "a set of them is a uint32_t");

#define KILN_A(name) (1U << KILN_ATTACHMENT_##name)
#define KILN_A_SCENE (KILN_A(HDR) | KILN_A(SCENE_DEPTH))
#define KILN_A_INDIRECT (KILN_A(GUIDE) | KILN_A(DIFFUSE) | KILN_A(SPECULAR) | KILN_A(REFLECTIONS))
#define KILN_A_LIGHTING (KILN_A(SHADOW_MAPS) | KILN_A(PORTAL) | KILN_A_INDIRECT)
#define KILN_A_SURFELS (KILN_A(SURFELS) | KILN_A(SURFEL_COUNT))
#define KILN_A_METER                                                                                         \
    (KILN_A(SUMS) | KILN_A(EXTREMES) | ((1U << KILN_SURROUNDS) - 1) << KILN_ATTACHMENT_SURROUND)

/* Each of the first three is a set of KILN_A. */
typedef struct {
    uint32_t reads;   /* only at the pixel that it is drawing */
    uint32_t samples; /* at other pixels too */
    uint32_t writes;
    bool fills_view; /* it may add to the HDR image where no geometry is */
} kiln_pass_uses;

/* X(KIND, name, its kiln_pass_uses). The back end runs one with kiln_run_NAME, in daemon/back/passes/. Those
 * that can work on one of several attachments are told which when they are added. */
/* clang-format off */
#define KILN_PASSES(X) \
    X(SHADOW,          shadow,          .writes = KILN_A(SHADOW_MAPS)) \
    X(RECALL,          recall,          .writes = 0) \
    X(RAY_MAP,         ray_map,         .writes = KILN_A(RAY_MAPS)) \
    X(SURFELS,         surfels,         .samples = KILN_A(SHADOW_MAPS), .writes = KILN_A_SURFELS) \
    X(BOUNCE,          bounce,          .samples = KILN_A(RAY_MAPS), .writes = KILN_A_SURFELS | KILN_A(RADIANCE)) \
    X(REFLECTION,      reflection,      .samples = KILN_A(HDR), .writes = KILN_A(REFLECTIONS)) \
    X(GUIDE,           guide,           .writes = KILN_A(GUIDE) | KILN_A(GATHERED)) \
    X(OCCLUSION,       occlusion,       .samples = KILN_A(GUIDE), .writes = KILN_A(GATHERED)) \
    X(GATHER,          gather,          .samples = KILN_A(GUIDE) | KILN_A(RAY_MAPS) | KILN_A(RADIANCE), .writes = KILN_A(GATHERED)) \
    X(DENOISE,         denoise,         .samples = KILN_A(GATHERED) | KILN_A_INDIRECT, .writes = KILN_A(DIFFUSE) | KILN_A(SPECULAR)) \
    X(SMALL_TRIANGLES, small_triangles, .samples = KILN_A_LIGHTING, .writes = KILN_A(HDR)) \
    X(OPAQUE,          opaque,          .samples = KILN_A_LIGHTING, .writes = KILN_A_SCENE) \
    X(SKY,             sky,             .writes = KILN_A_SCENE, .fills_view = true) \
    X(PLANAR_SHADOW,   planar_shadow,   .writes = KILN_A_SCENE | KILN_A(STENCIL)) \
    X(BLENDED,         blended,         .samples = KILN_A_LIGHTING | KILN_A(HDR), .writes = KILN_A_SCENE) \
    X(WIREFRAME,       wireframe,       .writes = KILN_A_SCENE, .fills_view = true) \
    X(ON_TOP,          on_top,          .samples = KILN_A(SCENE_DEPTH), .writes = KILN_A(HDR), .fills_view = true) \
    X(ACCUMULATE,      accumulate,      .reads = KILN_A(HDR), .writes = KILN_A(ACCUMULATED)) \
    X(DATA,            data,            .writes = 0) \
    X(IMAGE,           image,           .writes = KILN_A(HDR), .fills_view = true) \
    X(EFFECT,          effect,          .samples = KILN_A(HDR) | KILN_A(DEPTH), .writes = KILN_A(HDR), .fills_view = true) \
    X(METER,           meter,           .samples = KILN_A(HDR), .writes = KILN_A_METER) \
    X(BLOOM,           bloom,           .samples = KILN_A(HDR) | KILN_A_METER, .writes = KILN_A(GLOW)) \
    X(TONE_MAP,        tone_map,        .reads = KILN_A(HDR), .samples = KILN_A_METER | KILN_A(GLOW)) \
    X(NO_TONE_MAP,     no_tone_map,     .reads = KILN_A(HDR), .writes = KILN_A(COLOR)) \
    X(CLEAR,           clear,           .writes = KILN_A(COLOR)) \
    X(COMPOSITE,       composite,       .samples = KILN_A(VIEWPORT), .writes = KILN_A(COLOR)) \
    X(UNPREMULTIPLY,   unpremultiply,   .writes = KILN_A(COLOR)) \
    X(OUTLINE,         outline,         .writes = 0) \
    X(OVERLAY,         overlay,         .writes = 0) \
    X(RESOLVE,         resolve,         .reads = KILN_A(HDR), .writes = KILN_A(RESOLVED)) \
    X(KEEP,            keep,            .writes = 0) \
    X(READ_BACK,       read_back,       .writes = 0) \
    X(READ_RASTER,     read_raster,     .reads = KILN_A(DEPTH) | KILN_A(IDS) | KILN_A(NORMALS)) \
    X(READ_STATS,      read_stats,      .writes = 0)
/* clang-format on */

#define KILN_PASS_KIND(kind, ...) KILN_PASS_##kind,
typedef enum { KILN_PASSES(KILN_PASS_KIND) } kiln_pass_kind;

typedef struct {
    kiln_pass_kind kind;
    uint32_t view; /* among the frame's */
    kiln_pass_uses uses;
    kiln_draw_list draws;
    kiln_rect bounds; /* of what it draws, if its kind needs to know */
    union {
        uint32_t layer; /* of a shadow map or a ray map; the face of a cube map */
        bool stores;    /* its surfels, and does not just count them */
        float weight;   /* of the image that is accumulated */
        struct {
            size_t uniforms; /* a kiln_ray_uniforms */
            uint32_t step;   /* of those of its kind in the view */
        } rays;
        uint32_t image;     /* the device id of a client's */
        kiln_output output; /* that is read back */
        struct {
            uint32_t outputs; /* of KILN_DATA_OUTPUTS, which daemon/soft/ makes */
            kiln_span runs;
        } raster;
        bool premultiplied; /* the image that is composited */
        struct {
            bool fogged, blurred;
        } sky;
        struct {
            uint32_t shader;
            size_t params; /* a kiln_param_uniforms */
        } effect;
        struct {
            kiln_range quads, vertices, runs; /* kiln_overlay_quad, kiln_vertex and kiln_overlay_run */
        } overlay;
    };
} kiln_pass;

static inline uint32_t kiln_pass_attachments(const kiln_pass *pass)
{
    return pass->uses.reads | pass->uses.samples | pass->uses.writes;
}

/* The attachment of a set that has just one. */
static inline kiln_attachment kiln_only_attachment(uint32_t set)
{
    return (kiln_attachment)__builtin_ctz(set);
}
