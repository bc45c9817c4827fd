#include "recording_file.h"

#include <errno.h>
#include <kiln/record.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool kiln_recording_file_has_content(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size;
}

bool kiln_recording_file_has_frame(const char *path)
{
    kiln_recording *recording;
    const bool has_frame =
        !kiln_recording_open(path, &recording, NULL) && kiln_recording_get_info(recording)->frames;
    kiln_recording_close(recording);
    return has_frame;
}

bool kiln_recording_file_lock(int file)
{
    return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

kiln_status kiln_recording_file_rename(int file, const char *from, const char *to, kiln_error *err)
{
    return fsync(file) == 0 && rename(from, to) == 0 ? KILN_OK : kiln_recording_file_fail(to, err);
}
