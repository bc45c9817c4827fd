pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET spng libdeflate libjpeg libwebp stb OpenEXR)

add_library(kiln-images OBJECT
    dds.c exr.cpp file.c jpeg.c netpbm.c npy.c pcx.c pixels.c png.c radiance.c read.c replace.c stb.c
    webp.c write.c)
target_include_directories(kiln-images PUBLIC .)
target_link_libraries(kiln-images PUBLIC kiln-headers kiln-protocol PkgConfig::image_codecs)
# The loops over pixels need this to be vectorised at -O2.
target_compile_options(kiln-images PRIVATE $<$<C_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
