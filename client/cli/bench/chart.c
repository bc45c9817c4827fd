/* chart.c: the sweep, as a bar a step. The scale runs from no gain to the most that two threads allow. */
#include "output.h"

#include <stdio.h>

enum { WIDTH = 50 };

static int column_of(double speedup)
{
    return (int)lround(WIDTH * fmax(0, fmin(1, speedup - 1)));
}

static void print_bar(const bench_outcome *outcome)
{
    const bench_summary *s = &outcome->summary;
    const int gained = column_of(s->smp.speedup), possible = column_of(s->ceiling);
    printf("%8u  ", outcome->entities);
    for (int column = 0; column <= WIDTH; column++)
        putchar(column == possible ? '|' : column < gained ? '#' : column < possible ? '.' : ' ');
    printf("  %.2fx of %.2fx  %s\n", s->smp.speedup, s->ceiling, bench_bound_names[s->bound]);
}

void bench_print_chart(const bench_outcome *outcomes, size_t count)
{
    for (const bench_outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        if (outcome->scene != &bench_sweep)
            continue;
        if (outcome == outcomes || outcome[-1].scene != &bench_sweep)
            printf("\nsweep: speed-up (#) against ceiling (|)\nentities  %-*s%-*s2x\n", WIDTH / 2, "1x",
                   WIDTH / 2, "1.5x");
        print_bar(outcome);
    }
}
