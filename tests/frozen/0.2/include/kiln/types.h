/* kiln/types.h: the plain data types that clients and the daemon share, with one header for each subject.
 *
 * Space:   right-handed, +Y up, metres; a camera looks down -Z. Matrices are column-major and affine.
 * Colour:  linear Rec. 709 unless a field says sRGB. Images are top row first, with straight alpha.
 * Numbers: things that can be absent are numbered from 1, so that 0 means none. A plain index counts from
 *          0.
 * Growth:  structs grow only at the end, and zero always selects the default. A struct passed alone starts
 *          with its size, and an array is passed with its stride. Enums are stored in uint32_t fields. No
 *          struct ends in padding, because a field added there later would read garbage. */
#ifndef KILN_TYPES_H
#define KILN_TYPES_H

#include <kiln/types/base.h>
#include <kiln/types/event.h>
#include <kiln/types/material.h>
#include <kiln/types/mesh.h>
#include <kiln/types/model.h>
#include <kiln/types/overlay.h>
#include <kiln/types/scene.h>
#include <kiln/types/stage.h>
#include <kiln/types/view.h>
#include <kiln/types/world.h>

#endif
