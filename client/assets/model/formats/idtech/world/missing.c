/* missing.c: the textures that a map names and its game lacks. */
#include "draft.h"
#include "game/texture.h"

#include <stdio.h>
#include <string.h>

kiln_texture kiln_world_miss_texture(kiln_builder *builder, const char *name)
{
    kiln_world_draft *draft = kiln_draft_of(builder);
    if (!draft)
        return (kiln_texture){ 0 };
    if (!draft->checker.id)
        draft->checker = kiln_builder_add_pixels(builder, KILN_USAGE_ENCODED, "checker", (kiln_image){ 0 });
    kiln_array_for_each(const char *, known, &draft->missing)
        if (strcasecmp(*known, name) == 0)
            return draft->checker;
    name = kiln_builder_copy_text(builder, name);
    kiln_draft_append(builder, &draft->missing, &name, 1);
    return draft->checker;
}

kiln_texture kiln_world_find_texture(kiln_builder *builder, const char *name, kiln_texture_usage usage)
{
    const uint32_t image = kiln_game_image(builder, name, "");
    return image ? kiln_builder_add_texture(builder, usage, image, 0)
                 : kiln_world_miss_texture(builder, name);
}

void kiln_draft_warn_of_missing(kiln_builder *builder, const kiln_world_draft *draft)
{
    const size_t count = draft->missing.count;
    char list[800] = "";
    size_t listed = 0;
    for (size_t used = 0; listed < count; listed++) {
        const char *name = draft->missing.items[listed];
        if (used + strlen(", ") + strlen(name) >= sizeof list)
            break;
        used += snprintf(list + used, sizeof list - used, "%s%s", listed ? ", " : "", name);
    }
    if (count)
        kiln_builder_warn(builder, "%zu %s not found, and drawn as a checker: %s%s", count,
                          count == 1 ? "texture was" : "textures were", list,
                          listed < count ? " and others" : "");
}
