"""What the headers say only in prose, or not at all."""

# Classes that would otherwise take the name of one in the package.
CLASS_NAMES = {"kiln_error": "RawError", "kiln_image": "RawImage"}

# The fields that need no keyword. A value that stands for the whole struct goes to the first.
LEADING = {
    "kiln_asset_desc": "path",
    "kiln_connect_desc": "endpoint",
    "kiln_entity": "model transform",
    "kiln_entity_inputs": "inputs",
    "kiln_environment_desc": "panorama",
    "kiln_font_desc": "bytes",
    "kiln_image": "pixels",
    "kiln_light": "type",
    "kiln_line": "start end",
    "kiln_map": "texture",
    "kiln_material_desc": "base_color",
    "kiln_mesh_desc": "positions indices",
    "kiln_mesh_patch": "positions indices",
    "kiln_model_desc": "parts",
    "kiln_part": "mesh material",
    "kiln_part_change": "part material",
    "kiln_portal_change": "portal transform",
    "kiln_pose": "clip time_s",
    "kiln_quad": "x y width height",
    "kiln_span": "first count",
    "kiln_sprite": "position size",
    "kiln_sprite_material": "material",
    "kiln_target_desc": "width height",
    "kiln_text": "string",
    "kiln_texture_desc": "pixels",
    "kiln_texture_patch": "pixels",
    "kiln_triangles": "material",
    "kiln_triangles_2d": "texture",
    "kiln_view": "target camera",
    "kiln_window_desc": "title",
}

# The shape of each array that a field points to: by "struct.field", else by the field's name. A flat one
# that is named for its count, as `parts` is for `part_count`, needs none.
VERTICES = "vertex_count"
SHAPES: dict[str, tuple[int | str, ...]] = {
    "positions": (VERTICES, 3), "normals": (VERTICES, 3), "tangents": (VERTICES, 4),
    "uv0": (VERTICES, 2), "uv1": (VERTICES, 2), "colors": (VERTICES, 4),
    "bones0": (VERTICES, 4), "weights0": (VERTICES, 4), "bones1": (VERTICES, 4), "weights1": (VERTICES, 4),
    "indices": ("index_count",),
    "keys": ("key_bytes",),
    "bytes": ("byte_count",),
    "probes": ("grid_size",),
    **{f"kiln_mesh_desc.morph_{array}": ("morph_count", VERTICES, 3)
       for array in ("positions", "normals", "tangents")},
    **{f"kiln_mesh_patch.morph_{array}": ("offset_count", 3)
       for array in ("positions", "normals", "tangents")},
}

# Fields that stay 0: numpy packs the arrays, however they were laid out.
UNUSED = ("reserved", "vertex_stride", "row_bytes")

# A float[4] whose name has one of these is RGBA.
COLORS = ("color", "tint", "backdrop")

# Fields whose type and comment do not say how to convert them, as "struct.field": the converter, and what
# it accepts.
FIELDS = {
    **dict.fromkeys(("kiln_asset_desc.files", "kiln_game_desc.files"), ("provider.Files()", "Any")),
    **dict.fromkeys(("kiln_files.read", "kiln_files.list", "kiln_files.user", "kiln_game_model.asset"),
                    ('v.Number[int]("u8")', "Numbers")),
    "kiln_environment_desc.panorama": ('v.Id("texture")', "Any"),
    "kiln_shader_inputs.params": ("v.Vec4s()", "Numbers"),
    "kiln_triangles.flags": ("v.Named(ENTITY_FLAGS)", "Words"),
    "kiln_view.ambient_light": ("colors.Color(3)", "Numbers"),  # large whole numbers are meant as bytes
    "kiln_view.intrinsics": ("v.Intrinsics()", "Numbers"),
}

# Constants that are plain numbers, and no field's flags.
NUMBERS = ("KILN_DEFAULT_MASK", "KILN_GAME_VIDEO_PX")

# Strings that may be NULL, as "function.parameter".
OPTIONAL_STRINGS = ("kiln_tune.owner", "kiln_tune.label")

# Structs that C always passes with a string after them. In Python that is one more field, of this name.
COMPANIONS = {"kiln_text": "string"}

# Functions that the package calls for itself, or that only C needs.
LEFT_OUT = ("kiln_interrupt_set", "kiln_frame_print", "kiln_scene_get_asset")
