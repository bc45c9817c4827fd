/* attach.c: `kiln attach`, the viewer on a stage that others are drawing. */
#include "hud.h"
#include "panel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cli_usage usage = {
    "STAGE [FLAG]...",
    "Opens a window of its own on a running game's stage, starting from the game's camera and look.\n"
    "Click on a thing to change its material, in the game's window too. Press H for the keys.\n",
    "  kiln attach ember\n"
    "  kiln attach ember --size 1920x1080 --set maxfps=0\n",
};

static const view_hint hints[] = {
    { "Click", "Pick a thing; Esc lets go" },     { "1 to 8", "Colour it" },
    { "Arrows", "Choose a slider, and move it" }, { "M", "This one, or all of its material" },
    { "Backspace", "Take the changes back" },     { 0 },
};

#define ROLL_CALL_S 0.25 /* a game changes the stage with every frame, and who is on it seldom changes */
#define RETURN_S 2.0     /* for the others to find a new daemon too, before they are missed */

typedef struct {
    viewer base;
    const char *stage;
    cli_settings settings;
    view_panel panel;
    json_t *present; /* the other sessions on the stage */
    bool has_news, has_started, has_new_daemon;
    double called_s;
} stage_viewer;

/* ---- Asking the daemon ---- */

static uint64_t integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* The first of a list whose key has this value, or NULL. */
static json_t *find(const json_t *list, const char *key, uint64_t value)
{
    size_t i;
    json_t *item;
    json_array_foreach(list, i, item)
        if (integer(item, key) == value)
            return item;
    return NULL;
}

static void read_floats(const json_t *array, float *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (float)json_number_value(json_array_get(array, i));
}

static kiln_status query_stage(const viewer *v, json_t **out, kiln_error *err)
{
    char *text;
    KILN_TRY(kiln_stage_json(v->client, &text, err));
    return cli_json_take(text, out, err);
}

/* ---- Starting from the game's view ---- */

/* The oldest other client that draws, whose surroundings the daemon lends us too. */
static json_t *find_host(const viewer *v, const json_t *stage)
{
    size_t i;
    json_t *layer;
    json_array_foreach(json_object_get(stage, "layers"), i, layer)
        if (integer(layer, "session") != kiln_client_session(v->client) &&
            json_is_object(json_object_get(layer, "view")))
            return layer;
    return NULL;
}

/* A pinhole camera's numbers are for the game's window, so only its angle carries over. */
static void copy_camera(const json_t *given, kiln_view *view)
{
    const char *projection = cli_json_text(given, "projection");
    float pinhole[4];
    read_floats(json_object_get(given, "intrinsics"), pinhole, 4);
    view->projection =
        strcmp(projection, "orthographic") == 0 ? KILN_PROJECTION_ORTHOGRAPHIC : KILN_PROJECTION_PERSPECTIVE;
    view->height_m = (float)cli_json_number(given, "height_m");
    view->fov_y_deg = strcmp(projection, "intrinsics") == 0
                          ? glm_deg(2 * atanf(fmaxf(pinhole[3] + 0.5F, 1) / pinhole[1]))
                          : (float)cli_json_number(given, "fov_y_deg");
    read_floats(json_object_get(given, "camera"), view->camera, 16);
    if (view->camera[15] == 0)
        kiln_look_at(view->camera, GLM_VEC3_ZERO, (vec3){ 0, 0, -1 }, NULL);
    for (size_t column = 0; column < 3; column++)
        glm_vec3_normalize(view->camera + 4 * column);
}

/* The pivot is straight ahead, as deep as the middle of what the game draws. */
static void start_from(viewer *v, const json_t *host)
{
    copy_camera(json_object_get(host, "view"), &v->view);
    float *back = v->view.camera + 8, *eye = v->view.camera + 12;
    vec3 min, max, pivot;
    read_floats(json_array_get(json_object_get(host, "bounds"), 0), min, 3);
    read_floats(json_array_get(json_object_get(host, "bounds"), 1), max, 3);
    glm_vec3_center(min, max, pivot);
    const float size = glm_vec3_distance(min, max);
    const float depth = fmaxf(glm_vec3_dot(eye, back) - glm_vec3_dot(pivot, back), size > 0 ? size / 20 : 1);
    for (int i = 0; i < 3; i++)
        pivot[i] = eye[i] - depth * back[i];
    view_controller_start(&v->controller, &v->view, pivot, NULL);
}

static kiln_status go_home(viewer *v, kiln_error *err)
{
    stage_viewer *s = (stage_viewer *)v;
    json_t *stage;
    KILN_TRY(query_stage(v, &stage, err));
    const json_t *host = find_host(v, stage);
    kiln_status status = KILN_OK;
    if (host) {
        start_from(v, host);
        status = view_display_copy(&v->display, json_object_get(host, "settings"), &s->settings, err);
        s->has_started = v->is_stale = true;
    }
    json_decref(stage);
    return status;
}

/* ---- Who is there ---- */

static void announce(viewer *v, const json_t *list, const json_t *missing_from, const char *what)
{
    size_t i;
    const json_t *session;
    json_array_foreach(list, i, session)
        if (!find(missing_from, "id", integer(session, "id")))
            viewer_notify(v, "%s has %s", cli_json_text(session, "name"), what);
}

static kiln_status refuse_stage(const char *wanted, const json_t *sessions, kiln_error *err)
{
    json_t *names = json_object(), *session;
    size_t i;
    json_array_foreach(sessions, i, session)
        if (*cli_json_text(session, "stage"))
            json_object_set_new(names, cli_json_text(session, "stage"), json_null());
    cli_describe(err, "nobody is on the stage \"%.100s\"; %s", wanted,
                 json_object_size(names) ? "the daemon has" : "the daemon has no stages");
    const char *name, *gap = "";
    json_object_foreach(names, name, session) {
        char *quoted = json_dumps(session = json_string(name), JSON_ENCODE_ANY); /* safe for a terminal */
        cli_describe(err, "%s%s %s", err->message, gap, quoted ? quoted : "?");
        gap = ",";
        json_decref(session);
        free(quoted);
    }
    json_decref(names);
    return err->code = KILN_ERR_INVALID;
}

/* In a new daemon, the owner of what is picked may have another number. */
static void follow_pick(stage_viewer *s, const json_t *present)
{
    const json_t *name = json_object_get(find(s->present, "id", s->panel.pick.session), "name"), *session;
    size_t i;
    if (json_equal(name, json_object_get(find(present, "id", s->panel.pick.session), "name")))
        return;
    s->panel.pick.session = 0;
    json_array_foreach(present, i, session)
        if (s->has_new_daemon && json_equal(name, json_object_get(session, "name")))
            s->panel.pick.session = integer(session, "id");
    s->base.is_stale |= name != NULL;
}

/* The first time, an empty stage is a mistake. Later it is a game that may come back. */
static kiln_status call_roll(stage_viewer *s, kiln_error *err)
{
    json_t *status, *session;
    KILN_TRY(cli_query_status(s->base.client, &status, err));
    json_t *sessions = json_object_get(status, "sessions"), *present = json_array();
    size_t i;
    json_array_foreach(sessions, i, session)
        if (strcmp(cli_json_text(session, "stage"), s->stage) == 0)
            json_array_append(present, session);
    const kiln_status failure =
        s->present || json_array_size(present) ? KILN_OK : refuse_stage(s->stage, sessions, err);
    announce(&s->base, s->present, present, "left");
    announce(&s->base, s->present ? present : NULL, s->present, "joined");
    follow_pick(s, present);
    s->has_new_daemon = false;
    json_decref(s->present);
    json_decref(status);
    s->present = present;
    return failure;
}

/* ---- The viewer's subject ---- */

static const char *label(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && *text ? text : "unnamed";
}

/* Entities may share an id, so the material tells them apart. */
static const json_t *find_picked(const json_t *entities, const kiln_pick *pick)
{
    size_t i, j;
    const json_t *entity, *material;
    json_array_foreach(entities, i, entity)
        json_array_foreach(json_object_get(entity, "materials"), j, material)
            if (integer(entity, "id") == pick->id &&
                (uint64_t)json_integer_value(material) == pick->material.id)
                return entity;
    return pick->id ? find(entities, "id", pick->id) : NULL;
}

static kiln_status clicked(viewer *v, const kiln_pick *pick, kiln_error *err)
{
    view_panel *panel = &((stage_viewer *)v)->panel;
    json_t *stage;
    KILN_TRY(query_stage(v, &stage, err));
    const json_t *layer = find(json_object_get(stage, "layers"), "session", pick->session);
    const json_t *entity = find_picked(json_object_get(layer, "entities"), pick);
    view_panel_open(panel, pick);
    snprintf(panel->heading, sizeof panel->heading, "%.50s #%u", label(entity, "model"), pick->id);
    snprintf(panel->detail, sizeof panel->detail, "%.60s, from %.60s\nat %.4g, %.4g, %.4g",
             label(find(json_object_get(layer, "materials"), "handle", pick->material.id), "label"),
             label(layer, "name"), round(pick->position[0] * 1e2) / 1e2, round(pick->position[1] * 1e2) / 1e2,
             round(pick->position[2] * 1e2) / 1e2);
    json_decref(stage);
    v->is_stale = true;
    return KILN_OK;
}

static kiln_status handle_event(viewer *v, kiln_event *event, kiln_error *err)
{
    stage_viewer *s = (stage_viewer *)v;
    if (event->type == KILN_EVENT_STAGE)
        s->has_news = v->is_moving = true;
    if (event->type == KILN_EVENT_RECONNECTED) {
        s->has_news = s->has_new_daemon = true;
        s->called_s = kiln_now_ms() / 1000 + RETURN_S;
    }
    return view_panel_handle_event(&s->panel, v, event, err);
}

static kiln_status tick(viewer *v, double dt_s, kiln_error *err)
{
    (void)dt_s;
    stage_viewer *s = (stage_viewer *)v;
    if (!s->has_news || v->now_s < s->called_s + ROLL_CALL_S)
        return KILN_OK;
    s->has_news = false;
    s->called_s = v->now_s;
    KILN_TRY(call_roll(s, err));
    return s->has_started ? KILN_OK : go_home(v, err);
}

static void add(viewer *v)
{
    const stage_viewer *s = (stage_viewer *)v;
    v->view.highlight_session = s->panel.pick.session;
    v->view.highlight_id = s->panel.pick.session ? s->panel.pick.id : 0;
    view_panel_add(&s->panel, v);

    char caption[1024];
    size_t i, used = snprintf(caption, sizeof caption, "On the stage %s:%s", s->stage,
                              json_array_size(s->present) ? "" : "\nnobody else; waiting");
    const json_t *session;
    json_array_foreach(s->present, i, session)
        if (used < sizeof caption)
            used += snprintf(caption + used, sizeof caption - used, "\n%s (%u)",
                             cli_json_text(session, "name"), (unsigned)integer(session, "id"));
    view_hud_caption(v, caption);
}

static const view_subject subject = { hints, handle_event, tick, go_home, clicked, add };

static kiln_status attach(cli_run *run, stage_viewer *s, kiln_error *err)
{
    viewer *v = &s->base;
    uint32_t size[2] = { 960, 540 };
    const cli_flag flags[] = {
        { "size", "WxH", "In pixels (960x540)", cli_read_size, .out = size },
        CLI_QUALITY_FLAG(&s->settings, "best at rest"),
        CLI_SET_FLAG(&s->settings),
        { 0 },
    };
    KILN_TRY(cli_parse(run, &usage, flags, err));
    if (run->word_count != 1 || !*run->words[0])
        return cli_refuse(err, "attach needs the name of one stage; `kiln status` shows them");
    if (run->private_daemon)
        return cli_refuse(err, "attach needs the daemon that the game uses; leave out --private");
    s->stage = run->words[0];
    KILN_TRY(
        cli_settings_default(&s->settings, "maxfps=30", err)); /* the game has first call on the device */
    KILN_TRY(kiln_connect(KILN_DESC(kiln_connect_desc, .endpoint = run->endpoint, .name = "kiln attach",
                                    .stage = s->stage,
                                    .flags = KILN_CONNECT_EXISTING | KILN_CONNECT_HIDDEN |
                                             KILN_CONNECT_WATCH | KILN_CONNECT_RECOVER),
                          &v->client, err));
    KILN_TRY(call_roll(s, err));
    KILN_TRY(viewer_open(v, size, &s->settings, err));
    KILN_TRY(viewer_set_title(v, s->stage, err));
    start_from(v, NULL); /* in case nobody has drawn yet */
    KILN_TRY(go_home(v, err));
    return viewer_run(v, err);
}

int cli_attach(cli_run *run)
{
    stage_viewer s = { .base = { .subject = &subject,
                                 .view = { .size = sizeof(kiln_view),
                                           .flags = KILN_VIEW_STAGE_SURROUNDINGS,
                                           .background_color = { 0.12F, 0.12F, 0.14F } } } };
    kiln_error err;
    const kiln_status status = attach(run, &s, &err);
    json_decref(s.present);
    viewer_finish(&s.base);
    return cli_report(status, &err);
}
