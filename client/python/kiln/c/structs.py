# Generated from the public headers. To renew it, run in client/python: python3 -m generator
"""The enums and structs of the C API."""
from typing import TYPE_CHECKING, Any

from . import colors, pointers as p, provider, values as v
from .pointers import Strings
from .struct import Hidden, Struct
from .values import Handles, Numbers, Words

__all__ = [
    "Event", "TextureDesc", "TexturePatch", "Param", "ShaderDesc", "Map", "Page", "MaterialDesc", "MeshDesc",
    "MeshPatch", "Node", "Bone", "Morph", "Part", "Clip", "Channel", "ModelDesc", "FontDesc", "Quad",
    "Triangles2D", "Text", "Extent", "Pose", "Entity", "Joint", "Weight", "PartChange", "ShaderInputs",
    "EntityInputs", "PortalChange", "Vertex", "Triangles", "Sprite", "SpriteMaterial", "Line", "Light",
    "Override", "EnvironmentDesc", "TargetDesc", "WindowDesc", "View", "Stats", "Pick", "Timings", "Surface",
    "Split", "Span", "Cell", "Probe", "Fog", "Portal", "WorldDesc", "Files", "AssetDesc", "AssetCamera",
    "AssetPart", "AssetNode", "AssetInfo", "BaselineDesc", "Picture", "GameDesc", "GameShader",
    "GameSkinLine", "GameSkin", "GameEntity", "GameModel", "GameTriangle", "CompareDesc", "Comparison",
    "ConnectDesc", "RecordingInfo", "RecordedFrame", "SceneInfo", "Motion", "SceneCamera", "Framing",
    "DEFAULT_MASK", "GAME_VIDEO_PX",
]

DEFAULT_MASK = 1
GAME_VIDEO_PX = 512
KEY = v.Names({
    "none": 0, "a": 1, "b": 2, "c": 3, "d": 4, "e": 5, "f": 6, "g": 7, "h": 8, "i": 9, "j": 10, "k": 11,
    "l": 12, "m": 13, "n": 14, "o": 15, "p": 16, "q": 17, "r": 18, "s": 19, "t": 20, "u": 21, "v": 22,
    "w": 23, "x": 24, "y": 25, "z": 26, "0": 27, "1": 28, "2": 29, "3": 30, "4": 31, "5": 32, "6": 33,
    "7": 34, "8": 35, "9": 36, "f1": 37, "f2": 38, "f3": 39, "f4": 40, "f5": 41, "f6": 42, "f7": 43, "f8": 44,
    "f9": 45, "f10": 46, "f11": 47, "f12": 48, "kp_0": 49, "kp_1": 50, "kp_2": 51, "kp_3": 52, "kp_4": 53,
    "kp_5": 54, "kp_6": 55, "kp_7": 56, "kp_8": 57, "kp_9": 58, "kp_decimal": 59, "kp_divide": 60,
    "kp_multiply": 61, "kp_subtract": 62, "kp_add": 63, "kp_enter": 64, "space": 65, "apostrophe": 66,
    "comma": 67, "minus": 68, "period": 69, "slash": 70, "semicolon": 71, "equal": 72, "left_bracket": 73,
    "right_bracket": 74, "backslash": 75, "grave": 76, "less": 77, "escape": 78, "enter": 79, "tab": 80,
    "backspace": 81, "insert": 82, "delete": 83, "left": 84, "right": 85, "up": 86, "down": 87, "page_up": 88,
    "page_down": 89, "home": 90, "end": 91, "caps_lock": 92, "scroll_lock": 93, "num_lock": 94,
    "print_screen": 95, "pause": 96, "menu": 97, "left_shift": 98, "left_control": 99, "left_alt": 100,
    "left_super": 101, "right_shift": 102, "right_control": 103, "right_alt": 104, "right_super": 105,
    "mouse_left": 106, "mouse_right": 107, "mouse_middle": 108, "mouse_back": 109, "mouse_forward": 110,
    "pad_a": 111, "pad_b": 112, "pad_x": 113, "pad_y": 114, "pad_left_bumper": 115, "pad_right_bumper": 116,
    "pad_back": 117, "pad_start": 118, "pad_guide": 119, "pad_left_stick": 120, "pad_right_stick": 121,
    "pad_up": 122, "pad_right": 123, "pad_down": 124, "pad_left": 125, "count": 256,
})
AXIS = v.Names({
    "left_x": 0, "left_y": 1, "right_x": 2, "right_y": 3, "left_trigger": 4, "right_trigger": 5, "count": 6,
})
STATUS = v.Names({
    "ok": 0, "err_invalid": 1, "err_busy": 2, "err_limit": 3, "err_memory": 4, "err_file": 5,
    "err_unsupported": 6, "err_disconnected": 7, "err_device": 8, "err_protocol": 9, "err_shader": 10,
})
FORMAT = v.Names({"srgba8": 0, "rgba8": 1, "r8": 2, "rgba32f": 3, "rgb32f": 4, "r32f": 5, "r32u": 6})
EVENT_TYPE = v.Names({
    "none": 0, "lost": 1, "resize": 2, "close": 3, "focus": 4, "blur": 5, "press": 6, "repeat": 7,
    "release": 8, "text": 9, "motion": 10, "wheel": 11, "drop": 12, "axis": 13, "pad_added": 14,
    "pad_removed": 15, "stage": 16, "picked": 17, "overridden": 18, "redraw": 19, "screenshot": 20,
    "reconnected": 21,
})
WRAP = v.Names({"repeat": 0, "clamp": 1, "mirror": 2})
SHADING = v.Names({"pbr": 0, "unlit": 1, "specular_glossiness": 2, "phong": 3, "matte": 4})
ALPHA_MODE = v.Names({"opaque": 0, "mask": 1, "blend": 2, "add": 3, "filter": 4})
PRIMITIVE = v.Names({"triangles": 0, "lines": 1, "points": 2})
PROPERTY = v.Names({
    "translation": 0, "rotation": 1, "scale": 2, "transform": 3, "weights": 4, "key_frame": 5, "visible": 6,
    "material": 7,
})
INTERPOLATION = v.Names({"linear": 0, "step": 1, "cubic": 2})
BLEND = v.Names({"over": 0, "add": 1, "multiply": 2, "opaque": 3})
ALIGN = v.Names({"start": 0, "left": 1, "center": 2, "right": 3})
JOINT_MODE = v.Names({"local": 0, "added": 1, "model": 2})
LIGHT_TYPE = v.Names({"directional": 0, "point": 1, "spot": 2})
CURSOR = v.Names({
    "arrow": 0, "text": 1, "hand": 2, "crosshair": 3, "move": 4, "resize_ew": 5, "resize_ns": 6,
    "resize_nesw": 7, "resize_nwse": 8, "not_allowed": 9, "wait": 10, "hidden": 11,
})
OUTPUT = v.Names({
    "color": 1, "hdr": 2, "display": 4, "depth": 8, "ids": 16, "normals": 32, "stats": 64, "timings": 128,
    "pick": 256,
}, bits=True)
PROJECTION = v.Names({"perspective": 0, "orthographic": 1, "intrinsics": 2})
BACKGROUND = v.Names({"color": 0, "transparent": 1, "environment": 2})
IDS_BY = v.Names({"entity": 0, "node": 1, "part": 2, "material": 3})
GAME_IMAGE_USE = v.Names({"lit": 0, "picture": 1, "icon": 2})
MOD_FLAGS = v.Names({"shift": 1, "control": 2, "alt": 4, "super": 8}, bits=True)
TEXTURE_FLAGS = v.Names({"no_mipmaps": 1}, bits=True)
FILTER_FLAGS = v.Names({"mag_nearest": 1, "min_nearest": 2, "mip_nearest": 4, "no_mipmaps": 8}, bits=True)
MATERIAL_FLAGS = v.Names({
    "double_sided": 1, "specular": 2, "literal": 4, "decal": 8, "sky": 16, "srgb": 32, "brightens": 64,
    "wireframe": 128,
}, bits=True)
MESH_FLAGS = v.Names({"no_cull": 1}, bits=True)
NODE_FLAGS = v.Names({"literal": 1, "hidden": 2}, bits=True)
CLIP_FLAGS = v.Names({"once": 1}, bits=True)
QUAD_FLAGS = v.Names({"literal": 1, "nearest": 2}, bits=True)
TRIANGLES_2D_FLAGS = v.Names({"nearest": 1, "clamp": 2}, bits=True)
TEXT_FLAGS = v.Names({"literal": 1, "bold": 2, "mono": 4}, bits=True)
FRAME_FLAGS = v.Names({"keep_layer": 1, "compile_only": 2}, bits=True)
ENTITY_FLAGS = v.Names({"no_shadow": 1, "literal": 2, "first_person": 4}, bits=True)
POSE_FLAGS = v.Names({"once": 1, "next_once": 2}, bits=True)
PART_FLAGS = v.Names({"hidden": 1}, bits=True)
SPRITE_FLAGS = v.Names({"additive": 1, "beam": 2, "flare": 4, "on_top": 8, "literal": 16}, bits=True)
LINE_FLAGS = v.Names({"on_top": 1}, bits=True)
LIGHT_FLAGS = v.Names({"shadows": 1, "literal": 2}, bits=True)
OVERRIDE_FLAGS = v.Names({
    "base_color": 1, "emissive": 2, "metallic": 4, "roughness": 8, "param": 16,
}, bits=True)
TARGET_FLAGS = v.Names({"sampled": 1, "window": 2, "own_settings": 4}, bits=True)
WINDOW_FLAGS = v.Names({"fullscreen": 1, "capture_cursor": 2}, bits=True)
VIEW_FLAGS = v.Names({"reset_adaptation": 1, "stage_surroundings": 2, "no_tone_map": 4}, bits=True)
ASSET_FLAGS = v.Names({
    "make_lods": 1, "no_occlusion": 2, "keep_axes": 4, "rebase": 8, "wireframe": 16,
}, bits=True)
ASSET_NODE_FLAGS = v.Names({"joint": 1, "tag": 2}, bits=True)
BASELINE_FLAGS = v.Names({"update": 1, "allow_empty": 2, "allow_warnings": 4, "orphan": 8}, bits=True)
PICTURE_FLAGS = v.Names({"empty": 1, "required": 2}, bits=True)
GAME_FLAGS = v.Names({"hdr": 1, "flares": 2}, bits=True)
GAME_SHADER_FLAGS = v.Names({"missing": 1, "reads_time": 2, "reads_params": 4}, bits=True)
IMAGE_FLAGS = v.Names({"data": 1, "ids": 2}, bits=True)
COMPARE_FLAGS = v.Names({"color": 1}, bits=True)
CONNECT_FLAGS = v.Names({
    "private": 1, "existing": 2, "latest": 4, "no_wait": 8, "hidden": 16, "watch": 32, "replay": 64,
    "recover": 128,
}, bits=True)
REPLAY_FLAGS = v.Names({"every_view": 1}, bits=True)
FRAMING_FLAGS = v.Names({"eye": 1, "target": 2, "turntable": 4, "outside": 8, "baseline_1": 16}, bits=True)
SCENE_FLAGS = v.Names({"lit": 1}, bits=True)


class RawError(Struct):
    """kiln_error"""
    __slots__ = ()
    code = v.Named(STATUS)
    message = v.Characters(1020)
    if TYPE_CHECKING:
        def __init__(self, *, code: Words = ..., message: Strings = ...) -> None: ...


class RawImage(Struct):
    """kiln_image"""
    __slots__ = ()
    _leading = ("pixels",)
    width = v.Number[int]("u4")
    height = v.Number[int]("u4")
    format = v.Named(FORMAT)
    pixels = p.Pixels()
    if TYPE_CHECKING:
        def __init__(
            self, pixels: Numbers = ..., *, width: Numbers = ..., height: Numbers = ..., format: Words = ...,
        ) -> None: ...


class Event(Struct):
    """kiln_event"""
    __slots__ = ()
    size = Hidden("u4")
    type = v.Named(EVENT_TYPE)
    target = v.Id("target")
    time_ms = v.Number[float]("f8")
    text = p.String()
    key = v.Named(KEY)
    mods = v.Named(MOD_FLAGS)
    position = v.Vector("f4", 2)
    delta = v.Vector("f4", 2)
    width = v.Number[int]("u4")
    height = v.Number[int]("u4")
    scale = v.Number[float]("f4")
    pad = v.Number[int]("u4")
    axis = v.Named(AXIS)
    value = v.Number[float]("f4")
    count = v.Number[int]("u4")
    session = v.Number[int]("u4")
    material = v.Id("material")
    id = v.Number[int]("u4")
    point = v.Vector("f4", 3)
    fields = v.Named(OVERRIDE_FLAGS)
    param_value = v.Vector("f4", 4)
    base_color = colors.Color(4)
    emissive = colors.Color(3, bright=True)
    metallic = v.Number[float]("f4")
    roughness = v.Number[float]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, *, type: Words = ..., target: Handles = ..., time_ms: Numbers = ..., text: Strings = ...,
            key: Words = ..., mods: Words = ..., position: Numbers = ..., delta: Numbers = ...,
            width: Numbers = ..., height: Numbers = ..., scale: Numbers = ..., pad: Numbers = ...,
            axis: Words = ..., value: Numbers = ..., count: Numbers = ..., session: Numbers = ...,
            material: Handles = ..., id: Numbers = ..., point: Numbers = ..., fields: Words = ...,
            param_value: Numbers = ..., base_color: Numbers = ..., emissive: Numbers = ...,
            metallic: Numbers = ..., roughness: Numbers = ...,
        ) -> None: ...


class TextureDesc(Struct):
    """kiln_texture_desc"""
    __slots__ = ()
    _leading = ("pixels",)
    size = Hidden("u4")
    width = v.Number[int]("u4")
    height = v.Number[int]("u4")
    format = v.Named(FORMAT)
    flags = v.Named(TEXTURE_FLAGS)
    pixels = p.Pixels()
    label = p.String()
    if TYPE_CHECKING:
        def __init__(
            self, pixels: Numbers = ..., *, width: Numbers = ..., height: Numbers = ..., format: Words = ...,
            flags: Words = ..., label: Strings = ...,
        ) -> None: ...


class TexturePatch(Struct):
    """kiln_texture_patch"""
    __slots__ = ()
    _leading = ("pixels",)
    size = Hidden("u4")
    x = v.Number[int]("u4")
    y = v.Number[int]("u4")
    width = v.Number[int]("u4")
    height = v.Number[int]("u4")
    row_bytes = Hidden("u4")
    pixels = p.Pixels()
    if TYPE_CHECKING:
        def __init__(
            self, pixels: Numbers = ..., *, x: Numbers = ..., y: Numbers = ..., width: Numbers = ...,
            height: Numbers = ...,
        ) -> None: ...


class Param(Struct):
    """kiln_param"""
    __slots__ = ()
    name = p.String()
    value = v.Vector("f4", 4)
    components = v.Number[Any]("u4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, name: Strings = ..., value: Numbers = ..., components: Numbers = ...,
        ) -> None: ...


class ShaderDesc(Struct):
    """kiln_shader_desc"""
    __slots__ = ()
    size = Hidden("u4")
    param_count = Hidden("u4")
    param_stride = Hidden("u4")
    params = p.Items(Param, "param")
    surface = p.String()
    vertex = p.String()
    screen = p.String()
    label = p.String()
    if TYPE_CHECKING:
        def __init__(
            self, *, params: Any = ..., surface: Strings = ..., vertex: Strings = ..., screen: Strings = ...,
            label: Strings = ...,
        ) -> None: ...


class Map(Struct):
    """kiln_map"""
    __slots__ = ()
    _leading = ("texture",)
    texture = v.Id("texture")
    uv_set = v.Number[int]("u4")
    wrap_u = v.Named(WRAP)
    wrap_v = v.Named(WRAP)
    filter = v.Named(FILTER_FLAGS)
    transform = v.Vector("f4", 6)
    if TYPE_CHECKING:
        def __init__(
            self, texture: Handles = ..., *, uv_set: Numbers = ..., wrap_u: Words = ..., wrap_v: Words = ...,
            filter: Words = ..., transform: Numbers = ...,
        ) -> None: ...


class Page(Struct):
    """kiln_page"""
    __slots__ = ()
    base_color = v.Id("texture")
    emissive = v.Id("texture")
    duration_s = v.Number[Any]("f4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, base_color: Handles = ..., emissive: Handles = ..., duration_s: Numbers = ...,
        ) -> None: ...


class MaterialDesc(Struct):
    """kiln_material_desc"""
    __slots__ = ()
    _leading = ("base_color",)
    size = Hidden("u4")
    shading = v.Named(SHADING)
    alpha_mode = v.Named(ALPHA_MODE)
    flags = v.Named(MATERIAL_FLAGS)
    label = p.String()
    base_color = colors.Color(4)
    metallic = v.Number[float]("f4")
    roughness = v.Number[float]("f4")
    emissive = colors.Color(3, bright=True)
    alpha_cutoff = v.Number[float]("f4")
    normal_scale = v.Number[float]("f4")
    occlusion_strength = v.Number[float]("f4")
    base_color_map = v.Inner(Map)
    metallic_roughness_map = v.Inner(Map)
    normal_map = v.Inner(Map)
    occlusion_map = v.Inner(Map)
    emissive_map = v.Inner(Map)
    ior = v.Number[float]("f4")
    specular = v.Number[float]("f4")
    specular_color = colors.Color(3)
    shininess = v.Number[float]("f4")
    specular_map = v.Inner(Map)
    specular_color_map = v.Inner(Map)
    clearcoat = v.Number[float]("f4")
    clearcoat_roughness = v.Number[float]("f4")
    clearcoat_normal_scale = v.Number[float]("f4")
    clearcoat_map = v.Inner(Map)
    clearcoat_roughness_map = v.Inner(Map)
    clearcoat_normal_map = v.Inner(Map)
    sheen_color = colors.Color(3)
    sheen_roughness = v.Number[float]("f4")
    sheen_color_map = v.Inner(Map)
    sheen_roughness_map = v.Inner(Map)
    transmission = v.Number[float]("f4")
    thickness = v.Number[float]("f4")
    attenuation_color = colors.Color(3)
    attenuation_distance = v.Number[float]("f4")
    transmission_map = v.Inner(Map)
    thickness_map = v.Inner(Map)
    iridescence = v.Number[float]("f4")
    iridescence_ior = v.Number[float]("f4")
    iridescence_thickness_nm = v.Vector("f4", 2)
    iridescence_map = v.Inner(Map)
    iridescence_thickness_map = v.Inner(Map)
    anisotropy = v.Number[float]("f4")
    anisotropy_rotation_rad = v.Number[float]("f4")
    anisotropy_map = v.Inner(Map)
    shader = v.Id("shader")
    param_count = Hidden("u4")
    param_stride = Hidden("u4")
    params = p.Items(Param, "param")
    page_count = Hidden("u4")
    page_stride = Hidden("u4")
    pages = p.Items(Page, "page")
    light_map = v.Inner(Map)
    light_map_gain = v.Number[float]("f4")
    order = v.Number[float]("f4")
    dispersion = v.Number[float]("f4")
    reserved = Hidden("u4")
    point_size_px = v.Number[float]("f4")
    point_size_m = v.Number[float]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, base_color: Numbers = ..., *, shading: Words = ..., alpha_mode: Words = ...,
            flags: Words = ..., label: Strings = ..., metallic: Numbers = ..., roughness: Numbers = ...,
            emissive: Numbers = ..., alpha_cutoff: Numbers = ..., normal_scale: Numbers = ...,
            occlusion_strength: Numbers = ..., base_color_map: Any = ..., metallic_roughness_map: Any = ...,
            normal_map: Any = ..., occlusion_map: Any = ..., emissive_map: Any = ..., ior: Numbers = ...,
            specular: Numbers = ..., specular_color: Numbers = ..., shininess: Numbers = ...,
            specular_map: Any = ..., specular_color_map: Any = ..., clearcoat: Numbers = ...,
            clearcoat_roughness: Numbers = ..., clearcoat_normal_scale: Numbers = ...,
            clearcoat_map: Any = ..., clearcoat_roughness_map: Any = ..., clearcoat_normal_map: Any = ...,
            sheen_color: Numbers = ..., sheen_roughness: Numbers = ..., sheen_color_map: Any = ...,
            sheen_roughness_map: Any = ..., transmission: Numbers = ..., thickness: Numbers = ...,
            attenuation_color: Numbers = ..., attenuation_distance: Numbers = ...,
            transmission_map: Any = ..., thickness_map: Any = ..., iridescence: Numbers = ...,
            iridescence_ior: Numbers = ..., iridescence_thickness_nm: Numbers = ...,
            iridescence_map: Any = ..., iridescence_thickness_map: Any = ..., anisotropy: Numbers = ...,
            anisotropy_rotation_rad: Numbers = ..., anisotropy_map: Any = ..., shader: Handles = ...,
            params: Any = ..., pages: Any = ..., light_map: Any = ..., light_map_gain: Numbers = ...,
            order: Numbers = ..., dispersion: Numbers = ..., point_size_px: Numbers = ...,
            point_size_m: Numbers = ...,
        ) -> None: ...


class MeshDesc(Struct):
    """kiln_mesh_desc"""
    __slots__ = ()
    _leading = ("positions", "indices")
    size = Hidden("u4")
    primitive = v.Named(PRIMITIVE)
    flags = v.Named(MESH_FLAGS)
    vertex_count = v.Number[int]("u4")
    index_count = v.Number[int]("u4")
    vertex_stride = Hidden("u4")
    positions = p.Array("f4", "vertex_count", 3)
    normals = p.Array("f4", "vertex_count", 3)
    tangents = p.Array("f4", "vertex_count", 4)
    uv0 = p.Array("f4", "vertex_count", 2)
    uv1 = p.Array("f4", "vertex_count", 2)
    colors = colors.VertexColors("f4", "vertex_count", 4)
    indices = p.Array("u4", "index_count")
    label = p.String()
    bones0 = p.Array("u4", "vertex_count", 4)
    weights0 = p.Array("f4", "vertex_count", 4)
    bones1 = p.Array("u4", "vertex_count", 4)
    weights1 = p.Array("f4", "vertex_count", 4)
    morph_count = v.Number[int]("u4")
    reserved = Hidden("u4")
    morph_positions = p.Array("f4", "morph_count", "vertex_count", 3)
    morph_normals = p.Array("f4", "morph_count", "vertex_count", 3)
    morph_tangents = p.Array("f4", "morph_count", "vertex_count", 3)
    if TYPE_CHECKING:
        def __init__(
            self, positions: Numbers = ..., indices: Numbers = ..., *, primitive: Words = ...,
            flags: Words = ..., vertex_count: Numbers = ..., index_count: Numbers = ...,
            normals: Numbers = ..., tangents: Numbers = ..., uv0: Numbers = ..., uv1: Numbers = ...,
            colors: Numbers = ..., label: Strings = ..., bones0: Numbers = ..., weights0: Numbers = ...,
            bones1: Numbers = ..., weights1: Numbers = ..., morph_count: Numbers = ...,
            morph_positions: Numbers = ..., morph_normals: Numbers = ..., morph_tangents: Numbers = ...,
        ) -> None: ...


class MeshPatch(Struct):
    """kiln_mesh_patch"""
    __slots__ = ()
    _leading = ("positions", "indices")
    size = Hidden("u4")
    first_vertex = v.Number[int]("u4")
    vertex_count = v.Number[int]("u4")
    first_index = v.Number[int]("u4")
    index_count = v.Number[int]("u4")
    vertex_stride = Hidden("u4")
    positions = p.Array("f4", "vertex_count", 3)
    normals = p.Array("f4", "vertex_count", 3)
    tangents = p.Array("f4", "vertex_count", 4)
    uv0 = p.Array("f4", "vertex_count", 2)
    uv1 = p.Array("f4", "vertex_count", 2)
    colors = colors.VertexColors("f4", "vertex_count", 4)
    indices = p.Array("u4", "index_count")
    bones0 = p.Array("u4", "vertex_count", 4)
    weights0 = p.Array("f4", "vertex_count", 4)
    bones1 = p.Array("u4", "vertex_count", 4)
    weights1 = p.Array("f4", "vertex_count", 4)
    first_offset = v.Number[int]("u4")
    offset_count = v.Number[int]("u4")
    morph_positions = p.Array("f4", "offset_count", 3)
    morph_normals = p.Array("f4", "offset_count", 3)
    morph_tangents = p.Array("f4", "offset_count", 3)
    if TYPE_CHECKING:
        def __init__(
            self, positions: Numbers = ..., indices: Numbers = ..., *, first_vertex: Numbers = ...,
            vertex_count: Numbers = ..., first_index: Numbers = ..., index_count: Numbers = ...,
            normals: Numbers = ..., tangents: Numbers = ..., uv0: Numbers = ..., uv1: Numbers = ...,
            colors: Numbers = ..., bones0: Numbers = ..., weights0: Numbers = ..., bones1: Numbers = ...,
            weights1: Numbers = ..., first_offset: Numbers = ..., offset_count: Numbers = ...,
            morph_positions: Numbers = ..., morph_normals: Numbers = ..., morph_tangents: Numbers = ...,
        ) -> None: ...


class Node(Struct):
    """kiln_node"""
    __slots__ = ()
    transform = v.Matrix()
    parent = v.Number[Any]("u4")
    flags = v.Named(NODE_FLAGS)
    name = p.String()
    translation = v.Vector("f4", 3)
    rotation = v.Vector("f4", 4)
    scale = v.Vector("f4", 3)
    if TYPE_CHECKING:
        def __init__(
            self, *, transform: Numbers = ..., parent: Numbers = ..., flags: Words = ..., name: Strings = ...,
            translation: Numbers = ..., rotation: Numbers = ..., scale: Numbers = ...,
        ) -> None: ...


class Bone(Struct):
    """kiln_bone"""
    __slots__ = ()
    inverse_bind = v.Matrix()
    node = v.Number[Any]("u4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(self, *, inverse_bind: Numbers = ..., node: Numbers = ...) -> None: ...


class Morph(Struct):
    """kiln_morph"""
    __slots__ = ()
    name = p.String()
    weight = v.Number[Any]("f4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(self, *, name: Strings = ..., weight: Numbers = ...) -> None: ...


class Part(Struct):
    """kiln_part"""
    __slots__ = ()
    _leading = ("mesh", "material")
    mesh = v.Id("mesh")
    material = v.Id("material")
    node = v.Number[Any]("u4")
    first_bone = v.Number[Any]("u4")
    first_morph = v.Number[Any]("u4")
    min_px = v.Number[Any]("f4")
    max_px = v.Number[Any]("f4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, mesh: Handles = ..., material: Handles = ..., *, node: Numbers = ...,
            first_bone: Numbers = ..., first_morph: Numbers = ..., min_px: Numbers = ...,
            max_px: Numbers = ...,
        ) -> None: ...


class Clip(Struct):
    """kiln_clip"""
    __slots__ = ()
    name = p.String()
    duration_s = v.Number[Any]("f4")
    loop_s = v.Number[Any]("f4")
    flags = v.Named(CLIP_FLAGS)
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, name: Strings = ..., duration_s: Numbers = ..., loop_s: Numbers = ...,
            flags: Words = ...,
        ) -> None: ...


class Channel(Struct):
    """kiln_channel"""
    __slots__ = ()
    clip = v.Number[Any]("u4")
    property = v.Named(PROPERTY)
    interpolation = v.Named(INTERPOLATION)
    target = v.Number[Any]("u4")
    morph_count = v.Number[Any]("u4")
    key_count = v.Number[Any]("u4")
    times = v.Number[Any]("u4")
    values = v.Number[Any]("u4")
    field = p.String()
    if TYPE_CHECKING:
        def __init__(
            self, *, clip: Numbers = ..., property: Words = ..., interpolation: Words = ...,
            target: Numbers = ..., morph_count: Numbers = ..., key_count: Numbers = ..., times: Numbers = ...,
            values: Numbers = ..., field: Strings = ...,
        ) -> None: ...


class ModelDesc(Struct):
    """kiln_model_desc"""
    __slots__ = ()
    _leading = ("parts",)
    size = Hidden("u4")
    part_count = Hidden("u4")
    part_stride = Hidden("u4")
    node_count = Hidden("u4")
    node_stride = Hidden("u4")
    parts = p.Items(Part, "part")
    nodes = p.Items(Node, "node")
    label = p.String()
    bone_count = Hidden("u4")
    bone_stride = Hidden("u4")
    morph_count = Hidden("u4")
    morph_stride = Hidden("u4")
    clip_count = Hidden("u4")
    clip_stride = Hidden("u4")
    channel_count = Hidden("u4")
    channel_stride = Hidden("u4")
    bones = p.Items(Bone, "bone")
    morphs = p.Items(Morph, "morph")
    clips = p.Items(Clip, "clip")
    channels = p.Items(Channel, "channel")
    keys = p.Array("f4", "key_bytes")
    key_bytes = v.Number[int]("u8")
    if TYPE_CHECKING:
        def __init__(
            self, parts: Any = ..., *, nodes: Any = ..., label: Strings = ..., bones: Any = ...,
            morphs: Any = ..., clips: Any = ..., channels: Any = ..., keys: Numbers = ...,
            key_bytes: Numbers = ...,
        ) -> None: ...


class FontDesc(Struct):
    """kiln_font_desc"""
    __slots__ = ()
    _leading = ("bytes",)
    size = Hidden("u4")
    index = v.Number[int]("u4")
    bytes = p.Array("u1", "byte_count")
    byte_count = v.Number[int]("u8")
    label = p.String()
    if TYPE_CHECKING:
        def __init__(
            self, bytes: Numbers = ..., *, index: Numbers = ..., byte_count: Numbers = ...,
            label: Strings = ...,
        ) -> None: ...


class Quad(Struct):
    """kiln_quad"""
    __slots__ = ()
    _leading = ("x", "y", "width", "height")
    x = v.Number[Any]("f4")
    y = v.Number[Any]("f4")
    width = v.Number[Any]("f4")
    height = v.Number[Any]("f4")
    color = colors.Color(4, srgb=True)
    texture = v.Id("texture")
    uv = v.Vector("f4", 4)
    anchor = v.Vector("f4", 2)
    pivot = v.Vector("f4", 2)
    stretch = v.Vector("f4", 2)
    clip = v.Vector("f4", 4)
    radius_px = v.Number[Any]("f4")
    border_px = v.Number[Any]("f4")
    rotation_deg = v.Number[Any]("f4")
    flags = v.Named(QUAD_FLAGS)
    target = v.Id("target")
    if TYPE_CHECKING:
        def __init__(
            self, x: Numbers = ..., y: Numbers = ..., width: Numbers = ..., height: Numbers = ..., *,
            color: Numbers = ..., texture: Handles = ..., uv: Numbers = ..., anchor: Numbers = ...,
            pivot: Numbers = ..., stretch: Numbers = ..., clip: Numbers = ..., radius_px: Numbers = ...,
            border_px: Numbers = ..., rotation_deg: Numbers = ..., flags: Words = ..., target: Handles = ...,
        ) -> None: ...


class ShaderInputs(Struct):
    """kiln_shader_inputs"""
    __slots__ = ()
    start_s = v.Number[Any]("f4")
    params = v.Vec4s()
    if TYPE_CHECKING:
        def __init__(self, *, start_s: Numbers = ..., params: Numbers = ...) -> None: ...


class Triangles2D(Struct):
    """kiln_triangles_2d"""
    __slots__ = ()
    _leading = ("texture",)
    first = v.Number[Any]("u4")
    count = v.Number[Any]("u4")
    texture = v.Id("texture")
    material = v.Id("material")
    target = v.Id("target")
    clip = v.Vector("f4", 4)
    blend = v.Named(BLEND)
    flags = v.Named(TRIANGLES_2D_FLAGS)
    inputs = v.Inner(ShaderInputs)
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, texture: Handles = ..., *, first: Numbers = ..., count: Numbers = ...,
            material: Handles = ..., target: Handles = ..., clip: Numbers = ..., blend: Words = ...,
            flags: Words = ..., inputs: Any = ...,
        ) -> None: ...


class Text(Struct):
    """kiln_text"""
    __slots__ = ()
    _leading = ("string",)
    size = Hidden("u4")
    flags = v.Named(TEXT_FLAGS)
    x = v.Number[float]("f4")
    y = v.Number[float]("f4")
    color = colors.Color(4, srgb=True)
    font = v.Id("font")
    size_px = v.Number[float]("f4")
    align = v.Named(ALIGN)
    anchor = v.Vector("f4", 2)
    pivot = v.Vector("f4", 2)
    wrap_px = v.Number[float]("f4")
    line_spacing = v.Number[float]("f4")
    clip = v.Vector("f4", 4)
    outline_px = v.Number[float]("f4")
    outline_color = colors.Color(4, srgb=True)
    padding_px = v.Number[float]("f4")
    backdrop = colors.Color(4, srgb=True)
    target = v.Id("target")
    string = p.Companion()
    if TYPE_CHECKING:
        def __init__(
            self, string: Strings = ..., *, flags: Words = ..., x: Numbers = ..., y: Numbers = ...,
            color: Numbers = ..., font: Handles = ..., size_px: Numbers = ..., align: Words = ...,
            anchor: Numbers = ..., pivot: Numbers = ..., wrap_px: Numbers = ..., line_spacing: Numbers = ...,
            clip: Numbers = ..., outline_px: Numbers = ..., outline_color: Numbers = ...,
            padding_px: Numbers = ..., backdrop: Numbers = ..., target: Handles = ...,
        ) -> None: ...


class Extent(Struct):
    """kiln_extent"""
    __slots__ = ()
    width = v.Number[float]("f4")
    height = v.Number[float]("f4")
    baseline = v.Number[float]("f4")
    lines = v.Number[int]("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, width: Numbers = ..., height: Numbers = ..., baseline: Numbers = ...,
            lines: Numbers = ...,
        ) -> None: ...


class Pose(Struct):
    """kiln_pose"""
    __slots__ = ()
    _leading = ("clip", "time_s")
    clip = v.Number[Any]("u4")
    time_s = v.Number[Any]("f4")
    next_clip = v.Number[Any]("u4")
    next_time_s = v.Number[Any]("f4")
    blend = v.Number[Any]("f4")
    flags = v.Named(POSE_FLAGS)
    if TYPE_CHECKING:
        def __init__(
            self, clip: Numbers = ..., time_s: Numbers = ..., *, next_clip: Numbers = ...,
            next_time_s: Numbers = ..., blend: Numbers = ..., flags: Words = ...,
        ) -> None: ...


class Entity(Struct):
    """kiln_entity"""
    __slots__ = ()
    _leading = ("model", "transform")
    transform = v.Matrix()
    model = v.Id("model")
    id = v.Number[Any]("u4")
    flags = v.Named(ENTITY_FLAGS)
    material = v.Id("material")
    tint = colors.Color(4)
    pose = v.Inner(Pose)
    parent = v.Number[Any]("u4")
    joint = v.Number[Any]("u4")
    if TYPE_CHECKING:
        def __init__(
            self, model: Handles = ..., transform: Numbers = ..., *, id: Numbers = ..., flags: Words = ...,
            material: Handles = ..., tint: Numbers = ..., pose: Any = ..., parent: Numbers = ...,
            joint: Numbers = ...,
        ) -> None: ...


class Joint(Struct):
    """kiln_joint"""
    __slots__ = ()
    transform = v.Matrix()
    entity = v.Number[Any]("u4")
    node = v.Number[Any]("u4")
    mode = v.Named(JOINT_MODE)
    if TYPE_CHECKING:
        def __init__(
            self, *, transform: Numbers = ..., entity: Numbers = ..., node: Numbers = ..., mode: Words = ...,
        ) -> None: ...


class Weight(Struct):
    """kiln_weight"""
    __slots__ = ()
    entity = v.Number[Any]("u4")
    morph = v.Number[Any]("u4")
    weight = v.Number[Any]("f4")
    if TYPE_CHECKING:
        def __init__(self, *, entity: Numbers = ..., morph: Numbers = ..., weight: Numbers = ...) -> None: ...


class PartChange(Struct):
    """kiln_part_change"""
    __slots__ = ()
    _leading = ("part", "material")
    entity = v.Number[Any]("u4")
    part = v.Number[Any]("u4")
    material = v.Id("material")
    flags = v.Named(PART_FLAGS)
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, part: Numbers = ..., material: Handles = ..., *, entity: Numbers = ..., flags: Words = ...,
        ) -> None: ...


class EntityInputs(Struct):
    """kiln_entity_inputs"""
    __slots__ = ()
    _leading = ("inputs",)
    entity = v.Number[Any]("u4")
    inputs = v.Inner(ShaderInputs)
    if TYPE_CHECKING:
        def __init__(self, inputs: Any = ..., *, entity: Numbers = ...) -> None: ...


class PortalChange(Struct):
    """kiln_portal_change"""
    __slots__ = ()
    _leading = ("portal", "transform")
    transform = v.Matrix()
    entity = v.Number[Any]("u4")
    portal = v.Number[Any]("u4")
    if TYPE_CHECKING:
        def __init__(
            self, portal: Numbers = ..., transform: Numbers = ..., *, entity: Numbers = ...,
        ) -> None: ...


class Vertex(Struct):
    """kiln_vertex"""
    __slots__ = ()
    position = v.Vector("f4", 3)
    uv = v.Vector("f4", 2)
    color = colors.Color(4, srgb=True)
    if TYPE_CHECKING:
        def __init__(self, *, position: Numbers = ..., uv: Numbers = ..., color: Numbers = ...) -> None: ...


class Triangles(Struct):
    """kiln_triangles"""
    __slots__ = ()
    _leading = ("material",)
    material = v.Id("material")
    first = v.Number[Any]("u4")
    count = v.Number[Any]("u4")
    id = v.Number[Any]("u4")
    flags = v.Named(ENTITY_FLAGS)
    inputs = v.Inner(ShaderInputs)
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, material: Handles = ..., *, first: Numbers = ..., count: Numbers = ..., id: Numbers = ...,
            flags: Words = ..., inputs: Any = ...,
        ) -> None: ...


class Sprite(Struct):
    """kiln_sprite"""
    __slots__ = ()
    _leading = ("position", "size")
    position = v.Vector("f4", 3)
    rotation_rad = v.Number[Any]("f4")
    size = v.Vector("f4", 2)
    texture = v.Id("texture")
    color = colors.Color(4, bright=True)
    uv = v.Vector("f4", 4)
    flags = v.Named(SPRITE_FLAGS)
    end = v.Vector("f4", 3)
    if TYPE_CHECKING:
        def __init__(
            self, position: Numbers = ..., size: Numbers = ..., *, rotation_rad: Numbers = ...,
            texture: Handles = ..., color: Numbers = ..., uv: Numbers = ..., flags: Words = ...,
            end: Numbers = ...,
        ) -> None: ...


class SpriteMaterial(Struct):
    """kiln_sprite_material"""
    __slots__ = ()
    _leading = ("material",)
    material = v.Id("material")
    inputs = v.Inner(ShaderInputs)
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(self, material: Handles = ..., *, inputs: Any = ...) -> None: ...


class Line(Struct):
    """kiln_line"""
    __slots__ = ()
    _leading = ("start", "end")
    start = v.Vector("f4", 3)
    end = v.Vector("f4", 3)
    color = colors.Color(4)
    width_px = v.Number[Any]("f4")
    flags = v.Named(LINE_FLAGS)
    if TYPE_CHECKING:
        def __init__(
            self, start: Numbers = ..., end: Numbers = ..., *, color: Numbers = ..., width_px: Numbers = ...,
            flags: Words = ...,
        ) -> None: ...


class Light(Struct):
    """kiln_light"""
    __slots__ = ()
    _leading = ("type",)
    type = v.Named(LIGHT_TYPE)
    flags = v.Named(LIGHT_FLAGS)
    position = v.Vector("f4", 3)
    direction = v.Vector("f4", 3)
    color = colors.Color(3)
    intensity = v.Number[Any]("f4")
    range_m = v.Number[Any]("f4")
    inner_deg = v.Number[Any]("f4")
    outer_deg = v.Number[Any]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, type: Words = ..., *, flags: Words = ..., position: Numbers = ..., direction: Numbers = ...,
            color: Numbers = ..., intensity: Numbers = ..., range_m: Numbers = ..., inner_deg: Numbers = ...,
            outer_deg: Numbers = ...,
        ) -> None: ...


class Override(Struct):
    """kiln_override"""
    __slots__ = ()
    size = Hidden("u4")
    fields = v.Named(OVERRIDE_FLAGS)
    session = v.Number[int]("u4")
    id = v.Number[int]("u4")
    material = v.Id("material")
    param = p.String()
    param_value = v.Vector("f4", 4)
    base_color = colors.Color(4)
    emissive = colors.Color(3, bright=True)
    metallic = v.Number[float]("f4")
    roughness = v.Number[float]("f4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, fields: Words = ..., session: Numbers = ..., id: Numbers = ..., material: Handles = ...,
            param: Strings = ..., param_value: Numbers = ..., base_color: Numbers = ...,
            emissive: Numbers = ..., metallic: Numbers = ..., roughness: Numbers = ...,
        ) -> None: ...


class EnvironmentDesc(Struct):
    """kiln_environment_desc"""
    __slots__ = ()
    _leading = ("panorama",)
    size = Hidden("u4")
    panorama = v.Id("texture")
    label = p.String()
    if TYPE_CHECKING:
        def __init__(self, panorama: Any = ..., *, label: Strings = ...) -> None: ...


class TargetDesc(Struct):
    """kiln_target_desc"""
    __slots__ = ()
    _leading = ("width", "height")
    size = Hidden("u4")
    width = v.Number[int]("u4")
    height = v.Number[int]("u4")
    flags = v.Named(TARGET_FLAGS)
    label = p.String()
    if TYPE_CHECKING:
        def __init__(
            self, width: Numbers = ..., height: Numbers = ..., *, flags: Words = ..., label: Strings = ...,
        ) -> None: ...


class WindowDesc(Struct):
    """kiln_window_desc"""
    __slots__ = ()
    _leading = ("title",)
    size = Hidden("u4")
    flags = v.Named(WINDOW_FLAGS)
    title = p.String()
    if TYPE_CHECKING:
        def __init__(self, title: Strings = ..., *, flags: Words = ...) -> None: ...


class View(Struct):
    """kiln_view"""
    __slots__ = ()
    _leading = ("target", "camera")
    size = Hidden("u4")
    outputs = v.Named(OUTPUT)
    target = v.Id("target")
    flags = v.Named(VIEW_FLAGS)
    projection = v.Named(PROJECTION)
    camera = v.Matrix()
    fov_y_deg = v.Number[float]("f4")
    height_m = v.Number[float]("f4")
    intrinsics = v.Intrinsics()
    near_m = v.Number[float]("f4")
    far_m = v.Number[float]("f4")
    background = v.Named(BACKGROUND)
    background_color = colors.Color(3, srgb=True)
    environment = v.Id("environment")
    environment_ev = v.Number[float]("f4")
    environment_rotation_deg = v.Number[float]("f4")
    image = v.Id("texture")
    effect = v.Id("shader")
    fog_color = colors.Color(3)
    fog_density = v.Number[float]("f4")
    fog_start_m = v.Number[float]("f4")
    shadow_plane = v.Vector("f4", 4)
    shadow_plane_opacity = v.Number[float]("f4")
    pick_at = v.Vector("f4", 2)
    highlight_session = v.Number[int]("u4")
    highlight_id = v.Number[int]("u4")
    environment_up = v.Vector("f4", 3)
    show_mask = v.Number[int]("u4")
    hide_mask = v.Number[int]("u4")
    portal_hide_mask = v.Number[int]("u4")
    viewport = v.Vector("f4", 4)
    ground = v.Vector("f4", 4)
    background_ev = v.Number[float]("f4")
    background_blur = v.Number[float]("f4")
    ambient_light = colors.Color(3)
    ids_by = v.Named(IDS_BY)
    if TYPE_CHECKING:
        def __init__(
            self, target: Handles = ..., camera: Numbers = ..., *, outputs: Words = ..., flags: Words = ...,
            projection: Words = ..., fov_y_deg: Numbers = ..., height_m: Numbers = ...,
            intrinsics: Numbers = ..., near_m: Numbers = ..., far_m: Numbers = ..., background: Words = ...,
            background_color: Numbers = ..., environment: Handles = ..., environment_ev: Numbers = ...,
            environment_rotation_deg: Numbers = ..., image: Handles = ..., effect: Handles = ...,
            fog_color: Numbers = ..., fog_density: Numbers = ..., fog_start_m: Numbers = ...,
            shadow_plane: Numbers = ..., shadow_plane_opacity: Numbers = ..., pick_at: Numbers = ...,
            highlight_session: Numbers = ..., highlight_id: Numbers = ..., environment_up: Numbers = ...,
            show_mask: Numbers = ..., hide_mask: Numbers = ..., portal_hide_mask: Numbers = ...,
            viewport: Numbers = ..., ground: Numbers = ..., background_ev: Numbers = ...,
            background_blur: Numbers = ..., ambient_light: Numbers = ..., ids_by: Words = ...,
        ) -> None: ...


class Stats(Struct):
    """kiln_stats"""
    __slots__ = ()
    view = v.Number[int]("u4")
    log_average = v.Number[float]("f4")
    min = v.Number[float]("f4")
    max = v.Number[float]("f4")
    mean = v.Number[float]("f4")
    adapted = v.Number[float]("f4")
    cone = v.Number[float]("f4")
    rod = v.Number[float]("f4")
    white = v.Number[float]("f4")
    cone_pigment = v.Number[float]("f4")
    rod_pigment = v.Number[float]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, *, view: Numbers = ..., log_average: Numbers = ..., min: Numbers = ..., max: Numbers = ...,
            mean: Numbers = ..., adapted: Numbers = ..., cone: Numbers = ..., rod: Numbers = ...,
            white: Numbers = ..., cone_pigment: Numbers = ..., rod_pigment: Numbers = ...,
        ) -> None: ...


class Pick(Struct):
    """kiln_pick"""
    __slots__ = ()
    view = v.Number[int]("u4")
    session = v.Number[int]("u4")
    id = v.Number[int]("u4")
    part = v.Number[int]("u4")
    material = v.Id("material")
    position = v.Vector("f4", 3)
    normal = v.Vector("f4", 3)
    depth = v.Number[float]("f4")
    base_color = colors.Color(4)
    emissive = colors.Color(3, bright=True)
    metallic = v.Number[float]("f4")
    roughness = v.Number[float]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, *, view: Numbers = ..., session: Numbers = ..., id: Numbers = ..., part: Numbers = ...,
            material: Handles = ..., position: Numbers = ..., normal: Numbers = ..., depth: Numbers = ...,
            base_color: Numbers = ..., emissive: Numbers = ..., metallic: Numbers = ...,
            roughness: Numbers = ...,
        ) -> None: ...


class Timings(Struct):
    """kiln_timings"""
    __slots__ = ()
    received_ms = v.Number[float]("f8")
    front_start_ms = v.Number[float]("f8")
    back_start_ms = v.Number[float]("f8")
    back_end_ms = v.Number[float]("f8")
    done_ms = v.Number[float]("f8")
    front_ms = v.Number[float]("f4")
    back_ms = v.Number[float]("f4")
    wait_ms = v.Number[float]("f4")
    draws = v.Number[int]("u4")
    triangles = v.Number[int]("u4")
    visible = v.Number[int]("u4")
    dropped = v.Number[int]("u4")
    smp = v.Number[int]("u4")
    unshadowed = v.Number[int]("u4")
    compiled = v.Number[int]("u4")
    timed = v.Number[int]("u4")
    shadows_ms = v.Number[float]("f4")
    scene_ms = v.Number[float]("f4")
    post_ms = v.Number[float]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, *, received_ms: Numbers = ..., front_start_ms: Numbers = ..., back_start_ms: Numbers = ...,
            back_end_ms: Numbers = ..., done_ms: Numbers = ..., front_ms: Numbers = ...,
            back_ms: Numbers = ..., wait_ms: Numbers = ..., draws: Numbers = ..., triangles: Numbers = ...,
            visible: Numbers = ..., dropped: Numbers = ..., smp: Numbers = ..., unshadowed: Numbers = ...,
            compiled: Numbers = ..., timed: Numbers = ..., shadows_ms: Numbers = ..., scene_ms: Numbers = ...,
            post_ms: Numbers = ...,
        ) -> None: ...


class Surface(Struct):
    """kiln_surface"""
    __slots__ = ()
    part = v.Number[Any]("u4")
    first_index = v.Number[Any]("u4")
    index_count = v.Number[Any]("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, part: Numbers = ..., first_index: Numbers = ..., index_count: Numbers = ...,
        ) -> None: ...


class Split(Struct):
    """kiln_split"""
    __slots__ = ()
    plane = v.Vector("f4", 4)
    front = v.Number[Any]("i4")
    back = v.Number[Any]("i4")
    if TYPE_CHECKING:
        def __init__(self, *, plane: Numbers = ..., front: Numbers = ..., back: Numbers = ...) -> None: ...


class Span(Struct):
    """kiln_span"""
    __slots__ = ()
    _leading = ("first", "count")
    first = v.Number[Any]("u4")
    count = v.Number[Any]("u4")
    if TYPE_CHECKING:
        def __init__(self, first: Numbers = ..., count: Numbers = ...) -> None: ...


class Cell(Struct):
    """kiln_cell"""
    __slots__ = ()
    surfaces = v.Inner(Span)
    sights = v.Inner(Span)
    if TYPE_CHECKING:
        def __init__(self, *, surfaces: Any = ..., sights: Any = ...) -> None: ...


class Probe(Struct):
    """kiln_probe"""
    __slots__ = ()
    ambient = colors.Color(3, bright=True)
    directed = colors.Color(3, bright=True)
    direction = v.Vector("f4", 3)
    if TYPE_CHECKING:
        def __init__(
            self, *, ambient: Numbers = ..., directed: Numbers = ..., direction: Numbers = ...,
        ) -> None: ...


class Fog(Struct):
    """kiln_fog"""
    __slots__ = ()
    min = v.Vector("f4", 3)
    max = v.Vector("f4", 3)
    color = colors.Color(3)
    opaque_m = v.Number[Any]("f4")
    density = v.Number[Any]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, *, min: Numbers = ..., max: Numbers = ..., color: Numbers = ..., opaque_m: Numbers = ...,
            density: Numbers = ...,
        ) -> None: ...


class Portal(Struct):
    """kiln_portal"""
    __slots__ = ()
    transform = v.Matrix()
    part = v.Number[Any]("u4")
    if TYPE_CHECKING:
        def __init__(self, *, transform: Numbers = ..., part: Numbers = ...) -> None: ...


class WorldDesc(Struct):
    """kiln_world_desc"""
    __slots__ = ()
    size = Hidden("u4")
    surface_count = Hidden("u4")
    split_count = Hidden("u4")
    cell_count = Hidden("u4")
    cell_surface_count = Hidden("u4")
    sight_count = Hidden("u4")
    fog_count = Hidden("u4")
    portal_count = Hidden("u4")
    surfaces = p.Items(Surface, "surface")
    splits = p.Items(Split, "split")
    cells = p.Items(Cell, "cell")
    cell_surfaces = p.Array("u4", "cell_surface_count")
    sights = p.Items(Span, "sight")
    fogs = p.Items(Fog, "fog")
    portals = p.Items(Portal, "portal")
    probes = p.Grid(Probe, "grid_size")
    grid_size = v.Vector("u4", 3)
    grid_origin = v.Vector("f4", 3)
    grid_step = v.Vector("f4", 3)
    sprite_count = Hidden("u4")
    sprite_stride = Hidden("u4")
    reserved = Hidden("u4")
    sprites = p.Items(Sprite, "sprite")
    if TYPE_CHECKING:
        def __init__(
            self, *, surfaces: Any = ..., splits: Any = ..., cells: Any = ..., cell_surfaces: Numbers = ...,
            sights: Any = ..., fogs: Any = ..., portals: Any = ..., probes: Any = ...,
            grid_size: Numbers = ..., grid_origin: Numbers = ..., grid_step: Numbers = ...,
            sprites: Any = ...,
        ) -> None: ...


class Files(Struct):
    """kiln_files"""
    __slots__ = ()
    read = v.Number[int]("u8")
    list = v.Number[int]("u8")
    user = v.Number[int]("u8")
    if TYPE_CHECKING:
        def __init__(self, *, read: Numbers = ..., list: Numbers = ..., user: Numbers = ...) -> None: ...


class AssetDesc(Struct):
    """kiln_asset_desc"""
    __slots__ = ()
    _leading = ("path",)
    size = Hidden("u4")
    path = p.String()
    scene = p.String()
    variant = p.String()
    animations = p.StringList("animation")
    animation_count = Hidden("u4")
    flags = v.Named(ASSET_FLAGS)
    mounts = p.StringList("mount")
    mount_count = Hidden("u4")
    reserved = Hidden("u4")
    readable_folders = p.StringList("readable_folder")
    readable_folder_count = Hidden("u4")
    reserved2 = Hidden("u4")
    bytes = p.Array("u1", "byte_count")
    byte_count = v.Number[int]("u8")
    files = provider.Files()
    point_size_px = v.Number[float]("f4")
    point_size_m = v.Number[float]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, path: Strings = ..., *, scene: Strings = ..., variant: Strings = ...,
            animations: Strings = ..., flags: Words = ..., mounts: Strings = ...,
            readable_folders: Strings = ..., bytes: Numbers = ..., byte_count: Numbers = ...,
            files: Any = ..., point_size_px: Numbers = ..., point_size_m: Numbers = ...,
        ) -> None: ...


class AssetCamera(Struct):
    """kiln_asset_camera"""
    __slots__ = ()
    name = p.String()
    projection = v.Named(PROJECTION)
    camera = v.Matrix()
    fov_y_deg = v.Number[float]("f4")
    height_m = v.Number[float]("f4")
    near_m = v.Number[float]("f4")
    far_m = v.Number[float]("f4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, name: Strings = ..., projection: Words = ..., camera: Numbers = ...,
            fov_y_deg: Numbers = ..., height_m: Numbers = ..., near_m: Numbers = ..., far_m: Numbers = ...,
        ) -> None: ...


class AssetPart(Struct):
    """kiln_asset_part"""
    __slots__ = ()
    size = Hidden("u4")
    primitive = v.Named(PRIMITIVE)
    name = p.String()
    material = p.String()
    vertices = v.Number[int]("u4")
    primitives = v.Number[int]("u4")
    influences = v.Number[int]("u4")
    morphs = v.Number[int]("u4")
    node = v.Number[int]("u4")
    min_px = v.Number[float]("f4")
    max_px = v.Number[float]("f4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, primitive: Words = ..., name: Strings = ..., material: Strings = ...,
            vertices: Numbers = ..., primitives: Numbers = ..., influences: Numbers = ...,
            morphs: Numbers = ..., node: Numbers = ..., min_px: Numbers = ..., max_px: Numbers = ...,
        ) -> None: ...


class AssetNode(Struct):
    """kiln_asset_node"""
    __slots__ = ()
    size = Hidden("u4")
    parent = v.Number[int]("u4")
    name = p.String()
    roles = v.Named(ASSET_NODE_FLAGS)
    to_model = v.Matrix()
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, parent: Numbers = ..., name: Strings = ..., roles: Words = ..., to_model: Numbers = ...,
        ) -> None: ...


class AssetInfo(Struct):
    """kiln_asset_info"""
    __slots__ = ()
    min = v.Vector("f4", 3)
    max = v.Vector("f4", 3)
    vertices = v.Number[int]("u8")
    triangles = v.Number[int]("u8")
    parts = v.Number[int]("u4")
    materials = v.Number[int]("u4")
    images = v.Number[int]("u4")
    lights = v.Number[int]("u4")
    cameras = v.Number[int]("u4")
    warnings = v.Number[int]("u4")
    nodes = v.Number[int]("u4")
    morphs = v.Number[int]("u4")
    clips = v.Number[int]("u4")
    is_world = v.Number[int]("u4")
    scenes = v.Number[int]("u4")
    variants = v.Number[int]("u4")
    scene = v.Number[int]("u4")
    origin = v.Vector("f4", 3)
    if TYPE_CHECKING:
        def __init__(
            self, *, min: Numbers = ..., max: Numbers = ..., vertices: Numbers = ...,
            triangles: Numbers = ..., parts: Numbers = ..., materials: Numbers = ..., images: Numbers = ...,
            lights: Numbers = ..., cameras: Numbers = ..., warnings: Numbers = ..., nodes: Numbers = ...,
            morphs: Numbers = ..., clips: Numbers = ..., is_world: Numbers = ..., scenes: Numbers = ...,
            variants: Numbers = ..., scene: Numbers = ..., origin: Numbers = ...,
        ) -> None: ...


class BaselineDesc(Struct):
    """kiln_baseline_desc"""
    __slots__ = ()
    size = Hidden("u4")
    flags = v.Named(BASELINE_FLAGS)
    name = p.String()
    baselines = p.String()
    folder = p.String()
    suite = p.String()
    driver = p.String()
    allowed_warnings = p.StringList("allowed_warning")
    allowed_warning_count = Hidden("u4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, flags: Words = ..., name: Strings = ..., baselines: Strings = ..., folder: Strings = ...,
            suite: Strings = ..., driver: Strings = ..., allowed_warnings: Strings = ...,
        ) -> None: ...


class CompareDesc(Struct):
    """kiln_compare_desc"""
    __slots__ = ()
    size = Hidden("u4")
    flags = v.Named(COMPARE_FLAGS)
    max_mean = v.Number[float]("f4")
    max_bad_pixels = v.Number[int]("i4")
    max_shifted = v.Number[float]("f4")
    bad_error = v.Number[float]("f4")
    mask = p.Other(RawImage)
    if TYPE_CHECKING:
        def __init__(
            self, *, flags: Words = ..., max_mean: Numbers = ..., max_bad_pixels: Numbers = ...,
            max_shifted: Numbers = ..., bad_error: Numbers = ..., mask: Any = ...,
        ) -> None: ...


class Picture(Struct):
    """kiln_picture"""
    __slots__ = ()
    size = Hidden("u4")
    flags = v.Named(PICTURE_FLAGS)
    name = p.String()
    image = p.Other(RawImage)
    limits = p.Other(CompareDesc)
    note = p.String()
    frames = v.Number[int]("u4")
    duration_s = v.Number[float]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, *, flags: Words = ..., name: Strings = ..., image: Any = ..., limits: Any = ...,
            note: Strings = ..., frames: Numbers = ..., duration_s: Numbers = ...,
        ) -> None: ...


class GameDesc(Struct):
    """kiln_game_desc"""
    __slots__ = ()
    size = Hidden("u4")
    flags = v.Named(GAME_FLAGS)
    overbright_bits = v.Number[int]("u4")
    picmip = v.Number[int]("u4")
    mounts = p.StringList("mount")
    mount_count = Hidden("u4")
    reserved = Hidden("u4")
    files = provider.Files()
    if TYPE_CHECKING:
        def __init__(
            self, *, flags: Words = ..., overbright_bits: Numbers = ..., picmip: Numbers = ...,
            mounts: Strings = ..., files: Any = ...,
        ) -> None: ...


class GameShader(Struct):
    """kiln_game_shader"""
    __slots__ = ()
    material = v.Id("material")
    flags = v.Named(GAME_SHADER_FLAGS)
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(self, *, material: Handles = ..., flags: Words = ...) -> None: ...


class GameSkinLine(Struct):
    """kiln_game_skin_line"""
    __slots__ = ()
    surface = p.String()
    shader = p.String()
    if TYPE_CHECKING:
        def __init__(self, *, surface: Strings = ..., shader: Strings = ...) -> None: ...


class GameSkin(Struct):
    """kiln_game_skin"""
    __slots__ = ()
    lines = p.Items(GameSkinLine, "line")
    line_count = Hidden("u4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(self, *, lines: Any = ...) -> None: ...


class GameEntity(Struct):
    """kiln_game_entity"""
    __slots__ = ()
    size = Hidden("u4")
    start_s = v.Number[float]("f4")
    color = colors.Color(4)
    scroll = v.Vector("f4", 2)
    light = v.Inner(Probe)
    transform = v.Matrix()
    if TYPE_CHECKING:
        def __init__(
            self, *, start_s: Numbers = ..., color: Numbers = ..., scroll: Numbers = ..., light: Any = ...,
            transform: Numbers = ...,
        ) -> None: ...


class GameModel(Struct):
    """kiln_game_model"""
    __slots__ = ()
    model = v.Id("model")
    asset = v.Number[int]("u8")
    node = v.Number[int]("u4")
    frame_count = v.Number[int]("u4")
    min = v.Vector("f4", 3)
    max = v.Vector("f4", 3)
    if TYPE_CHECKING:
        def __init__(
            self, *, model: Handles = ..., asset: Numbers = ..., node: Numbers = ...,
            frame_count: Numbers = ..., min: Numbers = ..., max: Numbers = ...,
        ) -> None: ...


class GameTriangle(Struct):
    """kiln_game_triangle"""
    __slots__ = ()
    corners = v.Vector("f4", 9)
    is_curved = v.Number[int]("u4")
    if TYPE_CHECKING:
        def __init__(self, *, corners: Numbers = ..., is_curved: Numbers = ...) -> None: ...


class Comparison(Struct):
    """kiln_comparison"""
    __slots__ = ()
    size = Hidden("u4")
    passed = v.Number[int]("u4")
    flip_mean = v.Number[float]("f8")
    flip_max = v.Number[float]("f8")
    psnr = v.Number[float]("f8")
    bad_pixels = v.Number[int]("u4")
    shifted_pixels = v.Number[int]("u4")
    pixels = v.Number[int]("u4")
    reserved = Hidden("u4")
    reason = v.Characters(160)
    if TYPE_CHECKING:
        def __init__(
            self, *, passed: Numbers = ..., flip_mean: Numbers = ..., flip_max: Numbers = ...,
            psnr: Numbers = ..., bad_pixels: Numbers = ..., shifted_pixels: Numbers = ...,
            pixels: Numbers = ..., reason: Strings = ...,
        ) -> None: ...


class ConnectDesc(Struct):
    """kiln_connect_desc"""
    __slots__ = ()
    _leading = ("endpoint",)
    size = Hidden("u4")
    flags = v.Named(CONNECT_FLAGS)
    endpoint = p.String()
    name = p.String()
    daemon_args = p.StringList()
    timeout_ms = v.Number[int]("u4")
    reserved = Hidden("u4")
    record = p.String()
    stage = p.String()
    key = p.String()
    daemon_key = p.String()
    if TYPE_CHECKING:
        def __init__(
            self, endpoint: Strings = ..., *, flags: Words = ..., name: Strings = ...,
            daemon_args: Strings = ..., timeout_ms: Numbers = ..., record: Strings = ...,
            stage: Strings = ..., key: Strings = ..., daemon_key: Strings = ...,
        ) -> None: ...


class RecordingInfo(Struct):
    """kiln_recording_info"""
    __slots__ = ()
    client = p.String()
    version = p.String()
    device = p.String()
    frames = v.Number[int]("u4")
    dropped = v.Number[int]("u4")
    refused = v.Number[int]("u4")
    cut_short = v.Number[int]("u4")
    seconds = v.Number[float]("f8")
    staged = v.Number[int]("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, client: Strings = ..., version: Strings = ..., device: Strings = ...,
            frames: Numbers = ..., dropped: Numbers = ..., refused: Numbers = ..., cut_short: Numbers = ...,
            seconds: Numbers = ..., staged: Numbers = ...,
        ) -> None: ...


class RecordedFrame(Struct):
    """kiln_recorded_frame"""
    __slots__ = ()
    at_ms = v.Number[float]("f8")
    own_ms = v.Number[float]("f8")
    work_ms = v.Number[float]("f8")
    views = v.Number[int]("u4")
    reserved = Hidden("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, at_ms: Numbers = ..., own_ms: Numbers = ..., work_ms: Numbers = ...,
            views: Numbers = ...,
        ) -> None: ...


class SceneInfo(Struct):
    """kiln_scene_info"""
    __slots__ = ()
    min = v.Vector("f4", 3)
    max = v.Vector("f4", 3)
    vertices = v.Number[int]("u8")
    triangles = v.Number[int]("u8")
    assets = v.Number[int]("u4")
    lights = v.Number[int]("u4")
    cameras = v.Number[int]("u4")
    is_world = v.Number[int]("u4")
    has_spawn = v.Number[int]("u4")
    clip = v.Number[int]("u4")
    time_s = v.Number[float]("f8")
    duration_s = v.Number[float]("f8")
    tone_operator = p.String()
    background_color = colors.Color(3)
    origin = v.Vector("f4", 3)
    pose_samples = v.Number[int]("u4")
    if TYPE_CHECKING:
        def __init__(
            self, *, min: Numbers = ..., max: Numbers = ..., vertices: Numbers = ...,
            triangles: Numbers = ..., assets: Numbers = ..., lights: Numbers = ..., cameras: Numbers = ...,
            is_world: Numbers = ..., has_spawn: Numbers = ..., clip: Numbers = ..., time_s: Numbers = ...,
            duration_s: Numbers = ..., tone_operator: Strings = ..., background_color: Numbers = ...,
            origin: Numbers = ..., pose_samples: Numbers = ...,
        ) -> None: ...


class Motion(Struct):
    """kiln_motion"""
    __slots__ = ()
    size = Hidden("u4")
    clip = v.Number[int]("u4")
    clip_name = p.String()
    time_s = v.Number[float]("f8")
    fps = v.Number[float]("f8")
    frames = v.Number[int]("u4")
    reserved = Hidden("u4")
    morph = p.String()
    if TYPE_CHECKING:
        def __init__(
            self, *, clip: Numbers = ..., clip_name: Strings = ..., time_s: Numbers = ..., fps: Numbers = ...,
            frames: Numbers = ..., morph: Strings = ...,
        ) -> None: ...


class SceneCamera(Struct):
    """kiln_scene_camera"""
    __slots__ = ()
    projection = v.Named(PROJECTION)
    camera = v.Matrix()
    fov_y_deg = v.Number[float]("f4")
    height_m = v.Number[float]("f4")
    intrinsics = v.Vector("f4", 4)
    near_m = v.Number[float]("f4")
    far_m = v.Number[float]("f4")
    if TYPE_CHECKING:
        def __init__(
            self, *, projection: Words = ..., camera: Numbers = ..., fov_y_deg: Numbers = ...,
            height_m: Numbers = ..., intrinsics: Numbers = ..., near_m: Numbers = ..., far_m: Numbers = ...,
        ) -> None: ...


class Framing(Struct):
    """kiln_framing"""
    __slots__ = ()
    size = Hidden("u4")
    flags = v.Named(FRAMING_FLAGS)
    width = v.Number[float]("f4")
    height = v.Number[float]("f4")
    given = v.Inner(SceneCamera)
    up = v.Vector("f4", 3)
    side = v.Vector("f4", 3)
    orbit_deg = v.Vector("f4", 2)
    reserved = Hidden("u4")
    eye = v.Vector("f8", 3)
    target = v.Vector("f8", 3)
    file_camera = p.String()
    ground = v.Vector("f4", 4)
    if TYPE_CHECKING:
        def __init__(
            self, *, flags: Words = ..., width: Numbers = ..., height: Numbers = ..., given: Any = ...,
            up: Numbers = ..., side: Numbers = ..., orbit_deg: Numbers = ..., eye: Numbers = ...,
            target: Numbers = ..., file_camera: Strings = ..., ground: Numbers = ...,
        ) -> None: ...
