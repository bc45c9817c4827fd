// The flags of daemon/frame/marks.h.
const uint MARK_GLYPH = 1, MARK_PICTOGRAM = 2, MARK_SHAPED = 4, MARK_IMAGE = 8, MARK_NEAREST = 16;

layout(binding = 0) uniform sampler2DArray glyphs;
layout(binding = 1) uniform sampler2D image;
