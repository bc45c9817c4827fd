// One axis along which rays run, both ways. `across` and `down` take a point to its place in the axis's ray map.
vec3 direction; float weight; // the share of all directions that it stands for
vec3 across, down;
vec3 sky_ahead, sky_behind;   // the environment's light
