/* settings.h: every setting. The daemon holds them all; a target overrides some of those that are its own. */
#pragma once

#include "codec.h"
#include "limit.h"
#include "operators.h"

#include <stdio.h>

enum { KILN_LEAST_MEMORY_MIB = 16 };

typedef enum { KILN_PATH_AUTO, KILN_PATH_GPU, KILN_PATH_CPU } kiln_geometry_path;
typedef enum { KILN_INDIRECT_NONE, KILN_INDIRECT_PROBES, KILN_INDIRECT_TRACED } kiln_indirect;
typedef enum {
    KILN_DEBUG_NONE,
    KILN_DEBUG_LUMINANCE,
    KILN_DEBUG_OVERFLOW,
    KILN_DEBUG_TRIANGLES,
    KILN_DEBUG_NORMALS,
    KILN_DEBUG_BONES,
    KILN_DEBUG_BOUNDS,
    KILN_DEBUG_MIPS,
    KILN_DEBUG_TEXTURES,
    KILN_DEBUG_ORDER,
    KILN_DEBUG_VIEWS
} kiln_debug_view;

extern const char *const kiln_debug_view_names[]; /* ends in NULL */

/* These go to the shaders as they are. */
typedef struct {
#include "layout/tone.glsl"
} kiln_tone_settings;

typedef struct {
    const char *key, *clients; /* paths, or empty */
    uint32_t insecure, shaders;
} kiln_remote_settings;

typedef struct {
    uint32_t smp;
    float idle_s, watchdog_s;
    const char *device, *driver_threads,
        *shader_folder; /* set at start, and borrowed from the command line */
    kiln_limits limits;
    kiln_remote_settings remote;

    uint32_t geometry_path, samples, shadows, shadow_size, debug_view, timers;
    uint32_t vsync;
    float maxfps;
    uint32_t overlay_stats, overlay_lagometer, overlay_keys;
    uint32_t tone_operator, auto_exposure, adapt;
    float lod_bias, fine_px;
    uint32_t pvs, blend_srgb, preemptible;
    uint32_t quality, passes, anisotropy, extracts_sun, occlusion, indirect;
    float softness_deg;
    kiln_tone_settings tone;
} kiln_settings;

__extension__ typedef unsigned __int128 kiln_setting_rows; /* a bit for each row of the table */
#define KILN_SETTING_ROW(row) ((kiln_setting_rows)1 << (row))

/* What a target has set for itself. Zero overrides nothing. */
typedef struct {
    kiln_setting_rows rows;
    kiln_settings values;
} kiln_overrides;

kiln_settings kiln_settings_default(void);
/* Overrides every setting of a target with its default. */
kiln_overrides kiln_overrides_default(void);
kiln_settings kiln_settings_resolve(const kiln_settings *daemon, const kiln_overrides *overrides);

/* From the command line, where any setting can be set. `text` must outlive the settings. */
kiln_status kiln_settings_parse(kiln_settings *settings, const char *name, const char *text, kiln_error *err);
/* Applies every member of the object, or none. With no overrides, to the daemon. */
kiln_status kiln_settings_change(kiln_settings *daemon, kiln_overrides *overrides, json_t *changes,
                                 kiln_error *err);
json_t *kiln_settings_to_json(const kiln_settings *daemon, const kiln_overrides *overrides);
/* The table's rows, from 0; NULL past the last. */
const kiln_field *kiln_settings_field(size_t row);
bool kiln_settings_is_of_target(size_t row);
/* As a Markdown table. */
void kiln_settings_describe(FILE *out);
