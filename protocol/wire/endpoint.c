#include "endpoint.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

kiln_status kiln_endpoint_default(char out[KILN_ENDPOINT_BYTES], int make_folder, kiln_error *err)
{
    char folder[KILN_ENDPOINT_BYTES - 32];
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    if (runtime && runtime[0] == '/')
        snprintf(folder, sizeof folder, "%s/kiln", runtime);
    else
        snprintf(folder, sizeof folder, "/tmp/kiln-%u", geteuid());
    snprintf(out, KILN_ENDPOINT_BYTES, "ipc://%s/kilnd.sock", folder);

    if (make_folder && mkdir(folder, 0700) != 0 && errno != EEXIST)
        return kiln_fail(err, KILN_ERR_FILE, "cannot make %s: %s", folder, strerror(errno));
    struct stat info;
    if (lstat(folder, &info) == 0 &&
        (!S_ISDIR(info.st_mode) || info.st_uid != geteuid() || info.st_mode & 077))
        return kiln_fail(err, KILN_ERR_FILE, "%s must be a folder that only you can enter; remove it",
                         folder);
    return KILN_OK;
}

bool kiln_endpoint_is_tcp(const char *endpoint)
{
    return strncmp(endpoint, "tcp://", strlen("tcp://")) == 0;
}
