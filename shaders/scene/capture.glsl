// Surfaces as the passes for indirect light need them.

// The triangle's own, on the side that the camera sees.
vec3 face_normal()
{
    vec3 across = dFdx(v_position), down = dFdy(v_position), normal = cross(UNIT(down), UNIT(across));
    return UNIT(normal);
}

#if defined(WITH_SHADE_RAY_MAP)

layout(location = 0) out vec4 o_last;
layout(location = 1) out vec4 o_first;

void main()
{
    float depth = encode_depth(dot(v_position, view.back), 0.5 * view.size.x / view.lens.x);
    float surface = (clamp(floor(depth * DEPTH_STEPS), 1.0, DEPTH_STEPS - 2.0) * 8.0 + side_facing(-face_normal())) / 65535.0;
    vec4 bucket = vec4(equal(vec4(min(floor(depth * 4.0), 3.0)), vec4(0.0, 1.0, 2.0, 3.0)));
    o_last = bucket * surface;
    o_first = bucket * (1.0 - surface);
    cut_out(read_surface(tangent_frame()), 0.5);
}

#elif defined(WITH_SHADE_SURFEL)

#include "rays/surfel.glsl"

// Metal counts as matt, since light is bounced only diffusely.
void main()
{
    vec3 normal = face_normal();
    Surface s = read_surface(tangent_frame());
    s.normal = normal;
    vec3 own = ENCODED ? decode_srgb(s.base_color.rgb + s.emissive) : s.base_color.rgb + s.emissive;
    if (!UNLIT)
        own = s.emissive + s.base_color.rgb * s.baked + direct_light(read_layers(s, mat3(1.0)), normal, vec3(1.0));
    cut_out(s, 0.5);
    if (dot(normal, view.back) < 0.45) // another side sees it better
        discard;
    if (imageLoad(kiln_surfel_count, IS_STORING).r == 0u) {
        imageAtomicAdd(kiln_surfel_count, SURFELS_SEEN, 1u);
        discard;
    }
    uvec3 bits = floatBitsToUint(v_position) * uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    uint lot = bits.x + (bits.y ^ bits.y >> 15) + (bits.z ^ bits.z >> 13);
    if (float((lot ^ lot >> 16) * 0x27d4eb2fu >> 8) * exp2(-24.0) * imageLoad(kiln_surfel_count, SURFELS_SEEN).r > 0.9 * MOST_SURFELS)
        discard;
    uint index = imageAtomicAdd(kiln_surfel_count, SURFELS_STORED, 1u);
    if (gl_HelperInvocation || index >= MOST_SURFELS)
        discard;
    imageAtomicMax(kiln_surfel_count, SURFEL_GROUPS, index / SURFELS_A_GROUP + 1u);
    imageStore(kiln_surfels, SURFEL_TEXEL(index, SURFEL_PLACE), vec4(v_position, side_facing(view.back)));
    imageStore(kiln_surfels, SURFEL_TEXEL(index, SURFEL_NORMAL), vec4(normal, gl_FrontFacing));
    imageStore(kiln_surfels, SURFEL_TEXEL(index, SURFEL_ALBEDO), UNLIT || HAS_MAP(LIGHT_MAP) ? vec4(0.0) : SATURATE(s.base_color));
    imageStore(kiln_surfels, SURFEL_TEXEL(index, SURFEL_DIRECT), vec4(own, 0.0));
    imageStore(kiln_surfels, SURFEL_TEXEL(index, SURFEL_SKY), vec4(0.0));
    imageStore(kiln_surfels, SURFEL_TEXEL(index, SURFEL_BOUNCED), vec4(0.0));
}

#else

layout(location = 0) out uvec4 o_guide;

void main()
{
    vec3 normal = face_normal();
    Surface s = read_surface(tangent_frame());
    float albedo = CATCHER ? 0.0 : LUMINANCE(s.base_color.rgb);
    o_guide = uvec4(floatBitsToUint(-dot(v_position, view.back)), pack_normal(s.normal), pack_normal(normal),
                    packUnorm2x16(vec2(s.roughness, albedo)));
    cut_out(s, 0.75);
}

#endif
