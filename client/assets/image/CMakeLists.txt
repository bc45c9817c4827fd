pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET spng libdeflate libjpeg libwebp libzstd stb OpenEXR)

# libtiff and libsquish are loaded only by the files that need them, by the names that linking would have recorded.
pkg_check_modules(tiff REQUIRED libtiff-4)
foreach(name TIFF SQUISH)
    string(TOLOWER ${name} library)
    find_library(KILN_${name}_LIBRARY ${library} HINTS ${tiff_LIBRARY_DIRS} REQUIRED)
    get_filename_component(file ${KILN_${name}_LIBRARY} REALPATH)
    string(REGEX MATCH "lib${library}\\.so(\\.[0-9]+)?" soname ${file})
    list(APPEND sonames KILN_${name}_SONAME="${soname}")
endforeach()

add_library(kiln-images OBJECT
    exr.cpp exr_color.cpp exr_layers.cpp exr_write.cpp jpeg.c netpbm.c npy.c on_demand.c pcx.c pixels.c
    png.c png_plain.c radiance.c read.c reduce.c replace.c stb.c storage.c texels.c tiff.c tiff_library.c webp.c write.c
    gpu/basis_lz.c gpu/basis_slice.c gpu/bc7.c gpu/data_format.c gpu/dds.c gpu/huffman.c gpu/gpu_image.c gpu/ktx2.c
    gpu/uastc.c)
target_include_directories(kiln-images PUBLIC . PRIVATE ${tiff_INCLUDE_DIRS})
target_compile_definitions(kiln-images PRIVATE ${sonames})
target_link_libraries(kiln-images PUBLIC kiln-headers kiln-files PkgConfig::image_codecs ${CMAKE_DL_LIBS})
target_compile_options(kiln-images PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-std=gnu++17>)
# Without this, GCC at -O2 leaves the loops over pixels scalar.
target_compile_options(kiln-images PRIVATE -ftree-vectorize)
