/* The load on a machine, from made-up text in the format that proc(5) gives for /proc/stat. */
#include "bench/load.h"
#include "testing.h"

#include <unistd.h>

/* In seconds, for each of CPUs 0 and 12. */
typedef struct {
    double user, nice, system, idle, iowait, irq, softirq, steal, guest;
} spent;

/* The load on those two while they spend that time. CPU 1 is always hard at work, but is not ours. */
static bench_load load_of(spent each, double own_s)
{
    cpu_set_t ours;
    CPU_ZERO(&ours);
    CPU_SET(0, &ours);
    CPU_SET(12, &ours);
    bench_cpu_times times[2];
    for (int after = 0; after < 2; after++) {
        const double columns[] = { each.user, each.nice,    each.system, each.idle,  each.iowait,
                                   each.irq,  each.softirq, each.steal,  each.guest, 0 };
        char row[200] = "", text[1000];
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
            snprintf(row + strlen(row), sizeof row - strlen(row), " %.0f",
                     5e9 + after * columns[i] * (double)sysconf(_SC_CLK_TCK));
        snprintf(text, sizeof text, "cpu %s\ncpu0%s\ncpu1 %d 0 0 0 0 0 0 0 0 0\ncpu12%s\nintr 12 7\n", row,
                 row, after * 1000, row);
        FILE *stat = fmemopen(text, strlen(text), "r");
        times[after] = bench_cpu_times_read(stat, &ours);
        times[after].own_s = 3 + after * own_s;
        fclose(stat);
    }
    return bench_load_between(&times[0], &times[1]);
}

TEST(our_own_work_and_other_cpus_do_not_make_a_machine_busy)
{
    const bench_load load = load_of((spent){ .user = 7, .system = 1, .idle = 1, .iowait = 1 }, 15.5);
    assert_int_equal(load.cpus, 2);
    assert_float_equal(load.others, (0.5 / 20), 1e-6);
    assert_false(load.busy);
}

/* The kernel counts a guest's time in `user` as well. */
TEST(other_processes_do_whatever_their_priority)
{
    const bench_load load =
        load_of((spent){ .user = 4, .nice = 3, .irq = 1, .softirq = 1, .idle = 1, .guest = 2 }, 8);
    assert_float_equal(load.others, 0.5, 1e-6);
    assert_true(load.busy);
}

TEST(steal_time_does_too)
{
    const bench_load load = load_of((spent){ .user = 8, .steal = 2 }, 17);
    assert_float_equal(load.others, 0.2, 1e-6);
    assert_float_equal(load.stolen, 0.2, 1e-6);
    assert_true(load.busy);
}

TEST(a_few_ticks_prove_nothing)
{
    assert_false(load_of((spent){ .user = 0.02 }, 0.01).busy);
    assert_int_equal(load_of((spent){ 0 }, 5).cpus, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_own_work_and_other_cpus_do_not_make_a_machine_busy),
        cmocka_unit_test(other_processes_do_whatever_their_priority),
        cmocka_unit_test(steal_time_does_too),
        cmocka_unit_test(a_few_ticks_prove_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
