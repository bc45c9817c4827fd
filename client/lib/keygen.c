/* keygen.c: making a pair of keys for TCP. */
#include "key_file.h"

#include <errno.h>
#include <fcntl.h>
#include <kiln/kiln.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

/* Leaves no file if it fails, unless one was there. */
static kiln_status create_file(const char *path, mode_t mode, const char *text, kiln_error *err)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0 && errno == EEXIST)
        return kiln_fail(err, KILN_ERR_FILE, "%s is there already, and a key is never replaced", path);
    const bool written = file >= 0 && dprintf(file, "%s", text) >= 0;
    if (file >= 0 && close(file) == 0 && written)
        return KILN_OK;
    kiln_error_format(err, KILN_ERR_FILE, "cannot write %s: %s", path, strerror(errno));
    if (file >= 0)
        unlink(path);
    return KILN_ERR_FILE;
}

kiln_status kiln_keygen(const char *stem, kiln_error *err)
{
    char secret_path[PATH_MAX], public_path[PATH_MAX], text[KILN_KEY_LENGTH + NAME_MAX + 3];
    kiln_curve_key secret, public;
    if (!stem || !*basename(stem) || strchr(stem, '\n') || strlen(stem) + sizeof ".key" > PATH_MAX)
        return kiln_fail(err, KILN_ERR_INVALID, "a key needs a name, such as keys/laptop");
    if (zmq_curve_keypair(public.text, secret.text) != 0)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "this libzmq was built without CURVE");
    snprintf(secret_path, sizeof secret_path, "%s.key", stem);
    snprintf(public_path, sizeof public_path, "%s.pub", stem);

    snprintf(text, sizeof text, KILN_SECRET_MARK "%s\n", secret.text);
    KILN_TRY(create_file(secret_path, 0600, text, err));
    snprintf(text, sizeof text, "%s %.*s\n", public.text, NAME_MAX, basename(stem));
    const kiln_status status = create_file(public_path, 0644, text, err);
    if (status)
        unlink(secret_path);
    return status;
}
