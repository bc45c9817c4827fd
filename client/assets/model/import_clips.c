/* import_clips.c: clips from another model file, matched by the names of nodes and morphs. */
#include "formats.h"
#include "motion.h"

#include <stdlib.h>
#include <string.h>

static uint32_t find_morph(const kiln_form *form, const char *name)
{
    for (uint32_t i = 0; *name && i < form->morphs.count; i++)
        if (strcmp(form->morphs.items[i].name, name) == 0)
            return i + 1;
    return 0;
}

/* The two files may list their morphs differently, so each gets a channel of its own. */
static size_t borrow_weights(kiln_form *form, const kiln_form *lender, const kiln_channel *lent,
                             kiln_channel own)
{
    const size_t count = (size_t)own.key_count * (own.interpolation == KILN_INTERPOLATION_CUBIC ? 3 : 1);
    float *values = kiln_form_scratch(form, count, sizeof *values);
    size_t matched = 0;
    own.morph_count = 1;
    for (size_t m = 0; values && m < lent->morph_count; m++) {
        own.target = find_morph(form, lender->morphs.items[lent->target - 1 + m].name);
        for (size_t i = 0; i < count; i++)
            values[i] = lender->keys.items[lent->values + i * lent->morph_count + m];
        if (own.target)
            kiln_form_add_channel(form, own, values);
        matched += own.target > 0;
    }
    free(values);
    return matched;
}

/* Counts the nodes and morphs that it found. */
static size_t borrow_channel(kiln_form *form, const kiln_form *lender, const kiln_channel *lent,
                             uint32_t clips)
{
    kiln_channel own = *lent;
    own.clip += clips;
    own.times = kiln_form_add_times(form, &lender->keys.items[lent->times], lent->key_count);
    if (own.property == KILN_PROPERTY_WEIGHTS)
        return borrow_weights(form, lender, lent, own);
    own.target = own.property <= KILN_PROPERTY_TRANSFORM
                     ? kiln_form_find_node(form, lender->nodes.items[lent->target - 1].name)
                     : 0;
    if (own.target)
        kiln_form_add_channel(form, own, &lender->keys.items[lent->values]);
    return own.target > 0;
}

/* Many exporters give every clip one name. The file's then stands in. */
static const char *name_clip(kiln_form *form, const char *name, const char *path)
{
    bool is_usable = *name;
    kiln_array_for_each(const kiln_clip, clip, &form->clips)
        is_usable = is_usable && strcmp(clip->name, name) != 0;
    const char *file = basename(path);
    return is_usable ? name : kiln_form_print(form, "%.*s", (int)(strrchr(file, '.') - file), file);
}

static void borrow(kiln_form *form, const kiln_form *lender)
{
    const uint32_t clips = form->clips.count;
    kiln_array_for_each(kiln_clip, clip, &lender->clips) {
        clip->name = name_clip(form, clip->name, lender->path);
        kiln_form_add_clip(form, *clip);
    }
    size_t matched = 0, missed = 0;
    kiln_array_for_each(const kiln_channel, channel, &lender->channels)
        *(borrow_channel(form, lender, channel, clips) ? &matched : &missed) += 1;
    if (!matched)
        kiln_form_fail(form, KILN_ERR_FILE, "%s has %s", lender->path,
                       missed ? "clips, but none of the joints that they move has a name in the model"
                              : "no clips");
    else if (missed)
        kiln_form_warn(form, "%zu of the %zu channels of %s move joints or morphs that the model lacks",
                       missed, matched + missed, lender->path);
}

void kiln_form_borrow_clips(kiln_form *form, const kiln_asset_desc *desc, const char *path)
{
    if (!kiln_form_ok(form))
        return;
    kiln_form lender;
    kiln_form_init(&lender, path);
    lender.is_lender = true;
    const kiln_asset_desc plain = { .size = sizeof plain,
                                    .path = path,
                                    .flags = desc->flags,
                                    .mounts = desc->mounts,
                                    .mount_count = desc->mount_count,
                                    .readable = desc->readable,
                                    .readable_count = desc->readable_count };
    if (kiln_form_read(&lender, &plain) == KILN_OK)
        borrow(form, &lender);
    else
        kiln_form_fail(form, lender.error.code, "%s", lender.error.message);
    kiln_form_finish(&lender);
}
