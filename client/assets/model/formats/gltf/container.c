/* container.c: finds the JSON in a .gltf or a .glb, and parses it. */
#include "gltf.h"
#include "limit.h"

#include <string.h>

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

static uint32_t word_at(kiln_bytes bytes, size_t offset)
{
    uint32_t word;
    memcpy(&word, bytes.data + offset, sizeof word);
    return word;
}

static size_t check_header(kiln_builder *builder, kiln_bytes file)
{
    if (file.size < HEADER_BYTES)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the file is cut off in its GLB header");
    else if (word_at(file, 4) != 2)
        kiln_builder_fail(builder, KILN_ERR_UNSUPPORTED, "this is GLB version %u; only 2 is read",
                          word_at(file, 4));
    else if (word_at(file, 8) > file.size)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the file is cut off: it has %zu bytes of %u", file.size,
                          word_at(file, 8));
    return kiln_builder_ok(builder) ? word_at(file, 8) : 0;
}

static kiln_bytes split_chunks(kiln_gltf *gltf, kiln_bytes file)
{
    const size_t end = check_header(gltf->builder, file);
    kiln_bytes text = { 0 };
    for (size_t at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= end;) {
        const kiln_bytes chunk = { file.data + at + CHUNK_HEADER_BYTES, word_at(file, at) };
        const uint8_t *type = file.data + at + 4;
        if (chunk.size > end - at - CHUNK_HEADER_BYTES)
            kiln_builder_fail(gltf->builder, KILN_ERR_FILE,
                              "the chunk at byte %zu runs past the end of the file", at);
        if (!text.data && memcmp(type, "JSON", 4) == 0)
            text = chunk;
        if (!gltf->binary_chunk.data && memcmp(type, "BIN", 4) == 0)
            gltf->binary_chunk = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    if (!text.data)
        kiln_builder_fail(gltf->builder, KILN_ERR_FILE, "the GLB has no JSON chunk");
    return text;
}

static void parse_text(kiln_gltf *gltf, kiln_bytes bytes)
{
    kiln_file text = kiln_builder_decode_text(gltf->builder, bytes, &gltf->builder->error);
    while (text.size && !text.bytes[text.size - 1]) /* some exporters pad with zeros, not spaces */
        text.size--;

    if (!kiln_builder_has_room(gltf->builder,
                               kiln_json_measure((kiln_blob){ text.bytes, text.size }).tree_bytes, 1))
        return;
    json_error_t problem;
    gltf->root =
        json_loadb((const char *)text.bytes, text.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    if (!gltf->root && json_error_code(&problem) == json_error_invalid_utf8)
        kiln_builder_fail(gltf->builder, KILN_ERR_FILE, "line %d is not UTF-8, as glTF must be",
                          problem.line);
    else if (!gltf->root)
        kiln_builder_fail(gltf->builder, KILN_ERR_FILE, "broken JSON at line %d, column %d: %s", problem.line,
                          problem.column, problem.text);
    else if (!json_is_object(gltf->root))
        kiln_builder_fail(gltf->builder, KILN_ERR_FILE, "the JSON is a list, and glTF is an object");
}

void kiln_gltf_parse(kiln_gltf *gltf, kiln_bytes file)
{
    const kiln_bytes text =
        file.size >= 4 && memcmp(file.data, "glTF", 4) == 0 ? split_chunks(gltf, file) : file;
    if (text.data && kiln_gltf_ok(gltf))
        parse_text(gltf, text);
}
