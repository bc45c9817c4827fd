pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET spng libdeflate libjpeg libwebp libzstd stb OpenEXR)

pkg_check_modules(tiff REQUIRED libtiff-4)
kiln_load_on_demand(tiff tiff_library.c ${tiff_LIBRARY_DIRS})
kiln_load_on_demand(squish gpu/gpu_image.c)
set_property(SOURCE on_demand.c APPEND PROPERTY COMPILE_DEFINITIONS KILN_SYMBOL_PREFIX="${KILN_SYMBOL_PREFIX}")

add_library(kiln-images OBJECT
    exr.cpp exr_color.cpp exr_layers.cpp exr_write.cpp jpeg.c netpbm.c npy.c on_demand.c pcx.c pixels.c
    png.c png_plain.c radiance.c read.c reduce.c replace.c stb.c storage.c texels.c tiff.c tiff_library.c webp.c write.c
    gpu/basis_lz.c gpu/basis_slice.c gpu/bc7.c gpu/data_format.c gpu/dds.c gpu/huffman.c gpu/gpu_image.c gpu/ktx2.c
    gpu/uastc.c)
target_include_directories(kiln-images PUBLIC . PRIVATE ${tiff_INCLUDE_DIRS})
target_link_libraries(kiln-images PUBLIC kiln-headers kiln-files PkgConfig::image_codecs ${CMAKE_DL_LIBS})
target_compile_options(kiln-images PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-std=gnu++17>)
# Without this, GCC at -O2 leaves the loops over pixels scalar.
target_compile_options(kiln-images PRIVATE -ftree-vectorize)
