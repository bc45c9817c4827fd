/* image_fuzzer.c: decodes the input in each of the ways that callers ask for. */
#include "format.h"
#include "promise.h"

#include <kiln/image.h>
#include <malloc.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t flags[] = { 0, KILN_IMAGE_DATA, KILN_IMAGE_IDS };
    const char *format = getenv("KILN_FUZZ_FIRST_BYTE"); /* or the time would go in the libraries' decoders */
    if (format && size && data[0] != strtoul(format, NULL, 10))
        return 0;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        kiln_image image;
        kiln_error err = { 0 };
        if (kiln_image_decode("input", data, size, flags[i], &image, &err)) {
            require(strncmp(err.message, "input: ", strlen("input: ")) == 0, "an error names the file",
                    err.message);
            return 0;
        }
        const size_t bytes = kiln_pixel_bytes(image.format) * image.width * image.height;
        require(bytes && malloc_usable_size(image.pixels) >= bytes, "an image has all its pixels", "");
        kiln_image_finish(&image);
    }
    return 0;
}
