/* import_clips.c: clips from another model file, matched by the names of nodes and morphs. */
#include "formats.h"
#include "motion.h"

#include <stdlib.h>
#include <string.h>

static uint32_t find_morph(const kiln_builder *builder, const char *name)
{
    for (uint32_t i = 0; *name && i < builder->morphs.count; i++)
        if (strcmp(builder->morphs.items[i].name, name) == 0)
            return i + 1;
    return 0;
}

/* The two files may list their morphs differently, so each gets a channel of its own. */
static size_t import_weights(kiln_builder *builder, const kiln_builder *source, const kiln_channel *imported,
                             kiln_channel own)
{
    const size_t count = (size_t)own.key_count * (own.interpolation == KILN_INTERPOLATION_CUBIC ? 3 : 1);
    float *values = kiln_builder_scratch(builder, count, sizeof *values);
    size_t matched = 0;
    own.morph_count = 1;
    for (size_t m = 0; values && m < imported->morph_count; m++) {
        own.target = find_morph(builder, source->morphs.items[imported->target - 1 + m].name);
        for (size_t i = 0; i < count; i++)
            values[i] = source->keys.items[imported->values + i * imported->morph_count + m];
        if (own.target)
            kiln_builder_add_channel(builder, own, values);
        matched += own.target > 0;
    }
    free(values);
    return matched;
}

/* Counts the nodes and morphs that it found. */
static size_t import_channel(kiln_builder *builder, const kiln_builder *source, const kiln_channel *imported,
                             uint32_t clips)
{
    kiln_channel own = *imported;
    own.clip += clips;
    own.times = kiln_builder_add_times(builder, &source->keys.items[imported->times], imported->key_count);
    if (own.property == KILN_PROPERTY_WEIGHTS)
        return import_weights(builder, source, imported, own);
    own.target = own.property <= KILN_PROPERTY_TRANSFORM
                     ? kiln_builder_find_node(builder, source->nodes.items[imported->target - 1].name)
                     : 0;
    if (own.target)
        kiln_builder_add_channel(builder, own, &source->keys.items[imported->values]);
    return own.target > 0;
}

/* Many exporters give every clip one name. The file's then stands in. */
static const char *name_clip(kiln_builder *builder, const char *name, const char *path)
{
    bool is_usable = *name;
    kiln_array_for_each(const kiln_clip, clip, &builder->clips)
        is_usable = is_usable && strcmp(clip->name, name) != 0;
    const char *file = basename(path);
    return is_usable ? name : kiln_builder_print(builder, "%.*s", (int)(strrchr(file, '.') - file), file);
}

static void import(kiln_builder *builder, const kiln_builder *source)
{
    const uint32_t clips = builder->clips.count;
    kiln_array_for_each(kiln_clip, clip, &source->clips) {
        clip->name = name_clip(builder, clip->name, source->path);
        kiln_builder_add_clip(builder, *clip);
    }
    size_t matched = 0, missed = 0;
    kiln_array_for_each(const kiln_channel, channel, &source->channels)
        *(import_channel(builder, source, channel, clips) ? &matched : &missed) += 1;
    if (!matched)
        kiln_builder_fail(builder, KILN_ERR_FILE, "%s has %s", source->path,
                          missed ? "clips, but none of the joints that they move has a name in the model"
                                 : "no clips");
    else if (missed)
        kiln_builder_warn(builder, "%zu of the %zu channels of %s move joints or morphs that the model lacks",
                          missed, matched + missed, source->path);
}

void kiln_builder_import_clips(kiln_builder *builder, const kiln_asset_desc *desc, const char *path)
{
    if (!kiln_builder_ok(builder))
        return;
    kiln_builder source;
    kiln_builder_init(&source, path);
    source.is_clip_source = true;
    const kiln_asset_desc plain = { .size = sizeof plain,
                                    .path = path,
                                    .flags = desc->flags,
                                    .mounts = desc->mounts,
                                    .mount_count = desc->mount_count,
                                    .readable_folders = desc->readable_folders,
                                    .readable_folder_count = desc->readable_folder_count,
                                    .files = desc->files };
    if (kiln_builder_read(&source, &plain) == KILN_OK)
        import(builder, &source);
    else
        kiln_builder_fail(builder, source.error.code, "%s", source.error.message);
    kiln_builder_finish(&source);
}
