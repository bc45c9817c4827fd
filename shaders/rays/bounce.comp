// One bounce: each surfel traces a group of rays, and adds what they find to its means.
#include "constants.glsl"
#include "rays/trace.glsl"
#include "rays/each_surfel.glsl"

vec3 origin, normal;
vec4 sky, found = vec4(0.0);
float blocked;

void follow(kiln_Axis axis, int index)
{
    float cosine = dot(normal, axis.direction), weight = abs(cosine) * axis.weight;
    Hit hit = trace(axis, index, origin, cosine < 0.0 ? -1.0 : 1.0, true);
    sky += vec4(hit.blocked ? vec3(0.0) : hit.sky, 1.0) * weight;
    blocked += hit.blocked ? weight : 0.0;
    found += hit.light * weight;
}

void main()
{
    if (!is_surfel())
        return;
    normal = SURFEL(SURFEL_NORMAL).xyz;
    origin = SURFEL(SURFEL_PLACE).xyz;
    origin += (normal + 1.5 * TOWARD_MIDDLE(origin, normal)) * rays.texel;
    sky = SURFEL(SURFEL_SKY);
    vec4 bounced = SURFEL(SURFEL_BOUNCED);
    blocked = bounced.a;
    float total_before = sky.a;
    EACH_AXIS(follow);
    if (rays.step > 0 && found.a == 0.0 && blocked - bounced.a > 0.99 * (sky.a - total_before))
        imageStore(kiln_surfels, SURFEL_TEXEL(surfel, SURFEL_NORMAL), vec4(normal, -1.0));
    // A group alone is noisy, and the older ones have had fewer bounces.
    bounced.rgb = found.a > 0.0 ? mix(bounced.rgb, found.rgb / found.a, 0.8) : bounced.rgb;
    imageStore(kiln_surfels, SURFEL_TEXEL(surfel, SURFEL_SKY), sky);
    imageStore(kiln_surfels, SURFEL_TEXEL(surfel, SURFEL_BOUNCED), vec4(bounced.rgb, blocked));
}
