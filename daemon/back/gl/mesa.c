#include "mesa.h"
#include "buffer.h"
#include "machine.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

uint32_t kiln_mesa_threads(void)
{
    cpu_set_t cpus;
    const char *chosen = getenv("LP_NUM_THREADS");
    long count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) > 1 ? CPU_COUNT(&cpus) : 0;
    if (chosen)
        count = strtol(chosen, NULL, 10);
    return KILN_MIN((uint32_t)count, KILN_MOST_DRIVER_THREADS);
}

/* llvmpipe counts the CPUs that it can see, though a container may be throttled to far fewer. */
void kiln_mesa_keep_threads_within_quota(void)
{
    const double cpus = ceil(kiln_cgroup_cpus(""));
    char count[16];
    if (cpus >= kiln_mesa_threads())
        return;
    snprintf(count, sizeof count, "%d", cpus > 1 ? (int)cpus : 0);
    setenv("LP_NUM_THREADS", count, false);
}

/* Mesa maps the index of its shader cache as a sparse file, so a full disk would kill us with SIGBUS. */
bool kiln_mesa_reserve_cache_index(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char line[PATH_MAX + 128];
    int fault = 0;
    while (maps && fgets(line, sizeof line, maps)) {
        char *path = strchr(line, '/');
        if (!path || !strstr(path, "/mesa_shader_cache/index\n"))
            continue;
        *strchr(path, '\n') = '\0';
        struct stat info;
        const int index = open(path, O_WRONLY | O_CLOEXEC);
        if (index >= 0 && fstat(index, &info) == 0 && fallocate(index, 0, 0, info.st_size) != 0)
            fault = errno;
        if (index >= 0)
            close(index);
    }
    if (maps)
        fclose(maps);
    return fault != ENOSPC && fault != EDQUOT;
}
