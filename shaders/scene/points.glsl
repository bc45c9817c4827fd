// A point that has a size is a disc, which is cut out of GL's square.
#ifdef WITH_SIZED_POINTS
flat in vec3 v_disc; // its centre and its radius, in pixels
#else
const vec3 v_disc = vec3(0.0);
#endif

// However small it is, it covers the nearest pixel's middle.
bool disc_covers(vec2 offset)
{
    return !SIZED_POINTS || distance(gl_FragCoord.xy + offset, v_disc.xy) <= max(v_disc.z, 0.71);
}

// A bit for each of the four samples of the standard pattern.
int disc_samples()
{
    return int(disc_covers(vec2(-0.125, -0.375))) | int(disc_covers(vec2(0.375, -0.125))) << 1
         | int(disc_covers(vec2(-0.375, 0.125))) << 2 | int(disc_covers(vec2(0.125, 0.375))) << 3;
}
