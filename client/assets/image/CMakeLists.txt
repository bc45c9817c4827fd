pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET spng libdeflate libjpeg libwebp stb OpenEXR)

add_library(kiln-images OBJECT
    dds.c exr.cpp jpeg.c netpbm.c npy.c pcx.c pixels.c png.c png_plain.c radiance.c read.c replace.c
    stb.c webp.c write.c)
target_include_directories(kiln-images PUBLIC .)
target_link_libraries(kiln-images PUBLIC kiln-headers kiln-files PkgConfig::image_codecs)
# Without this, GCC at -O2 leaves the loops over pixels scalar.
target_compile_options(kiln-images PRIVATE -ftree-vectorize)
