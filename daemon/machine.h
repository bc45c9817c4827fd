/* machine.h: how much of the machine this process may use. In a container, that is less than it can see. */
#pragma once

#include <stdint.h>

/* `root` goes in front of /proc and /sys, and is "" but in tests. Each gives INFINITY if there is no cap. */
double kiln_cgroup_cpus(const char *root);
double kiln_cgroup_memory_bytes(const char *root);

/* What it could still take: the least that RAM, its cgroup and its rlimits leave. */
uint64_t kiln_machine_spare_bytes(void);
/* One of the kernel's figures for it, such as "VmRSS:". */
uint64_t kiln_process_bytes(const char *key);
