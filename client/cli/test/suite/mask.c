#include "mask.h"
#include "suite.h"

#include <stdlib.h>

enum { X, Y, WIDTH, HEIGHT, MAX_SIDE = 32768 };

static kiln_status read_rectangle(json_t *value, float rectangle[4], kiln_error *err)
{
    return test_read_floats(&(test_key){ .out = rectangle, .max = MAX_SIDE, .count = 4 }, value, err);
}

kiln_status test_read_mask(const test_key *key, json_t *value, kiln_error *err)
{
    bool valid = json_string_length(value) || json_is_array(value);
    for (size_t i = 0; valid && i < json_array_size(value); i++)
        valid = !read_rectangle(json_array_get(value, i), (float[4]){ 0 }, err);
    if (!valid)
        return cli_refuse(err, "use an image's path, or rectangles in pixels: [[x, y, width, height], ...]");
    return test_read_any(key, value, err);
}

kiln_status test_mask_make(json_t *mask, const char *root, const uint32_t size[2], kiln_image *out,
                           kiln_error *err)
{
    if (json_is_string(mask)) {
        kiln_disk_path path;
        KILN_TRY(test_suite_path(path, root, json_string_value(mask), err));
        return kiln_image_read(path, KILN_IMAGE_DATA, out, err);
    }
    uint8_t *pixels = calloc(size[0], size[1]);
    if (!pixels)
        return kiln_fail_memory(err);
    *out = (kiln_image){ size[0], size[1], KILN_FORMAT_R8, pixels };
    for (size_t i = 0; i < json_array_size(mask); i++) {
        float box[4];
        KILN_TRY(read_rectangle(json_array_get(mask, i), box, err));
        for (size_t y = box[Y]; y < out->height && y < box[Y] + box[HEIGHT]; y++)
            for (size_t x = box[X]; x < out->width && x < box[X] + box[WIDTH]; x++)
                pixels[y * out->width + x] = UINT8_MAX;
    }
    return KILN_OK;
}
