/* picture.c: judges one picture against the baseline's, and keeps it for the report and for an update. */
#include "baseline.h"
#include "compare/preview.h"
#include "measures.h"
#include "pixels.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    kiln_picture picture;
    kiln_compare_desc limits;
    const char *file;
    kiln_image old, mask, heat_map;
    kiln_comparison measures; /* of size 0 if it was not measured */
    bool is_same;
} comparison;

static size_t bytes_of(const kiln_image *image)
{
    return kiln_pixels_count(image) * kiln_pixel_bytes(image->format);
}

static bool is_blank(const kiln_image *image)
{
    const size_t pixel = kiln_pixel_bytes(image->format);
    return !memcmp(image->pixels, (char *)image->pixels + pixel, bytes_of(image) - pixel);
}

static const char *kind_of(const kiln_image *image)
{
    return kiln_pixels_are_bytes(image->format) ? "bytes"
           : image->format == KILN_FORMAT_R32U  ? "ids"
                                                : "floats";
}

/* ---- Measuring ---- */

static kiln_status repeat_mask(comparison *j, kiln_error *err)
{
    const kiln_image *one = j->limits.mask;
    KILN_TRY(kiln_pixels_allocate(&j->mask, one->width, (int64_t)one->height * j->picture.frames, one->format,
                                  err));
    for (size_t frame = 0; frame < j->picture.frames; frame++)
        memcpy((char *)j->mask.pixels + frame * bytes_of(one), one->pixels, bytes_of(one));
    j->limits.mask = &j->mask;
    return KILN_OK;
}

/* Compares the picture with itself, so that a bad limit or mask is found whatever the baseline holds. */
static kiln_status take_limits(comparison *j, kiln_error *err)
{
    const kiln_image *image = j->picture.image;
    j->limits = (kiln_compare_desc){ .size = sizeof j->limits };
    if (j->picture.limits)
        KILN_TRY(kiln_desc_read(&j->limits, sizeof j->limits, j->picture.limits, "kiln_compare_desc", err));
    if (j->limits.mask && j->picture.frames > 1)
        KILN_TRY(repeat_mask(j, err));
    if (kiln_pixels_channels(image->format) > 1)
        j->limits.flags |= KILN_COMPARE_COLOR;
    return kiln_image_compare(image, image, &j->limits, KILN_DESC(kiln_comparison, .passed = 0), NULL, err);
}

/* An update keeps only what is exactly the same, so that small changes cannot add up. */
static kiln_status measure(kiln_baseline *b, comparison *j, kiln_error *err)
{
    const kiln_image *old = &j->old, *now = j->picture.image;
    const char *name = j->picture.name;
    if (strcmp(kind_of(old), kind_of(now)) != 0) {
        kiln_baseline_differ(b, "%s: it held %s, and now holds %s", name, kind_of(old), kind_of(now));
        return KILN_OK;
    }
    j->is_same = old->width == now->width && old->height == now->height && old->format == now->format &&
                 !memcmp(old->pixels, now->pixels, bytes_of(now));
    if (j->is_same)
        return KILN_OK;
    j->limits.mask = kiln_baseline_updates(b) ? NULL : j->limits.mask;
    KILN_TRY(kiln_measure(old, now, &j->limits, &j->measures, &j->heat_map, err));
    j->is_same = kiln_baseline_updates(b) ? isinf(j->measures.psnr) : j->measures.passed;
    if (!j->is_same)
        kiln_baseline_differ(b, "%s: %s", name, j->measures.reason);
    return KILN_OK;
}

static kiln_status compare(kiln_baseline *b, comparison *j, kiln_error *err)
{
    const char *file = kiln_index_file(b->store.index, j->picture.name);
    kiln_error why;
    if (!b->store.index)
        return KILN_OK;
    if (!file)
        kiln_baseline_differ(b, "%s: the baseline has no such picture", j->picture.name);
    else if (kiln_store_read(&b->store, file, &j->old, &why))
        kiln_baseline_differ(b, "%s", why.message);
    else
        return measure(b, j, err);
    return KILN_OK;
}

/* ---- Keeping ---- */

static kiln_status keep(kiln_baseline *b, const comparison *j, kiln_store_file **out, kiln_error *err)
{
    kiln_store_file *file = *out = kiln_array_push(&b->changed);
    if (!file || !(file->name = strdup(j->file)))
        return kiln_fail_memory(err);
    return kiln_image_encode(strrchr(j->file, '.'), j->picture.image, &file->bytes, &file->size, err);
}

static kiln_status embed(json_t *shown, const char *key, const kiln_image *image, uint32_t format,
                         kiln_error *err)
{
    kiln_image preview = { 0 };
    kiln_store_file png = { 0 };
    if (!image->pixels)
        return KILN_OK;
    if (!kiln_pixels_are_bytes(image->format))
        KILN_TRY(kiln_preview(image, format, &preview, err));
    const kiln_status status =
        kiln_image_encode(".png", preview.pixels ? &preview : image, &png.bytes, &png.size, err);
    if (!status)
        json_object_set_new(shown, key, kiln_json_base64(png.bytes, png.size));
    free(png.bytes);
    kiln_image_finish(&preview);
    return status;
}

/* `kept` may be NULL. */
static kiln_status show(kiln_baseline *b, const comparison *j, const kiln_store_file *kept, kiln_error *err)
{
    const kiln_picture *picture = &j->picture;
    const uint32_t format = picture->image->format;
    json_t *shown = j->measures.size ? kiln_measures_json(&j->measures) : json_object();
    if (json_array_append_new(b->shown, shown) != 0)
        return kiln_fail_memory(err);
    json_object_set_new(shown, "name", json_string(picture->name));
    if (picture->frames > 1)
        json_object_update_new(shown, json_pack("{si si si sf}", "frames", picture->frames, "width",
                                                picture->image->width, "height",
                                                picture->image->height / picture->frames, "duration_s",
                                                picture->duration_s));
    KILN_TRY(embed(shown, "old", &j->old, format, err));
    if (kept && kiln_pixels_are_bytes(format))
        json_object_set_new(shown, "new", kiln_json_base64(kept->bytes, kept->size));
    else
        KILN_TRY(embed(shown, "new", picture->image, format, err));
    return embed(shown, "heat_map", &j->heat_map, format, err);
}

/* Adds it to the next index. It keeps the file that it had, if that can hold it. */
static kiln_status enter(kiln_baseline *b, comparison *j, kiln_error *err)
{
    const kiln_picture *picture = &j->picture;
    const char *extension = kiln_pixels_are_bytes(picture->image->format) ? ".png" : ".npy";
    const char *had = kiln_index_file(b->store.index, picture->name);
    kiln_disk_path fresh;
    if (json_object_get(b->pictures, picture->name))
        return kiln_fail(err, KILN_ERR_INVALID, "the case has two pictures of this name");
    KILN_TRY(kiln_name_encode(picture->name, false, extension, fresh, err));
    json_t *entry = json_loads(picture->note ? picture->note : "{}", 0, NULL);
    json_t *file = json_string(had && strcmp(strrchr(had, '.'), extension) == 0 ? had : fresh);
    if (json_object_set_new(entry, "file", file) != 0) {
        json_decref(entry);
        return kiln_fail(err, KILN_ERR_INVALID, "its note must be a JSON object");
    }
    j->file = json_string_value(file);
    return json_object_set_new(b->pictures, picture->name, entry) == 0 ? KILN_OK : kiln_fail_memory(err);
}

static const char *quality_in(const json_t *pictures, const char *name)
{
    const char *quality = json_string_value(json_object_get(json_object_get(pictures, name), "quality"));
    return quality ? quality : "fast";
}

static void explain_quality(kiln_baseline *b, const char *name)
{
    const json_t *stored = json_object_get(b->store.index, "pictures");
    const char *was = quality_in(stored, name), *is = quality_in(b->pictures, name);
    if (json_object_get(stored, name) && strcmp(was, is) != 0)
        kiln_baseline_differ(b, "the quality differs: the baseline is %.20s, and this run is %.20s", was, is);
}

static kiln_status judge(kiln_baseline *b, comparison *j, kiln_error *err)
{
    const kiln_picture *picture = &j->picture;
    KILN_TRY(take_limits(j, err));
    KILN_TRY(enter(b, j, err));
    KILN_TRY(compare(b, j, err));
    const bool is_empty = picture->flags & KILN_PICTURE_EMPTY || is_blank(picture->image);
    const bool is_barred =
        is_empty && picture->flags & KILN_PICTURE_REQUIRED && !(b->flags & KILN_BASELINE_ALLOW_EMPTY);
    b->saw_something |= !is_empty;
    if (is_barred)
        kiln_baseline_fault(b, "%s: the picture is empty", picture->name);
    if (j->is_same && !is_barred)
        return KILN_OK;
    explain_quality(b, picture->name);
    kiln_store_file *kept = NULL;
    if (kiln_baseline_updates(b))
        KILN_TRY(keep(b, j, &kept, err));
    return show(b, j, kept, err);
}

kiln_status kiln_baseline_add_picture(kiln_baseline *baseline, const kiln_picture *picture, kiln_error *err)
{
    comparison j = { 0 };
    KILN_TRY(kiln_desc_read(&j.picture, sizeof j.picture, picture, "kiln_picture", err));
    if (!j.picture.name || !j.picture.image || j.picture.image->height % KILN_MAX(j.picture.frames, 1))
        return kiln_fail(err, KILN_ERR_INVALID,
                         "a picture needs a name, and an image that its frames divide");
    json_t *name = kiln_json_print("%s", j.picture.name);
    j.picture.name = json_string_value(name);
    const kiln_status status = name ? judge(baseline, &j, err) : kiln_fail_memory(err);
    if (status)
        kiln_error_prefix(err, "%s: ", picture->name);
    baseline->is_blocked |= status != KILN_OK;
    json_decref(name);
    kiln_image_finish(&j.old);
    kiln_image_finish(&j.mask);
    kiln_image_finish(&j.heat_map);
    return status;
}

kiln_status kiln_baseline_get_note(const kiln_baseline *baseline, const char *picture, char **json,
                                   kiln_error *err)
{
    json_t *name = kiln_json_print("%s", picture);
    json_t *entry =
        json_object_get(json_object_get(baseline->store.index, "pictures"), json_string_value(name));
    json_t *note = entry && !kiln_baseline_updates(baseline) ? json_copy(entry) : json_object();
    json_object_del(note, "file");
    *json = json_dumps(note, KILN_JSON_FLAGS);
    json_decref(note);
    json_decref(name);
    return *json ? KILN_OK : kiln_fail_memory(err);
}
