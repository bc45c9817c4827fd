/* panorama.h: reading a panorama as OpenGL does. */
#pragma once

#include "directions.h"
#include "sky.h"

/* The sum of four bilinear reads of a whole one. */
f4 kiln_panorama_sum(const kiln_panorama *panorama, kiln_directions directions);
