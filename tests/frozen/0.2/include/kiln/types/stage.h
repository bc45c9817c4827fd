/* kiln/types/stage.h: overrides, by which one client changes another's materials. See docs/stages.md. */
#ifndef KILN_TYPES_STAGE_H
#define KILN_TYPES_STAGE_H

#include <kiln/types/base.h>

enum {
    KILN_OVERRIDE_BASE_COLOR = 1, /* also replaces the entity's tint */
    KILN_OVERRIDE_EMISSIVE = 2,
    KILN_OVERRIDE_METALLIC = 4,
    KILN_OVERRIDE_ROUGHNESS = 8,
    KILN_OVERRIDE_PARAM = 16
};

/* Changes how a client's entities look to everyone on the stage, for as long as the author is connected.
 * It adds to the author's earlier overrides of the same entities. One whose `fields` is 0 withdraws them. */
typedef struct {
    uint32_t size;
    uint32_t fields;        /* KILN_OVERRIDE_*: which of the values below apply */
    uint32_t session;       /* the owner; 0 for this client */
    uint32_t id;            /* the id of the owner's entities to change; 0 for all */
    kiln_material material; /* the owner's handle, from a pick or the stage listing; 0 for all */
    const char *param;      /* the name of a parameter of the material's custom shader */
    float param_value[4];
    float base_color[4], emissive[3], metallic, roughness;
    uint32_t reserved; /* 0 */
} kiln_override;

#endif
