/* webp.c: reads WebP, lossy or lossless. */
#include "codec.h"
#include "pixels.h"

#include <string.h>
#include <webp/decode.h>

/* libwebp would not notice that the chunks after the pixels are cut off. */
static bool is_whole(const kiln_encoded *in)
{
    uint32_t riff[2]; /* the tag, and the size of what follows */
    if (in->size < sizeof riff)
        return false;
    memcpy(riff, in->bytes, sizeof riff);
    return in->size - sizeof riff >= riff[1];
}

kiln_status kiln_webp_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    if (!is_whole(in))
        return kiln_fail_truncated(err);
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(in->bytes, in->size, &features) != VP8_STATUS_OK)
        return kiln_fail(err, KILN_ERR_FILE, "a RIFF file with no valid WebP header");
    if (features.has_animation)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "animated WebP cannot be read; save one frame");
    KILN_TRY(kiln_pixels_allocate(out, features.width, features.height, KILN_FORMAT_SRGBA8, err));
    if (!WebPDecodeRGBAInto(in->bytes, in->size, out->pixels, kiln_pixels_count(out) * 4, features.width * 4))
        return kiln_fail(err, KILN_ERR_FILE, "damaged WebP: its pixels cannot be decoded");
    return KILN_OK;
}
