/* store.h: a baseline's folder, with its index and its pictures. Nothing else in the folder is ever touched.
 *
 * A change is whole or absent, even if the process is killed. Its files are written to .kiln-writing, which
 * one rename makes .new, and are then moved into place. A reader prefers what is still in .new. Readers share
 * a lock on the folder, and a writer has it alone. */
#pragma once

#include "index.h"

#include <kiln/image.h>

#define KILN_STORE_COMMITTED ".new"

typedef struct {
    kiln_disk_path folder;
    int lock; /* -1 while the folder is not there */
    kiln_index_state state;
    json_t *index;  /* NULL unless it was read */
    kiln_error why; /* it is damaged or foreign */
} kiln_store;

typedef struct {
    char *name;
    void *bytes;
    size_t size;
} kiln_store_file;

/* Reads the index of store->folder. A writer first ends whatever change was interrupted. Close the store even
 * if this fails. */
kiln_status kiln_store_open(kiln_store *store, bool is_writer, kiln_error *err);
void kiln_store_close(kiln_store *store);

kiln_status kiln_store_read(const kiln_store *store, const char *file, kiln_image *out, kiln_error *err);

/* These are for a writer. This one makes the folder if it was not there, and then opens it anew. */
kiln_status kiln_store_make(kiln_store *store, kiln_error *err);
/* Replaces the index and the files that have changed, and removes those that it no longer names. */
kiln_status kiln_store_write(kiln_store *store, const json_t *index, const kiln_store_file *changed,
                             size_t count, kiln_error *err);
/* Removes the baseline, and then the folders that this leaves empty, but for the first `kept` bytes' worth.
 */
kiln_status kiln_store_remove(const kiln_store *store, size_t kept, kiln_error *err);
