/* paths.h: naming output files, and making sure that none lands on another or on an input. */
#pragma once

#include "cli.h"

typedef struct {
    char **items;
    size_t count;
    char *out; /* what -o said */
    bool is_folder;
} cli_paths;

/* One path for each of `count` pictures, from what -o says: a file, a folder (made if it is missing), or a
 * pattern in which %d or %04d is the picture's number, %s its input's name and %% a percent sign.
 * inputs is NULL for pictures that are only numbered. Refuses to give two pictures one path. */
kiln_status cli_paths_init(cli_paths *paths, const char *out, const char *const *inputs, size_t count,
                           kiln_error *err);
void cli_paths_finish(cli_paths *paths);
/* The path that any number would have, for pictures that are only numbered. Free it. NULL if memory runs out.
 */
char *cli_paths_name(const cli_paths *paths, size_t number);
bool cli_paths_is_folder(const char *out, size_t count);

/* Refuses an output that is also an input or another output, however they are spelled. NULLs are skipped. */
kiln_status cli_paths_check_apart(const char *const *outputs, size_t output_count, const char *const *inputs,
                                  size_t input_count, kiln_error *err);
