/* files.h: the model files that `kiln view` shows, as they are opened, dropped and saved again. */
#pragma once

#include "setup.h"
#include "viewer.h"

typedef struct {
    char *items[CLI_MAX_LIST];
    size_t count;
} path_list;

typedef struct {
    viewer base;
    cli_setup setup;
    kiln_scene *scene;
    path_list paths, dropped;
    uint32_t clip; /* from 1; 0 is at rest */
    float radius;  /* of the sphere that was last framed */
    uint32_t next_camera;
    bool is_lit_as_world;
    uint64_t files_stamp, images_stamp; /* of what is shown, or was refused */
    uint64_t seen_stamp;
    double looked_s;
} file_viewer;

/* Reads the files, and opens the window on them. Finish them even if this fails. */
kiln_status view_files_open(file_viewer *f, const char *const *paths, size_t count, kiln_error *err);
void view_files_finish(file_viewer *f);
/* In these two a bad file is no failure: the user is told, and what was shown stays. */
kiln_status view_files_drop(file_viewer *f, const char *path, kiln_error *err);
kiln_status view_files_update(file_viewer *f, kiln_error *err);

/* The first one's, without its folder. */
const char *view_files_name(const file_viewer *f);
kiln_status view_files_aim(file_viewer *f, const cli_camera *camera, kiln_error *err);
/* NULL if no file has one of that number. */
const kiln_clip *view_files_clip(const file_viewer *f, uint32_t clip);
/* From its start. The camera frames it, unless the user has chosen what to look at. */
kiln_status view_files_play(file_viewer *f, uint32_t clip, kiln_error *err);
/* For a new size of the window, on the same condition. */
void view_files_fit(file_viewer *f, const uint32_t size[2]);
/* Poses them at a time in f->clip. */
kiln_status view_files_seek(file_viewer *f, double time_s, kiln_error *err);
