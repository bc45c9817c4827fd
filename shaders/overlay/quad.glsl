// The flags of daemon/frame/quads.h.
const uint OVERLAY_GLYPH = 1, OVERLAY_PICTOGRAM = 2, OVERLAY_SHAPED = 4, OVERLAY_IMAGE = 8, OVERLAY_NEAREST = 16;

layout(binding = 0) uniform sampler2DArray glyphs;
layout(binding = 1) uniform sampler2D image;
