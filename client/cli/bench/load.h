/* load.h: how much of the machine went to other work while the benchmark ran. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The time that some CPUs have spent so far, summed over them. */
typedef struct {
    uint32_t cpus;
    double total_s, working_s, stolen_s;
    double own_s; /* of the benchmark and its daemon */
} bench_cpu_times;

typedef struct {
    uint32_t cpus; /* 0 if the load is unknown */
    double others; /* the share of their time that went to other processes or was stolen */
    double stolen; /* the share that a hypervisor gave to other machines */
    bool busy;     /* it was enough to spoil the figures */
} bench_load;

/* From text in the format of /proc/stat. Leaves own_s at 0. */
bench_cpu_times bench_cpu_times_read(FILE *stat, const cpu_set_t *cpus);
/* Of the CPUs on which this process or the daemon may run. */
bench_cpu_times bench_cpu_times_now(pid_t daemon, double daemon_cpu_s);
bench_load bench_load_between(const bench_cpu_times *before, const bench_cpu_times *after);
