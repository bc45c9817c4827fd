#include "wire.h"

#include <string.h>

kiln_status kiln_header_read(kiln_blob bytes, kiln_header *out, kiln_error *err)
{
    *out = (kiln_header){ 0 };
    if (bytes.size < sizeof *out)
        return kiln_fail(err, KILN_ERR_PROTOCOL, "the header is cut off: it has %zu bytes of %zu", bytes.size,
                         sizeof *out);
    memcpy(out, bytes.data, sizeof *out);
    if (out->magic != KILN_MAGIC) {
        *out = (kiln_header){ 0 };
        return kiln_fail(err, KILN_ERR_PROTOCOL, "the header does not start with \"KILN\"");
    }
    /* Any version may say hello, which settles the one to speak. */
    if (out->version != KILN_PROTOCOL_VERSION && out->type != KILN_MSG_HELLO)
        return kiln_fail(err, KILN_ERR_PROTOCOL, "the header's version is %u; use %d", out->version,
                         KILN_PROTOCOL_VERSION);
    return KILN_OK;
}
