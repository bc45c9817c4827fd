/* mesh_page.h: buffers on the device that small meshes of one layout share, so that one draw can have
 * several.
 *
 * A page is filled from the front and never reused. Once most of its meshes have gone it is deleted, and the
 * rest move to another when they are next drawn. */
#pragma once

#include "resource.h"

typedef struct kiln_mesh_page {
    uint32_t device_id; /* 0 once it is deleted */
    uint32_t layout, meshes;
    size_t capacity[2], used[2], live_bytes; /* the first two are by kiln_mesh_buffer */
    struct kiln_mesh_page *next;
} kiln_mesh_page;

/* One mesh's share. Zero is none. */
typedef struct {
    kiln_mesh_page *page;
    size_t offsets[2], bytes;
} kiln_page_share;

bool kiln_page_could_hold(const size_t bytes[KILN_MESH_BUFFERS]);
/* A new page adds an op to the frame. False if memory runs out. */
bool kiln_page_share_take(kiln_store *store, uint32_t layout, const size_t bytes[KILN_MESH_BUFFERS],
                          kiln_frame *frame, kiln_job *job, kiln_page_share *out);
/* Accepts none, and leaves none. */
void kiln_page_share_release(kiln_store *store, kiln_page_share *share);
