/* script.h: Quake 3's shader scripts, the .shader files in a game's scripts folder. Directives that have no
 * field here are passed over. */
#pragma once

#include "model/form.h"

enum { KILN_SCRIPT_STAGES = 8, KILN_SCRIPT_IMAGES = 8 };

/* What a stage does to the picture behind it. */
typedef enum { KILN_STAGE_REPLACE, KILN_STAGE_BLEND, KILN_STAGE_ADD, KILN_STAGE_FILTER } kiln_stage_blend;

typedef struct {
    const char *images[KILN_SCRIPT_IMAGES]; /* several for an animMap. One may be such as "$lightmap" */
    uint32_t image_count;
    float fps;
    kiln_stage_blend blend;
    float alpha_cutoff; /* 0 for no test */
    float color[4];     /* of a const or a wave, encoded as the images are; else 1 */
    float scale[2];     /* of tcMod scale; else 1 */
    bool is_clamped, is_reflection;
} kiln_stage;

typedef struct {
    kiln_stage stages[KILN_SCRIPT_STAGES];
    uint32_t stage_count;
    bool is_double_sided;
    bool is_sprite; /* the game turns it to face the camera */
} kiln_script;

/* False if no script has this name, whose extension is ignored. The first call reads all the game's files.
 * Of several with one name, the first in the alphabetically last file wins. */
bool kiln_script_find(kiln_form *form, const char *name, kiln_script *out);

/* Reads what follows a script's opening brace. */
void kiln_script_parse(kiln_form *form, const char *text, kiln_script *out);
