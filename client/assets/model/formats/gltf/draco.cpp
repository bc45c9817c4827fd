#include "draco.h"

#include <draco/compression/decode.h>

struct kiln_draco {
    draco::Mesh mesh;
};

kiln_draco *kiln_draco_decode(const void *bytes, size_t size)
{
    try {
        auto decoded = std::make_unique<kiln_draco>();
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(bytes), size);
        const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh);
        return status.ok() ? decoded.release() : nullptr;
    } catch (const std::exception &) { /* a broken count can ask for more memory than there is */
        return nullptr;
    }
}

void kiln_draco_destroy(kiln_draco *draco)
{
    delete draco;
}

uint32_t kiln_draco_vertex_count(const kiln_draco *draco)
{
    return draco->mesh.num_points();
}

size_t kiln_draco_index_count(const kiln_draco *draco)
{
    return size_t{ 3 } * draco->mesh.num_faces();
}

void kiln_draco_copy_indices(const kiln_draco *draco, uint32_t *out)
{
    for (draco::FaceIndex face(0); face < draco->mesh.num_faces(); ++face)
        for (const draco::PointIndex &point : draco->mesh.face(face))
            *out++ = point.value();
}

bool kiln_draco_copy_attribute(kiln_draco *draco, uint32_t id, uint32_t components, float *out)
{
    const int32_t index = draco->mesh.GetAttributeIdByUniqueId(id);
    if (index < 0)
        return false;
    draco::PointAttribute &attribute = *draco->mesh.attribute(index);
    attribute.set_normalized(false);
    for (draco::PointIndex point(0); point < draco->mesh.num_points(); ++point, out += components) {
        const draco::AttributeValueIndex value = attribute.mapped_index(point);
        if (value.value() >= attribute.size() || !attribute.ConvertValue(value, components, out))
            return false;
    }
    return true;
}
