#include "machine.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef double cap_reader(const char *folder);

/* The first or second word of a file. A missing one, "max" and -1 all mean that there is no cap. */
static double read_number(const char *folder, const char *name, int word)
{
    char path[PATH_MAX + NAME_MAX], line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    const double number = fgets(line, sizeof line, file) ? strtod(line + word * strcspn(line, " "), NULL) : 0;
    fclose(file);
    return number > 0 ? number : INFINITY;
}

/* Here and below, version 2 of cgroups and then version 1. fmin passes over the NaN of a missing pair. */
static double cpu_cap(const char *folder)
{
    return fmin(read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1),
                read_number(folder, "cpu.cfs_quota_us", 0) / read_number(folder, "cpu.cfs_period_us", 0));
}

static double memory_cap(const char *folder)
{
    return fmin(read_number(folder, "memory.max", 0), read_number(folder, "memory.limit_in_bytes", 0));
}

static bool lists(char *names, const char *wanted)
{
    for (const char *name; (name = strsep(&names, ","));)
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

/* A group is held to its ancestors' caps too. In a container, the top folder may be the only one there. */
static double least_cap(const char *root, const char *controller, cap_reader *read_cap)
{
    char folder[PATH_MAX], line[PATH_MAX];
    double least = INFINITY;
    snprintf(folder, sizeof folder, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(folder, "re");
    while (groups && fgets(line, sizeof line, groups)) {
        char *path = line;
        strsep(&path, ":");
        char *controllers = strsep(&path, ":");
        const bool unified = path && !*controllers;
        if (!path || !(unified || lists(controllers, controller)))
            continue;
        for (char *cut = path + strcspn(path, "\n"); cut; cut = strrchr(path, '/')) {
            *cut = '\0';
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, unified ? "" : controller, path);
            least = fmin(least, read_cap(folder));
        }
    }
    if (groups)
        fclose(groups);
    return least;
}

double kiln_cgroup_cpus(const char *root)
{
    return least_cap(root, "cpu", cpu_cap);
}

double kiln_cgroup_memory_bytes(const char *root)
{
    return least_cap(root, "memory", memory_cap);
}

uint64_t kiln_process_bytes(const char *key)
{
    FILE *file = fopen("/proc/self/status", "re");
    uint64_t kib = 0;
    char line[256];
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            kib = strtoull(line + strlen(key), NULL, 10);
    if (file)
        fclose(file);
    return kib * 1024;
}

static double left_under(int resource, const char *key)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return (double)limit.rlim_cur - (double)kiln_process_bytes(key);
}

uint64_t kiln_machine_spare_bytes(void)
{
    const double ram = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const double resident = fmin(ram, kiln_cgroup_memory_bytes("")) - (double)kiln_process_bytes("VmRSS:");
    return (uint64_t)fmax(
        0, fmin(resident, fmin(left_under(RLIMIT_AS, "VmSize:"), left_under(RLIMIT_DATA, "VmData:"))));
}
