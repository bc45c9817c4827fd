// A material's factors.
vec4 base_color;
vec3 emissive;       float alpha_cutoff;
float metallic, roughness, normal_scale, occlusion_strength;
vec3 specular_color; float specular;
float ior, shininess, clearcoat, clearcoat_roughness;
vec3 sheen_color;    float sheen_roughness;
vec3 absorption;     float transmission; // the first is per metre
float thickness, clearcoat_normal_scale, iridescence, iridescence_ior;
vec2 iridescence_thickness, anisotropy_direction;
float anisotropy, light_map_gain, dispersion;
float point_size_px, point_size_m;
vec4 map_transforms[2 * KILN_MAP_COUNT]; // two rows each
