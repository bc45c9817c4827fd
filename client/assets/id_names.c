/* id_names.c: the names of what a view's ids stand for. */
#include "asset.h"
#include "material.h"
#include "part_ids.h"

static const char *name_of(const kiln_builder *builder, const kiln_part *part, kiln_ids_by by)
{
    switch (by) {
    case KILN_IDS_BY_NODE: return part->node ? builder->nodes.items[part->node - 1].name : "";
    case KILN_IDS_BY_PART: return kiln_builder_mesh_at(builder, part->mesh.id)->desc.label;
    default: return kiln_builder_material_at(builder, part->material.id)->desc.label;
    }
}

static bool name_ids(kiln_asset *asset, kiln_ids_by by)
{
    const kiln_builder *builder = &asset->builder;
    kiln_part_ids ids = { 0 };
    const char **names = kiln_part_ids_init(&ids, builder->parts.items, builder->parts.count, by)
                             ? kiln_array_grow(&asset->id_names[by], ids.count)
                             : NULL;
    for (size_t i = builder->parts.count; names && i-- > 0;)
        names[ids.of_parts.items[i]] = name_of(builder, &builder->parts.items[i], by);
    kiln_array_finish(&ids.of_parts);
    return names != NULL;
}

bool kiln_asset_name_ids(kiln_asset *asset)
{
    return kiln_array_append(&asset->id_names[KILN_IDS_BY_ENTITY], &asset->builder.path, 1) &&
           name_ids(asset, KILN_IDS_BY_NODE) && name_ids(asset, KILN_IDS_BY_PART) &&
           name_ids(asset, KILN_IDS_BY_MATERIAL);
}

const char *kiln_asset_get_id_name(const kiln_asset *asset, kiln_ids_by by, uint32_t id)
{
    const bool exists = by < KILN_LENGTH(asset->id_names) && id - 1 < asset->id_names[by].count;
    return exists ? asset->id_names[by].items[id - 1] : NULL;
}
