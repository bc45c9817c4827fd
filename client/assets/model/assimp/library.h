/* library.h: libassimp, loaded when a file first needs it. Linking to it would cost every program some
 * milliseconds and megabytes at start-up. */
#pragma once

#include "model/form.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

#define KILN_ASSIMP_FUNCTIONS(X)                                                                             \
    X(aiApplyPostProcessing)                                                                                 \
    X(aiCreatePropertyStore)                                                                                 \
    X(aiGetErrorString)                                                                                      \
    X(aiGetMaterialFloatArray)                                                                               \
    X(aiGetMaterialIntegerArray)                                                                             \
    X(aiGetMaterialString)                                                                                   \
    X(aiImportFileFromMemoryWithProperties)                                                                  \
    X(aiReleaseImport)                                                                                       \
    X(aiReleasePropertyStore)                                                                                \
    X(aiSetImportPropertyInteger)

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it makes a declaration */
#define KILN_ASSIMP_POINTER(name) __typeof__(name) *name;
    KILN_ASSIMP_FUNCTIONS(KILN_ASSIMP_POINTER)
} kiln_assimp_library;

/* The library then stays for the life of the process. A failure is the form's. */
bool kiln_assimp_load(kiln_form *form, kiln_assimp_library *out);
