/* props.h: the shapes and materials that the demo is built from, and putting one of them in a frame. */
#pragma once

#include "cli.h"

#include <cglm/cglm.h>

/* Pots stand on the origin and are 1 m tall, or 1 m wide if that is more. Blocks are centred on it. */
typedef enum {
    DEMO_VASE,
    DEMO_JAR,
    DEMO_BOTTLE,
    DEMO_BOWL,
    DEMO_BALL,
    DEMO_BRICK,
    DEMO_FLAGSTONE,
    DEMO_CUBE,
    DEMO_SHAPE_COUNT
} demo_shape;

#define DEMO_BRICK_LENGTH 0.3F
#define DEMO_BRICK_HEIGHT 0.105F
#define DEMO_FLAGSTONE_SIDE 0.6F

typedef enum {
    DEMO_CLAY,
    DEMO_PAVING,
    DEMO_GLAZE,
    DEMO_METAL,
    DEMO_BRUSHED_METAL,
    DEMO_GLOW,  /* unlit: its tint is its light */
    DEMO_JOINT, /* unlit black, which is cheap to hide behind bricks */
    DEMO_INDOOR_CLAY,
    DEMO_INDOOR_GLAZE,
    DEMO_MATERIAL_COUNT
} demo_material;

typedef struct {
    kiln_client *client;
    kiln_model models[DEMO_SHAPE_COUNT];
    kiln_material materials[DEMO_MATERIAL_COUNT];
    unsigned short dice[3]; /* for erand48; the same at the start of every frame, so that nothing shimmers */
} demo_props;

typedef struct {
    demo_shape shape;
    demo_material material;
    vec3 color;
    vec3 position;
    vec3 scale;       /* a 0 repeats the one before it; all 0 means 1 */
    vec3 angles;      /* radians: about Z, then X, then Y */
    float weathering; /* how far chance may change its colour and tilt it, from 0 to 1 */
} demo_piece;

/* The resources go when the client does. */
kiln_status demo_props_init(demo_props *props, kiln_client *client, kiln_error *err);
/* Adds the piece to the client's frame. */
void demo_put(demo_props *props, demo_piece piece);
void demo_light(demo_props *props, kiln_light light);
/* From -1 to 1. */
float demo_chance(demo_props *props);
