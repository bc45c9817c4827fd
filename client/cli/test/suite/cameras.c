#include "cameras.h"
#include "mask.h"

#include <stdio.h>
#include <string.h>

enum { MAX_CAMERAS = 360 };

/* Between them, the first four face every direction, above and below as well. */
static const struct {
    const char *name;
    float orbit_deg[2];
    bool own_lights;
} sides[] = {
    { "front", { 0, 0 }, false },       { "right", { 90, -53 }, false },
    { "back", { 180, 17 }, false },     { "left", { 270, -36 }, false },
    { "top", { -30, 71 }, false },      { "bottom", { -30, -107 }, false },
    { "lights-front", { 0, 0 }, true }, { "lights-back", { 180, 17 }, true },
};

json_t *test_cameras_default(bool has_lights)
{
    return json_pack(has_lights ? "[ssssss]" : "[ssss]", "front", "right", "back", "left", "lights-front",
                     "lights-back");
}

static kiln_status read_side(const test_key *key, json_t *value, kiln_error *err)
{
    test_camera *camera = key->out;
    for (size_t i = 0; json_is_string(value) && i < KILN_LENGTH(sides); i++)
        if (strcmp(json_string_value(value), sides[i].name) == 0) {
            snprintf(camera->name, sizeof camera->name, "%s", sides[i].name);
            memcpy(camera->aim.orbit_deg, sides[i].orbit_deg, sizeof sides[i].orbit_deg);
            camera->own_lights = sides[i].own_lights;
            camera->is_side = true;
            return KILN_OK;
        }
    cli_describe(err, "\"%.100s\" is no side; use one of",
                 json_is_string(value) ? json_string_value(value) : "");
    for (size_t i = 0; i < KILN_LENGTH(sides); i++)
        cli_describe(err, "%s%s %s", err->message, i ? "," : "", sides[i].name);
    return err->code = KILN_ERR_INVALID;
}

/* The rules are those of `kiln render`, whose flags the message names. */
static kiln_status check_aim(const test_camera *camera, kiln_error *err)
{
    static const char *const keys[][2] = { { "--file-camera", "from_file" },
                                           { "--camera", "position" },
                                           { "--look-at", "look_at" },
                                           { "--up", "up" },
                                           { "--fov", "fov" },
                                           { "--ortho", "ortho" },
                                           { "--intrinsics", "intrinsics" } };
    if (camera->is_side && (camera->aim.from_file || !isnan(*camera->aim.eye)))
        return cli_refuse(err, "\"side\" places the camera; leave out \"position\" and \"from_file\"");
    if (!cli_camera_check(&camera->aim, err))
        return KILN_OK;
    for (size_t i = 0; i < KILN_LENGTH(keys); i++) {
        const char *flag = strstr(err->message, keys[i][0]);
        if (flag)
            cli_describe(err, "%.*s\"%s\"%s", (int)(flag - err->message), err->message, keys[i][1],
                         flag + strlen(keys[i][0]));
    }
    return err->code;
}

kiln_status test_camera_init(test_camera *camera, json_t *cameras, size_t index, kiln_error *err)
{
    *camera = (test_camera){ .aim = CLI_CAMERA_UNSET, .asked = test_item(cameras, index) };
    if (json_is_string(camera->asked))
        return read_side(&(test_key){ .out = camera }, camera->asked, err);
    snprintf(camera->name, sizeof camera->name, "camera-%zu", index + 1);
    cli_camera *aim = &camera->aim;
    const char *name = NULL;
    json_t *from_file = NULL;
    const test_key keys[] = {
        { "position", test_read_point, .out = aim->eye },
        { "look_at", test_read_point, .out = aim->target },
        { "up", test_read_floats, aim->up, .count = 3 },
        { "side", read_side, .out = camera },
        { "from_file", test_read_choice, .out = &from_file },
        { "fov", test_read_floats, &aim->fov_deg, .min = 0.001, .max = 179 },
        { "ortho", test_read_floats, .out = &aim->ortho_m },
        { "intrinsics", test_read_floats, aim->intrinsics, .min = -1e9, .max = 1e9, .count = 4 },
        { "name", test_read_text, .out = &name },
        { "mask", test_read_mask, .out = &camera->mask },
        { 0 },
    };
    KILN_TRY(test_read_keys(camera->asked, keys, err));
    if (name && snprintf(camera->name, sizeof camera->name, "%s", name) >= TEST_NAME_BYTES)
        return cli_refuse(err, "\"name\": use under %d bytes", TEST_NAME_BYTES);
    aim->from_file = test_word(from_file, camera->room);
    return check_aim(camera, err);
}

kiln_status test_read_cameras(const test_key *key, json_t *value, kiln_error *err)
{
    if (!test_count(value) || test_count(value) > MAX_CAMERAS)
        return cli_refuse(err, "use 1 to %d cameras", MAX_CAMERAS);
    for (size_t i = 0; i < test_count(value); i++) {
        test_camera camera, earlier;
        KILN_TRY(test_camera_init(&camera, value, i, err));
        for (size_t j = 0; j < i; j++)
            if (!test_camera_init(&earlier, value, j, err) && strcmp(camera.name, earlier.name) == 0)
                return cli_refuse(err, "two are called \"%s\"; give one another \"name\"", camera.name);
    }
    return test_read_any(key, value, err);
}

/* ---- As a baseline keeps them ---- */

/* The part of what was asked that bears on the view. */
static json_t *request_of(const test_camera *camera)
{
    json_t *request = json_deep_copy(camera->asked);
    json_object_del(request, "name");
    json_object_del(request, "mask");
    return request;
}

json_t *test_camera_note(const test_camera *camera, const test_placing *placing)
{
    const kiln_scene_camera *view = &placing->camera;
    return json_pack("{so so so si sf sf so sf sf so* so* ss*}", "asked", request_of(camera), "origin",
                     kiln_json_floats(placing->origin, 3), "camera", kiln_json_floats(view->camera, 16),
                     "projection", view->projection, "fov_y_deg", view->fov_y_deg, "height_m", view->height_m,
                     "intrinsics", kiln_json_floats(view->intrinsics, 4), "near_m", view->near_m, "far_m",
                     view->far_m, "exposure_ev", camera->own_lights ? json_real(placing->exposure_ev) : NULL,
                     "ground", test_placing_has_ground(placing) ? kiln_json_floats(placing->ground, 4) : NULL,
                     "quality", placing->quality);
}

kiln_status test_camera_recall(const test_camera *camera, json_t *note, test_placing *placing, bool *recalled,
                               kiln_error *err)
{
    kiln_scene_camera *view = &placing->camera;
    json_t *request = request_of(camera);
    *recalled = !camera->aim.from_file && kiln_json_same(request, json_object_get(note, "asked"));
    json_decref(request);
    const test_key keys[] = {
        { "asked", .read = test_read_any },
        { "quality", .read = test_read_any },
        { "ground", test_read_floats, placing->ground, .count = 4 },
        { "camera", test_read_floats, view->camera, .count = 16 },
        { "origin", test_read_floats, placing->origin, .count = 3 },
        { "projection", test_read_count, &view->projection, .max = KILN_PROJECTION_INTRINSICS },
        { "fov_y_deg", test_read_floats, .out = &view->fov_y_deg },
        { "height_m", test_read_floats, .out = &view->height_m },
        { "intrinsics", test_read_floats, view->intrinsics, .count = 4 },
        { "near_m", test_read_floats, .out = &view->near_m },
        { "far_m", test_read_floats, .out = &view->far_m },
        { "exposure_ev", test_read_floats, &placing->exposure_ev, .min = -TEST_MAX_EV, .max = TEST_MAX_EV },
        { 0 },
    };
    return *recalled ? test_read_keys(note, keys, err) : KILN_OK;
}
