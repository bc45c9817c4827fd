/* operators.h: the tone operators. Each is a row here and a function in shaders/tone/NAME.glsl. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The blurred copies of the picture's luminance that a local operator can read. */
enum { KILN_SURROUND_PATTANAIK = 1, KILN_SURROUND_ICAM = 2, KILN_SURROUND_FINE = 4, KILN_SURROUNDS = 3 };

typedef struct {
    const char *name;
    bool metered;       /* it needs the frame's statistics even without tone.auto_exposure */
    bool adapts;        /* it adapts over time even without tone.adapt */
    uint32_t surrounds; /* KILN_SURROUND_* */
} kiln_operator;

#define KILN_OPERATORS(ROW)                                                                                  \
    ROW("linear", .metered = false)                                                                          \
    ROW("neutral", .metered = false)                                                                         \
    ROW("aces", .metered = false)                                                                            \
    ROW("agx", .metered = false)                                                                             \
    ROW("ward", .metered = true)                                                                             \
    ROW("schlick", .metered = true)                                                                          \
    ROW("tumblin", .metered = true)                                                                          \
    ROW("drago", .metered = true)                                                                            \
    ROW("reinhard", .metered = true)                                                                         \
    ROW("pattanaik-time", .metered = true, .adapts = true)                                                   \
    ROW("pattanaik", .metered = true, .surrounds = KILN_SURROUND_PATTANAIK)                                  \
    ROW("icam", .metered = true, .surrounds = KILN_SURROUND_ICAM | KILN_SURROUND_FINE)

enum { KILN_LINEAR_OPERATOR = 0 };

/* In the order above. The names end in NULL. */
extern const kiln_operator kiln_operators[];
extern const char *const kiln_operator_names[];
