/* kiln/kiln.h: libkiln, the C client of the Kiln render server.
 *
 * Threads:   one thread at a time may use a client. Clients are independent of each other.
 * Memory:    no call keeps a pointer into its arguments.
 * Errors:    a call that fails returns the code, zeroes its `out` and fills `err`, which may be NULL.
 * Waiting:   creating, changing and submitting return without a round trip, and block only for credit.
 *            What only the daemon can find wrong with them is returned by kiln_sync, or by kiln_frame_wait
 *            for the next frame submitted. No call hangs when the daemon dies: it returns
 *            KILN_ERR_DISCONNECTED.
 * Lifetimes: resources belong to their client and go when it does. One that is destroyed while a material
 *            or a model uses it lives on until they let go. */
#ifndef KILN_KILN_H
#define KILN_KILN_H

#include <kiln/types.h>
#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kiln_client kiln_client;
typedef struct kiln_result kiln_result;

KILN_API const char *kiln_version(void);

/* ---- Connecting ---- */

enum {
    KILN_CONNECT_PRIVATE = 1,  /* always start a daemon of this client's own, which ends with it */
    KILN_CONNECT_EXISTING = 2, /* never start one */
    KILN_CONNECT_LATEST = 4,   /* a new frame replaces one that is still waiting for the same targets */
    KILN_CONNECT_NO_WAIT = 8,  /* return at once; the first call that needs the daemon waits, or fails */
    KILN_CONNECT_HIDDEN = 16,  /* nobody else on its stage sees what it adds, such as an editor's gizmos */
    KILN_CONNECT_WATCH = 32,   /* it gets KILN_EVENT_STAGE */
    KILN_CONNECT_REPLAY = 64   /* for replays: the daemon refuses only what it cannot draw */
};

typedef struct {
    uint32_t size;
    uint32_t flags;       /* KILN_CONNECT_* */
    const char *endpoint; /* NULL means $KILN_ENDPOINT, else the default one, else a private daemon */
    const char *name;     /* shown by `kiln status` */
    const char *const *daemon_args; /* more arguments for a kilnd that is started, ending in NULL */
    uint32_t timeout_ms;            /* for the daemon's greeting; 0 means 10,000 */
    uint32_t reserved;              /* 0 */
    const char *record;             /* a recording to make or replace; NULL means $KILN_RECORD, and "" none */
    /* The name of a scene that clients share; NULL for none. If no daemon is running or named, one is started
     * that they can all reach, and that ends a few seconds after the last has gone. */
    const char *stage;
    /* For a tcp:// endpoint: this client's .key file, and the daemon's .pub file. NULL means $KILN_KEY and
     * $KILN_DAEMON_KEY. With neither, only a daemon that was told to be insecure will answer. */
    const char *key, *daemon_key;
} kiln_connect_desc;

/* desc may be NULL. kilnd is $KILND, else in ../bin from this library, else on the PATH. */
KILN_API kiln_status kiln_connect(const kiln_connect_desc *desc, kiln_client **out, kiln_error *err);
KILN_API void kiln_disconnect(kiln_client *client);
/* Where the client's daemon listens, so that more clients can share a private one. Points into the client. */
KILN_API const char *kiln_client_endpoint(const kiln_client *client);

/* Writes a new secret key to STEM.key and its public one to STEM.pub, unless either file is there. */
KILN_API kiln_status kiln_keygen(const char *stem, kiln_error *err);

/* Waits until the daemon and the device have done everything asked so far. */
KILN_API kiln_status kiln_sync(kiln_client *client, kiln_error *err);

/* Lets the calling thread give up a wait, as on Ctrl-C: while a call waits for any daemon, `check` is asked
 * about every 50 ms, and must not use that client. If it returns other than 0, a call that waits for a
 * result, an answer or room for a frame returns KILN_ERR_BUSY, and what it waited for is lost. Any other wait
 * could leave a resource half made, so it ends the session. NULL, the default, waits to the end. */
typedef int (*kiln_interrupt_check)(void);
KILN_API void kiln_interrupt_set(kiln_interrupt_check check);

/* The daemon's state, as docs/protocol.md describes it. Release *json with free. */
KILN_API kiln_status kiln_status_json(kiln_client *client, char **json, kiln_error *err);

/* ---- Settings: docs/settings.md lists them. These calls wait for the daemon's answer. ---- */

/* With KILN_DAEMON for a target: the daemon's own settings, and the defaults of every target. */
#ifdef __cplusplus
#define KILN_DAEMON (kiln_target{ 0 })
#else
#define KILN_DAEMON ((kiln_target){ 0 })
#endif

KILN_API kiln_status kiln_set(kiln_client *client, kiln_target target, const char *key, const char *value,
                              kiln_error *err);
/* A JSON object of every setting that applies to the target. Release *json with free. */
KILN_API kiln_status kiln_settings_json(kiln_client *client, kiln_target target, char **json,
                                        kiln_error *err);

/* The same for a target of any client, found by its label, by its owner's name or session id, or by both;
 * with neither, for the daemon. `changes` may be NULL, or is a key, a value, a key, a value... and then NULL:
 * all apply, or none. `json` may be NULL, or gets every setting afterwards. */
KILN_API kiln_status kiln_tune(kiln_client *client, const char *owner, const char *label,
                               const char *const *changes, char **json, kiln_error *err);

/* ---- Resources. A frame sees them as they were when it was submitted. ---- */

KILN_API kiln_status kiln_mesh_create(kiln_client *client, const kiln_mesh_desc *desc, kiln_mesh *out,
                                      kiln_error *err);
KILN_API kiln_status kiln_mesh_update(kiln_client *client, kiln_mesh mesh, const kiln_mesh_patch *patch,
                                      kiln_error *err);
/* Keeps what fits and fills the rest with zeros. Indices must be in range again before the next frame. */
KILN_API kiln_status kiln_mesh_resize(kiln_client *client, kiln_mesh mesh, uint32_t vertex_count,
                                      uint32_t index_count, kiln_error *err);
KILN_API kiln_status kiln_mesh_destroy(kiln_client *client, kiln_mesh mesh, kiln_error *err);

KILN_API kiln_status kiln_texture_create(kiln_client *client, const kiln_texture_desc *desc,
                                         kiln_texture *out, kiln_error *err);
KILN_API kiln_status kiln_texture_update(kiln_client *client, kiln_texture texture,
                                         const kiln_texture_patch *patch, kiln_error *err);
KILN_API kiln_status kiln_texture_destroy(kiln_client *client, kiln_texture texture, kiln_error *err);

KILN_API kiln_status kiln_material_create(kiln_client *client, const kiln_material_desc *desc,
                                          kiln_material *out, kiln_error *err);
KILN_API kiln_status kiln_material_update(kiln_client *client, kiln_material material,
                                          const kiln_material_desc *desc, kiln_error *err);
KILN_API kiln_status kiln_material_destroy(kiln_client *client, kiln_material material, kiln_error *err);

KILN_API kiln_status kiln_model_create(kiln_client *client, const kiln_model_desc *desc, kiln_model *out,
                                       kiln_error *err);
/* A model of one part. */
KILN_API kiln_status kiln_model_from_mesh(kiln_client *client, kiln_mesh mesh, kiln_material material,
                                          kiln_model *out, kiln_error *err);
KILN_API kiln_status kiln_model_update(kiln_client *client, kiln_model model, const kiln_model_desc *desc,
                                       kiln_error *err);
KILN_API kiln_status kiln_model_destroy(kiln_client *client, kiln_model model, kiln_error *err);

/* Makes the model a world, until it is next updated. It is drawn as any other model is. */
KILN_API kiln_status kiln_model_set_world(kiln_client *client, kiln_model model, const kiln_world_desc *desc,
                                          kiln_error *err);

/* The number of the first with this name, or else with it in another letter case; 0 if there is none. */
KILN_API uint32_t kiln_model_find_node(const kiln_client *client, kiln_model model, const char *name);
KILN_API uint32_t kiln_model_find_morph(const kiln_client *client, kiln_model model, const char *name);
KILN_API uint32_t kiln_model_find_clip(const kiln_client *client, kiln_model model, const char *name);
/* NULL if there is no such clip. It lasts until the model is updated or destroyed. */
KILN_API const kiln_clip *kiln_model_get_clip(const kiln_client *client, kiln_model model, uint32_t clip);
/* Where a node is in a pose, as a matrix into the model's space. It is worked out here, with no round trip.
 * pose may be NULL, for the model at rest. */
KILN_API kiln_status kiln_model_get_joint(kiln_client *client, kiln_model model, const kiln_pose *pose,
                                          uint32_t node, float out[16], kiln_error *err);

/* Entities that stay in the daemon, so that a frame pays only for those in view. They have no pose and no
 * parent, and cannot be changed: make several groups of what is edited. */
KILN_API kiln_status kiln_group_create(kiln_client *client, const kiln_entity *entities, size_t count,
                                       size_t stride, kiln_group *out, kiln_error *err);
KILN_API kiln_status kiln_group_destroy(kiln_client *client, kiln_group group, kiln_error *err);

/* desc may be NULL, for the built-in studio. */
KILN_API kiln_status kiln_environment_create(kiln_client *client, const kiln_environment_desc *desc,
                                             kiln_environment *out, kiln_error *err);
KILN_API kiln_status kiln_environment_destroy(kiln_client *client, kiln_environment environment,
                                              kiln_error *err);

/* For a window this waits, and returns KILN_ERR_UNSUPPORTED if the daemon has no display. */
KILN_API kiln_status kiln_target_create(kiln_client *client, const kiln_target_desc *desc, kiln_target *out,
                                        kiln_error *err);
/* Resizes the target, which keeps its flags, its settings and its adaptation. No flag can be added. */
KILN_API kiln_status kiln_target_update(kiln_client *client, kiln_target target, const kiln_target_desc *desc,
                                        kiln_error *err);
KILN_API kiln_status kiln_target_destroy(kiln_client *client, kiln_target target, kiln_error *err);

/* A target with KILN_TARGET_SAMPLED, as the texture of a kiln_map. */
static inline kiln_texture kiln_target_texture(kiln_target target)
{
    kiln_texture texture = { target.id };
    return texture;
}

/* These two wait for the compiler. Its errors give the line numbers of the caller's own source, and after
 * a failed update the old program stays. */
KILN_API kiln_status kiln_shader_create(kiln_client *client, const kiln_shader_desc *desc, kiln_shader *out,
                                        kiln_error *err);
KILN_API kiln_status kiln_shader_update(kiln_client *client, kiln_shader shader, const kiln_shader_desc *desc,
                                        kiln_error *err);
/* Changes the values of parameters that the shader has declared. */
KILN_API kiln_status kiln_shader_set(kiln_client *client, kiln_shader shader, const kiln_param *params,
                                     size_t count, size_t stride, kiln_error *err);
KILN_API kiln_status kiln_shader_destroy(kiln_client *client, kiln_shader shader, kiln_error *err);

/* ---- Frames: begin, add, submit. Adding cannot fail: kiln_frame_submit reports for it. ---- */

/* A frame with no time resets the eye's adaptation, and shaders see 0. */
#define KILN_NO_TIME ((double)NAN)

KILN_API void kiln_frame_begin(kiln_client *client, double time_s);
/* stride is sizeof the element. A smaller one leaves the later fields at their defaults. Returns the
 * number of the first entity, for others to ride on. */
KILN_API uint32_t kiln_frame_add_entities(kiln_client *client, const kiln_entity *entities, size_t count,
                                          size_t stride);
/* Its entities are drawn after the frame's own, and take no numbers among them. */
KILN_API void kiln_frame_add_group(kiln_client *client, kiln_group group);
KILN_API void kiln_frame_add_joints(kiln_client *client, const kiln_joint *joints, size_t count,
                                    size_t stride);
KILN_API void kiln_frame_add_weights(kiln_client *client, const kiln_weight *weights, size_t count,
                                     size_t stride);
KILN_API void kiln_frame_add_lights(kiln_client *client, const kiln_light *lights, size_t count,
                                    size_t stride);
KILN_API void kiln_frame_add_sprites(kiln_client *client, const kiln_sprite *sprites, size_t count,
                                     size_t stride);
KILN_API void kiln_frame_add_lines(kiln_client *client, const kiln_line *lines, size_t count, size_t stride);
/* Views are drawn in order, and each sees every entity and light of the frame. */
KILN_API void kiln_frame_add_view(kiln_client *client, const kiln_view *view);

/* Where a node of an entity of this frame will be drawn, as a matrix into the world: with its pose, the
 * joints added so far, and whatever it rides on. Node 0 is the entity itself. */
KILN_API kiln_status kiln_frame_get_joint(kiln_client *client, uint32_t entity, uint32_t node, float out[16],
                                          kiln_error *err);

/* Sends the frame. If a view asks for an output, kiln_frame_wait must take its result: submit frame N + 1
 * before waiting for frame N, and the daemon works on both. With 4 results untaken this returns
 * KILN_ERR_BUSY, and keeps the frame for another try. A frame that asks for nothing has no result to carry
 * earlier errors, so they are returned here, after it is sent. */
KILN_API kiln_status kiln_frame_submit(kiln_client *client, kiln_error *err);
/* Takes the oldest result, whether it succeeded or not. */
KILN_API kiln_status kiln_frame_wait(kiln_client *client, kiln_result **out, kiln_error *err);
/* Submit, then wait. */
KILN_API kiln_status kiln_frame_render(kiln_client *client, kiln_result **out, kiln_error *err);

/* These point into the result, and are NULL for what the view did not ask. Views count from 0. */
KILN_API const kiln_image *kiln_result_image(const kiln_result *result, uint32_t view, kiln_output output);
KILN_API const kiln_stats *kiln_result_stats(const kiln_result *result, uint32_t view);
KILN_API const kiln_pick *kiln_result_pick(const kiln_result *result, uint32_t view);
KILN_API const kiln_timings *kiln_result_timings(const kiln_result *result);
/* A result may outlive its client. Accepts NULL. */
KILN_API void kiln_result_destroy(kiln_result *result);

/* ---- Text and 2D: drawn over the frame's finished pictures, in the order added. ---- */

KILN_API void kiln_frame_add_quads(kiln_client *client, const kiln_quad *quads, size_t count, size_t stride);
/* A line ends at "\n". Bytes that are not UTF-8 show as U+FFFD. */
KILN_API void kiln_frame_add_text(kiln_client *client, const kiln_text *text, const char *utf8);
KILN_API void kiln_frame_print(kiln_client *client, const kiln_text *text, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Waits for the daemon's answer, so ask once and not for every frame. */
KILN_API kiln_status kiln_text_measure(kiln_client *client, const kiln_text *text, const char *utf8,
                                       kiln_extent *out, kiln_error *err);

/* Waits for the daemon to read it. */
KILN_API kiln_status kiln_font_create(kiln_client *client, const kiln_font_desc *desc, kiln_font *out,
                                      kiln_error *err);
KILN_API kiln_status kiln_font_destroy(kiln_client *client, kiln_font font, kiln_error *err);

/* ---- Windows and events: see docs/windows.md. A window is a target with KILN_TARGET_WINDOW. ---- */

KILN_API kiln_status kiln_window_set(kiln_client *client, kiln_target window, const kiln_window_desc *desc,
                                     kiln_error *err);

/* Takes the oldest event, without waiting. Set out->size first; the type is KILN_EVENT_NONE if there is none:
 *
 *     kiln_event event = { .size = sizeof event };
 *     while (!kiln_event_poll(client, &event, &err) && event.type) ... */
KILN_API kiln_status kiln_event_poll(kiln_client *client, kiln_event *out, kiln_error *err);
/* The same, but waits this long for one. */
KILN_API kiln_status kiln_event_wait(kiln_client *client, uint32_t timeout_ms, kiln_event *out,
                                     kiln_error *err);
/* Such as "w", "left_shift" or "mouse_left"; "none" for a number that is no kiln_key. */
KILN_API const char *kiln_key_name(uint32_t key);

/* ---- Stages: docs/stages.md describes them. ---- */

/* What the daemon calls this client, in picks, events and lists. 0 until it has answered. */
KILN_API uint32_t kiln_client_session(const kiln_client *client);
/* What is on the client's stage. Release *json with free. */
KILN_API kiln_status kiln_stage_json(kiln_client *client, char **json, kiln_error *err);
/* Waits for the daemon's answer. */
KILN_API kiln_status kiln_stage_override(kiln_client *client, const kiln_override *desc, kiln_error *err);

/* ---- Helpers ---- */

/* Fills a kiln_view's camera. up may be NULL, for +Y; looking straight along it is fine. */
KILN_API void kiln_look_at(float camera[16], const float eye[3], const float target[3], const float up[3]);

/* 0 for an unknown format. */
KILN_API size_t kiln_format_bytes(uint32_t format);

#ifdef __cplusplus
}
#endif

#endif
