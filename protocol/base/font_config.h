/* font_config.h: which fonts there are. The wheel has fonts and a configuration of its own, since a system
 * may have none, or a configuration that the wheel's fontconfig is too old to read. */
#pragma once

#include <fontconfig/fontconfig.h>

/* $FONTCONFIG_FILE, or else the configuration that was bundled with the program or library at `binary`, or
 * else the system's. NULL if memory ran out. Release it with FcConfigDestroy. */
FcConfig *kiln_font_config_load(const char *binary);
