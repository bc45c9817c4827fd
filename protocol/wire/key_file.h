/* key_file.h: the files that hold CURVE keys, as `kiln keygen` writes them. docs/security.md describes them.
 */
#pragma once

#include "buffer.h"
#include "fail.h"

enum { KILN_KEY_LENGTH = 40 };

/* In Z85, as libzmq takes it. */
typedef struct {
    char text[KILN_KEY_LENGTH + 1];
} kiln_curve_key;
typedef KILN_ARRAY(kiln_curve_key) kiln_curve_keys;

#define KILN_SECRET_MARK "secret "

/* Appends every public key of the file, each a kiln_curve_key. There may be none. */
kiln_status kiln_key_file_read_all(const char *path, kiln_curve_keys *keys, kiln_error *err);
/* The file must have just one key, of the kind that is asked for. A secret one must be closed to other users.
 */
kiln_status kiln_key_file_read(const char *path, bool secret, kiln_curve_key *out, kiln_error *err);
