layout(std140, binding = 6) uniform kiln_Visibility {
#include "layout/visibility.glsl"
} kiln_visibility;

// llvmpipe compiles a program twice unless it can discard: once more for whole blocks, whose old pixels it need
// not read. A large program spends a third of its compile time on that, and gains next to nothing.
// Put it last: the code after it is much slower.
#define COMPILE_ONCE if (gl_FragCoord.x < 0.0) discard
