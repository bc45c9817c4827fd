/* A cgroup's caps, read from trees laid out as the kernel's cgroup-v1 and cgroup-v2 manuals describe. */
#include "machine.h"
#include "testing.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

static char root[32];

static int make_root(void **state __attribute__((unused)))
{
    return !mkdtemp(strcpy(root, "/tmp/kiln-test-XXXXXX"));
}

static int remove_entry(const char *path, const struct stat *info __attribute__((unused)),
                        int kind __attribute__((unused)), struct FTW *place __attribute__((unused)))
{
    return remove(path);
}

static int remove_root(void **state __attribute__((unused)))
{
    return nftw(root, remove_entry, 8, FTW_DEPTH);
}

static void put(const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "we");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

TEST(with_no_cgroup_or_no_quota_there_is_no_cap)
{
    assert_true(isinf(kiln_cgroup_cpus(root)) && isinf(kiln_cgroup_memory_bytes(root)));
    put("proc/self/cgroup", "2:cpu:/\n0::/\n");
    put("sys/fs/cgroup/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/memory.max", "max\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_true(isinf(kiln_cgroup_cpus(root)) && isinf(kiln_cgroup_memory_bytes(root)));
}

TEST(the_least_cap_of_a_group_and_its_ancestors_counts)
{
    put("proc/self/cgroup", "0::/jobs/ci:7/step\n");
    put("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
    put("sys/fs/cgroup/jobs/ci:7/step/cpu.max", "400000 50000\n");
    put("sys/fs/cgroup/jobs/memory.max", "8589934592\n");
    put("sys/fs/cgroup/jobs/ci:7/memory.max", "536870912\n");
    put("sys/fs/cgroup/other/cpu.max", "1000 100000\n");
    assert_true(kiln_cgroup_cpus(root) == 2.5);
    assert_true(kiln_cgroup_memory_bytes(root) == 512 << 20);
}

TEST(a_version_1_container_sees_its_own_group_at_the_top)
{
    put("proc/self/cgroup", "5:cpuset:/docker/ab\n4:memory:/docker/ab\n3:cpuacct,cpu:/docker/ab\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824\n");
    assert_true(kiln_cgroup_cpus(root) == 1.5);
    assert_true(kiln_cgroup_memory_bytes(root) == 1 << 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(with_no_cgroup_or_no_quota_there_is_no_cap, make_root, remove_root),
        cmocka_unit_test_setup_teardown(the_least_cap_of_a_group_and_its_ancestors_counts, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(a_version_1_container_sees_its_own_group_at_the_top, make_root,
                                        remove_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
