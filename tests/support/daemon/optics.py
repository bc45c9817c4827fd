"""What a picture should hold, from the formulas in float64, and a short way to draw one."""
import numpy as np

from shapes import quad, rotate, scale, translate
from wire import entity

NEAREST = ["mag_nearest", "min_nearest", "no_mipmaps"]
LAMBERT = dict(flags=["specular"], specular=0, roughness=1)  # reflects exactly 1 / pi, with no highlight
FLAT = rotate(-90, (1, 0, 0))  # lays a quad down, facing +Y
OVERHEAD = translate(0, 10, 0) @ FLAT  # a camera over the origin, with +X to the right and +Z down


def dot(a, b):
    return np.sum(np.multiply(a, b), -1, keepdims=True)


def normalized(vectors):
    return vectors / np.sqrt(dot(vectors, vectors))


def from_srgb(encoded):
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def to_srgb(linear):
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055)


def stored(values):
    """As the daemon is given them, so that a test far from the origin measures only the daemon's error."""
    return np.asarray(values, "f4").astype(float)


def assert_close(seen, expected, rtol=0.002, atol=1e-6):
    """By default, within a half float's rounding."""
    assert np.size(seen)
    np.testing.assert_allclose(seen, np.broadcast_to(expected, np.shape(seen)), rtol, atol, equal_nan=False)


def neighbours(image, reach=1):
    """For each pixel, the square of pixels around it, along a new first axis."""
    padded = np.pad(image, reach, "edge")
    side = 2 * reach + 1
    return np.array([padded[y:y + len(image), x:x + image.shape[1]] for y, x in np.ndindex(side, side)])


def shrunk(mask, pixels=1):
    return neighbours(mask, pixels).all(0)


class Camera:
    """A view's size and fields, and the ray through the middle of each of its pixels."""

    def __init__(self, width, height, pose=np.eye(4), **lens):
        self.size, self.pose = (width, height), stored(pose)
        x, y = np.meshgrid(np.arange(width), np.arange(height))
        cx, cy = (width - 1) / 2, (height - 1) / 2
        if "intrinsics" in lens:
            projection, (fx, fy, cx, cy) = "intrinsics", lens["intrinsics"]
        elif "height_m" in lens:
            projection, fx, fy = "orthographic", height / lens["height_m"], height / lens["height_m"]
        else:
            projection = "perspective"
            fx = fy = height / 2 / np.tan(np.radians(lens.get("fov_y_deg", 45)) / 2)
        self.fields = dict(lens, camera=pose, projection=projection)
        across = np.dstack([(x - cx) / fx, (cy - y) / fy]) @ self.pose[:3, :2].T
        parallel = projection == "orthographic"
        self.starts = self.pose[:3, 3] + across * parallel
        self.rays = across * (not parallel) - self.pose[:3, 2]  # one unit of depth long
        self.to_eye = -normalized(self.rays)

    def at(self, depth):
        return self.starts + self.rays * depth[..., None]

    def meet(self, transform):
        """The depth at which each ray meets the plane z = 0 of a transform, and the x and y there."""
        return meet_plane(self.starts, self.rays, transform)

    def draw(self, client, entities=(), lights=(), outputs="hdr", settings=(), **fields):
        """With no tone curve and no bloom, unless the settings ask for them."""
        target = client.target(*self.size, **dict(tone_operator="linear", bloom_strength=0) | dict(settings))
        result = client.render(target, entities, lights, outputs, **self.fields | fields)
        client.destroy(target)
        return result

    def light(self, *args, **fields):
        """The RGB of the hdr output."""
        return self.draw(*args, **fields).hdr[..., :3].astype(float)


def facing(width, height=None):
    """A camera whose view `wall` fills exactly from top to bottom."""
    return Camera(width, height or width, translate(0, 0, 5), height_m=2)


def meet_plane(starts, rays, transform):
    inverse = np.linalg.inv(stored(transform))
    starts, rays = starts @ inverse[:3, :3].T + inverse[:3, 3], rays @ inverse[:3, :3].T
    distance = -starts[..., 2] / rays[..., 2]
    return distance, (starts + rays * distance[..., None])[..., :2]


def thing(client, mesh, transform=0, id=1, casts=True, **material):
    model = client.model(client.mesh(**mesh), client.material(**material))
    return entity(model, transform, id=id, flags="" if casts else "no_shadow")


def wall(client, transform=0, **fields):
    """The square from -1 to 1 in x and y."""
    return thing(client, quad(), transform, **fields)


def floor(client, half, **fields):
    return wall(client, FLAT @ scale(half), **LAMBERT | fields)


def arriving(points, type="directional", position=(0, 0, 0), direction=(0, 0, -1), color=(1, 1, 1),
             intensity=0, range_m=np.inf, inner_deg=0, outer_deg=45, flags=0):
    """KHR_lights_punctual: the direction toward a light, and the illuminance of a surface that faces it."""
    axis, light = normalized(np.array(direction, float)), np.multiply(color, intensity)
    if type == "directional":
        return np.broadcast_to(-axis, points.shape), np.broadcast_to(light, points.shape)
    offset = np.subtract(position, points)
    toward, squared = normalized(offset), dot(offset, offset)
    light = light * np.clip(1 - (squared / range_m ** 2) ** 2, 0, 1) / squared
    if type == "spot":
        inner, outer = np.cos(np.radians([inner_deg, outer_deg]))
        light = light * np.clip((-dot(toward, axis) - outer) / max(inner - outer, 0.001), 0, 1) ** 2
    return toward, light


def matt_light(points, normal, lights):
    """The light that leaves a LAMBERT surface."""
    return sum(light * np.maximum(dot(toward, normal), 0) / np.pi
               for toward, light in (arriving(points, **fields) for fields in lights))


def ggx(nh, roughness):
    return roughness ** 4 / (np.pi * (nh ** 2 * (roughness ** 4 - 1) + 1) ** 2)


def specular_brdf(normal, to_eye, to_light, roughness):
    half, a2 = normalized(to_eye + to_light), roughness ** 4
    nl, nv, nh = np.abs(dot(normal, to_light)), np.abs(dot(normal, to_eye)), dot(normal, half)
    # Height-correlated Smith, as in glTF's sample implementation.
    visibility = 0.5 / (nl * np.sqrt(a2 + (1 - a2) * nv ** 2) + nv * np.sqrt(a2 + (1 - a2) * nl ** 2))
    return ggx(nh, roughness) * visibility


def gltf_brdf(normal, to_eye, to_light, base_color, metallic, roughness, ior=1.5):
    """Appendix B of glTF 2.0, times the cosine."""
    base = np.array(base_color[:3])
    edge = (1 - np.abs(dot(to_eye, normalized(to_eye + to_light)))) ** 5
    specular, f0 = specular_brdf(normal, to_eye, to_light, roughness), ((ior - 1) / (ior + 1)) ** 2
    fresnel = f0 + (1 - f0) * edge
    dielectric = (1 - fresnel) * base / np.pi + fresnel * specular
    metal = (base + (1 - base) * edge) * specular
    return ((1 - metallic) * dielectric + metallic * metal) * np.maximum(dot(normal, to_light), 0)
