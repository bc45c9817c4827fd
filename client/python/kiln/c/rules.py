"""What a field implies for the others, and what it needs of them. In C a 0 may be a value that is passing
through 0, but here a field that was left out is known to be: docs/python.md gives the rule."""
from typing import TYPE_CHECKING, Any, Callable, Collection

import numpy as np

from ..errors import InvalidError

if TYPE_CHECKING:
    from .struct import Struct

WHITE = (1, 1, 1)

# A map multiplies its factor.
FACTORS = {"emissive_map": ("emissive", WHITE), "clearcoat_map": ("clearcoat", 1),
           "clearcoat_roughness_map": ("clearcoat_roughness", 1), "sheen_color_map": ("sheen_color", WHITE),
           "sheen_roughness_map": ("sheen_roughness", 1), "transmission_map": ("transmission", 1),
           "iridescence_map": ("iridescence", 1), "anisotropy_map": ("anisotropy", 1),
           "specular_color_map": ("specular_color", WHITE)}

# By struct: each key's fields do nothing unless one of its value's is given too.
NEEDS = {
    "View": {"environment_ev environment_rotation_deg background_ev background_blur": "environment",
             "fog_color fog_start_m": "fog_density",
             "shadow_plane": "shadow_plane_opacity",
             "highlight_session": "highlight_id"},
    "Light": {"position range_m inner_deg outer_deg": "type",
              "type flags position direction color": "intensity"},
    "Pose": {"time_s": "clip", "next_time_s": "next_clip", "next_clip": "blend"},
    "Sprite": {"position color texture": "size", "uv": "texture", "end": "flags"},
    "Quad": {"width height stretch": "color texture", "uv": "texture"},
    "Text": {"outline_color": "outline_px"},
    "Override": {"param_value": "param"},
    "MaterialDesc": {
        "normal_scale": "normal_map", "occlusion_strength": "occlusion_map", "light_map_gain": "light_map",
        "shininess": "specular_color",
        "clearcoat_roughness clearcoat_normal_map": "clearcoat",
        "clearcoat_normal_scale": "clearcoat_normal_map",
        "sheen_roughness": "sheen_color",
        "thickness": "transmission", "thickness_map attenuation_distance dispersion": "thickness",
        "attenuation_color": "attenuation_distance",
        "iridescence_ior iridescence_thickness_nm iridescence_thickness_map": "iridescence",
        "anisotropy_rotation_rad": "anisotropy"},
}
_NEEDS = {struct: [(frozenset(fields.split()), needed.split()) for fields, needed in rules.items()]
          for struct, rules in NEEDS.items()}


def _is_set(struct: "Struct", name: str) -> bool:
    stored = struct._array[name]
    return bool(stored.any()) if stored.dtype.names is None else any(stored.tobytes())


class Given:
    """The fields that a new struct was given."""

    def __init__(self, struct: Any, names: Collection[str]) -> None:
        self.struct, self.names = struct, names

    def has(self, *names: str) -> bool:
        """Whether any of them is given, and not 0."""
        return any(name in self.names and _is_set(self.struct, name) for name in names)

    def default(self, name: str, value: Any) -> None:
        if name not in self.names:
            field = self.struct._fields[name]
            field.store(self.struct, *field.converted(value))

    def add_flag(self, flag: str, field: str = "flags") -> None:
        """Unless some of a batch have it, and so the others are meant not to."""
        flags, bit = self.struct._array[field], self.struct._fields[field].names.members[flag]
        if not (flags & bit).any():
            flags |= np.uint32(bit)


def _imply_lens(view: Given) -> None:
    if view.has("height_m"):
        view.default("projection", "orthographic")
    if view.has("intrinsics"):
        view.default("projection", "intrinsics")


def _imply_view(view: Given) -> None:
    _imply_lens(view)
    for field, output in ("pick_at", "pick"), ("ids_by", "ids"):
        if field in view.names:
            view.add_flag(output, "outputs")


def _imply_type(light: Given) -> None:
    if light.has("inner_deg", "outer_deg"):
        light.default("type", "spot")
    elif light.has("position", "range_m") and not light.has("direction"):
        light.default("type", "point")


def _imply_beam(sprite: Given) -> None:
    if sprite.has("end"):
        sprite.add_flag("beam")


def _imply_factors(material: Given) -> None:
    for name, (factor, whole) in FACTORS.items():
        if material.has(name):
            material.default(factor, whole)
    if material.has("pages") and material.struct.pages._array["emissive"].any():
        material.default("emissive", WHITE)
    if material.has("metallic_roughness_map") and {"metallic", "roughness"}.isdisjoint(material.names):
        material.default("metallic", 1)
        material.default("roughness", 1)


def _imply_specular(material: Given) -> None:
    if material.has("shininess"):
        material.default("shading", "phong")
    is_matt = "specular" in material.names and "specular_color" not in material.names
    if material.struct.shading == "pbr" and (
            is_matt or material.has("specular", "specular_color", "specular_map", "specular_color_map")):
        material.add_flag("specular")
        material.default("specular", 1)
        material.default("specular_color", WHITE)


def _imply_modes(material: Given) -> None:
    if material.has("shader"):  # which reads the maps in its own way
        return
    if material.has("alpha_cutoff"):
        material.default("alpha_mode", "mask")
    elif material.has("base_color") and material.struct.base_color[3] < 1:
        material.default("alpha_mode", "blend")
    _imply_factors(material)
    _imply_specular(material)


IMPLIERS: dict[str, Callable[[Given], None]] = {
    "View": _imply_view, "Light": _imply_type, "Sprite": _imply_beam, "MaterialDesc": _imply_modes}


def imply(struct: "Struct", names: Collection[str]) -> None:
    """Fills in the fields of a new struct that those given leave no doubt about."""
    if implier := IMPLIERS.get(type(struct).__name__):
        implier(Given(struct, names))


def _choose_projection(view: Any, named: Collection[str]) -> None:
    lenses = [name for name in ("fov_y_deg", "height_m", "intrinsics")
              if name in named and _is_set(view, name)]
    if "projection" not in named and len(lenses) > 1:
        raise InvalidError(f"View: {' and '.join(lenses)} each choose a lens; give one, or the projection")
    if "projection" in named and lenses and not (_is_set(view, "projection") or "fov_y_deg" in lenses):
        view.fov_y_deg = 45  # C's default, but there it is what tells perspective from no projection


def check(struct: "Struct") -> None:
    """When a struct is used, since its fields may be set one at a time."""
    kind, named = type(struct).__name__, struct._named
    if not named or kind not in _NEEDS or (kind == "MaterialDesc" and _is_set(struct, "shader")):
        return
    if kind == "View":
        _choose_projection(struct, named)
    for fields, needed in _NEEDS[kind]:
        if fields.isdisjoint(named) or not named.isdisjoint(needed):
            continue
        idle = [name for name in sorted(fields & named) if _is_set(struct, name)]
        if idle and not any(_is_set(struct, name) for name in needed):
            raise InvalidError(f"{kind}.{idle[0]} has no effect without {' or '.join(needed)}; give that too")
