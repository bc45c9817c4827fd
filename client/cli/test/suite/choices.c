#include "choices.h"

#include <string.h>

enum { MAX_CHOICES = 1000 };

static const char *name_at(const kiln_scene *scene, test_kind kind, uint32_t index)
{
    const kiln_asset *asset = kiln_scene_get_asset(scene, 0);
    const kiln_clip *clip = kiln_asset_get_clip(asset, index + 1);
    switch (kind) {
    case TEST_SCENES: return kiln_asset_get_scene(asset, index);
    case TEST_VARIANTS: return kiln_asset_get_variant(asset, index);
    case TEST_CLIPS: return clip ? clip->name : NULL;
    default: return kiln_scene_get_morph_name(scene, index);
    }
}

static bool has_name(const kiln_scene *scene, test_kind kind, const char *name)
{
    const char *other;
    for (uint32_t i = 0; (other = name_at(scene, kind, i)); i++)
        if (strcmp(other, name) == 0)
            return true;
    return false;
}

kiln_status test_read_choices(const test_key *key, json_t *value, kiln_error *err)
{
    if (test_count(value) > MAX_CHOICES)
        return cli_refuse(err, "use up to %d, or \"all\"", MAX_CHOICES);
    for (size_t i = 0; i < test_count(value); i++) {
        if (test_read_choice(&(test_key){ 0 }, test_item(value, i), err))
            return cli_refuse(err, "%s, a list of those, or \"all\"", err->message);
        for (size_t j = 0; j < i; j++)
            if (json_equal(test_item(value, i), test_item(value, j)))
                return cli_refuse(err, "%.100s is given twice",
                                  test_word(test_item(value, i), (char[TEST_WORD_BYTES]){ 0 }));
    }
    *(test_choice *)key->out = (test_choice){ value, key->count == 1 };
    return KILN_OK;
}

static bool means_all(const test_choice *choice, test_kind kind, const kiln_scene *scene)
{
    return json_is_string(choice->asked) && strcmp(json_string_value(choice->asked), "all") == 0 &&
           !(choice->is_singular && scene && has_name(scene, kind, "all"));
}

json_t *test_choice_single(const test_choice *choice, test_kind kind, const kiln_scene *scene)
{
    return json_is_array(choice->asked) || means_all(choice, kind, scene) ? NULL : choice->asked;
}

/* By name, so that their order in the file does not matter, unless that is empty or an earlier one's. */
static json_t *list_all(const kiln_scene *scene, test_kind kind)
{
    const uint32_t shown =
        kind == TEST_SCENES ? kiln_asset_get_info(kiln_scene_get_asset(scene, 0))->scene : UINT32_MAX;
    json_t *list = json_array(), *seen = json_pack("{sn}", "");
    const char *name;
    for (uint32_t i = 0; (name = name_at(scene, kind, i)); i++) {
        if (i != shown)
            json_array_append_new(list,
                                  json_object_get(seen, name) ? json_integer(i) : json_string_nocheck(name));
        json_object_set_new_nocheck(seen, name, json_null());
    }
    json_decref(seen);
    return list;
}

json_t *test_choice_list(const test_choice *choice, test_kind kind, const kiln_scene *scene,
                         bool all_by_default)
{
    if (choice->asked ? means_all(choice, kind, scene) : all_by_default)
        return list_all(scene, kind);
    return json_is_array(choice->asked) ? json_deep_copy(choice->asked) : json_array();
}

json_t *test_choice_label(const char *prefix, test_kind kind, const json_t *item)
{
    static const char *const nouns[] = { "scene", "variant", "clip", "morph" };
    char room[TEST_WORD_BYTES];
    return kiln_json_print("%s%s%s %s%s", prefix, *prefix ? ", " : "", nouns[kind],
                           json_is_integer(item) ? "#" : "", test_word(item, room));
}
