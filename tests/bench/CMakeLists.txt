pkg_check_modules(x11 REQUIRED IMPORTED_TARGET x11)
kiln_tool(bench-pacing pacing.c kiln kiln-protocol PkgConfig::x11 Threads::Threads)
kiln_tool(c-frames c_frames.c kiln)
# For the warnings: drivers/ioq3.py builds its own.
add_library(ioq3-modules OBJECT drivers/ioq3_clock.c drivers/ioq3_crowd.c)
kiln_tool(bench-readback readback.c kiln kiln-protocol PkgConfig::jansson)
