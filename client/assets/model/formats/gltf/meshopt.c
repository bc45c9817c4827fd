/* meshopt.c: buffer views under EXT_meshopt_compression and KHR_meshopt_compression. */
#include "json.h"

#include <meshoptimizer.h>

enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES };
enum { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL, FILTER_COLOR };
enum { MAX_STRIDE = 256, VERTEX_CODEC_1 = 0xA1 };
/* The codec's best is 16 bytes in 2 bits, so a count past this cannot be true. */
enum { MAX_RATIO = 64 };

typedef struct {
    kiln_bytes source;
    size_t count, stride;
    uint32_t mode, filter;
} stream;

/* meshoptimizer asserts these. */
static bool has_valid_stride(const stream *s)
{
    if (s->mode != MODE_ATTRIBUTES)
        return s->stride == 2 || s->stride == 4;
    if (s->filter == FILTER_QUATERNION)
        return s->stride == 8;
    if (s->filter == FILTER_OCTAHEDRAL)
        return s->stride == 4 || s->stride == 8;
    return s->stride && s->stride % 4 == 0 && s->stride <= MAX_STRIDE;
}

static stream read_stream(kiln_gltf *gltf, const json_t *json)
{
    static const char *const modes[] = { "ATTRIBUTES", "TRIANGLES", "INDICES", NULL };
    static const char *const filters[] = { "NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL };
    stream s = { .source = kiln_gltf_buffer_range(gltf, json) };
    s.count = kiln_gltf_integer(gltf, kiln_gltf_require(gltf, json, "count"), "count", 0);
    s.stride = kiln_gltf_integer(gltf, json, "byteStride", 0);
    s.mode = kiln_gltf_choice(gltf, kiln_gltf_require(gltf, json, "mode"), "mode", modes);
    s.filter = s.mode == MODE_ATTRIBUTES ? kiln_gltf_choice(gltf, json, "filter", filters) : FILTER_NONE;
    if (!has_valid_stride(&s))
        kiln_gltf_fail(gltf, json, "byteStride", "is %zu, which its mode and filter do not allow", s.stride);
    if (s.mode == MODE_TRIANGLES && s.count % 3)
        kiln_gltf_fail(gltf, json, "count", "is %zu, which is not a whole number of triangles", s.count);
    return s;
}

static bool needs_newer_library(const stream *s)
{
    return s->filter == FILTER_COLOR ||
           (s->mode == MODE_ATTRIBUTES && s->source.size && s->source.data[0] == VERTEX_CODEC_1);
}

static bool decode(const stream *s, void *out)
{
    static int (*const codecs[])(void *, size_t, size_t, const unsigned char *,
                                 size_t) = { meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                             meshopt_decodeIndexSequence };
    static void (*const filters[])(void *, size_t, size_t) = { NULL, meshopt_decodeFilterOct,
                                                               meshopt_decodeFilterQuat,
                                                               meshopt_decodeFilterExp };
    if (codecs[s->mode](out, s->count, s->stride, s->source.data, s->source.size) != 0)
        return false;
    if (filters[s->filter])
        filters[s->filter](out, s->count, s->stride);
    return true;
}

static void require_fallback(kiln_gltf *gltf, const json_t *view, const json_t *extension)
{
    const json_t *buffer = kiln_gltf_ref(gltf, view, "buffer", KILN_GLTF_BUFFERS).json;
    if (!buffer || json_object_get(buffer, "uri"))
        return;
    kiln_builder_fail(gltf->builder, KILN_ERR_UNSUPPORTED,
                      "Kiln lacks vertex codec 1 and the COLOR filter; export with EXT_meshopt_compression");
    kiln_gltf_prefix_error(gltf, extension);
}

kiln_bytes kiln_gltf_meshopt_decode(kiln_gltf *gltf, const json_t *view)
{
    const json_t *json = kiln_gltf_extension(gltf, view, "EXT_meshopt_compression");
    if (!json)
        json = kiln_gltf_extension(gltf, view, "KHR_meshopt_compression");
    if (!json)
        return (kiln_bytes){ 0 };
    const stream s = read_stream(gltf, json);
    if (!kiln_gltf_ok(gltf))
        return (kiln_bytes){ 0 };
    if (needs_newer_library(&s)) {
        require_fallback(gltf, view, json);
        return (kiln_bytes){ 0 };
    }
    if (s.count * s.stride / MAX_RATIO > s.source.size)
        kiln_gltf_fail(gltf, json, "count", "is %zu, which %zu bytes cannot hold", s.count, s.source.size);
    uint8_t *data = kiln_builder_alloc(gltf->builder, s.count, s.stride);
    if (data && decode(&s, data))
        return (kiln_bytes){ data, s.count * s.stride };
    kiln_gltf_fail(gltf, json, NULL, "has compressed data that is broken");
    return (kiln_bytes){ 0 };
}
