#include "face.h"

uint32_t *kiln_face_start(kiln_builder *builder, kiln_face *face, size_t corners)
{
    if (corners > KILN_POLYGON_MAX_CORNERS)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "a face has %zu corners; the limit is %d", corners,
                          KILN_POLYGON_MAX_CORNERS);
    face->vertices.count = face->places.count = 0;
    return kiln_builder_append(builder, &face->vertices, NULL, corners);
}

void kiln_face_triangulate(kiln_builder *builder, kiln_face *face, const float *positions)
{
    const size_t count = face->vertices.count;
    uint32_t *places = count < 3 ? NULL : kiln_builder_append(builder, &face->places, NULL, 3 * (count - 2));
    if (places && !kiln_polygon_triangulate(positions, face->vertices.items, count, face->fan, places))
        kiln_builder_fail_memory(builder);
}

void kiln_face_finish(kiln_face *face)
{
    kiln_array_finish(&face->vertices);
    kiln_array_finish(&face->places);
}
