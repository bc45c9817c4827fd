/* decoders.h: decodes a builder's textures on worker threads, and hands them over in order.
 *
 * Threads: start, take and stop on one thread, which may meanwhile add warnings to the builder and set its
 *          alpha modes.
 * Memory:  the workers keep only a little ahead of the taker, so that few decoded images exist at once. */
#pragma once

#include "decode_texture.h"

typedef struct kiln_decoders kiln_decoders;

kiln_status kiln_decoders_start(const kiln_builder *builder, kiln_decoders **out, kiln_error *err);
/* Frees the texture taken before, and waits for the builder's next. One that no material uses has no pixels.
 */
const kiln_decoded_texture *kiln_decoders_take(kiln_decoders *decoders);
/* Abandons what has not been taken. */
void kiln_decoders_stop(kiln_decoders *decoders);
