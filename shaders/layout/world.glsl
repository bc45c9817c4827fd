// What a world adds to one draw.
kiln_ProbeLight probe;
vec4 portal; // from a pixel to the picture behind it, as a scale and an offset; all 0 if it is shut
kiln_Fog fogs[2];
