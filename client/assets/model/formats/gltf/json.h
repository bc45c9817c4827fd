/* json.h: checked reading of a glTF file's JSON. A NULL object has no members. A member that is absent or
 * null gives the fallback, or NULL; one of the wrong kind does too, and fails with its path. */
#pragma once

#include "gltf.h"

/* Fails with KILN_ERR_FILE. The message follows the path of the object's member, or with no key, of the
 * object itself. */
void kiln_gltf_fail(kiln_gltf *gltf, const json_t *object, const char *key, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Puts an object's path in front of the failure that the builder has just had, if it has. */
void kiln_gltf_prefix_error(kiln_gltf *gltf, const json_t *object);

/* Fails if the member is absent, and gives the object back. */
const json_t *kiln_gltf_require(kiln_gltf *gltf, const json_t *object, const char *key);

const json_t *kiln_gltf_object(kiln_gltf *gltf, const json_t *object, const char *key);
const json_t *kiln_gltf_extension(kiln_gltf *gltf, const json_t *object, const char *name);
const json_t *kiln_gltf_array(kiln_gltf *gltf, const json_t *object, const char *key);
const char *kiln_gltf_string(kiln_gltf *gltf, const json_t *object, const char *key, const char *fallback);
bool kiln_gltf_flag(kiln_gltf *gltf, const json_t *object, const char *key);
/* A whole number, not negative. */
uint64_t kiln_gltf_integer(kiln_gltf *gltf, const json_t *object, const char *key, uint64_t fallback);
float kiln_gltf_number(kiln_gltf *gltf, const json_t *object, const char *key, float fallback);
/* An array of exactly `count` numbers. Leaves `out` alone, and gives false, if there is none. */
bool kiln_gltf_numbers(kiln_gltf *gltf, const json_t *object, const char *key, size_t count, float *out);
/* The place of a string among `names`, which end in NULL. The fallback is the first. */
uint32_t kiln_gltf_choice(kiln_gltf *gltf, const json_t *object, const char *key, const char *const *names);
/* The item of a list that a member's index refers to. */
kiln_gltf_item kiln_gltf_ref(kiln_gltf *gltf, const json_t *object, const char *key, kiln_gltf_list list);

/* The same for the elements of an array. */
const json_t *kiln_gltf_object_at(kiln_gltf *gltf, const json_t *array, size_t index);
const char *kiln_gltf_string_at(kiln_gltf *gltf, const json_t *array, size_t index);
kiln_gltf_item kiln_gltf_ref_at(kiln_gltf *gltf, const json_t *array, size_t index, kiln_gltf_list list);

size_t kiln_gltf_count(const kiln_gltf *gltf, kiln_gltf_list list);
/* No item for an index past the end. */
kiln_gltf_item kiln_gltf_item_at(kiln_gltf *gltf, kiln_gltf_list list, size_t index);
