/* kiln_look_at. */
#include "testing.h"

#include <kiln/kiln.h>

static double dot(const float *a, const float *b)
{
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2];
}

static void assert_near(double actual, double expected)
{
    if (!(fabs(actual - expected) < 1e-4))
        fail_test("%g is not %g", actual, expected);
}

/* A rotation, with no mirroring, that stands at the eye and faces the target. */
static void assert_looks_at(const float m[16], const float eye[3], const float target[3])
{
    const float *x = m, *y = m + 4, *z = m + 8;
    const float away[3] = { eye[0] - target[0], eye[1] - target[1], eye[2] - target[2] };
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++)
            assert_near(dot(m + 4 * i, m + 4 * j), i == j);
        assert_near(x[(i + 1) % 3] * y[(i + 2) % 3] - x[(i + 2) % 3] * y[(i + 1) % 3], z[i]);
        assert_true(m[12 + i] == eye[i] && m[4 * i + 3] == 0);
    }
    assert_true(m[15] == 1);
    if (dot(away, away) > 0)
        assert_near(dot(z, away) / sqrt(dot(away, away)), 1);
}

static void random_vector(rng *d, float out[3], double size)
{
    for (int i = 0; i < 3; i++)
        out[i] = (float)random_between(d, -size, size);
}

TEST(the_camera_faces_its_target_upright_at_any_scale)
{
    rng d = { { 1 } };
    for (int round = 0; round < 2000; round++) {
        const double size = pow(10, random_between(&d, -20, 20));
        float eye[3], target[3], up[3], m[16];
        random_vector(&d, eye, size);
        random_vector(&d, target, size);
        random_vector(&d, up, 5);
        kiln_look_at(m, eye, target, up);
        assert_looks_at(m, eye, target);
        assert_near(dot(m, up), 0);
        assert_true(dot(m + 4, up) > 0);
    }
}

TEST(looking_straight_along_up_still_gives_a_rotation)
{
    const float origin[3] = { 0 };
    rng d = { { 2 } };
    for (int round = 0; round < 2000; round++) {
        float up[3], m[16];
        random_vector(&d, up, 2);
        for (int i = 0; round % 2 && i < 3; i++) /* along an axis or a diagonal, or zero */
            up[i] = truncf(up[i]);
        const float far = (float)random_between(&d, -9, 9),
                    eye[3] = { far * up[0], far * up[1], far * up[2] };
        kiln_look_at(m, eye, origin, up);
        assert_looks_at(m, eye, origin);
    }
}

TEST(from_straight_above_or_below_x_stays_on_the_right)
{
    for (int side = -1; side <= 1; side += 2) {
        const float eye[3] = { 1, 5.0F * side, 2 }, target[3] = { 1, 0, 2 };
        float m[16];
        kiln_look_at(m, eye, target, NULL);
        assert_looks_at(m, eye, target);
        assert_near(m[0], 1);
    }
}

TEST(an_eye_on_its_target_looks_down_minus_z)
{
    const float eye[3] = { 1, 2, 3 };
    float m[16];
    kiln_look_at(m, eye, eye, NULL);
    assert_looks_at(m, eye, eye);
    assert_near(m[5], 1);
    assert_near(m[10], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_faces_its_target_upright_at_any_scale),
        cmocka_unit_test(looking_straight_along_up_still_gives_a_rotation),
        cmocka_unit_test(from_straight_above_or_below_x_stays_on_the_right),
        cmocka_unit_test(an_eye_on_its_target_looks_down_minus_z),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
