/* transform.c: a node's transform, which is the product of its steps. */
#include "collada.h"
#include "vectors.h"

#include <string.h>

kiln_affine kiln_collada_matrix(const double *values)
{
    kiln_affine matrix;
    memcpy(matrix.rows, values, sizeof matrix.rows);
    return matrix;
}

static kiln_affine convert_rotate(const double *values)
{
    return kiln_affine_rotation(values, values[3]);
}

/* An eye, what it looks at along -Z, and up. */
static kiln_affine convert_lookat(const double *values)
{
    const vec3s back =
        glms_vec3_normalize(glms_vec3_sub(kiln_vec3_narrow(values), kiln_vec3_narrow(values + 3)));
    const vec3s right = glms_vec3_crossn(kiln_vec3_narrow(values + 6), back),
                up = glms_vec3_cross(back, right);
    return (kiln_affine){ { { right.x, up.x, back.x, values[0] },
                            { right.y, up.y, back.y, values[1] },
                            { right.z, up.z, back.z, values[2] } } };
}

/* An angle, the axis that leans by it, and the axis that it leans along. */
static kiln_affine convert_skew(const double *values)
{
    const vec3s leaning = glms_vec3_normalize(kiln_vec3_narrow(values + 1)),
                along = glms_vec3_normalize(kiln_vec3_narrow(values + 4));
    kiln_affine skew = KILN_AFFINE_IDENTITY;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            skew.rows[row][column] += tan(values[0] * M_PI / 180) * along.raw[row] * leaning.raw[column];
    return skew;
}

static const struct kind {
    const char *name;
    size_t count;
    kiln_affine (*convert)(const double *values);
} kinds[] = {
    { "matrix", 16, kiln_collada_matrix }, { "translate", 3, kiln_affine_translation },
    { "rotate", 4, convert_rotate },       { "scale", 3, kiln_affine_scaling },
    { "lookat", 9, convert_lookat },       { "skew", 7, convert_skew },
};

static const struct kind *kind_of(const kiln_xml *element)
{
    for (size_t i = 0; i < KILN_LENGTH(kinds); i++)
        if (kiln_xml_is(element, kinds[i].name))
            return &kinds[i];
    return NULL;
}

void kiln_collada_read_steps(kiln_collada *dae, kiln_xml *node)
{
    for (kiln_xml *element = node->children; element; element = element->next) {
        const struct kind *kind = kind_of(element);
        kiln_collada_step *step = kind && *element->text ? KILN_NEW(kiln_collada_step, &dae->arena, 1) : NULL;
        if (!step)
            continue;
        step->convert = kind->convert;
        const size_t count = kiln_collada_numbers(dae->builder, element, step->values, kind->count);
        if (count < kind->count)
            kiln_builder_fail(dae->builder, KILN_ERR_FILE, "<%s> at line %u has %zu numbers, and needs %zu",
                              element->name, element->line, count, kind->count);
        element->made = step;
    }
}

kiln_collada_step *kiln_collada_step_of(const kiln_xml *element)
{
    return kind_of(element) ? element->made : NULL;
}

kiln_affine kiln_collada_transform_at(const kiln_xml *node, double time_s)
{
    kiln_affine product = KILN_AFFINE_IDENTITY;
    for (const kiln_xml *element = node->children; element; element = element->next) {
        const kiln_collada_step *step = kiln_collada_step_of(element);
        if (!step)
            continue;
        double values[KILN_COLLADA_MAX_VALUES];
        for (size_t i = 0; i < KILN_COLLADA_MAX_VALUES; i++)
            values[i] =
                step->curves ? kiln_curve_at(&step->curves[i], time_s, step->values[i]) : step->values[i];
        product = kiln_affine_multiply(product, step->convert(values));
    }
    return product;
}
