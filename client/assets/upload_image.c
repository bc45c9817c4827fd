#include "upload_image.h"

#include "fail.h"
#include "reduce.h"

#include <jansson.h>
#include <kiln/image.h>
#include <math.h>
#include <stdlib.h>

static kiln_status create(kiln_client *client, const kiln_image *image, uint32_t flags, const char *label,
                          kiln_texture *out, kiln_error *err)
{
    return kiln_texture_create(client,
                               KILN_DESC(kiln_texture_desc, .width = image->width, .height = image->height,
                                         .format = image->format, .flags = flags, .pixels = image->pixels,
                                         .label = label),
                               out, err);
}

/* Makes the size as large as the daemon's limits allow. False if it is within them, or they are not known. */
static bool fit(kiln_client *client, uint32_t *width, uint32_t *height)
{
    char *text = NULL;
    json_t *settings =
        kiln_settings_json(client, (kiln_target){ 0 }, &text, NULL) ? NULL : json_loads(text, 0, NULL);
    const double side = json_number_value(json_object_get(settings, "limit.side"));
    const double pixels = json_number_value(json_object_get(settings, "limit.pixels"));
    json_decref(settings);
    free(text);
    const double across = fmin(*width, side), down = fmin(*height, side);
    if (side < 1 || pixels < 1 || (across == *width && down == *height && across * down <= pixels))
        return false;
    const double scale = fmin(sqrt(pixels / (across * down)), 1);
    *width = (uint32_t)fmin(fmax(across * scale, 1), pixels);
    *height = (uint32_t)fmin(down, pixels / *width);
    return true;
}

/* Such as rows of ramps or of data. Its mipmaps would run the rows together while it is still thousands long.
 */
static bool is_strip(uint32_t width, uint32_t height)
{
    enum { LEAST_ASPECT = 256 };
    return width > LEAST_ASPECT * height || height > LEAST_ASPECT * width;
}

/* The limits are asked for only after a refusal, which spares every other image a wait for the daemon. */
kiln_status kiln_upload_image(kiln_client *client, const kiln_image *image, uint32_t flags, const char *label,
                              kiln_texture *out, kiln_error *warning, kiln_error *err)
{
    warning->code = KILN_OK;
    uint32_t width = image->width, height = image->height;
    kiln_status status = create(client, image, flags, label, out, err);
    if (status != KILN_ERR_LIMIT || image->format == KILN_FORMAT_R32U || !fit(client, &width, &height))
        return status;
    if (is_strip(width, height))
        flags |= KILN_TEXTURE_NO_MIPMAPS;
    kiln_image reduced = { 0 };
    status = kiln_image_reduce(image, width, height, &reduced, err);
    if (!status)
        status = create(client, &reduced, flags, label, out, err);
    kiln_image_finish(&reduced);
    kiln_error_format(warning, KILN_ERR_LIMIT,
                      "%s is reduced from %ux%u to %ux%u, the most that the daemon takes", label,
                      image->width, image->height, width, height);
    return status;
}
