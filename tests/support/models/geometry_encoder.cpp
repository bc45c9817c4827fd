/* geometry_encoder.cpp: compresses standard input with the codecs' own encoders, for the Python tests.
 *
 *   ATTRIBUTES STRIDE    meshopt, of vertices
 *   TRIANGLES, INDICES   meshopt, of 32-bit indices
 *   draco                of triangles whose corners are 3 floats of position (id 0) and 4 bytes (id 1) */
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <iostream>
#include <iterator>
#include <meshoptimizer.h>
#include <string>
#include <vector>

using bytes = std::vector<unsigned char>;

static bytes encode_draco(const bytes &corners)
{
    const size_t corner_bytes = 16, color_offset = 12;
    const uint32_t faces = corners.size() / (3 * corner_bytes);
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(faces);
    const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
    for (uint32_t face = 0; face < faces; face++)
        for (const int attribute : { position, color }) {
            const unsigned char *first =
                &corners[3 * corner_bytes * face + (attribute == color ? color_offset : 0)];
            builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(face), first, first + corner_bytes,
                                              first + 2 * corner_bytes);
        }
    draco::EncoderBuffer out;
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    encoder.EncodeMeshToBuffer(*builder.Finalize(), &out);
    return { out.data(), out.data() + out.size() };
}

static bytes encode_meshopt(const std::string &mode, size_t stride, const bytes &in)
{
    const size_t count = in.size() / stride, ample = 2 * in.size() + 8192;
    const auto *indices = reinterpret_cast<const unsigned *>(in.data());
    bytes out(ample);
    meshopt_encodeIndexVersion(1);
    if (mode == "ATTRIBUTES")
        out.resize(meshopt_encodeVertexBuffer(out.data(), ample, in.data(), count, stride));
    else if (mode == "TRIANGLES")
        out.resize(meshopt_encodeIndexBuffer(out.data(), ample, indices, count));
    else
        out.resize(meshopt_encodeIndexSequence(out.data(), ample, indices, count));
    return out;
}

int main(int argc, char **argv)
{
    const std::string mode = argc > 1 ? argv[1] : "";
    const bytes in(std::istreambuf_iterator<char>(std::cin), {});
    const bytes out =
        mode == "draco" ? encode_draco(in) : encode_meshopt(mode, argc > 2 ? std::stoul(argv[2]) : 4, in);
    std::cout.write(reinterpret_cast<const char *>(out.data()), static_cast<std::streamsize>(out.size()));
}
