/* verdict.c: the closing sentence: what holds frames up, and whether smp's gain is more than noise. */
#include "output.h"

#include <stdio.h>

static void print_one(const bench_summary *summary)
{
    static const char *const remarks[] = {
        [BENCH_GAIN] = "a gain above the noise",
        [BENCH_NOISE] = "which is within the noise",
        [BENCH_LOSS] = "a loss above the noise",
        [BENCH_UNKNOWN] = "but there were too few rounds to tell that from noise",
    };
    printf("The bottleneck is the %s; smp runs at %.2fx, %s.\n", bench_bound_names[summary->bound],
           summary->speedup, remarks[summary->verdict]);
}

/* Lists the phrases that apply to any outcome: "A in 3, B in 2 and C in 1". */
static void print_tally(const char *lead, const char *const *phrases, const size_t *tally, size_t kinds,
                        size_t total)
{
    for (size_t kind = 0, left = total; kind < kinds; kind++) {
        if (!tally[kind])
            continue;
        const char *joint = left == total ? "" : left == tally[kind] ? " and " : ", ";
        printf("%s%s%s in %s%zu", joint, lead, phrases[kind], tally[kind] == total ? "all " : "",
               tally[kind]);
        left -= tally[kind];
    }
}

static void print_many(const bench_outcome *outcomes, size_t count)
{
    static const char *const remarks[] = {
        [BENCH_GAIN] = "above the noise",
        [BENCH_NOISE] = "within the noise",
        [BENCH_LOSS] = "a loss above the noise",
        [BENCH_UNKNOWN] = "from too few rounds to tell from noise",
    };
    size_t bounds[BENCH_BOUNDS] = { 0 }, verdicts[BENCH_VERDICTS] = { 0 };
    for (size_t i = 0; i < count; i++) {
        bounds[outcomes[i].summary.bound]++;
        verdicts[outcomes[i].summary.verdict]++;
    }
    printf("Of these %zu, the bottleneck is ", count);
    print_tally("the ", bench_bound_names, bounds, BENCH_BOUNDS, count);
    printf(";\nsmp's gain is ");
    print_tally("", remarks, verdicts, BENCH_VERDICTS, count);
    puts(".");
}

void bench_print_verdict(const bench_outcome *outcomes, size_t count)
{
    putchar('\n');
    if (count == 1)
        print_one(&outcomes->summary);
    else
        print_many(outcomes, count);
}
