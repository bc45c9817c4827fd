#include "accessor.h"

#include "json.h"

#include <stdlib.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* Elements in memory. With no data, they are all zero. */
typedef struct {
    const uint8_t *data;
    size_t stride;
    uint32_t count, components, type;
    float full_scale; /* the stored value that means 1; 0 if values are not normalised */
} layout;

static size_t component_bytes(uint32_t type)
{
    return type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
}

static size_t element_bytes(const layout *l)
{
    return l->components * component_bytes(l->type);
}

static double component_at(const layout *l, size_t element, size_t component)
{
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        uint32_t u32;
        float f32;
    } value;
    const uint8_t *at = l->data + element * l->stride;
    switch (l->type) {
    case BYTE: return memcpy(&value, at + component, 1), value.i8;
    case UNSIGNED_BYTE: return memcpy(&value, at + component, 1), value.u8;
    case SHORT: return memcpy(&value, at + 2 * component, 2), value.i16;
    case UNSIGNED_SHORT: return memcpy(&value, at + 2 * component, 2), value.u16;
    case UNSIGNED_INT: return memcpy(&value, at + 4 * component, 4), value.u32;
    default: return memcpy(&value, at + 4 * component, 4), value.f32;
    }
}

static uint32_t read_type(kiln_gltf *gltf, const json_t *object, bool is_index)
{
    const size_t type =
        kiln_gltf_integer(gltf, kiln_gltf_require(gltf, object, "componentType"), "componentType", 0);
    if (type == UNSIGNED_BYTE || type == UNSIGNED_SHORT || type == UNSIGNED_INT ||
        (!is_index && (type == BYTE || type == SHORT || type == FLOAT)))
        return type;
    kiln_gltf_fail(gltf, object, "componentType", "is %zu, which is not a type of %s", type,
                   is_index ? "index" : "component");
    return UNSIGNED_BYTE;
}

uint32_t kiln_gltf_accessor_count(kiln_gltf *gltf, kiln_gltf_item accessor)
{
    const size_t count = kiln_gltf_integer(gltf, kiln_gltf_require(gltf, accessor.json, "count"), "count", 0);
    if (count <= KILN_MAX_INDICES)
        return count;
    kiln_gltf_fail(gltf, accessor.json, "count", "is %zu; the limit is %d", count, KILN_MAX_INDICES);
    return 0;
}

static layout read_layout(kiln_gltf *gltf, kiln_gltf_item accessor, kiln_gltf_shape shape, bool is_index)
{
    static const char *const names[] = { "SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", NULL };
    static const uint8_t components[] = { 1, 2, 3, 4, 4, 9, 16 };
    static const float full_scales[] = { INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, 0, 0x1p32F, 0 };
    const json_t *json = accessor.json;
    const uint32_t kind = kiln_gltf_choice(gltf, kiln_gltf_require(gltf, json, "type"), "type", names);
    layout l = { .components = components[kind], .type = read_type(gltf, json, is_index) };
    l.count = kiln_gltf_accessor_count(gltf, accessor);
    l.full_scale = kiln_gltf_flag(gltf, json, "normalized") ? full_scales[l.type - BYTE] : 0;
    if (l.components != shape.components && !(shape.may_lack_last && l.components + 1 == shape.components))
        kiln_gltf_fail(gltf, json, "type", "is %s, but its use needs %u components", names[kind],
                       shape.components);
    if (!is_index && l.count > KILN_MAX_VERTICES)
        kiln_gltf_fail(gltf, json, "count", "is %u; the limit is %d", l.count, KILN_MAX_VERTICES);
    if (l.count < shape.least_count)
        kiln_gltf_fail(gltf, json, "count", "is %u, but its use needs %u", l.count, shape.least_count);
    return l;
}

/* Points the layout at the object's bufferView and byteOffset. `counted` is where its count came from. */
static void find_data(kiln_gltf *gltf, const json_t *object, const json_t *counted, layout *l)
{
    const kiln_gltf_item view = kiln_gltf_ref(gltf, object, "bufferView", KILN_GLTF_BUFFER_VIEWS);
    const kiln_bytes bytes = kiln_gltf_view_bytes(gltf, view);
    const size_t offset = kiln_gltf_integer(gltf, object, "byteOffset", 0);
    const size_t stride = kiln_gltf_integer(gltf, view.json, "byteStride", 0);
    l->stride = stride ? stride : element_bytes(l);
    if (!bytes.data || !l->count)
        return;
    if (l->stride < element_bytes(l) || l->stride > UINT32_MAX)
        kiln_gltf_fail(gltf, view.json, "byteStride", "is %zu, for elements of %zu bytes", stride,
                       element_bytes(l));
    else if (offset > bytes.size)
        kiln_gltf_fail(gltf, object, "byteOffset", "is %zu, but bufferViews[%u] has only %zu bytes", offset,
                       view.index, bytes.size);
    else if ((l->count - 1) * l->stride + element_bytes(l) > bytes.size - offset)
        kiln_gltf_fail(gltf, counted, "count", "is %u, which runs past the %zu bytes of bufferViews[%u]",
                       l->count, bytes.size, view.index);
    else
        l->data = bytes.data + offset;
}

static const json_t *sparse_member(kiln_gltf *gltf, const json_t *sparse, const char *key)
{
    const json_t *member = kiln_gltf_object(gltf, kiln_gltf_require(gltf, sparse, key), key);
    return kiln_gltf_require(gltf, member, "bufferView");
}

/* Moves the elements to new memory, which the caller frees, and changes those that the accessor lists. */
static uint8_t *apply_sparse(kiln_gltf *gltf, const json_t *sparse, layout *l)
{
    const json_t *indices = sparse_member(gltf, sparse, "indices");
    const size_t count = kiln_gltf_integer(gltf, kiln_gltf_require(gltf, sparse, "count"), "count", 0);
    if (count > l->count)
        kiln_gltf_fail(gltf, sparse, "count", "is %zu, but the accessor has %u elements", count, l->count);
    layout places = { .count = count, .components = 1, .type = read_type(gltf, indices, true) };
    layout values = { .count = count, .components = l->components, .type = l->type };
    find_data(gltf, indices, sparse, &places);
    find_data(gltf, sparse_member(gltf, sparse, "values"), sparse, &values);

    const size_t bytes = element_bytes(l);
    uint8_t *data = kiln_builder_scratch(gltf->builder, l->count, bytes);
    for (size_t i = 0; data && l->data && i < l->count; i++)
        memcpy(data + i * bytes, l->data + i * l->stride, bytes);
    for (size_t i = 0; data && places.data && values.data && i < count; i++) {
        const size_t place = (size_t)component_at(&places, i, 0);
        if (place < l->count)
            memcpy(data + place * bytes, values.data + i * values.stride, bytes);
        else
            kiln_gltf_fail(gltf, sparse, "indices", "holds %zu, but the accessor has %u elements", place,
                           l->count);
    }
    l->data = data;
    l->stride = bytes;
    return data;
}

static void scale_and_pad(const layout *l, float *values, size_t count, size_t width)
{
    for (size_t i = 0; l->full_scale != 0 && i < count * width; i++)
        values[i] = glm_max(values[i] / l->full_scale, -1);
    for (size_t i = 0; l->components < width && i < count; i++)
        values[i * width + width - 1] = 1;
}

static void convert_to_floats(const layout *l, float *out, size_t width)
{
    for (size_t i = 0; l->data && i < l->count; i++)
        for (size_t c = 0; c < l->components; c++)
            out[i * width + c] = (float)component_at(l, i, c);
    scale_and_pad(l, out, l->count, width);
}

static void convert_to_indices(const layout *l, uint32_t *out)
{
    for (size_t i = 0; l->data && i < l->count; i++)
        out[i] = (uint32_t)component_at(l, i, 0);
}

/* The elements as `width` components of a 4-byte type. */
static const void *unpack(kiln_gltf *gltf, const json_t *json, layout l, uint32_t type, size_t width)
{
    find_data(gltf, json, json, &l);
    const json_t *sparse = kiln_gltf_object(gltf, json, "sparse");
    if (!kiln_gltf_ok(gltf))
        return NULL;
    if (l.data && !sparse && l.type == type && l.components == width && l.stride == 4 * width &&
        (uintptr_t)l.data % 4 == 0)
        return l.data;
    uint8_t *scratch = sparse ? apply_sparse(gltf, sparse, &l) : NULL;
    void *out = kiln_builder_alloc(gltf->builder, l.count, 4 * width);
    if (out && type == FLOAT)
        convert_to_floats(&l, out, width);
    else if (out)
        convert_to_indices(&l, out);
    free(scratch);
    return out;
}

const float *kiln_gltf_floats(kiln_gltf *gltf, kiln_gltf_item accessor, kiln_gltf_shape shape)
{
    if (!accessor.json)
        return NULL;
    const layout l = read_layout(gltf, accessor, shape, false);
    if (accessor.made->floats.components != shape.components) {
        accessor.made->floats.values = unpack(gltf, accessor.json, l, FLOAT, shape.components);
        accessor.made->floats.components = shape.components;
    }
    return kiln_gltf_ok(gltf) ? accessor.made->floats.values : NULL;
}

const uint32_t *kiln_gltf_indices(kiln_gltf *gltf, kiln_gltf_item accessor)
{
    if (!accessor.json)
        return NULL;
    const layout l = read_layout(gltf, accessor, (kiln_gltf_shape){ .components = 1 }, true);
    return unpack(gltf, accessor.json, l, UNSIGNED_INT, 1);
}

void kiln_gltf_normalize(kiln_gltf *gltf, kiln_gltf_item accessor, float *values, size_t count,
                         kiln_gltf_shape shape)
{
    const layout l = read_layout(gltf, accessor, shape, false);
    scale_and_pad(&l, values, count, shape.components);
}
