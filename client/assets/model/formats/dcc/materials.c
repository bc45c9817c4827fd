#include "materials.h"

#include <string.h>

typedef struct kiln_material_use {
    const void *source;
    uint32_t uv_sets[KILN_CLASSIC_MAPS], material;
} use;

uint32_t kiln_builder_share_classic(kiln_builder *builder, kiln_material_cache *known, const void *source,
                                    const kiln_classic *classic)
{
    use wanted = { .source = source };
    for (int i = 0; i < KILN_CLASSIC_MAPS; i++)
        wanted.uv_sets[i] = classic->maps[i].uv_set;
    kiln_array_for_each(const use, old, known)
        if (old->source == source && memcmp(old->uv_sets, wanted.uv_sets, sizeof wanted.uv_sets) == 0)
            return old->material;
    wanted.material = kiln_builder_add_classic(builder, classic);
    kiln_builder_append(builder, known, &wanted, 1);
    return wanted.material;
}

uint32_t kiln_builder_share_plain(kiln_builder *builder, kiln_material_cache *known, bool has_colors)
{
    static const char sources[2] = { 0 };
    const kiln_classic plain = kiln_classic_plain(has_colors);
    return kiln_builder_share_classic(builder, known, &sources[has_colors], &plain);
}
