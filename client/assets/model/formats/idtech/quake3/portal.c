/* portal.c: mirrors and portals. An entity near the surface says which it is, and names a portal's camera. */
#include "map.h"

#include <string.h>

/* How far from the surface's plane that entity may be. */
static const float reach = 64;

static const kiln_bsp_entity *find_marker(kiln_bsp_entities entities, vec3s point, vec3s normal)
{
    const kiln_bsp_entity *nearest = NULL;
    float least = INFINITY;
    for (const kiln_bsp_entity *entity = entities.items; entity && entity < entities.items + entities.count;
         entity++) {
        if (strcasecmp(kiln_bsp_entity_text(entity, "classname"), "misc_portal_surface") != 0)
            continue;
        const vec3s way = glms_vec3_sub(kiln_bsp_entity_vector(entity, "origin"), point);
        if (fabsf(glms_vec3_dot(way, normal)) <= reach && glms_vec3_norm(way) < least) {
            least = glms_vec3_norm(way);
            nearest = entity;
        }
    }
    return nearest;
}

/* Of one who stands upright at `origin` and looks along `ahead`. */
static mat4s stand(vec3s origin, vec3s ahead)
{
    const mat4s turned = glms_rotate_z(glms_translate_make(origin), atan2f(ahead.y, ahead.x));
    return glms_rotate_y(turned, -atan2f(ahead.z, hypotf(ahead.x, ahead.y)));
}

bool kiln_q3_find_portal(const kiln_q3_map *map, const kiln_world_face *face, mat4s *transform)
{
    const vec3s point = face->vertices->position, normal = glms_vec3_normalize(face->vertices->normal);
    const kiln_bsp_entity *marker = find_marker(map->entities, point, normal);
    const kiln_bsp_entity *camera =
        kiln_bsp_entities_find(map->entities, "targetname", kiln_bsp_entity_text(marker, "target"));
    *transform = (mat4s){ 0 };
    if (!camera)
        return marker;
    const vec3s origin = kiln_bsp_entity_vector(marker, "origin");
    const vec3s foot = glms_vec3_muladds(normal, glms_vec3_dot(glms_vec3_sub(point, origin), normal), origin);
    *transform = glms_mat4_mul(kiln_bsp_entity_place(map->entities, camera, true),
                               glms_mat4_inv(stand(foot, glms_vec3_negate(normal))));
    return true;
}
