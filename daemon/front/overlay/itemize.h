/* itemize.h: what Unicode says of each character of a paragraph, and which font draws it. */
#pragma once

#include "face.h"

#include <fribidi.h>
#include <hb.h>

/* Arrays with an element for each character, in the order of reading. */
typedef struct {
    uint32_t count;
    FriBidiParType direction;
    const kiln_face **faces;
    uint32_t *characters;
    hb_script_t *scripts;
    FriBidiCharType *types;
    FriBidiBracketType *brackets;
    FriBidiStrIndex *order; /* for the caller: from left to right. It starts as the order of reading */
    float *advances;        /* for the caller; they start as NaN */
    FriBidiLevel *levels;   /* odd ones run to the left */
    char *breaks;           /* LINEBREAK_*: whether a line may end after it */
} kiln_letters;

/* The arrays are in `memory`. False if that runs out. */
bool kiln_itemize(kiln_fonts *fonts, const kiln_face *face, uint32_t style, kiln_blob utf8,
                  hb_buffer_t *scratch, kiln_buffer *memory, kiln_letters *out);
