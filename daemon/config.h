/* config.h: settings files, which docs/settings.md describes. */
#pragma once

#include "settings.h"

/* Applies every line. The settings then borrow from *text, which the caller frees whatever the result. */
kiln_status kiln_config_read(kiln_settings *settings, const char *path, char **text, kiln_error *err);
