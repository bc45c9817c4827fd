// A compute shader with an invocation for each surfel.
#include "rays/surfel.glsl"

layout(local_size_x = 64) in;

// Neighbouring groups are far apart in the list, so that a CPU's threads share its used part evenly.
uint surfel = (gl_WorkGroupID.x % 64u * (gl_NumWorkGroups.x / 64u) + gl_WorkGroupID.x / 64u) * 64u + gl_LocalInvocationID.x;

#define SURFEL(layer) imageLoad(kiln_surfels, SURFEL_TEXEL(surfel, layer))

// A list that has overflowed holds whichever came first, and so is not used.
bool is_surfel()
{
    uint count = imageLoad(kiln_surfel_count, ivec2(0)).r;
    return surfel < count && count <= MOST_SURFELS;
}

// Unlike `if`, a loop is skipped by a software driver when none of its lanes needs it.
#define IF_SURFEL for (int remaining = int(is_surfel()); remaining > 0; remaining -= max(rays.first_layer + 1, 1))
