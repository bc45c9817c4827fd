/* archives_test.c: archives in a program that has threads, forks, and a PhysicsFS of its own. */
#include "testing.h"

#include <kiln/assets.h>
#include <physfs.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 100 };

static const char *const paks[THREADS] = { "paks/0.pak", "paks/1.pak", "paks/2.pak", "paks/3.pak" };
static char folder[] = P_tmpdir "/kiln-archives-XXXXXX";

/* Its one file, point.ply, has a point at this x. */
static void save_pak(const char *path, int x)
{
    char text[128];
    const int32_t size = snprintf(text, sizeof text,
                                  "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float "
                                  "y\nproperty float z\nend_header\n%d 0 0\n",
                                  x);
    const struct {
        char magic[4];
        int32_t directory_at, directory_bytes;
        char name[56];
        int32_t at, size;
    } front = { { 'P', 'A', 'C', 'K' }, 12, 64, "point.ply", sizeof front, size };
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fwrite(&front, sizeof front, 1, file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static kiln_asset *read_point(const char *mount)
{
    kiln_asset *asset = NULL;
    kiln_asset_read(
        KILN_DESC(kiln_asset_desc, .path = "point.ply", .mounts = &mount, .mount_count = mount != NULL),
        &asset, NULL);
    return asset;
}

/* -1 if there is no point. */
static int read_x(const char *mount)
{
    kiln_asset *asset = read_point(mount);
    const int x = asset ? (int)kiln_asset_get_info(asset)->max[0] : -1;
    kiln_asset_destroy(asset);
    return x;
}

TEST(one_assets_mounts_are_not_anothers)
{
    kiln_asset *held = read_point(paks[1]);
    assert_non_null(held);
    assert_int_equal(read_x(paks[2]), 2);
    assert_int_equal(read_x(NULL), -1);
    kiln_asset_destroy(held);
}

TEST(an_archive_that_is_saved_again_is_read_again)
{
    save_pak("paks/changing.pak", 7);
    kiln_asset *held = read_point("paks/changing.pak");
    save_pak("paks/changing.pak", 1234);
    assert_int_equal(read_x("paks/changing.pak"), 1234);
    kiln_asset_destroy(held);
    unlink("paks/changing.pak");
}

TEST(the_programs_own_physicsfs_is_left_alone)
{
    kiln_asset *held = read_point(paks[1]);
    assert_false(PHYSFS_isInit());
    assert_true(PHYSFS_init(NULL));
    assert_false(PHYSFS_exists("point.ply"));
    assert_true(PHYSFS_mount(paks[3], NULL, 0));
    assert_int_equal(read_x(paks[2]), 2);
    kiln_asset_destroy(held);
    assert_string_equal(PHYSFS_getRealDir("point.ply"), paks[3]);

    held = read_point(paks[1]);
    assert_true(PHYSFS_deinit());
    assert_int_equal(read_x(paks[1]), 1);
    kiln_asset_destroy(held);
}

static atomic_int wrong_reads;

static void *read_in_turn(void *unused)
{
    for (int i = 0; i < ROUNDS; i++)
        wrong_reads += read_x(paks[i % THREADS]) != i % THREADS;
    return unused;
}

TEST(threads_and_forked_children_read_at_once)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, read_in_turn, NULL), 0);
    for (int i = 0; i < 5 * THREADS; i++) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(60); /* a lock that was taken at the fork would never be dropped */
            _exit(read_x(paks[i % THREADS]) != i % THREADS);
        }
        int status = -1;
        waitpid(child, &status, 0);
        wrong_reads += status != 0;
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(wrong_reads, 0);
}

static int make_folder(void **state __attribute__((unused)))
{
    if (!mkdtemp(folder) || chdir(folder) != 0 || mkdir("paks", S_IRWXU) != 0)
        return -1;
    for (int i = 0; i < THREADS; i++)
        save_pak(paks[i], i);
    return 0;
}

static int remove_folder(void **state __attribute__((unused)))
{
    for (int i = 0; i < THREADS; i++)
        unlink(paks[i]);
    return rmdir("paks") || rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_assets_mounts_are_not_anothers),
        cmocka_unit_test(an_archive_that_is_saved_again_is_read_again),
        cmocka_unit_test(the_programs_own_physicsfs_is_left_alone),
        cmocka_unit_test(threads_and_forked_children_read_at_once),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
