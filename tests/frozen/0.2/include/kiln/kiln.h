/* kiln/kiln.h: libkiln, the C client of the Kiln render server.
 *
 * Threads:   only one thread at a time may use a client. Clients are independent of each other.
 * Memory:    no call keeps a pointer into its arguments.
 * Errors:    a call that fails returns the error code, zeroes `out` and fills `err`, which may be NULL.
 * Waiting:   calls that create, change or submit something do not wait for a reply. They block only when
 *            too many requests are outstanding. An error that only the daemon can detect is returned
 *            later, by kiln_sync or by the kiln_frame_wait for the next frame submitted. If the daemon
 *            dies, calls return KILN_ERR_DISCONNECTED and do not hang, unless KILN_CONNECT_RECOVER finds
 *            another.
 * Lifetimes: resources belong to the client that created them, and are freed when it disconnects. A
 *            destroyed resource stays alive for as long as a material or a model still uses it. */
#ifndef KILN_KILN_H
#define KILN_KILN_H

#include <kiln/types.h>
#include <math.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kiln_client kiln_client;
typedef struct kiln_result kiln_result;

KILN_API const char *kiln_version(void);

/* ---- Connecting ---- */

enum {
    KILN_CONNECT_PRIVATE = 1,  /* always start a private daemon, which exits with this client */
    KILN_CONNECT_EXISTING = 2, /* never start a daemon */
    KILN_CONNECT_LATEST = 4,   /* a new frame replaces a queued frame for the same targets */
    KILN_CONNECT_NO_WAIT = 8,  /* return at once; the first call that needs the daemon waits for it */
    KILN_CONNECT_HIDDEN = 16,  /* hide what this client draws, such as gizmos, from the rest of its stage */
    KILN_CONNECT_WATCH = 32,   /* receive KILN_EVENT_STAGE */
    KILN_CONNECT_REPLAY = 64,  /* for replays: the daemon refuses only requests that it cannot draw */
    KILN_CONNECT_RECOVER = 128 /* keep a copy of the session, and carry on in a new daemon: see docs/c.md */
};

typedef struct {
    uint32_t size;
    uint32_t flags;       /* KILN_CONNECT_* */
    const char *endpoint; /* NULL means $KILN_ENDPOINT, else the default one, else a private daemon */
    const char *name;     /* shown by `kiln status` */
    const char *const *daemon_args; /* extra arguments if kilnd is started, ending in NULL */
    /* How long to wait for the daemon to answer; 0 means 10,000. With KILN_CONNECT_RECOVER, also how long to
     * wait for a lost one to come back; 0 then means 30,000. */
    uint32_t timeout_ms;
    uint32_t reserved;  /* 0 */
    const char *record; /* the file to record to; NULL means $KILN_RECORD, and "" none */
    /* Clients that connect with the same stage name share a scene; NULL for none. If no daemon is running
     * or named, a shared one is started. It exits a few seconds after its last client has left. */
    const char *stage;
    /* For a tcp:// endpoint: the paths of this client's .key file and the daemon's .pub file. NULL means
     * $KILN_KEY and $KILN_DAEMON_KEY. Without keys, only a daemon with remote.insecure set will answer. */
    const char *key, *daemon_key;
} kiln_connect_desc;

/* desc may be NULL. To start a daemon, libkiln runs $KILND, else the kilnd in ../bin relative to this
 * library, else the one on the PATH. */
KILN_API kiln_status kiln_connect(const kiln_connect_desc *desc, kiln_client **out, kiln_error *err);
KILN_API void kiln_disconnect(kiln_client *client);
/* The endpoint of the client's daemon, which lets more clients share a private one. The string belongs to
 * the client. */
KILN_API const char *kiln_client_endpoint(const kiln_client *client);

/* Writes a new secret key to STEM.key and its public key to STEM.pub. Fails if either file exists. */
KILN_API kiln_status kiln_keygen(const char *stem, kiln_error *err);

/* Waits until the daemon and the device have finished every request sent so far. */
KILN_API kiln_status kiln_sync(kiln_client *client, kiln_error *err);

/* Lets the calling thread abandon a wait, for example on Ctrl-C. While a call waits for a daemon, it calls
 * `check` about every 50 ms; `check` must not use the waiting client. If `check` returns non-zero, a call
 * that is waiting for a result, an answer or room for a frame returns KILN_ERR_BUSY, and what it was
 * waiting for is lost. Interrupting any other wait ends the session, because a resource could be left half
 * created. With NULL, the default, waits are never interrupted. */
typedef int (*kiln_interrupt_check)(void);
KILN_API void kiln_interrupt_set(kiln_interrupt_check check);

/* The daemon's status, as described in docs/protocol.md. Release *json with free. */
KILN_API kiln_status kiln_status_json(kiln_client *client, char **json, kiln_error *err);

/* ---- Settings: docs/settings.md lists them. These calls wait for the daemon's answer. ---- */

/* Pass this as the target to reach the daemon's own settings, which include the defaults for all targets. */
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

/* Changes and reads the settings of any client's target. Select the target by its label, by its owner's
 * name or session id, or by both; give neither to select the daemon. `changes` is NULL, or alternating
 * keys and values that end in NULL. Either all the changes apply or none does. If `json` is not NULL, it
 * receives every setting after the changes. */
KILN_API kiln_status kiln_tune(kiln_client *client, const char *owner, const char *label,
                               const char *const *changes, char **json, kiln_error *err);

/* ---- Resources. A frame sees them as they were when it was submitted. ---- */

KILN_API kiln_status kiln_mesh_create(kiln_client *client, const kiln_mesh_desc *desc, kiln_mesh *out,
                                      kiln_error *err);
KILN_API kiln_status kiln_mesh_update(kiln_client *client, kiln_mesh mesh, const kiln_mesh_patch *patch,
                                      kiln_error *err);
/* Keeps the data that still fits and fills the rest with zeros. Every index must be in range again before
 * the next frame. */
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
/* Creates a model that has a single part. */
KILN_API kiln_status kiln_model_from_mesh(kiln_client *client, kiln_mesh mesh, kiln_material material,
                                          kiln_model *out, kiln_error *err);
KILN_API kiln_status kiln_model_update(kiln_client *client, kiln_model model, const kiln_model_desc *desc,
                                       kiln_error *err);
KILN_API kiln_status kiln_model_destroy(kiln_client *client, kiln_model model, kiln_error *err);

/* Makes the model a world (docs/worlds.md) until the model is next updated. Draw it like any other model. */
KILN_API kiln_status kiln_model_set_world(kiln_client *client, kiln_model model, const kiln_world_desc *desc,
                                          kiln_error *err);

/* These return the number of the first node, morph or clip with this name, or 0 if there is none. If no
 * name matches exactly, letter case is ignored. */
KILN_API uint32_t kiln_model_find_node(const kiln_client *client, kiln_model model, const char *name);
KILN_API uint32_t kiln_model_find_morph(const kiln_client *client, kiln_model model, const char *name);
KILN_API uint32_t kiln_model_find_clip(const kiln_client *client, kiln_model model, const char *name);
/* Returns NULL if there is no such clip. The pointer is valid until the model is updated or destroyed. */
KILN_API const kiln_clip *kiln_model_get_clip(const kiln_client *client, kiln_model model, uint32_t clip);
/* Computes a node's node-to-model matrix for a pose, without asking the daemon. A NULL pose means the rest
 * pose. */
KILN_API kiln_status kiln_model_get_joint(kiln_client *client, kiln_model model, const kiln_pose *pose,
                                          uint32_t node, float out[16], kiln_error *err);

/* A group is a list of static entities that the daemon keeps, so a frame pays only for those in view. They
 * cannot have a pose or a parent. A group cannot be changed, so split content that you edit into several. */
KILN_API kiln_status kiln_group_create(kiln_client *client, const kiln_entity *entities, size_t count,
                                       size_t stride, kiln_group *out, kiln_error *err);
KILN_API kiln_status kiln_group_destroy(kiln_client *client, kiln_group group, kiln_error *err);

/* desc may be NULL, for the built-in studio. */
KILN_API kiln_status kiln_environment_create(kiln_client *client, const kiln_environment_desc *desc,
                                             kiln_environment *out, kiln_error *err);
KILN_API kiln_status kiln_environment_destroy(kiln_client *client, kiln_environment environment,
                                              kiln_error *err);

/* For a window, this waits for the daemon, and returns KILN_ERR_UNSUPPORTED if the daemon has no display. */
KILN_API kiln_status kiln_target_create(kiln_client *client, const kiln_target_desc *desc, kiln_target *out,
                                        kiln_error *err);
/* Resizes the target, which keeps its flags, its settings and its adaptation. No flag can be added. */
KILN_API kiln_status kiln_target_update(kiln_client *client, kiln_target target, const kiln_target_desc *desc,
                                        kiln_error *err);
KILN_API kiln_status kiln_target_destroy(kiln_client *client, kiln_target target, kiln_error *err);

/* Returns a texture handle for a target that has KILN_TARGET_SAMPLED, for use in a kiln_map. */
static inline kiln_texture kiln_target_texture(kiln_target target)
{
    kiln_texture texture = { target.id };
    return texture;
}

/* These two wait for the GLSL compiler. Line numbers in errors refer to the caller's source. If an update
 * fails, the old program stays in use. */
KILN_API kiln_status kiln_shader_create(kiln_client *client, const kiln_shader_desc *desc, kiln_shader *out,
                                        kiln_error *err);
KILN_API kiln_status kiln_shader_update(kiln_client *client, kiln_shader shader, const kiln_shader_desc *desc,
                                        kiln_error *err);
/* Changes the values of parameters that the shader has declared. */
KILN_API kiln_status kiln_shader_set(kiln_client *client, kiln_shader shader, const kiln_param *params,
                                     size_t count, size_t stride, kiln_error *err);
KILN_API kiln_status kiln_shader_destroy(kiln_client *client, kiln_shader shader, kiln_error *err);

/* ---- Frames: begin, add, submit. Errors in what was added are reported by kiln_frame_submit. ---- */

/* A frame with no time resets eye adaptation, and its shaders see a time of 0. */
#define KILN_NO_TIME ((double)NAN)

KILN_API void kiln_frame_begin(kiln_client *client, double time_s);
/* stride is the size of one element. With a smaller stride, the fields past it take their defaults.
 * Returns the number of the first entity added, which later entities can use as their `parent`. */
KILN_API uint32_t kiln_frame_add_entities(kiln_client *client, const kiln_entity *entities, size_t count,
                                          size_t stride);
/* The group's entities are drawn after the frame's own, and do not affect how those are numbered. */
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
KILN_API void kiln_frame_add_part_changes(kiln_client *client, const kiln_part_change *changes, size_t count,
                                          size_t stride);
KILN_API void kiln_frame_add_entity_inputs(kiln_client *client, const kiln_entity_inputs *inputs,
                                           size_t count, size_t stride);
KILN_API void kiln_frame_add_portal_changes(kiln_client *client, const kiln_portal_change *changes,
                                            size_t count, size_t stride);
/* Cells of the world that are shut off, as by a door. A view that sees the current mask does not see into
 * them. */
KILN_API void kiln_frame_add_closed_cells(kiln_client *client, const kiln_span *cells, size_t count,
                                          size_t stride);
/* Sets what later triangles are made from, in the world and in 2D. `indices` may be NULL. */
KILN_API void kiln_frame_set_vertices(kiln_client *client, const kiln_vertex *vertices, size_t count,
                                      size_t stride, const uint32_t *indices, size_t index_count);
KILN_API void kiln_frame_add_triangles(kiln_client *client, const kiln_triangles *triangles, size_t count,
                                       size_t stride);
/* Later sprites are drawn with this, or as plain sprites again if it is NULL. `size` is sizeof the struct. */
KILN_API void kiln_frame_set_sprite_material(kiln_client *client, const kiln_sprite_material *material,
                                             size_t size);
/* The mask of the entities, groups, lights, sprites, lines, triangles and closed cells that are added after
 * it. It starts as KILN_DEFAULT_MASK, and 0 means that too. See kiln_view. */
KILN_API void kiln_frame_set_visibility_mask(kiln_client *client, uint32_t mask);
/* KILN_FRAME_* */
KILN_API void kiln_frame_set_flags(kiln_client *client, uint32_t flags);
/* Views are drawn in order. Each sees the whole frame, as far as its masks allow. */
KILN_API void kiln_frame_add_view(kiln_client *client, const kiln_view *view);

/* Computes the node-to-world matrix for a node of an entity in the current frame. It accounts for the
 * entity's pose, its parents and the joints added so far. Node 0 is the entity itself. */
KILN_API kiln_status kiln_frame_get_joint(kiln_client *client, uint32_t entity, uint32_t node, float out[16],
                                          kiln_error *err);

/* Sends the frame. If any view asks for an output, you must collect the result with kiln_frame_wait.
 * Submit frame N + 1 before waiting for frame N, and the daemon works on both at once. If 4 results are
 * uncollected, this returns KILN_ERR_BUSY and keeps the frame so that you can try again. A frame that asks
 * for no output has no result, so errors from earlier requests are returned here, after it has been sent. */
KILN_API kiln_status kiln_frame_submit(kiln_client *client, kiln_error *err);
/* Waits for the oldest uncollected frame and returns its result or its error. */
KILN_API kiln_status kiln_frame_wait(kiln_client *client, kiln_result **out, kiln_error *err);
/* Waits up to timeout_ms, and returns whether kiln_frame_wait would now return at once. */
KILN_API bool kiln_frame_is_ready(kiln_client *client, uint32_t timeout_ms);
/* Submit, then wait. */
KILN_API kiln_status kiln_frame_render(kiln_client *client, kiln_result **out, kiln_error *err);
/* In place of submitting the frame: compiles every program that its views would need to draw the things in
 * it, wherever those and the cameras may move, and waits for that. Call it while a level loads, with one of
 * everything. It shows nothing, and changes nothing on a stage or in a target. */
KILN_API kiln_status kiln_frame_compile(kiln_client *client, kiln_error *err);

/* These return pointers into the result, or NULL for an output that the view did not ask for. Views are
 * counted from 0. */
KILN_API const kiln_image *kiln_result_image(const kiln_result *result, uint32_t view, kiln_output output);
KILN_API const kiln_stats *kiln_result_stats(const kiln_result *result, uint32_t view);
KILN_API const kiln_pick *kiln_result_pick(const kiln_result *result, uint32_t view);
KILN_API const kiln_timings *kiln_result_timings(const kiln_result *result);
/* A result may outlive its client. Accepts NULL. */
KILN_API void kiln_result_destroy(kiln_result *result);

/* ---- Text and 2D: drawn over the frame's finished images, in the order added. ---- */

KILN_API void kiln_frame_add_quads(kiln_client *client, const kiln_quad *quads, size_t count, size_t stride);
KILN_API void kiln_frame_add_triangles_2d(kiln_client *client, const kiln_triangles_2d *triangles,
                                          size_t count, size_t stride);
/* A line ends at "\n". Bytes that are not UTF-8 show as U+FFFD. */
KILN_API void kiln_frame_add_text(kiln_client *client, const kiln_text *text, const char *utf8);
KILN_API void kiln_frame_print(kiln_client *client, const kiln_text *text, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Waits for the daemon's answer, so avoid calling it in every frame. */
KILN_API kiln_status kiln_text_measure(kiln_client *client, const kiln_text *text, const char *utf8,
                                       kiln_extent *out, kiln_error *err);

/* Waits for the daemon to parse the font. */
KILN_API kiln_status kiln_font_create(kiln_client *client, const kiln_font_desc *desc, kiln_font *out,
                                      kiln_error *err);
KILN_API kiln_status kiln_font_destroy(kiln_client *client, kiln_font font, kiln_error *err);

/* ---- Windows and events: see docs/windows.md. A window is a target with KILN_TARGET_WINDOW. ---- */

KILN_API kiln_status kiln_window_set(kiln_client *client, kiln_target window, const kiln_window_desc *desc,
                                     kiln_error *err);
/* The kiln_cursor that is shown over the window, unless the cursor is captured. */
KILN_API kiln_status kiln_window_set_cursor(kiln_client *client, kiln_target window, uint32_t cursor,
                                            kiln_error *err);

/* The clipboard of the daemon's display, which only a client with a window can use. Both calls wait for the
 * daemon's answer. */
KILN_API kiln_status kiln_clipboard_set(kiln_client *client, const char *utf8, kiln_error *err);
/* Gives "" if it holds no text, and KILN_ERR_BUSY if its owner takes over 2 s. Release *utf8 with free. */
KILN_API kiln_status kiln_clipboard_get(kiln_client *client, char **utf8, kiln_error *err);

/* Takes the oldest event without waiting. Set out->size first. If there is no event, the type is
 * KILN_EVENT_NONE:
 *
 *     kiln_event event = { .size = sizeof event };
 *     while (!kiln_event_poll(client, &event, &err) && event.type) ... */
KILN_API kiln_status kiln_event_poll(kiln_client *client, kiln_event *out, kiln_error *err);
/* Like kiln_event_poll, but waits up to timeout_ms for an event. */
KILN_API kiln_status kiln_event_wait(kiln_client *client, uint32_t timeout_ms, kiln_event *out,
                                     kiln_error *err);
/* Returns a name such as "w", "left_shift" or "mouse_left", or "none" if the number is not a kiln_key. */
KILN_API const char *kiln_key_name(uint32_t key);

/* ---- Stages: docs/stages.md describes them. ---- */

/* The number that identifies this client in picks, events and listings. It is 0 until the daemon answers. */
KILN_API uint32_t kiln_client_session(const kiln_client *client);
/* Lists the contents of the client's stage. Release *json with free. */
KILN_API kiln_status kiln_stage_json(kiln_client *client, char **json, kiln_error *err);
/* Waits for the daemon's answer. */
KILN_API kiln_status kiln_stage_override(kiln_client *client, const kiln_override *desc, kiln_error *err);

/* ---- Helpers ---- */

/* Fills in a kiln_view's camera. A NULL up means +Y. The camera may look straight along up. */
KILN_API void kiln_look_at(float camera[16], const float eye[3], const float target[3], const float up[3]);
/* The same from OpenCV's extrinsics, which take a point in the world to `rotation` * point + `translation`,
 * in a camera that looks along +Z with y down. The rotation is 3x3, row by row. */
KILN_API void kiln_opencv_camera(float camera[16], const float rotation[9], const float translation[3]);

/* The size of one pixel of a kiln_format, or 0 for an unknown format. */
KILN_API size_t kiln_format_bytes(uint32_t format);

#ifdef __cplusplus
}
#endif

#endif
