#include "check.h"
#include "format.h"

#include <math.h>
#include <string.h>

static kiln_status check_deformers(const kiln_mesh_shape *shape, kiln_error *err)
{
    static const kiln_mesh_array needs[][2] = {
        { KILN_BONES0, KILN_WEIGHTS0 },         { KILN_WEIGHTS0, KILN_BONES0 },
        { KILN_BONES1, KILN_WEIGHTS1 },         { KILN_WEIGHTS1, KILN_BONES1 },
        { KILN_BONES1, KILN_BONES0 },           { KILN_MORPH_NORMALS, KILN_NORMALS },
        { KILN_MORPH_TANGENTS, KILN_TANGENTS },
    };
    for (size_t i = 0; i < KILN_LENGTH(needs); i++)
        if (shape->arrays >> needs[i][0] & 1 && !(shape->arrays >> needs[i][1] & 1))
            return kiln_fail(err, KILN_ERR_INVALID, "%s are given without %s", kiln_array_names[needs[i][0]],
                             kiln_array_names[needs[i][1]]);
    if (shape->arrays >> KILN_MORPH_POSITIONS && !shape->morph_count)
        return kiln_fail(err, KILN_ERR_INVALID, "morph_count is 0, but the mesh has arrays for morphs");
    if ((uint64_t)shape->morph_count * shape->vertex_count > KILN_MAX_OFFSETS)
        return kiln_fail(err, KILN_ERR_LIMIT, "%u morphs of %u vertices are past the limit of %d offsets",
                         shape->morph_count, shape->vertex_count, KILN_MAX_OFFSETS);
    return KILN_OK;
}

kiln_status kiln_check_mesh_shape(const kiln_mesh_shape *shape, kiln_error *err)
{
    bool indexed = shape->arrays >> KILN_INDICES & 1;
    uint32_t corners = kiln_primitive_corners(shape->primitive);
    uint32_t count = indexed ? shape->index_count : shape->vertex_count;
    if (!(shape->arrays >> KILN_POSITIONS & 1))
        return kiln_fail(err, KILN_ERR_INVALID, "positions are missing; every mesh needs them");
    if (!indexed && shape->index_count)
        return kiln_fail(err, KILN_ERR_INVALID, "index_count is %u, but the mesh has no indices",
                         shape->index_count);
    if (count % corners)
        return kiln_fail(err, KILN_ERR_INVALID, "%s is %u; use a multiple of %u",
                         indexed ? "index_count" : "vertex_count", count, corners);
    return check_deformers(shape, err);
}

kiln_status kiln_check_mesh_resize(const kiln_mesh_shape *shape, kiln_error *err)
{
    return shape->morph_count ? kiln_fail(err, KILN_ERR_INVALID, "a mesh with morphs cannot be resized")
                              : kiln_check_mesh_shape(shape, err);
}

/* The greatest of the words, less the bits outside the mask. It has no branch, so that it runs as SIMD. */
static uint32_t greatest_word(const char *bytes, size_t count, uint32_t mask)
{
    uint32_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        greatest = KILN_MAX(greatest, word & mask);
    }
    return greatest;
}

kiln_status kiln_check_mesh_range(const kiln_mesh_shape *shape, kiln_mesh_array array, uint32_t first,
                                  size_t count, const void *elements, size_t stride, kiln_error *err)
{
    const char *name = kiln_array_names[array];
    const bool indices = array == KILN_INDICES;
    const uint32_t length =
        indices ? shape->index_count : shape->vertex_count * (array > KILN_INDICES ? shape->morph_count : 1);
    const size_t width = kiln_array_width(array);
    if (!(shape->arrays >> array & 1))
        return kiln_fail(err, KILN_ERR_INVALID, "%s are given, but the mesh was created without them", name);
    if (first + count > length)
        return kiln_fail(err, KILN_ERR_INVALID, "%s %u to %zu are given, but the mesh has only %u", name,
                         first, first + count - 1, length);

    if (array == KILN_BONES0 || array == KILN_BONES1)
        return KILN_OK; /* only a model can say how many there are */

    /* A float is finite if its exponent is not all ones. */
    const uint32_t mask = indices ? UINT32_MAX : 0x7f800000, bound = indices ? shape->vertex_count : mask;
    if (stride == width * 4 && greatest_word(elements, count * width, mask) < bound)
        return KILN_OK;
    for (size_t i = 0; i < count; i++) {
        uint32_t word = greatest_word((const char *)elements + i * stride, width, mask);
        if (word >= bound && indices)
            return kiln_fail(err, KILN_ERR_INVALID,
                             "indices[%zu] is %u, out of range: the mesh has %u vertices", first + i, word,
                             shape->vertex_count);
        if (word >= bound)
            return kiln_fail(err, KILN_ERR_INVALID, "%s[%zu] is NaN or infinite; use finite numbers", name,
                             first + i);
    }
    return KILN_OK;
}

kiln_status kiln_check_mesh_write(const kiln_mesh_shape *shape, const kiln_mesh_write *write, kiln_error *err)
{
    for (uint32_t array = 0; array < KILN_MESH_ARRAYS; array++) {
        const kiln_blob blob = write->arrays[array];
        const size_t stride = kiln_array_width(array) * sizeof(float);
        if (blob.size % stride)
            return kiln_fail(err, KILN_ERR_INVALID, "%s is cut off: its %zu bytes are not a multiple of %zu",
                             kiln_array_names[array], blob.size, stride);
        if (blob.size)
            KILN_TRY(kiln_check_mesh_range(shape, array, kiln_write_start(write, array), blob.size / stride,
                                           blob.data, stride, err));
    }
    return KILN_OK;
}

kiln_status kiln_check_texture_write(const kiln_texture_desc *texture, const kiln_texture_write *write,
                                     kiln_error *err)
{
    if ((uint64_t)write->x + write->width > texture->width ||
        (uint64_t)write->y + write->height > texture->height)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "the rectangle of %ux%u at x %u, y %u leaves the %ux%u texture", write->width,
                         write->height, write->x, write->y, texture->width, texture->height);
    size_t bytes = (size_t)write->width * write->height * kiln_pixel_bytes(texture->format);
    if (write->pixels.size != bytes)
        return kiln_fail(err, KILN_ERR_INVALID, "pixels has %zu bytes; %ux%u in this format needs %zu",
                         write->pixels.size, write->width, write->height, bytes);
    return KILN_OK;
}
