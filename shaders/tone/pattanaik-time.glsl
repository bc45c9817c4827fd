// Pattanaik, Tumblin, Yee and Greenberg 2000, "Time-dependent visual adaptation".
#include "post/retina.glsl"

Tone tone(vec3 c, float L)
{
    return retina(c, L);
}
