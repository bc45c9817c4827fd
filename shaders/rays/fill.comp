// Each surfel offers its light to the cells round it, and a cell takes the outermost. A front face beats a back
// one, which may be the dark inside of something.
#include "constants.glsl"
#include "rays/trace.glsl"
#include "rays/each_surfel.glsl"

layout(binding = 2, r32ui) uniform uimage2D grid;

void main()
{
    float rank = SURFEL(SURFEL_NORMAL).w;
    if (!is_surfel() || rank < 0.0)
        return;
    vec4 place = SURFEL(SURFEL_PLACE), sky = SURFEL(SURFEL_SKY), bounced = SURFEL(SURFEL_BOUNCED);
    vec3 arriving = (sky.rgb + bounced.rgb * bounced.a) / max(sky.a, 1e-20);
    vec3 leaving = SURFEL(SURFEL_DIRECT).rgb + SURFEL(SURFEL_ALBEDO).rgb * arriving;
    uint light = pack_light(CLEAN(vec3, leaving));
    vec3 cell = in_cells(place.xyz, int(place.w));
    for (int i = 0; i < 3; i++) {
        float layer = floor(cell.z + 1.25) - i, height = (cell.z - layer + 1.25) / 2.75;
        if (height < 1.0)
            imageAtomicMax(grid, cell_texel(vec3(cell.xy, layer), int(place.w)), uint(1.0 + 16.0 * rank + 15.0 * height) << 27 | light);
    }
}
