#include "font_config.h"

#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool find_bundled(const char *binary, char path[PATH_MAX])
{
    char resolved[PATH_MAX], beside[PATH_MAX];
    if (!realpath(binary, resolved))
        return false;
    snprintf(beside, sizeof beside, "%s/../share/kiln/fonts.conf", dirname(resolved));
    return realpath(beside, path);
}

FcConfig *kiln_font_config_load(const char *binary)
{
    char path[PATH_MAX];
    if (getenv("FONTCONFIG_FILE") || !find_bundled(binary, path))
        return FcConfigReference(NULL);
    FcConfig *config = FcConfigCreate();
    if (config && FcConfigParseAndLoad(config, (const FcChar8 *)path, FcTrue))
        FcConfigBuildFonts(config);
    return config;
}
