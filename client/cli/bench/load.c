#include "load.h"
#include "clock.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUSY_SHARE 0.1
#define ROUNDING_S 0.05 /* the kernel rounds each of a CPU's columns to 0.01 s */

enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COLUMNS };

static void add_cpu(bench_cpu_times *times, char *columns)
{
    const double ticks_a_second = (double)sysconf(_SC_CLK_TCK);
    times->cpus++;
    for (int column = 0; column < COLUMNS; column++) {
        const double seconds = (double)strtoull(columns, &columns, 10) / ticks_a_second;
        times->total_s += seconds;
        if (column == STEAL)
            times->stolen_s += seconds;
        else if (column != IDLE && column != IOWAIT)
            times->working_s += seconds;
    }
}

bench_cpu_times bench_cpu_times_read(FILE *stat, const cpu_set_t *cpus)
{
    bench_cpu_times times = { 0 };
    char line[256], *columns;
    while (fgets(line, sizeof line, stat) && strncmp(line, "cpu", 3) == 0)
        if (isdigit((unsigned char)line[3]) && CPU_ISSET(strtoul(line + 3, &columns, 10), cpus))
            add_cpu(&times, columns);
    return times;
}

bench_cpu_times bench_cpu_times_now(pid_t daemon, double daemon_cpu_s)
{
    cpu_set_t cpus, of_daemon;
    FILE *stat = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? fopen("/proc/stat", "re") : NULL;
    if (!stat)
        return (bench_cpu_times){ 0 };
    if (sched_getaffinity(daemon, sizeof of_daemon, &of_daemon) == 0)
        CPU_OR(&cpus, &cpus, &of_daemon);
    bench_cpu_times times = bench_cpu_times_read(stat, &cpus);
    fclose(stat);
    times.own_s = kiln_clock_ms(CLOCK_PROCESS_CPUTIME_ID) / 1e3 + daemon_cpu_s;
    return times;
}

bench_load bench_load_between(const bench_cpu_times *before, const bench_cpu_times *after)
{
    const double total_s = after->total_s - before->total_s, stolen_s = after->stolen_s - before->stolen_s;
    if (before->cpus != after->cpus || total_s <= 0)
        return (bench_load){ 0 };
    const double others_s =
        stolen_s + fmax(0, after->working_s - before->working_s - (after->own_s - before->own_s));
    return (bench_load){ after->cpus, others_s / total_s, stolen_s / total_s,
                         .busy = others_s > fmax(BUSY_SHARE * total_s, ROUNDING_S * after->cpus) };
}
