// The region in which rays are traced, and one group of axes.
vec3 centre; float radius;  // relative to the eye; and half the width of a ray map
float half_side;            // of the cube that the grid of radiance fills
float texel;                // of a ray map, in metres
float spacing;              // between all the groups' axes, in radians
float occlusion_radius;     // in metres; 0 for none
int first_layer, step;
kiln_Axis axes[KILN_AXES_IN_GROUP];
