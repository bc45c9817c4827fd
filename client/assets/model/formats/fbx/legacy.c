/* legacy.c: version 6 keeps meshes and shapes within models, gives textures to faces, and has takes in place
 * of animation objects. Its models stand for their own geometry, and the rest is put as version 7 has it. */
#include "fbx.h"

#include <string.h>

static kiln_fbx_object *add_source(kiln_fbx *fbx, kiln_fbx_object *target, const char *property,
                                   const kiln_fbx_record *record, const char *kind, const char *type)
{
    kiln_fbx_object *source = kiln_fbx_add_object(fbx, record, kind, type, kiln_fbx_text(record, 0));
    kiln_fbx_connect(fbx, source, target, property);
    return source;
}

/* A shape's weight is the model's property of the same name. */
static void upgrade_shapes(kiln_fbx *fbx, kiln_fbx_object *model)
{
    kiln_fbx_object *deformer = NULL;
    KILN_FBX_EACH(shape, model->record, "Shape") {
        deformer = deformer ? deformer : add_source(fbx, model, "", NULL, "Deformer", "BlendShape");
        kiln_fbx_object *channel = add_source(fbx, deformer, "", shape, "Deformer", "BlendShapeChannel");
        add_source(fbx, channel, "", shape, "Geometry", "Shape");
        if (channel)
            channel->record = kiln_fbx_property(model, channel->name);
    }
}

/* A list of one serves every face. */
static uint32_t index_for_face(const kiln_fbx_record *list, size_t face)
{
    return kiln_fbx_index(kiln_fbx_number(list, face, kiln_fbx_number(list, 0, 0)));
}

/* Each material gets the texture of its first face that has one. */
static void upgrade_textures(kiln_fbx *fbx, const kiln_fbx_object *model, const char *layer,
                             const char *property)
{
    const kiln_fbx_record *textures = kiln_fbx_child(kiln_fbx_child(model->record, layer), "TextureId");
    const kiln_fbx_record *materials =
        kiln_fbx_child(kiln_fbx_child(model->record, "LayerElementMaterial"), "Materials");
    for (size_t face = 0; face < kiln_fbx_count(textures); face++) {
        kiln_fbx_object *material = kiln_fbx_nth_source(model, "Material", index_for_face(materials, face));
        kiln_fbx_object *texture = kiln_fbx_nth_source(model, "Texture", index_for_face(textures, face));
        if (material && !kiln_fbx_texture_on(material, property))
            kiln_fbx_connect(fbx, texture, material, property);
    }
}

static void upgrade_model(kiln_fbx *fbx, kiln_fbx_object *model)
{
    static const char *const layers[][2] = {
        { "LayerElementTexture", "DiffuseColor" },
        { "LayerElementEmissive_Textures", "EmissiveColor" },
        { "LayerElementEmissiveTextures", "EmissiveColor" },
        { "LayerElementSpecularTextures", "SpecularColor" },
        { "LayerElementShininessTextures", "ShininessExponent" },
        { "LayerElementTransparentTextures", "TransparentColor" },
        { "LayerElementNormalMapTextures", "NormalMap" },
        { "LayerElementBumpTextures", "Bump" },
    };
    upgrade_shapes(fbx, model);
    for (size_t i = 0; i < KILN_LENGTH(layers); i++)
        upgrade_textures(fbx, model, layers[i][0], layers[i][1]);
}

/* A channel has keys, or a channel for each axis. */
static void add_curves(kiln_fbx *fbx, kiln_fbx_object *layer, const kiln_fbx_record *channel,
                       kiln_fbx_object *target, const char *property)
{
    kiln_fbx_object *node = add_source(fbx, layer, "", NULL, "AnimationCurveNode", "");
    kiln_fbx_connect(fbx, node, target, property);
    if (!kiln_fbx_child(channel, "Channel"))
        add_source(fbx, node, "X", channel, "AnimationCurve", "");
    KILN_FBX_EACH(axis, channel, "Channel")
        add_source(fbx, node, kiln_fbx_text(axis, 0), axis, "AnimationCurve", "");
}

static kiln_fbx_object *find_shape_channel(const kiln_fbx_object *model, const char *name)
{
    KILN_FBX_EACH_SOURCE(deformer, model, "Deformer", "BlendShape")
        KILN_FBX_EACH_SOURCE(channel, deformer->object, "Deformer", "BlendShapeChannel")
            if (strcmp(channel->object->name, name) == 0)
                return channel->object;
    return NULL;
}

static void upgrade_channels(kiln_fbx *fbx, kiln_fbx_object *layer, const kiln_fbx_record *parent,
                             kiln_fbx_object *model)
{
    static const char *const renamed[][2] = { { "T", "Lcl Translation" },
                                              { "R", "Lcl Rotation" },
                                              { "S", "Lcl Scaling" },
                                              { "Visibility", "Visibility" } };
    KILN_FBX_EACH(channel, parent, "Channel") {
        const char *name = kiln_fbx_text(channel, 0);
        kiln_fbx_object *shape = find_shape_channel(model, name);
        if (strcmp(name, "Transform") == 0)
            upgrade_channels(fbx, layer, channel, model);
        else if (shape)
            add_curves(fbx, layer, channel, shape, "DeformPercent");
        for (size_t i = 0; !shape && i < KILN_LENGTH(renamed); i++)
            if (strcmp(name, renamed[i][0]) == 0)
                add_curves(fbx, layer, channel, model, renamed[i][1]);
    }
}

static void upgrade_take(kiln_fbx *fbx, const kiln_fbx_record *take)
{
    kiln_fbx_object *stack = add_source(fbx, NULL, "", take, "AnimationStack", "");
    kiln_fbx_object *layer = add_source(fbx, stack, "", NULL, "AnimationLayer", "");
    KILN_FBX_EACH(moved, take, "Model") {
        kiln_fbx_object *model = kiln_fbx_find_named(fbx, kiln_fbx_text(moved, 0));
        if (model)
            upgrade_channels(fbx, layer, moved, model);
    }
}

void kiln_fbx_upgrade(kiln_fbx *fbx)
{
    for (size_t i = 0, count = fbx->objects.count; i < count; i++) {
        kiln_fbx_object *object = fbx->objects.items[i];
        if (strcmp(object->kind, "Model") == 0)
            upgrade_model(fbx, object);
    }
    KILN_FBX_EACH(take, kiln_fbx_child(&fbx->top, "Takes"), "Take")
        if (kiln_fbx_child(take, "Model"))
            upgrade_take(fbx, take);
}
