// The list of surfels. Their order varies from run to run, and nothing depends on it.
layout(binding = 0, rgba32f) uniform image2DArray kiln_surfels;
layout(binding = 1, r32ui) uniform uimage2D kiln_surfel_count;

// Its texels. The three after the first are the size of a dispatch.
#define SURFELS_STORED ivec2(0, 0)
#define SURFEL_GROUPS ivec2(1, 0)
#define SURFELS_SEEN ivec2(4, 0)
#define IS_STORING ivec2(5, 0)

#define SURFELS_A_GROUP 64
#define MOST_SURFELS uint(KILN_SURFEL_SIDE * KILN_SURFEL_SIDE)

// Its layers.
#define SURFEL_PLACE 0   // relative to the region's centre; and its side of the grid
#define SURFEL_NORMAL 1  // and 1 on a front face, 0 on a back one, or -1 if it is buried in something
#define SURFEL_ALBEDO 2
#define SURFEL_DIRECT 3  // the light that leaves it before any bounce
#define SURFEL_SKY 4     // the sum of the environment's light that arrives; and of all its rays' weights
#define SURFEL_BOUNCED 5 // the mean light of the surfaces that its rays meet; and the sum of those rays' weights

#define SURFEL_TEXEL(index, layer) ivec3((index) % KILN_SURFEL_SIDE, (index) / KILN_SURFEL_SIDE, layer)
