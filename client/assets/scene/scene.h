/* scene.h: what a kiln_scene holds, and what its files share. */
#pragma once

#include "asset.h"
#include "desc.h"

#include <jansson.h>
#include <kiln/scene.h>

typedef struct {
    kiln_asset *asset;
    bool is_own;
    vec3 offset; /* from the scene's origin to its own */
    kiln_model model;
    kiln_pose pose;
    KILN_ARRAY(kiln_weight) weights; /* over the pose's */
    bool may_be_posed;               /* on this side */
} kiln_scene_member;

struct kiln_scene {
    KILN_ARRAY(kiln_scene_member) members;
    kiln_scene_info info;
    const kiln_asset_camera *spawn; /* the first map's first camera, or NULL */
    json_t *morphs;                 /* their labels, as keys */

    uint32_t frames; /* 0 for a still */
    double start_s, fps;

    /* The camera that was last aimed. */
    kiln_scene_camera camera;          /* where it follows a file's, only what was given */
    const kiln_asset_camera *followed; /* a file's, which a clip may move; or NULL */
    vec3 followed_offset;              /* that file's */
    vec3 axis, pivot;                  /* it goes once round this line, unless the axis is 0 */
    vec4 ground;                       /* with a unit normal; all 0 for none */
    float shadow_m;                    /* the room for a shadow, all round the scene's footprint */
};

/* Sets the bounds to those of the assets as they are posed or, with `grow`, widens them to that. Gives `grow`
 * for the next pose, which is false until something has shown. */
bool kiln_scene_measure(kiln_scene *scene, bool grow);
/* As kiln_asset_get_reach, over every frame. The direction turns with the camera, and the poses are lost. */
float kiln_scene_extent_along(kiln_scene *scene, const float direction[3]);
/* The same, without turning, over the whole of its clips as well. The pose is kept. */
float kiln_scene_extent_in_clips(kiln_scene *scene, const float direction[3]);
/* As kiln_scene_extent_along, with the room that it needs for a shadow on its ground. */
float kiln_scene_extent_with_shadow(kiln_scene *scene, const float direction[3]);
/* A length that stands for its size, even if that is one point. */
double kiln_scene_extent(const kiln_scene *scene);

/* Fills in what the camera leaves open from the followed one, as that is posed now. */
void kiln_scene_follow_camera(const kiln_scene *scene, kiln_scene_camera *camera);

/* For framing. */
void kiln_scene_set_ground(kiln_scene *scene, const float plane[4]);

void kiln_scene_list_morphs(kiln_scene *scene, const kiln_builder *builder);
/* Sets the members' weights. NULL is no morph. */
kiln_status kiln_scene_choose_morph(kiln_scene *scene, const char *label, kiln_error *err);

/* Moves the camera, without turning it, to the nearest place from which the whole scene is in view. Where
 * that leaves room, `centres` puts its outline in the middle. */
void kiln_scene_fit(kiln_scene *scene, const float size[2], bool centres, kiln_scene_camera *camera);

/* Whether the text is all digits. */
static inline bool kiln_is_index(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}
