#include "formats.h"

#include <stdio.h>
#include <string.h>

static const struct format {
    const char *extension;
    kiln_reader *read;
    bool has_choices; /* of scene and variant */
} formats[] = {
    { ".gltf", kiln_gltf_read, true },
    { ".glb", kiln_gltf_read, true },

};

static const struct format *choose_format(kiln_form *form)
{
    const char *extension = strrchr(form->path, '.');
    char known[KILN_LENGTH(formats) * 16];
    for (size_t i = 0, used = 0; i < KILN_LENGTH(formats); i++) {
        if (extension && strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
        used += snprintf(known + used, sizeof known - used, " %s", formats[i].extension);
    }
    kiln_form_fail(form, KILN_ERR_FILE, "a model file's name must end in one of%s", known);
    return NULL;
}

kiln_status kiln_form_read(kiln_form *form, const kiln_asset_desc *desc)
{
    const kiln_bytes file = kiln_form_open(form, form->path);
    KILN_TRY(form->error.code);
    const struct format *format = choose_format(form);
    if (format && !format->has_choices && (desc->scene || desc->variant))
        kiln_form_fail(form, KILN_ERR_INVALID, "a %s file has no %s to choose from", format->extension,
                       desc->scene ? "scenes" : "variants");
    if (format && kiln_form_ok(form))
        format->read(form, file, desc);
    if (!kiln_form_ok(form))
        kiln_error_prefix(&form->error, "%s: ", form->path);
    else if (!form->parts.size)
        kiln_form_warn(form, "there is nothing to draw");
    return form->error.code;
}
