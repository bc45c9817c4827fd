/* exr_layers.h: the pictures among an EXR's parts and channels, and the choice of one. C++ only. */
#pragma once

#include <ImfHeader.h>
#include <array>
#include <kiln/types.h>
#include <string>
#include <vector>

struct kiln_exr_layer {
    std::string name; /* its part's, if there are several, and its channels' prefix; it may be empty */
    int part;
    std::string prefix;                  /* with no dot at the end */
    std::array<std::string, 4> channels; /* red, green, blue and alpha. Grey has no name for green and blue */
    bool is_color;                       /* and not a vector, a depth or a mask */
};

/* `wanted` is a name, or NULL for the finished picture. A failure lists the layers. */
kiln_status kiln_exr_choose_layer(const std::vector<Imf::Header> &parts, const char *wanted,
                                  kiln_exr_layer *out, kiln_error *err);
