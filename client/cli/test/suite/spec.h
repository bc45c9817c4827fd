/* spec.h: one entry of a suite, with the defaults under it: which files, and how to draw and judge them.
 * docs/suites.md lists the keys. A spec points into the suite's JSON. */
#pragma once

#include "choices.h"
#include "tolerance.h"

typedef struct {
    const char *name;
    json_t *files, *exclude; /* each json_t here may be NULL, and most may be one value or a list */
    bool is_recording;
    const char *quality; /* from that key or from the settings; NULL if it was not given */
    json_t *settings[2]; /* those of the defaults, then its own */
    cli_tolerance tolerance;
    json_t *mask;
    json_t *allow_warnings; /* true, or parts of their text */
    bool allow_empty;

    json_t *frames; /* of a recording; the rest is for models */
    json_t *with, *mounts, *animations;
    test_choice choices[TEST_KINDS];
    json_t *times, *cameras;
    bool holds_structure, keeps_axes, has_ground, is_wireframe;
    float point_size_px, point_size_m;
    uint32_t size[2];
    const char *environment; /* NULL if it was not given */
    kiln_view view;          /* the background, the ambient light, and the environment's gain and turn */
} test_spec;

/* What a case has if neither it nor the suite says otherwise. */
test_spec test_spec_default(void);
kiln_status test_spec_read_defaults(test_spec *spec, json_t *defaults, kiln_error *err);
/* An entry is an object, or just a file. */
kiln_status test_spec_read(test_spec *spec, json_t *entry, kiln_error *err);

/* Gives the setter the command line's settings, which may be NULL, and over them the spec's. Whichever
 * `quality` wins comes before them all. */
kiln_status test_spec_apply_settings(const test_spec *spec, const cli_settings *flags, cli_setter *set,
                                     void *context, kiln_error *err);
