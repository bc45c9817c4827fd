/* missing.c: the textures that a map names and its game lacks. */
#include "draft.h"
#include "game/texture.h"

#include <stdio.h>
#include <string.h>

kiln_texture kiln_world_miss_texture(kiln_form *form, const char *name)
{
    kiln_world_draft *draft = kiln_draft_of(form);
    if (!draft)
        return (kiln_texture){ 0 };
    if (!draft->checker.id)
        draft->checker = kiln_form_add_pixels(form, KILN_RECIPE_ENCODED, "checker", (kiln_image){ 0 });
    kiln_array_for_each(const char *, known, &draft->missing)
        if (strcasecmp(*known, name) == 0)
            return draft->checker;
    name = kiln_form_copy_text(form, name);
    kiln_draft_append(form, &draft->missing, &name, 1);
    return draft->checker;
}

kiln_texture kiln_world_find_texture(kiln_form *form, const char *name)
{
    const uint32_t image = kiln_game_image(form, name, "");
    return image ? kiln_form_add_texture(form, KILN_RECIPE_ENCODED, image, 0)
                 : kiln_world_miss_texture(form, name);
}

void kiln_draft_warn_of_missing(kiln_form *form, const kiln_world_draft *draft)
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
        kiln_form_warn(form, "%zu %s not found, and drawn as a checker: %s%s", count,
                       count == 1 ? "texture was" : "textures were", list,
                       listed < count ? " and others" : "");
}
