#include "mesh_page.h"

#include <stdlib.h>

enum { LARGEST_SHARE = 128 << 10, FIRST_PAGE = 32 << 10, LARGEST_PAGE = 2 << 20, SPARSE = 4 };

bool kiln_page_could_hold(const size_t bytes[KILN_MESH_BUFFERS])
{
    return bytes[KILN_VERTEX_BUFFER] <= LARGEST_SHARE && bytes[KILN_INDEX_BUFFER] <= LARGEST_SHARE &&
           !bytes[KILN_MORPH_BUFFER];
}

static size_t bytes_of(const kiln_mesh_page *page)
{
    return page->capacity[KILN_VERTEX_BUFFER] + page->capacity[KILN_INDEX_BUFFER];
}

/* The link to the page that is being filled for a layout, or the end of the list. */
static kiln_mesh_page **find_open(kiln_store *store, uint32_t layout)
{
    kiln_mesh_page **link = &store->open_pages;
    while (*link && (*link)->layout != layout)
        link = &(*link)->next;
    return link;
}

static void delete_if_sparse(kiln_store *store, kiln_mesh_page *page)
{
    kiln_mesh_page **open = find_open(store, page->layout);
    if (page->device_id &&
        (!page->meshes || (*open != page && page->live_bytes * SPARSE < page->used[0] + page->used[1]))) {
        if (*open == page)
            *open = page->next;
        kiln_store_discard_id(store, page->device_id);
        kiln_store_add_bytes(store, -bytes_of(page));
        page->device_id = 0;
    }
    if (!page->meshes)
        free(page);
}

/* Each is twice as large as what was used of the one before. */
static kiln_mesh_page *add_page(kiln_store *store, uint32_t layout, const size_t bytes[2], kiln_frame *frame,
                                kiln_job *job)
{
    kiln_mesh_page *page = malloc(sizeof *page), **link = find_open(store, layout), *full = *link;
    const uint32_t id = page ? kiln_store_take_id(store) : 0;
    kiln_op *op = id ? kiln_frame_add_op(frame, KILN_OP_MESH, id, job) : NULL;
    if (!op) {
        kiln_store_discard_id(store, id);
        free(page);
        return NULL;
    }
    *page = (kiln_mesh_page){ id, layout, .next = full ? full->next : NULL };
    for (size_t i = 0; i < 2; i++)
        op->mesh_bytes[i] = page->capacity[i] =
            KILN_MIN(KILN_MAX(2 * (bytes[i] + (full ? full->used[i] : 0)), FIRST_PAGE), LARGEST_PAGE);
    kiln_store_add_bytes(store, bytes_of(page));
    return *link = page;
}

bool kiln_page_share_take(kiln_store *store, uint32_t layout, const size_t bytes[KILN_MESH_BUFFERS],
                          kiln_frame *frame, kiln_job *job, kiln_page_share *out)
{
    kiln_mesh_page *page = *find_open(store, layout);
    const bool has_room = page && page->used[0] + bytes[0] <= page->capacity[0] &&
                          page->used[1] + bytes[1] <= page->capacity[1];
    if (!has_room && !(page = add_page(store, layout, bytes, frame, job)))
        return false;
    *out = (kiln_page_share){ page, { page->used[0], page->used[1] }, bytes[0] + bytes[1] };
    page->used[0] += bytes[0];
    page->used[1] += bytes[1];
    page->live_bytes += out->bytes;
    page->meshes++;
    return true;
}

void kiln_page_share_release(kiln_store *store, kiln_page_share *share)
{
    kiln_mesh_page *page = share->page;
    if (!page)
        return;
    page->live_bytes -= share->bytes;
    page->meshes--;
    delete_if_sparse(store, page);
    *share = (kiln_page_share){ 0 };
}
