// The tone and bloom settings, which are rows of daemon/settings.c.
float exposure_ev, nits_per_unit, key, saturation;
float white_ev, display_nits, display_adapt_nits, schlick_p;
float tumblin_contrast, drago_bias, pattanaik_locality, icam_p;
float cone_light_ms, rod_light_ms, cone_dark_ms, rod_dark_ms;
float bloom_strength, bloom_limit, bloom_radius, gamma;
float pattanaik_radius, icam_radius;
