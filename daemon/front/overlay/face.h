/* face.h: fonts, from clients and from the system. Nothing is loaded before it is needed. */
#pragma once

#include "resource/resource.h"

/* The same bytes, open in HarfBuzz for shaping and in FreeType for drawing. */
typedef struct {
    uint64_t serial; /* never used again, so that caches need not hear of its end */
    struct hb_font_t *shaper;
    struct FT_FaceRec_ *outlines;
    bool of_system;
} kiln_face;

typedef struct {
    kiln_resource base;
    kiln_face face;
} font_resource;

/* The system's fonts for one style, the best first. */
typedef struct {
    struct _FcFontSet *set; /* NOLINT(bugprone-reserved-identifier) */
    kiln_face *faces;       /* one for each, opened at its first use */
} kiln_family;

enum { KILN_TEXT_STYLES = KILN_TEXT_BOLD | KILN_TEXT_MONO };

/* Zero is ready for use. It must outlive every font. */
typedef struct {
    struct FT_LibraryRec_ *freetype;
    struct _FcConfig *config; /* NOLINT(bugprone-reserved-identifier) */
    kiln_family families[KILN_TEXT_STYLES + 1];
    uint64_t last_serial;
} kiln_fonts;

kiln_status kiln_font_define(kiln_fonts *fonts, const kiln_change *change, kiln_error *err);
/* The best of the system's fonts that has the character, or NULL. `style` is KILN_TEXT_* bits. */
const kiln_face *kiln_fonts_find(kiln_fonts *fonts, uint32_t style, uint32_t character, bool in_color);
bool kiln_face_has(const kiln_face *face, uint32_t character);
void kiln_fonts_finish(kiln_fonts *fonts);
