// What a world adds to one draw.
vec3 ambient, directed, toward;
vec4 portal; // from a pixel to the picture behind it, as a scale and an offset; all 0 if it is shut
kiln_Fog fogs[2];
