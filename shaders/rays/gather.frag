// One group of rays from each pixel of a quarter.
#define IN_QUARTERS
#include "rays/gathered.glsl"

layout(location = 0) out vec4 o_diffuse;
layout(location = 1) out vec4 o_specular;
layout(location = 2) out vec4 o_sky;
layout(location = 3) out vec4 o_blocked;

Point p;
vec3 origin, lobe, arriving = vec3(0.0), in_the_open = vec3(0.0);
float sharpness, unknown_in_lobe = 0.0;

void follow(kiln_Axis axis, int index)
{
    float cosine = dot(p.normal, axis.direction), way = cosine < 0.0 ? -1.0 : 1.0;
    Hit hit = trace(axis, index, origin, way, BOUNCES);
    // A ray that a bent normal sends into its own surface counts for nothing.
    float weight = abs(cosine) * axis.weight * float(dot(p.face_normal, axis.direction) * way > 0.0);
    float spread = 1.0 / (1.0 + sharpness * (1.0 - dot(lobe, axis.direction) * way));
    float lobe_weight = weight * spread * SQUARE(spread), open = float(!hit.blocked);

    o_diffuse += vec4(hit.light.rgb, 1.0) * weight;
    o_specular += vec4(hit.light.rgb, 1.0) * lobe_weight;
    o_sky += vec4(open * weight, weight, open * lobe_weight, lobe_weight) * (LUMINANCE(hit.sky) + 1e-12);
    o_blocked += vec4((1.0 - open) / max(hit.distance, rays.texel), 0.0, 1.0 - open, hit.light.a) * weight;
    unknown_in_lobe += (1.0 - open - hit.light.a) * lobe_weight;
    arriving += hit.sky * (open * weight);
    in_the_open += hit.sky * weight;
}

void main()
{
    o_diffuse = o_specular = o_sky = o_blocked = vec4(0.0);
    p = read_point(PIXEL);
    if (!p.exists)
        discard;
    // Toward the eye is open space, and so on the right side of any wall nearby.
    origin = p.position - rays.centre + (0.8 * p.face_normal + (TRACED ? 0.5 : 1.0) * toward_eye(p)) * rays.texel;
    origin += length(rays.centre) < rays.radius ? TOWARD_MIDDLE(origin, p.face_normal) * (1.3 * rays.texel) : vec3(0.0);
    lobe = lobe_direction(p);
    sharpness = 0.5 / max(SQUARE(SQUARE(p.roughness)), SQUARE(rays.spacing));
    EACH_AXIS(follow);
    // Out in the open, a surface whose light is not known is taken to be like this one, under the same sky.
    if (BOUNCES && o_blocked.w == 0.0 && o_blocked.z < 0.5 * o_diffuse.a) {
        o_diffuse.rgb = arriving * (p.albedo * o_blocked.z / (o_diffuse.a - o_blocked.z));
        o_blocked.w = o_blocked.z;
    }
    o_specular.rgb += o_diffuse.rgb * (unknown_in_lobe / max(o_blocked.w, 1e-30));
    // The part of the sky that shows may not have the colour of the whole.
    o_diffuse.rgb += BOUNCES ? arriving - in_the_open * (o_sky.x / max(o_sky.y, 1e-30)) : vec3(0.0);
}
