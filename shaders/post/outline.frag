// A band round the pixels that a highlighted thing covers.
layout(binding = 0) uniform usampler2D ids;
layout(location = 0) out vec4 o_color;

bool covered(ivec2 pixel)
{
    return texelFetch(ids, clamp(pixel, ivec2(0), textureSize(ids, 0) - 1), 0).r != 0u;
}

void main()
{
    const ivec2 around[8] = ivec2[](ivec2(2, 0), ivec2(-2, 0), ivec2(0, 2), ivec2(0, -2), ivec2(1, 1), ivec2(-1, 1),
                                    ivec2(1, -1), ivec2(-1, -1));
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool near = false;
    for (int i = 0; i < 8; i++)
        near = near || covered(pixel + around[i]);
    if (!near || covered(pixel))
        discard;
    o_color = vec4(1.0, 0.35, 0.0, 1.0);
}
