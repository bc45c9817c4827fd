/* misuse.h: values that fit their layout and could be drawn, but not as they were meant: docs/scene.md gives
 * the rule. The daemon spares a replay these checks, since its requests were drawn when they were recorded.
 */
#pragma once

#include "schema.h"

/* An alpha that multiplies another may pass 1, but from here on it was meant as a byte. */
#define KILN_BYTE_ALPHA 32.0F

/* Each takes what its layout has passed. */
kiln_status kiln_misuse_check_body(kiln_message_type type, const kiln_body *body, kiln_error *err);
kiln_status kiln_misuse_check_item(kiln_record_type type, const void *item, kiln_error *err);
