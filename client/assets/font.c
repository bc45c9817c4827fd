/* font.c: from a font's file or its name to a resource. */
#include "files/file.h"
#include "font_config.h"
#include "wire.h"

#include <dlfcn.h>
#include <kiln/assets.h>

static kiln_status load(kiln_client *client, const char *path, uint32_t index, kiln_font *out,
                        kiln_error *err)
{
    kiln_file file;
    KILN_TRY(kiln_file_read(path, KILN_MAX_FONT_BYTES, &file, err));
    const kiln_font_desc desc = { sizeof desc, index, file.bytes, file.size, path };
    const kiln_status status = kiln_font_create(client, &desc, out, err);
    kiln_file_finish(&file);
    return status;
}

kiln_status kiln_font_load(kiln_client *client, const char *path, kiln_font *out, kiln_error *err)
{
    *out = (kiln_font){ 0 };
    return load(client, path, 0, out, err);
}

static FcPattern *best_match(FcPattern *wanted)
{
    static const char in_this_library = 0;
    Dl_info library = { .dli_fname = "" };
    dladdr(&in_this_library, &library);
    FcConfig *config = kiln_font_config_load(library.dli_fname);
    if (!config)
        return NULL;
    FcPatternAddBool(wanted, FC_SCALABLE, FcTrue);
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcPattern *found = FcFontMatch(config, wanted, &(FcResult){ 0 });
    FcConfigDestroy(config);
    return found;
}

kiln_status kiln_font_find(kiln_client *client, const char *name, kiln_font *out, kiln_error *err)
{
    *out = (kiln_font){ 0 };
    FcPattern *wanted = name ? FcNameParse((const FcChar8 *)name) : NULL;
    if (!wanted)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "\"%.200s\" is not a font's name; use one such as \"serif:bold\"", name ? name : "");
    FcPattern *found = best_match(wanted);
    FcPatternDestroy(wanted);
    if (!found)
        return kiln_fail(err, KILN_ERR_FILE, "no font is installed; Debian's fonts-dejavu-core has some");
    FcChar8 *path = (FcChar8 *)"";
    int index = 0;
    FcPatternGetString(found, FC_FILE, 0, &path);
    FcPatternGetInteger(found, FC_INDEX, 0, &index);
    const kiln_status status = load(client, (const char *)path, index, out, err);
    FcPatternDestroy(found);
    return status;
}
