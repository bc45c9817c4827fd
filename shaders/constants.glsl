// What every program shares.
#define PI 3.14159265
#define HALF_MAX 65504.0
#define SQUARE(x) ((x) * (x))
#define LARGEST(v) max(max((v).r, (v).g), (v).b)
#define LUMINANCE(color) dot(color, vec3(0.2126, 0.7152, 0.0722))
#define SATURATE(x) clamp(x, 0.0, 1.0)
// NaN and negatives become 0, and what a half float cannot hold becomes the most that it can.
#define CLEAN(type, v) mix(type(0.0), min(v, HALF_MAX), greaterThan(v, type(0.0)))
// Along a surface, toward the origin. In a room that leads away from the seams, where light could leak in.
#define TOWARD_MIDDLE(point, normal) (((normal) * dot(point, normal) - (point)) * inversesqrt(max(dot(point, point), 1e-36)))
// Like normalize, but 0 stays 0.
#define UNIT(v) ((v) * inversesqrt(max(dot(v, v), 1e-36)))
