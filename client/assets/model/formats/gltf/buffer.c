/* buffer.c: the bytes of buffers and buffer views. */
#include "json.h"
#include "locate.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

bool kiln_gltf_is_data_uri(const char *uri)
{
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

kiln_bytes kiln_gltf_decode_data_uri(kiln_gltf *gltf, const char *uri)
{
    const char marker[] = ";base64,";
    const char *text = strstr(uri, marker);
    const size_t room = text ? strlen(text) / 4 * 3 : 0;
    uint8_t *data = text ? kiln_builder_alloc(gltf->builder, room, 1) : NULL;
    const int size = data ? b64_pton(text + strlen(marker), data, room) : -1;
    return size < 0 ? (kiln_bytes){ 0 } : (kiln_bytes){ data, size };
}

static kiln_bytes open_beside(kiln_gltf *gltf, const json_t *buffer, const char *uri)
{
    char *path = kiln_locate_uri(gltf->builder, uri);
    if (!path) {
        kiln_gltf_fail(gltf, buffer, "uri", "is %s, which was not found", uri);
        return (kiln_bytes){ 0 };
    }
    const kiln_file file = kiln_builder_open(gltf->builder, path, &gltf->builder->error);
    kiln_gltf_prefix_error(gltf, buffer);
    free(path);
    return (kiln_bytes){ file.bytes, file.size };
}

static kiln_bytes load_buffer(kiln_gltf *gltf, kiln_gltf_item buffer)
{
    const uint64_t length =
        kiln_gltf_integer(gltf, kiln_gltf_require(gltf, buffer.json, "byteLength"), "byteLength", 0);
    const char *uri = kiln_gltf_string(gltf, buffer.json, "uri", NULL);
    kiln_bytes bytes = gltf->binary_chunk;
    if (!uri && (buffer.index != 0 || !bytes.data))
        kiln_gltf_fail(gltf, buffer.json, "uri", "is missing, and no GLB chunk stands in for it");
    if (uri && kiln_gltf_is_data_uri(uri)) {
        bytes = kiln_gltf_decode_data_uri(gltf, uri);
        if (!bytes.data)
            kiln_gltf_fail(gltf, buffer.json, "uri", "is not valid base64");
    } else if (uri && kiln_gltf_ok(gltf)) {
        bytes = open_beside(gltf, buffer.json, uri);
    }
    if (bytes.size < length)
        kiln_gltf_fail(gltf, buffer.json, "byteLength", "is %zu, but %s has only %zu bytes", (size_t)length,
                       uri && !kiln_gltf_is_data_uri(uri) ? uri : "its data", bytes.size);
    return kiln_gltf_ok(gltf) ? bytes : (kiln_bytes){ 0 };
}

kiln_bytes kiln_gltf_buffer_range(kiln_gltf *gltf, const json_t *object)
{
    kiln_gltf_require(gltf, object, "buffer");
    kiln_gltf_require(gltf, object, "byteLength");
    const size_t offset = kiln_gltf_integer(gltf, object, "byteOffset", 0);
    const size_t length = kiln_gltf_integer(gltf, object, "byteLength", 0);
    const kiln_gltf_item buffer = kiln_gltf_ref(gltf, object, "buffer", KILN_GLTF_BUFFERS);
    if (!buffer.json)
        return (kiln_bytes){ 0 };
    if (!buffer.made->bytes.data)
        buffer.made->bytes = load_buffer(gltf, buffer);
    const kiln_bytes whole = buffer.made->bytes;
    if (offset + length > whole.size)
        kiln_gltf_fail(gltf, object, "byteLength", "is %zu from byte %zu, but buffers[%u] has only %zu bytes",
                       length, offset, buffer.index, whole.size);
    return whole.data && kiln_gltf_ok(gltf) ? (kiln_bytes){ whole.data + offset, length } : (kiln_bytes){ 0 };
}

kiln_bytes kiln_gltf_view_bytes(kiln_gltf *gltf, kiln_gltf_item view)
{
    if (!view.json)
        return (kiln_bytes){ 0 };
    if (!view.made->bytes.data)
        view.made->bytes = kiln_gltf_meshopt_decode(gltf, view.json);
    if (!view.made->bytes.data)
        view.made->bytes = kiln_gltf_buffer_range(gltf, view.json);
    return view.made->bytes;
}
