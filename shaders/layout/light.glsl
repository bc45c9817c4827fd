// A light, as a view sees it.
vec3 position;  float inverse_range_squared; // 0 for no range
vec3 color;     float is_local;              // times the intensity; 0 if directional
vec3 direction; float spot_scale;            // a spot fades as cos(angle) * scale + offset
float spot_offset, first_map, map_count;     // of its shadow maps; the first is -1 if it has none
float is_from_sky;                           // 1 for the environment's sun
