/* resource.h: what every resource has, and the registry that counts them. Main thread only.
 *
 * A resource is held by its handle, and by the resources and the layers that use it. Frames hold none: on
 * the back end, a change or a delete that follows a frame cannot reach it. */
#pragma once

#include "allowance.h"
#include "device.h"
#include "frame.h"
#include "rig.h"

/* One for the daemon. */
typedef struct {
    kiln_device device;
    kiln_limits limits;
    uint32_t id_count;
    KILN_ARRAY(uint32_t) free_ids;

    size_t bytes;
    size_t high_bytes; /* the most that `bytes` has been since memory was last trimmed */
    uint64_t layers_read, frames_recorded;
    kiln_poser poser; /* scratch */
} kiln_registry;

/* One for each session. */
typedef struct {
    kiln_registry *registry;
    uint32_t session;
    bool is_replay;               /* and so spared the checks for misuse */
    struct kiln_resource *newest; /* of all its resources, with a handle or not */
    KILN_ARRAY(struct kiln_kept_override) overrides;
    kiln_handles handles;         /* each object starts with a kiln_resource */
    KILN_ARRAY(uint32_t) garbage; /* ids whose objects the back end has yet to delete */
    size_t ids;                   /* that it holds, which with the garbage are all that can become garbage */
    struct kiln_mesh_page *open_pages;
    bool has_shrunk; /* since it was last swept */
    size_t count, materials, bytes;
    size_t most_parts;         /* that any of its models has had */
    uint64_t geometry_version; /* rises when a mesh or a model changes, which outdates poses and bounds */

} kiln_store;

typedef struct kiln_resource {
    kiln_store *store;
    kiln_kind kind;
    uint32_t references;
    uint64_t handle; /* that it was made with, which may since have gone */
    struct kiln_resource *older, *newer;
    uint32_t device_id;
    size_t bytes;       /* about what it takes, here and on the device */
    uint64_t ranked_in; /* the last layer that used it, */
    uint32_t rank;      /* and its number there by first use, which orders the draws */
    char label[64];
    void (*finish)(struct kiln_resource *); /* lets go of what it holds; may be NULL */
} kiln_resource;

/* A request to create or change a resource, already checked by its layout. A function that takes one
 * changes nothing if it fails, and leaves the cause in the job. It asks the allowance before it takes memory
 * that is not a buffer's. */
typedef struct {
    kiln_store *store;
    uint64_t handle;
    void *live; /* the resource, unless the handle is new */
    const kiln_body *body;
    kiln_frame *frame; /* NULL for the requests that never reach the back end */
    kiln_job *job;
} kiln_change;

/* A zeroed resource of `size` bytes, with one reference and no handle yet. NULL if memory runs out. */
void *kiln_resource_create(kiln_store *store, kiln_kind kind, size_t size, void (*finish)(kiln_resource *));
/* 0 if memory runs out. */
uint32_t kiln_store_take_id(kiln_store *store);
/* Accepts 0. */
void kiln_store_discard_id(kiln_store *store, uint32_t id);
/* `bytes` may have wrapped round, to take some away. */
void kiln_store_add_bytes(kiln_store *store, size_t bytes);
/* Hands its reference to the change's handle, if that is new. */
void kiln_resource_publish(const kiln_change *change, kiln_resource *resource, const char *label);
void kiln_resource_set_bytes(kiln_resource *resource, size_t bytes);
/* The resource of a checked handle, with one more reference; NULL for 0. */
void *kiln_resource_hold(kiln_store *store, uint64_t handle);
/* Accepts NULL. */
void kiln_resource_release(void *any);
/* Creates a resource that has a device id, with the op that creates its object. NULL if memory runs out. */
void *kiln_resource_create_on_device(const kiln_change *change, kiln_kind kind, size_t size,
                                     kiln_op_type type, kiln_op **op);

/* What its resources and its handles take. */
size_t kiln_store_bytes(const kiln_store *store);
void kiln_store_release_all(kiln_store *store);
/* Once that has been swept. */
void kiln_store_finish(kiln_store *store);
/* Whether it has objects to delete or memory to give back. */
bool kiln_store_needs_sweeping(const kiln_store *store);
/* Has the frame end by deleting the garbage, whose ids are then free for later frames. */
void kiln_store_sweep(kiln_store *store, kiln_frame *frame);
void kiln_registry_finish(kiln_registry *registry);
