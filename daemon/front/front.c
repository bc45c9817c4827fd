#include "front.h"
#include "overlay/overlay.h"
#include "resource/group.h"
#include "resource/texture.h"
#include "resource/world.h"

#include <stdlib.h>

struct kiln_front {
    kiln_registry registry;
    kiln_typesetter setter;
    kiln_canvas ruler; /* for measuring text */
};

kiln_front *kiln_front_create(const kiln_device *device, const kiln_limits *limits)
{
    kiln_front *front = malloc(sizeof *front);
    if (front)
        *front = (kiln_front){ { .device = *device, .limits = *limits }, .ruler.setter = &front->setter };
    return front;
}

void kiln_front_destroy(kiln_front *front)
{
    if (!front)
        return;
    kiln_registry_finish(&front->registry);
    kiln_canvas_finish(&front->ruler);
    kiln_typesetter_finish(&front->setter);
    free(front);
}

kiln_store kiln_front_new_store(kiln_front *front, uint32_t session)
{
    return (kiln_store){ &front->registry, .session = session };
}

kiln_status kiln_front_change(kiln_front *front, kiln_message_type type, const kiln_change *change,
                              kiln_error *err)
{
    switch (type) {
    case KILN_MSG_MESH: return kiln_mesh_define(change, err);
    case KILN_MSG_MESH_WRITE: return kiln_mesh_change(change, err);
    case KILN_MSG_MESH_RESIZE: return kiln_mesh_reshape(change, err);
    case KILN_MSG_TEXTURE: return kiln_texture_define(change, err);
    case KILN_MSG_TEXTURE_WRITE: return kiln_texture_change(change, err);
    case KILN_MSG_MATERIAL: return kiln_material_define(change, err);
    case KILN_MSG_MODEL: return kiln_model_define(change, err);
    case KILN_MSG_WORLD: return kiln_world_define(change, err);
    case KILN_MSG_GROUP: return kiln_group_define(change, err);
    case KILN_MSG_ENVIRONMENT: return kiln_environment_define(change, err);
    case KILN_MSG_FONT: return kiln_font_define(&kiln_front_typesetter(front)->fonts, change, err);
    case KILN_MSG_SHADER_SET: return kiln_shader_change(change, err);
    case KILN_MSG_DESTROY:
        kiln_resource_release(kiln_handles_remove(&change->store->handles, change->handle));
        return KILN_OK;
    default:
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "the message's type is %u, which is not a request", type);
    }
}

kiln_status kiln_front_measure(kiln_front *front, const kiln_change *request, json_t **out, kiln_error *err)
{
    return kiln_overlay_measure(&front->ruler, request, out, err);
}

size_t kiln_front_resource_bytes(const kiln_front *front)
{
    return front->registry.bytes;
}

kiln_typesetter *kiln_front_typesetter(kiln_front *front)
{
    return &front->setter;
}
