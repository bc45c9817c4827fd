/* reach.h: how far a model extends. */
#pragma once

#include "form.h"

/* The greatest dot product of the direction with a drawn vertex, in the model's space; 0 if none is drawn. */
float kiln_form_reach(const kiln_form *form, vec3s direction);
