// An environment's cube map is blurred more at each level: the first is a mirror, and the last has roughness
// 1. The curve gives smooth surfaces, whose blur is fine, more of the levels.
#define ROUGHNESS_OF_LEVEL(level, last) pow((level) / (last), 1.3)
#define LEVEL_OF_ROUGHNESS(roughness, last) ((last) * pow(max(roughness, 1e-6), 1.0 / 1.3))
