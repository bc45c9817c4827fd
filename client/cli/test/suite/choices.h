/* choices.h: which of a file's scenes, variants, clips and morphs a case covers.
 *
 * A suite gives one, which the case's own pictures then show; or a list, or "all", each of which gets more.
 */
#pragma once

#include "keys.h"

#include <kiln/scene.h>

typedef enum { TEST_SCENES, TEST_VARIANTS, TEST_CLIPS, TEST_MORPHS, TEST_KINDS } test_kind;

typedef struct {
    json_t *asked;    /* NULL if the suite does not say */
    bool is_singular; /* under a key such as "clip", "all" is first of all a name */
} test_choice;

test_reader test_read_choices; /* test_choice; the key's `count` is 1 if it is singular */

/* The one that was chosen, or NULL. With no scene yet, "all" is never a name. */
json_t *test_choice_single(const test_choice *choice, test_kind kind, const kiln_scene *scene);
/* Those that get pictures of their own, as a new list of names and indices. If the suite does not say, that
 * is all or none of them, by `all_by_default`. */
json_t *test_choice_list(const test_choice *choice, test_kind kind, const kiln_scene *scene,
                         bool all_by_default);
/* A new string that follows `prefix`, such as "clip Walk" or "scene #2". */
json_t *test_choice_label(const char *prefix, test_kind kind, const json_t *item);
