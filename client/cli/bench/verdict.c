/* verdict.c: the closing words: a busy machine, what holds frames up, whether to use smp and why, and whether
 * the client must pipeline. */
#include "output.h"
#include "playback.h"

#include <stdio.h>

static const char *const answers[BENCH_ANSWERS] = {
    [BENCH_ON] = "Use smp",
    [BENCH_OFF] = "Turn smp off",
    [BENCH_EITHER] = "Leave smp as it is",
    [BENCH_UNSURE] = "This run cannot tell whether to use smp",
};

static const char *const reasons[BENCH_REASONS] = {
    [BENCH_WHY_OVERLAP] = "one thread prepares a frame while the other draws the one before",
    [BENCH_WHY_CLIENT] = "the client's own time sets the pace, and smp does not shorten that",
    [BENCH_WHY_TRANSPORT] = "messages and copies take longer than either end, and smp does not shorten those",
    [BENCH_WHY_FRONT] = "the front end takes nearly all of the daemon's time, which leaves little to overlap",
    [BENCH_WHY_BACK] = "drawing takes nearly all of the daemon's time, which leaves little to overlap",
    [BENCH_WHY_CORES] = "both ends have work, but there was no spare core for a second thread",
    [BENCH_WHY_NO_OVERLAP] = "both ends have work, but running them at once did not shorten the frames",
    [BENCH_WHY_NOISE] = "the rounds disagree too much; give it more --seconds, on an idle machine",
    [BENCH_WHY_ROUNDS] = "there were too few rounds to tell a gain from noise; it takes 5",
};

/* Speed-ups of several steps. */
typedef struct {
    size_t count;
    double least, most;
} range;

static void widen(range *r, double speedup)
{
    r->least = r->count ? fmin(r->least, speedup) : speedup;
    r->most = fmax(r->most, speedup);
    r->count++;
}

static void print_range(const char *before, range r, const char *after)
{
    printf("%s%.2fx", before, r.least);
    if (r.count > 1)
        printf(" to %.2fx", r.most);
    fputs(after, stdout);
}

static void warn_if_busy(const bench_outcome *outcomes, size_t count)
{
    const bench_load *worst = NULL;
    size_t busy = 0;
    for (size_t i = 0; i < count; i++) {
        const bench_load *load = &outcomes[i].load;
        busy += load->busy;
        if (load->busy && (!worst || load->others > worst->others))
            worst = load;
    }
    if (!worst)
        return;
    fputs("Warning: the machine was busy", stdout);
    if (count > 1)
        printf(" in %zu of the %zu steps", busy, count);
    printf(". Other work took %s%.0f%% of the time of %u CPU%s", busy > 1 ? "up to " : "",
           100 * worst->others, worst->cpus, worst->cpus == 1 ? "" : "s");
    if (worst->stolen >= 0.01)
        printf(", including %.0f%% of steal time", 100 * worst->stolen);
    puts(".\nThat slows the frames and can hide what smp gains. Run this again when the machine is idle.\n");
}

/* ---- One step ---- */

static void print_one(const bench_outcome *outcome)
{
    const bench_advice *advice = &outcome->advice;
    const bench_summary *s = advice->basis;
    printf("The bottleneck is the %s.\n", bench_bound_names[outcome->summary.bound]);
    printf("%s: %s.\n", answers[advice->smp], reasons[advice->reason]);
    printf("%s, smp runs at %.2fx (%.2f to %.2f), of a possible %.2fx.\n",
           outcome->pipelined ? "With frames in flight" : "In lockstep", s->smp.speedup, s->smp.low,
           s->smp.high, s->ceiling);
}

/* ---- Several ---- */

static void print_bottlenecks(const bench_outcome *outcomes, size_t count)
{
    size_t tally[BENCH_BOUNDS] = { 0 };
    for (size_t i = 0; i < count; i++)
        tally[outcomes[i].summary.bound]++;
    printf("Of these %zu, the bottleneck is ", count);
    for (size_t bound = 0, left = count; bound < BENCH_BOUNDS; left -= tally[bound++]) {
        const char *joint = left == count ? "" : left == tally[bound] ? " and " : ", ";
        if (tally[bound])
            printf("%sthe %s in %s%zu", joint, bench_bound_names[bound], tally[bound] == count ? "all " : "",
                   tally[bound]);
    }
    puts(".");
}

static bench_answer answer_overall(const bench_outcome *outcomes, size_t count)
{
    size_t tally[BENCH_ANSWERS] = { 0 };
    for (size_t i = 0; i < count; i++)
        tally[outcomes[i].advice.smp]++;
    if (tally[BENCH_ON] != tally[BENCH_OFF])
        return tally[BENCH_ON] > tally[BENCH_OFF] ? BENCH_ON : BENCH_OFF;
    return tally[BENCH_UNSURE] > count / 2 ? BENCH_UNSURE : BENCH_EITHER;
}

static void print_many(const bench_outcome *outcomes, size_t count)
{
    static const char *const effects[BENCH_ANSWERS] = { "gains", "loses", "shows no gain", "is in doubt" };
    range groups[BENCH_ANSWERS][BENCH_REASONS] = { 0 };
    for (size_t i = 0; i < count; i++) {
        const bench_advice *advice = &outcomes[i].advice;
        widen(&groups[advice->smp][advice->reason], advice->basis->smp.speedup);
    }
    print_bottlenecks(outcomes, count);
    printf("%s, going by these scenes.\n", answers[answer_overall(outcomes, count)]);
    for (size_t answer = 0; answer < BENCH_ANSWERS; answer++)
        for (size_t reason = 0; reason < BENCH_REASONS; reason++) {
            if (!groups[answer][reason].count)
                continue;
            printf("  It %s in %zu", effects[answer], groups[answer][reason].count);
            print_range(" (", groups[answer][reason], "): ");
            printf("%s.\n", reasons[reason]);
        }
}

/* ---- Either ---- */

static void print_lockstep(const char *before, range speedups)
{
    fputs(before, stdout);
    print_range(": in lockstep, smp runs at ", speedups, ".\n");
}

static void print_pipelining(const bench_outcome *outcomes, size_t count)
{
    range pipelining = { 0 }, needed = { 0 }, needless = { 0 };
    size_t tally[BENCH_ANSWERS] = { 0 };
    for (const bench_outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        if (!outcome->pipelined || outcome->advice.reason == BENCH_WHY_ROUNDS)
            continue;
        tally[outcome->advice.pipeline]++;
        widen(&pipelining, outcome->advice.pipelining.speedup);
        if (outcome->advice.smp == BENCH_ON)
            widen(outcome->advice.must_pipeline ? &needed : &needless, outcome->lockstep->smp.speedup);
    }
    if (!pipelining.count) {
        printf("There were too few %s to tell whether the client must pipeline.\n",
               outcomes->pipelined ? "rounds" : "frames in the recording");
        return;
    }
    if (needed.count && needless.count) {
        puts("Whether the client must pipeline to gain from smp depends on the scene.");
        printf("  It must in %zu", needed.count);
        print_lockstep("", needed);
        printf("  It need not in %zu", needless.count);
        print_lockstep("", needless);
    } else if (needed.count)
        print_lockstep("The client must pipeline to gain from smp", needed);
    else if (needless.count)
        print_lockstep("The client need not pipeline to gain from smp", needless);
    else if (tally[BENCH_ON])
        puts("The client can gain by pipelining, whether or not it uses smp.");
    else if (tally[BENCH_UNSURE] > tally[BENCH_EITHER])
        puts("This run cannot tell whether the client would gain by pipelining.");
    else
        puts("The client need not pipeline: it would gain little or nothing.");
    print_range("Keeping frames in flight gives ", pipelining, " the frame rate of waiting for each one.\n");
}

void bench_print_verdict(const bench_options *options, const bench_outcome *outcomes, size_t count)
{
    putchar('\n');
    warn_if_busy(outcomes, count);
    if (outcomes->scene == &bench_recording && count == bench_scene_steps(&bench_recording)) {
        outcomes += count - 1;
        count = 1;
        printf("This is for %s, which runs as the recorded client did.\n", outcomes->label);
    }
    if (count == 1)
        print_one(outcomes);
    else
        print_many(outcomes, count);
    if (!options->brief)
        print_pipelining(outcomes, count);
}
