#include "exr_color.h"

#include <ImathMatrix.h>
#include <cmath>

namespace
{

/* Imath multiplies a row vector by a matrix, so its matrices are the usual ones transposed. */
const Imath::M44f xyz_to_cones(0.8951F, -0.7502F, 0.0389F, 0, 0.2664F, 1.7135F, -0.0685F, 0, -0.1614F,
                               0.0367F, 1.0296F, 0, 0, 0, 0, 1);

Imath::V3f cones_of(const Imath::V2f &white)
{
    return Imath::V3f(white.x, white.y, 1 - white.x - white.y) / white.y * xyz_to_cones;
}

/* Bradford's adaptation, which makes one white the other. */
Imath::M44f adapt(const Imath::V2f &from, const Imath::V2f &to)
{
    return xyz_to_cones * Imath::M44f().setScale(cones_of(to) / cones_of(from)) * xyz_to_cones.inverse();
}

/* Some programs write zeros when they do not know. */
bool is_usable(const Imf::Chromaticities &c)
{
    const float area = std::abs((c.green - c.red).cross(c.blue - c.red));
    return std::isfinite(area) && area > 1e-4F && c.white.y > 0;
}

} // namespace

void kiln_exr_convert_color(const Imf::Chromaticities &from, kiln_image *image)
{
    if (!is_usable(from))
        return;
    const Imf::Chromaticities rec709;
    /* This is how a file says that it holds CIE XYZ, whose white is only nominal. */
    const bool is_xyz =
        from.red == Imath::V2f(1, 0) && from.green == Imath::V2f(0, 1) && from.blue == Imath::V2f(0, 0);
    const Imath::M44f matrix = Imf::RGBtoXYZ(from, 1) *
                               adapt(is_xyz ? rec709.white : from.white, rec709.white) *
                               Imf::XYZtoRGB(rec709, 1);
    if (matrix.equalWithAbsError(Imath::M44f(), 1e-3F))
        return;
    auto *pixel = static_cast<float *>(image->pixels);
    for (size_t left = size_t(image->width) * image->height; left > 0; left--, pixel += 4) {
        Imath::V3f color;
        matrix.multDirMatrix(Imath::V3f(pixel[0], pixel[1], pixel[2]), color);
        for (int c = 0; c < 3; c++)
            pixel[c] = color[c];
    }
}
