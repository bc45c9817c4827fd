#include "limit.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_UNPACKED_MIB = 8192 };
/* What jansson 2.14 allocates, with malloc's overhead. A member is its key and its place in the table. */
enum { OBJECT_BYTES = 224, ARRAY_BYTES = 128, MEMBER_BYTES = 96, VALUE_BYTES = 48 };

/* clang-format off */
#define LIMIT(member) { #member, offsetof(kiln_limits, member), KILN_FIELD_UINT, .max = UINT32_MAX }
const kiln_layout kiln_limits_layout = { "limits", sizeof(kiln_limits), (const kiln_field[]){
    LIMIT(message_mib), LIMIT(nesting), LIMIT(side), LIMIT(pixels), LIMIT(entities), LIMIT(clients),
    LIMIT(client_memory_mib), LIMIT(memory_mib), LIMIT(still_side), { 0 } } };
/* clang-format on */

kiln_status kiln_limit_message(const kiln_limits *limits, uint64_t bytes, kiln_error *err)
{
    if (kiln_mib_up(bytes) > limits->message_mib)
        return kiln_fail(err, KILN_ERR_LIMIT, "the message has %llu MiB, and limit.message_mib is %u",
                         kiln_mib_up(bytes), limits->message_mib);
    return KILN_OK;
}

kiln_status kiln_limit_image(const kiln_limits *limits, uint32_t width, uint32_t height, kiln_error *err)
{
    if (width > limits->side || height > limits->side)
        return kiln_fail(err, KILN_ERR_LIMIT, "the size is %ux%u, and limit.side on this device is %u", width,
                         height, limits->side);
    if ((uint64_t)width * height > limits->pixels)
        return kiln_fail(err, KILN_ERR_LIMIT, "the size is %ux%u, and limit.pixels is %u", width, height,
                         limits->pixels);
    return KILN_OK;
}

kiln_status kiln_limit_target(const kiln_limits *limits, uint32_t width, uint32_t height, uint32_t flags,
                              kiln_error *err)
{
    kiln_limits own = *limits;
    if (!(flags & (KILN_TARGET_WINDOW | KILN_TARGET_SAMPLED)))
        own.side = KILN_MAX(limits->side, limits->still_side);
    return kiln_limit_image(&own, width, height, err);
}

kiln_status kiln_limit_frame(const kiln_limits *limits, uint64_t entities, uint64_t pixels, kiln_error *err)
{
    if (entities > limits->entities)
        return kiln_fail(err, KILN_ERR_LIMIT,
                         "the frame has %" PRIu64 " entities or parts of them, and limit.entities is %u",
                         entities, limits->entities);
    if (pixels > limits->pixels)
        return kiln_fail(err, KILN_ERR_LIMIT,
                         "the frame's views have %" PRIu64 " pixels in all, and limit.pixels is %u", pixels,
                         limits->pixels);
    return KILN_OK;
}

/* From its opening quote to its closing one. */
static size_t skip_string(const char *bytes, size_t at, size_t size)
{
    for (at++; at < size && bytes[at] != '"'; at++)
        at += bytes[at] == '\\';
    return at;
}

kiln_json_extent kiln_json_measure(kiln_blob text)
{
    const char *bytes = text.data;
    size_t depth = 0, deepest = 0, weight = text.size;
    for (size_t at = 0; at < text.size; at++)
        switch (bytes[at]) {
        case '"': at = skip_string(bytes, at, text.size); break;
        case ':': weight += MEMBER_BYTES; break;
        case ',': weight += VALUE_BYTES; break;
        case '{':
        case '[':
            weight += bytes[at] == '{' ? OBJECT_BYTES : ARRAY_BYTES;
            depth++;
            deepest = KILN_MAX(deepest, depth);
            break;
        case '}':
        case ']': depth -= depth > 0; break;
        default: break;
        }
    return (kiln_json_extent){ deepest, weight };
}

kiln_status kiln_limit_unpacked(uint64_t bytes, kiln_error *err)
{
    const char *given = getenv("KILN_UNPACKED_MIB");
    char *end = NULL;
    const long long most = given && *given ? strtoll(given, &end, 10) : USUAL_UNPACKED_MIB;
    if (most < 1 || (end && *end))
        return kiln_fail(err, KILN_ERR_INVALID, "KILN_UNPACKED_MIB is \"%.40s\"; use a whole number from 1",
                         given);
    if (kiln_mib_up(bytes) > (unsigned long long)most)
        return kiln_fail(err, KILN_ERR_LIMIT, "it needs %llu MiB or more, and KILN_UNPACKED_MIB is %lld",
                         kiln_mib_up(bytes), most);
    return KILN_OK;
}
