// A box of fog.
mat3x4 to_box; // rows, into a cube from 0 to 1
vec3 color;    float ramp; // its cover grows by this for each metre,
float density;             // and by this
