/* settings.h: each of the target's settings is the console variable "kiln." and its name. While that is
 * empty, the setting follows the game's own variables. */
#pragma once

/* For a new connection. */
void settings_register(void);
/* Sends those that have changed. */
void settings_apply(void);
