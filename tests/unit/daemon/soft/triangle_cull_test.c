#include "testing.h"
#include "triangle_cull.h"

enum { TRIANGLES = 4004, VERTICES = 3 * TRIANGLES, PADDED = VERTICES + 3 * KILN_LANES, SIDE = 32 };

/* Positions are already places on the grid. A z above 1 is behind the near plane. */
typedef struct {
    kiln_position_pack packs[PADDED / KILN_LANES];
    uint32_t indices[PADDED];
    mesh_resource mesh;
    float screen[2 * PADDED];
    uint32_t kept[TRIANGLES + KILN_LANES];
} scatter;

static scatter *scatter_triangles(double most_z)
{
    rng d = { { 4, 5, 6 } };
    scatter *s = test_calloc(1, sizeof *s);
    double x = 0, y = 0, reach = 0;
    for (uint32_t i = 0; i < VERTICES; i++) {
        if (i % 3 == 0) {
            x = random_between(&d, -3, SIDE + 3);
            y = random_between(&d, -3, SIDE + 3);
            reach = exp2(random_between(&d, -3, 2));
        }
        kiln_position_pack *pack = &s->packs[i / KILN_LANES];
        pack->x[i % KILN_LANES] = (float)(x + random_between(&d, -reach, reach));
        pack->y[i % KILN_LANES] = (float)(y + random_between(&d, -reach, reach));
        pack->z[i % KILN_LANES] = (float)random_between(&d, 0, most_z);
        s->indices[i] = i;
    }
    s->mesh =
        (mesh_resource){ .index_count = VERTICES,
                         .indices.items = s->indices,
                         .packs = { .items = s->packs, .count = (VERTICES + KILN_LANES - 1) / KILN_LANES } };
    return s;
}

static uint32_t run(kiln_triangle_cull *cull, scatter *s, float facing)
{
    kiln_triangle_cull_plan cull_plan = { s->mesh.packs.items, AFFINE_IDENTITY,         AFFINE_IDENTITY,
                                          .slack = 1.0F / 400, .last_column = SIDE - 1, .last_row = SIDE - 1,
                                          .facing = facing,    .on_grid = true };
    cull_plan.to_grid.origin[3] = 1;
    cull_plan.indices = s->mesh.indices.items;
    cull_plan.triangles = s->mesh.index_count / 3;
    f4 covered = (f4){ 0 } + FLT_MAX;
    return cull(&cull_plan, &s->mesh, s->screen, s->kept, &covered);
}

/* As a driver decides it: with vertices snapped to 1/256, and exact arithmetic from there. */
static bool covers_a_sample(const scatter *s, uint32_t triangle, float facing)
{
    long x[3], y[3];
    for (uint32_t c = 0; c < 3; c++) {
        const uint32_t i = 3 * triangle + c;
        x[c] = lroundf(256 * s->packs[i / KILN_LANES].x[i % KILN_LANES]);
        y[c] = lroundf(256 * s->packs[i / KILN_LANES].y[i % KILN_LANES]);
    }
    const long area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    for (long sample = 0; area && (float)area * facing >= 0 && sample < SIDE * SIDE; sample++) {
        const long px = sample % SIDE * 256, py = sample / SIDE * 256;
        bool inside = true;
        for (int a = 0, b = 2; a < 3; b = a++)
            inside = inside && ((x[b] - px) * (y[a] - py) - (x[a] - px) * (y[b] - py)) * area >= 0;
        if (inside)
            return true;
    }
    return false;
}

TEST(every_triangle_that_covers_a_sample_is_kept_and_most_others_are_not)
{
    scatter *s = scatter_triangles(1);
    for (int facing = -1; facing <= 1; facing++) {
        const uint32_t count = run(kiln_triangle_cull_plain, s, (float)facing);
        uint32_t next = 0, needed = 0;
        for (uint32_t triangle = 0; triangle < TRIANGLES; triangle++) {
            const bool kept = next < count && s->kept[next] == triangle,
                       covers = covers_a_sample(s, triangle, (float)facing);
            assert_true(kept || !covers);
            next += kept;
            needed += covers;
        }
        assert_int_equal(next, count);
        assert_true(needed > TRIANGLES / 20 && count - needed < (TRIANGLES - needed) / 4);
    }
    test_free(s);
}

TEST(avx2_keeps_the_same_triangles_as_the_plain_code)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        scatter *plain = scatter_triangles(1.3), *wide = scatter_triangles(1.3);
        const uint32_t count = run(kiln_triangle_cull_plain, plain, -1);
        assert_int_equal(run(kiln_triangle_cull_avx2, wide, -1), count);
        assert_memory_equal(plain->kept, wide->kept, count * sizeof *plain->kept);
        test_free(plain);
        test_free(wide);
        return;
    }
#endif
    skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_triangle_that_covers_a_sample_is_kept_and_most_others_are_not),
        cmocka_unit_test(avx2_keeps_the_same_triangles_as_the_plain_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
