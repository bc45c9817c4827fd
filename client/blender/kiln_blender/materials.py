"""A Blender material as the fields of a kiln.MaterialDesc."""
from typing import Any, Sequence

import numpy as np

import kiln

from . import images
from .basics import VERSION
from .images import Channel, Images
from .meshes import Needs
from .nodes import Picture, Product, Reader, Socket, surface

FLIP_V = np.array([(1, 0, 0), (0, -1, 1), (0, 0, 1)])
WRAPS = {"REPEAT": "repeat", "MIRROR": "mirror"}
COAT_GAIN = 1 if VERSION >= (4, 0) else 0.25  # Blender 3's reflects a quarter as much as a real coat

# The inputs that each shader has, by the names of Blender 3's Principled, and values for some that it lacks.
SHADERS: dict[str | None, dict[str, str | float]] = {
    "BSDF_PRINCIPLED": {name: name for name in (
        "Base Color", "Metallic", "Specular", "Roughness", "Clearcoat", "Clearcoat Roughness", "IOR",
        "Transmission", "Emission", "Emission Strength", "Alpha", "Normal")},
    "BSDF_DIFFUSE": {"Base Color": "Color", "Normal": "Normal", "Roughness": 1},
    "BSDF_GLOSSY": {"Base Color": "Color", "Roughness": "Roughness", "Normal": "Normal", "Metallic": 1},
    "BSDF_GLASS": {"Base Color": "Color", "Roughness": "Roughness", "Normal": "Normal", "IOR": "IOR",
                   "Transmission": 1},
    "BSDF_VELVET": {"Velvet": "Color", "Sigma": "Sigma", "Base Color": 0},
    "BSDF_SHEEN": {"Velvet": "Color", "Sigma": "Roughness", "Base Color": 0},
    "BSDF_METALLIC": {"Base Color": "Base Color", "Roughness": "Roughness", "Normal": "Normal",
                      "Metallic": 1},
    "BSDF_TRANSPARENT": {"Alpha": 0},
    "EMISSION": {"Emission": "Color", "Emission Strength": "Strength"},
    None: {},
}
if VERSION >= (4, 0):
    SHADERS["BSDF_PRINCIPLED"].update({
        "Specular": "Specular IOR Level", "Specular Tint": "Specular Tint", "Clearcoat": "Coat Weight",
        "Clearcoat Roughness": "Coat Roughness", "Transmission": "Transmission Weight",
        "Emission": "Emission Color", "Velvet": "Sheen Tint", "Sigma": "Sheen Roughness",
        "Velvet Weight": "Sheen Weight"})
LAYERS = ("EMISSION", "BSDF_VELVET", "BSDF_SHEEN", None)

DEFAULT: dict[str, Any] = {"base_color": (0.8, 0.8, 0.8, 1), "roughness": 1, "flags": "double_sided specular"}


class Conversion(Reader):
    """Its `fields` compare equal for as long as the material looks the same."""

    def __init__(self, material: Any, pictures: Images) -> None:
        super().__init__(material)
        self._images = pictures
        self._uv_names: list[str] = []
        self._colors: str | None = None
        self._cutoff: float | None = material.alpha_threshold if material.blend_method == "CLIP" else None
        self.textures: set[kiln.Texture] = set()
        self.fields: dict[str, Any] = {
            "label": material.name,
            "flags": "literal specular" + " double_sided" * (not material.use_backface_culling)}
        shader = surface(material)
        inputs = self._inputs(shader) if shader else None
        self._convert(_viewport_inputs(material) if inputs is None else inputs)
        pictures.release_pixels()

    @property
    def needs(self) -> Needs:
        uv0, uv1, *_ = *self._uv_names, None, None
        return Needs(uv0, uv1, self._colors)

    def _inputs(self, shader: Socket) -> dict[str, Product] | None:
        if shader.kind == "MIX_SHADER":
            return self._mixed(shader)
        if shader.kind == "ADD_SHADER":
            return self._added(shader)
        if shader.kind not in SHADERS:
            self.refuse(shader)
            return None
        readers = {"Normal": self._normal, "Alpha": self._alpha}
        return {name: readers.get(name, self.product)(shader.input(given)) if isinstance(given, str) else
                _constant(given)
                for name, given in SHADERS[shader.kind].items()}

    def _added(self, sum: Socket) -> dict[str, Product] | None:
        """Emission and velvet can be laid over another shader."""
        sides = sum.input(0).origin(), sum.input(1).origin()
        base, layer = sorted(sides, key=lambda side: side.kind in LAYERS)
        inputs = self._inputs(base)
        if layer.kind not in LAYERS:
            self.warn(f'only one side of "{sum.node.name}" is drawn')
            return inputs
        over = {name: value for name, value in (self._inputs(layer) or {}).items() if name != "Base Color"}
        if "Velvet" in over:
            over["Velvet Weight"] = _constant(1)
        return None if inputs is None else {**inputs, **over}

    def _mixed(self, mix: Socket) -> dict[str, Product] | None:
        """A mix from Transparent is an alpha. Of any other, the stronger side is taken."""
        first, second = mix.input(1).origin(), mix.input(2).origin()
        if first.kind == "BSDF_TRANSPARENT":
            inputs = self._inputs(second)
            return inputs and {**inputs, "Alpha": self._alpha(mix.input(0))}
        share = self.product(mix.input(0))
        if not share.is_constant or 0 < share.number < 1:
            self.warn(f'only one side of "{mix.node.name}" is drawn')
        return self._inputs(second if share.is_constant and share.number > 0.5 else first)

    def _alpha(self, socket: Socket) -> Product:
        """Blender 4.2 has no Alpha Clip. It writes that, in old files and in glTF, as one of these tests."""
        test = socket.origin()
        if _is_math(test, "SUBTRACT") and self.is_full(test.input(0)):
            test = test.input(1).origin()
            is_test = _is_math(test, "LESS_THAN")
        else:
            is_test = _is_math(test, "GREATER_THAN") or _is_math(test, "ROUND")
        if not is_test:
            return self.product(socket)
        self._cutoff = 0.5 if _is_math(test, "ROUND") else self.product(test.input(1)).number
        return self.product(test.input(0))

    def _normal(self, socket: Socket) -> Product:
        """Its factor is the strength."""
        origin = socket.origin()
        if origin.kind == "NORMAL_MAP" and origin.node.space == "TANGENT":
            return Product(self.product(origin.input("Strength")).factor,
                           self.product(origin.input("Color")).picture)
        if origin.kind:
            self.refuse(origin)
        return _constant(1)

    def _convert(self, inputs: dict[str, Product]) -> None:
        def get(name: str, default: float = 0) -> Product:
            return inputs.get(name) or _constant(default)

        self._color(get("Base Color"), get("Alpha", 1))
        metallic, roughness = get("Metallic"), get("Roughness", 1)
        self.fields.update(metallic=_share(metallic.number), roughness=_share(roughness.number))
        self._map("metallic_roughness_map", roughness.picture or metallic.picture,
                  [None, images.grey(roughness.picture), images.grey(metallic.picture), None])
        normal = get("Normal", 1)
        self.fields["normal_scale"] = normal.number
        self._map("normal_map", normal.picture, [*images.colors(normal.picture), None])
        glow, strength = get("Emission"), get("Emission Strength", 1)
        self.fields["emissive"] = tuple((glow.factor * strength.number).clip(0).tolist())
        picture = glow.picture or strength.picture
        self._map("emissive_map", picture, [*images.colors(picture), None])
        velvet, weight = get("Velvet"), get("Velvet Weight", 1)
        self.fields["sheen_color"] = tuple((velvet.factor * weight.number).clip(0, 1).tolist())
        picture = velvet.picture or weight.picture
        self._map("sheen_color_map", picture, [*images.colors(picture), None])
        self._layer("sheen_roughness", get("Sigma"), 3)
        self._layer("clearcoat", get("Clearcoat"), 0, COAT_GAIN)
        self._layer("clearcoat_roughness", get("Clearcoat Roughness"), 1)
        self._layer("transmission", get("Transmission"), 0)
        self._specular(get("Specular", 0), get("Specular Tint", 1), get("IOR", 1.5))
        if "Base Color" not in inputs:
            self.fields["shading"] = "unlit"

    def _color(self, color: Product, alpha: Product) -> None:
        self._colors = color.colors
        self.fields["base_color"] = (*color.factor.clip(0, 1).tolist(), _share(alpha.number))
        self._map("base_color_map", color.picture or alpha.picture,
                  [*images.colors(color.picture), images.grey(alpha.picture)])
        if self._cutoff is not None:
            self.fields.update(alpha_mode="mask", alpha_cutoff=max(_share(self._cutoff), 1e-3))
        elif alpha.picture or alpha.number < 1:
            self.fields["alpha_mode"] = "blend"

    def _specular(self, specular: Product, tint: Product, ior: Product) -> None:
        """Principled's 0.5 is the reflectance of its index, which Blender 3 takes as 1.5 except for glass."""
        if self.fields["transmission"]:
            self.fields.update(ior=max(ior.number, 1), specular=1, specular_color=(1, 1, 1))
            return
        self._layer("specular", specular, 3, 2)
        self.fields.update(ior=max(ior.number, 1) if VERSION >= (4, 0) else 1.5,
                           specular_color=tuple((max(2 * specular.number, 1) * tint.factor.clip(0)).tolist()))
        self._map("specular_color_map", tint.picture, [*images.colors(tint.picture), None])

    def _layer(self, field: str, value: Product, place: int, gain: float = 1) -> None:
        self.fields[field] = _share(gain * value.number)
        self._map(field + "_map", value.picture,
                  [images.grey(value.picture) if index == place else None for index in range(4)])

    def _map(self, field: str, picture: Picture | None, channels: Sequence[Channel | None]) -> None:
        if not picture:
            self.fields[field] = None
            return
        name, matrix = self.coordinates(picture)
        if name not in self._uv_names:
            self._uv_names.append(name)
        if self._uv_names.index(name) > 1:
            self.warn(f'Kiln reads two UV maps in a material, and "{name}" is one more')
        node, texture = picture.output.node, self._images.texture(channels)
        wrap = WRAPS.get(getattr(node, "extension", "REPEAT"), "clamp")
        self.textures.add(texture)
        self.fields[field] = {
            "texture": texture, "uv_set": min(self._uv_names.index(name), 1), "wrap_u": wrap, "wrap_v": wrap,
            "filter": "mag_nearest" if node.interpolation == "Closest" else None,
            "transform": (FLIP_V @ matrix @ FLIP_V)[:2].T.reshape(-1).tolist()}


def _constant(value: Any) -> Product:
    return Product(np.resize(np.array(value, float), 3))


def _is_math(origin: Socket, operation: str) -> bool:
    return origin.kind == "MATH" and origin.node.operation == operation


def _share(value: float) -> float:
    return min(max(value, 0), 1)


def _viewport_inputs(material: Any) -> dict[str, Product]:
    return {"Base Color": _constant(material.diffuse_color[:3]), "Metallic": _constant(material.metallic),
            "Roughness": _constant(material.roughness), "Specular": _constant(material.specular_intensity)}


def write(material: Any, name: str, value: Any) -> None:
    """Sets one of Principled's inputs, or what stands for it. An input that has a link is left alone."""
    shader = surface(material)
    given = SHADERS.get(shader.kind, {}).get(name) if shader else None
    if shader and isinstance(given, str):
        if not shader.input(given).raw.is_linked:
            shader.input(given).raw.default_value = value
    elif field := {"Base Color": "diffuse_color", "Metallic": "metallic", "Roughness": "roughness"}.get(name):
        setattr(material, field, value)
