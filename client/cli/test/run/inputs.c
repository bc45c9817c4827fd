#include "inputs.h"
#include "reading.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static kiln_status add(test_inputs *inputs, const char *path, kiln_error *err)
{
    return (inputs->paths[inputs->count++] = strdup(path)) ? KILN_OK : kiln_fail_memory(err);
}

/* With mounts, a file that is not on disk is named as the suite writes it, to be looked for in them. */
static const char *as_mounted(const test_inputs *inputs, const char *root, const char *path)
{
    const bool is_absent = !strncmp(path, root, strlen(root)) && access(path, F_OK) != 0 && errno == ENOENT;
    return inputs->mount_count && is_absent ? path + strlen(root) : path;
}

kiln_status test_inputs_init(test_inputs *inputs, const test_run *run, kiln_error *err)
{
    const test_suite *suite = run->setup->suite;
    const test_case *subject = run->subject;
    const test_spec *r = subject->spec;
    const cli_list *more_mounts = &run->setup->options->mounts;
    json_t *const lists[] = { r->with, r->animations, r->mounts };
    *inputs = (test_inputs){ r, .file_count = 1 + test_count(r->with),
                             .mount_count = test_count(r->mounts) + more_mounts->count };
    inputs->paths = calloc(inputs->file_count + test_count(r->animations) + inputs->mount_count + 2,
                           sizeof *inputs->paths);
    if (!inputs->paths)
        return kiln_fail_memory(err);
    KILN_TRY(add(inputs, as_mounted(inputs, suite->root, subject->path), err));
    for (size_t list = 0; list < KILN_LENGTH(lists); list++)
        for (size_t i = 0; i < test_count(lists[list]); i++) {
            kiln_disk_path path;
            KILN_TRY(test_suite_path(path, suite->root, json_string_value(test_item(lists[list], i)), err));
            KILN_TRY(
                add(inputs, lists[list] == r->mounts ? path : as_mounted(inputs, suite->root, path), err));
        }
    for (size_t i = 0; i < more_mounts->count; i++)
        KILN_TRY(add(inputs, more_mounts->items[i], err));
    KILN_TRY(add(inputs, *suite->root ? suite->root : ".", err));
    return subject->searched ? add(inputs, subject->searched, err) : KILN_OK;
}

void test_inputs_finish(test_inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        free((void *)inputs->paths[i]);
    free(inputs->paths);
}

kiln_status test_inputs_read(const test_inputs *inputs, const json_t *scene, const json_t *variant,
                             kiln_scene **out, kiln_error *err)
{
    const test_spec *r = inputs->spec;
    kiln_asset_desc desc = { sizeof desc,
                             .flags = KILN_ASSET_REBASE | (r->keeps_axes ? KILN_ASSET_KEEP_AXES : 0) |
                                      (r->is_wireframe ? KILN_ASSET_WIREFRAME : 0) |
                                      cli_unused_maps(r->environment, &r->view, inputs->file_count),
                             .point_size_px = r->point_size_px,
                             .point_size_m = r->point_size_m,
                             .mount_count = inputs->mount_count,
                             .animation_count = test_count(r->animations) };
    desc.animations = inputs->paths + inputs->file_count;
    desc.mounts = desc.animations + desc.animation_count;
    desc.readable_folders = desc.mounts + desc.mount_count;
    desc.readable_folder_count = inputs->paths + inputs->count - desc.readable_folders;
    KILN_TRY(kiln_scene_create(out, err));
    for (size_t i = 0; i < inputs->file_count; i++) {
        char rooms[2][TEST_WORD_BYTES];
        desc.path = inputs->paths[i];
        desc.scene = test_word(scene && i == 0 ? scene : inputs->scene, rooms[0]);
        desc.variant = test_word(variant && i == 0 ? variant : inputs->variant, rooms[1]);
        KILN_TRY(kiln_scene_read(*out, &desc, err));
    }
    return KILN_OK;
}
