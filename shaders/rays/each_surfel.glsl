// A compute shader with an invocation for each surfel.
#include "rays/surfel.glsl"

layout(local_size_x = SURFELS_A_GROUP) in;

#define surfel gl_GlobalInvocationID.x
#define SURFEL(layer) imageLoad(kiln_surfels, SURFEL_TEXEL(surfel, layer))

// Should the list overflow for all its thinning, it holds whichever came first, and so is not used.
bool is_surfel()
{
    uint count = imageLoad(kiln_surfel_count, SURFELS_STORED).r;
    return surfel < count && count <= MOST_SURFELS;
}
