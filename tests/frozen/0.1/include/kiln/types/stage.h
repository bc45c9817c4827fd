/* kiln/types/stage.h: what one client can change of another's things. docs/stages.md describes it. */
#ifndef KILN_TYPES_STAGE_H
#define KILN_TYPES_STAGE_H

#include <kiln/types/base.h>

enum {
    KILN_OVERRIDE_BASE_COLOR = 1, /* in place of the entity's tint too */
    KILN_OVERRIDE_EMISSIVE = 2,
    KILN_OVERRIDE_METALLIC = 4,
    KILN_OVERRIDE_ROUGHNESS = 8,
    KILN_OVERRIDE_PARAM = 16
};

/* Changes how a client's things look to all on the stage, for as long as its author stays. It adds to the
 * author's earlier overrides of the same things; one with no fields withdraws them. */
typedef struct {
    uint32_t size;
    uint32_t fields;        /* KILN_OVERRIDE_*: those below that count */
    uint32_t session;       /* the owner; 0 for this client */
    uint32_t id;            /* of its entities; 0 for all */
    kiln_material material; /* the owner's handle, from a pick or the stage's list; 0 for all */
    const char *param;      /* of the material's custom shader */
    float param_value[4];
    float base_color[4], emissive[3], metallic, roughness;
    uint32_t reserved; /* 0 */
} kiln_override;

#endif
