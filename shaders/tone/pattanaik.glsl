// The gain control of Pattanaik and Yee 2002, where a pixel adapts to neighbours within a factor of 5 of
// itself, in front of the same retina as pattanaik-time.
#include "post/retina.glsl"

Tone tone(vec3 c, float L)
{
    float level = pow(nearby(pattanaik_surround, L, log(5.0)), post.pattanaik_locality);
    Tone seen = retina(c / level, L / level);
    return Tone(seen.display, seen.white * level);
}
