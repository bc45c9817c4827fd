// Where one draw's pixels are in the visibility buffer, and the buffer's own shape.
int first_texel, first_row, last_quad;
int row_shift; // the image of shaded pixels is 1 << row_shift wide,
vec2 texel;    // and this is one of its texels, as a share of it
ivec4 rect;    // the pixels of the view that have slots: x0, y0, x1, y1
