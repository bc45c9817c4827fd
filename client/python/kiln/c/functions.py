# Generated from the public headers. To renew it, run in client/python: python3 -m generator
"""The functions of the C API, without their prefix. They return what C fills."""
from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import parameters as p, structs as s
from .function import Found, Function, Status
from .objects import Handle, Pointer
from .pointers import Path
from .values import Words

model_load: Callable[[Pointer, Path], int] = Function(
    "kiln_model_load", Status(), p.Object("client"), p.Text(), p.Out("u8"),
)
environment_load: Callable[[Pointer, Path], int] = Function(
    "kiln_environment_load", Status(), p.Object("client"), p.Text(), p.Out("u8"),
)
font_load: Callable[[Pointer, Path], int] = Function(
    "kiln_font_load", Status(), p.Object("client"), p.Text(), p.Out("u8"),
)
font_find: Callable[[Pointer, Path], int] = Function(
    "kiln_font_find", Status(), p.Object("client"), p.Text(), p.Out("u8"),
)
texture_load: Callable[[Pointer, Path, Words], int] = Function(
    "kiln_texture_load", Status(), p.Object("client"), p.Text(), p.Scalar("u4", s.IMAGE_FLAGS), p.Out("u8"),
)
asset_path_is_model: Callable[[Path], bool] = Function("kiln_asset_path_is_model", Found(), p.Text())
asset_read: Callable[[Any], Pointer] = Function(
    "kiln_asset_read", Status(), p.One(s.AssetDesc), p.OutObject("asset", "kiln_asset_destroy"),
)
asset_upload: Callable[[Pointer, Pointer], int] = Function(
    "kiln_asset_upload", Status(), p.Object("client"), p.Object("asset"), p.Out("u8"),
)
asset_upload_nodes: Callable[[Pointer, Pointer, Any], None] = Function(
    "kiln_asset_upload_nodes", Status(), p.Object("client"), p.Object("asset"), p.Room(),
)
asset_get_info: Callable[[Pointer], s.AssetInfo | None] = Function(
    "kiln_asset_get_info", p.One(s.AssetInfo), p.Object("asset"),
)
asset_get_light: Callable[[Pointer, int], s.Light | None] = Function(
    "kiln_asset_get_light", p.One(s.Light), p.Object("asset"), p.Scalar("u4"),
)
asset_get_camera: Callable[[Pointer, int], s.AssetCamera | None] = Function(
    "kiln_asset_get_camera", p.One(s.AssetCamera), p.Object("asset"), p.Scalar("u4"),
)
asset_get_warning: Callable[[Pointer, int], str | None] = Function(
    "kiln_asset_get_warning", p.Text(), p.Object("asset"), p.Scalar("u4"),
)
asset_get_scene: Callable[[Pointer, int], str | None] = Function(
    "kiln_asset_get_scene", p.Text(), p.Object("asset"), p.Scalar("u4"),
)
asset_get_variant: Callable[[Pointer, int], str | None] = Function(
    "kiln_asset_get_variant", p.Text(), p.Object("asset"), p.Scalar("u4"),
)
asset_get_part: Callable[[Pointer, int], s.AssetPart | None] = Function(
    "kiln_asset_get_part", Found(), p.Object("asset"), p.Scalar("u4"), p.OutStruct(s.AssetPart),
)
asset_get_mesh: Callable[[Pointer, int], s.MeshDesc | None] = Function(
    "kiln_asset_get_mesh", Found(), p.Object("asset"), p.Scalar("u4"), p.OutStruct(s.MeshDesc),
)
asset_get_material: Callable[[Pointer, int], s.MaterialDesc | None] = Function(
    "kiln_asset_get_material", Found(), p.Object("asset"), p.Scalar("u4"), p.OutStruct(s.MaterialDesc),
)
asset_get_node: Callable[[Pointer, int], s.AssetNode | None] = Function(
    "kiln_asset_get_node", Found(), p.Object("asset"), p.Scalar("u4"), p.OutStruct(s.AssetNode),
)
asset_get_morph: Callable[[Pointer, int], s.Morph | None] = Function(
    "kiln_asset_get_morph", p.One(s.Morph), p.Object("asset"), p.Scalar("u4"),
)
asset_get_clip: Callable[[Pointer, int], s.Clip | None] = Function(
    "kiln_asset_get_clip", p.One(s.Clip), p.Object("asset"), p.Scalar("u4"),
)
asset_get_id_name: Callable[[Pointer, Words, int], str | None] = Function(
    "kiln_asset_get_id_name", p.Text(), p.Object("asset"), p.Scalar("u4", s.IDS_BY), p.Scalar("u4"),
)
asset_set_pose: Callable[[Pointer, Any], None] = Function(
    "kiln_asset_set_pose", Status(), p.Object("asset"), p.One(s.Pose),
)
asset_get_image_path: Callable[[Pointer, int], str | None] = Function(
    "kiln_asset_get_image_path", p.Text(), p.Object("asset"), p.Scalar("u4"),
)
asset_get_reach: Callable[[Pointer, ArrayLike], float] = Function(
    "kiln_asset_get_reach", p.Scalar("f4"), p.Object("asset"), p.Floats(3),
)
baseline_open: Callable[[Any], Pointer] = Function(
    "kiln_baseline_open", Status(), p.One(s.BaselineDesc), p.OutObject("baseline", "kiln_baseline_close"),
)
baseline_add_picture: Callable[[Pointer, Any], None] = Function(
    "kiln_baseline_add_picture", Status(), p.Object("baseline"), p.One(s.Picture),
)
baseline_get_note: Callable[[Pointer, Path], str] = Function(
    "kiln_baseline_get_note", Status(), p.Object("baseline"), p.Text(), p.OutMemory(sized=False),
)
asset_describe: Callable[[Pointer], str] = Function(
    "kiln_asset_describe", Status(), p.Object("asset"), p.OutMemory(sized=False),
)
baseline_add_structure: Callable[[Pointer, Path, Path], None] = Function(
    "kiln_baseline_add_structure", Status(), p.Object("baseline"), p.Text(), p.Text(),
)
baseline_is_outdated: Callable[[Pointer], bool] = Function(
    "kiln_baseline_is_outdated", Found(), p.Object("baseline"),
)
baseline_block: Callable[[Pointer, Path], None] = Function(
    "kiln_baseline_block", None, p.Object("baseline"), p.Text(),
)
baseline_warn: Callable[[Pointer, Path], None] = Function(
    "kiln_baseline_warn", None, p.Object("baseline"), p.Text(),
)
baseline_conclude: Callable[[Pointer], str] = Function(
    "kiln_baseline_conclude", Status(), p.Object("baseline"), p.OutMemory(sized=False),
)
baselines_find_orphans: Callable[[Path, Path, list[str]], str] = Function(
    "kiln_baselines_find_orphans", Status(), p.Text(), p.Text(), p.Texts(), p.OutMemory(sized=False),
)
game_open: Callable[[Pointer, Any], Pointer] = Function(
    "kiln_game_open", Status(), p.Object("client"), p.One(s.GameDesc), p.OutObject("game", "kiln_game_close"),
)
game_get_warning: Callable[[Pointer, int], str | None] = Function(
    "kiln_game_get_warning", p.Text(), p.Object("game"), p.Scalar("u4"),
)
game_load_shader: Callable[[Pointer, Path, Words], s.GameShader] = Function(
    "kiln_game_load_shader", Status(), p.Object("game"), p.Text(), p.Scalar("u4", s.GAME_IMAGE_USE),
    p.OutStruct(s.GameShader),
)
game_read_skin: Callable[[Pointer, Path], s.GameSkin] = Function(
    "kiln_game_read_skin", Status(), p.Object("game"), p.Text(), p.OutStruct(s.GameSkin),
)
game_skin_find: Callable[[Any, Path], str | None] = Function(
    "kiln_game_skin_find", p.Text(), p.One(s.GameSkin), p.Text(),
)
game_entity_inputs: Callable[[Any], s.ShaderInputs] = Function(
    "kiln_game_entity_inputs", None, p.One(s.GameEntity), p.OutStruct(s.ShaderInputs),
)
game_get_video: Callable[[Pointer, int], tuple[str | None, int]] = Function(
    "kiln_game_get_video", p.Text(), p.Object("game"), p.Scalar("u4"), p.Out("u8"),
)
game_load_model: Callable[[Pointer, Path], s.GameModel] = Function(
    "kiln_game_load_model", Status(), p.Object("game"), p.Text(), p.OutStruct(s.GameModel),
)
game_get_world: Callable[[Pointer], s.WorldDesc | None] = Function(
    "kiln_game_get_world", p.One(s.WorldDesc), p.Object("game"),
)
game_get_entities: Callable[[Pointer], str | None] = Function(
    "kiln_game_get_entities", p.Text(), p.Object("game"),
)
game_sample_light: Callable[[Pointer, ArrayLike], s.Probe | None] = Function(
    "kiln_game_sample_light", Found(), p.Object("game"), p.Floats(3), p.OutStruct(s.Probe),
)
game_find_cell: Callable[[Pointer, ArrayLike], int] = Function(
    "kiln_game_find_cell", p.Scalar("u4"), p.Object("game"), p.Floats(3),
)
game_cell_sees: Callable[[Pointer, int, int], bool] = Function(
    "kiln_game_cell_sees", Found(), p.Object("game"), p.Scalar("u4"), p.Scalar("u4"),
)
game_get_area: Callable[[Pointer, int], int] = Function(
    "kiln_game_get_area", p.Scalar("u4"), p.Object("game"), p.Scalar("u4"),
)
game_find_triangles: Callable[[Pointer, ArrayLike, ArrayLike, Any], int] = Function(
    "kiln_game_find_triangles", p.Scalar("u4"), p.Object("game"), p.Floats(3), p.Floats(3), p.Room(),
)
image_read: Callable[[Path, Words], s.RawImage] = Function(
    "kiln_image_read", Status(), p.Text(), p.Scalar("u4", s.IMAGE_FLAGS),
    p.OutStruct(s.RawImage, "kiln_image_finish"),
)
image_decode: Callable[[Path, bytes, Words], s.RawImage] = Function(
    "kiln_image_decode", Status(), p.Text(), p.Bytes(), p.Scalar("u4", s.IMAGE_FLAGS),
    p.OutStruct(s.RawImage, "kiln_image_finish"),
)
image_read_layer: Callable[[Path, Path, Words], s.RawImage] = Function(
    "kiln_image_read_layer", Status(), p.Text(), p.Text(), p.Scalar("u4", s.IMAGE_FLAGS),
    p.OutStruct(s.RawImage, "kiln_image_finish"),
)
image_decode_layer: Callable[[Path, bytes, Path, Words], s.RawImage] = Function(
    "kiln_image_decode_layer", Status(), p.Text(), p.Bytes(), p.Text(), p.Scalar("u4", s.IMAGE_FLAGS),
    p.OutStruct(s.RawImage, "kiln_image_finish"),
)
image_write: Callable[[Path, Any], None] = Function("kiln_image_write", Status(), p.Text(), p.One(s.RawImage))
image_encode: Callable[[Path, Any], bytes] = Function(
    "kiln_image_encode", Status(), p.Text(), p.One(s.RawImage), p.OutMemory(sized=True),
)
image_check_path: Callable[[Path, Words], None] = Function(
    "kiln_image_check_path", Status(), p.Text(), p.Scalar("u4", s.FORMAT),
)
image_check_alpha: Callable[[Path, Words], None] = Function(
    "kiln_image_check_alpha", Status(), p.Text(), p.Scalar("u4", s.FORMAT),
)
image_path_is_linear: Callable[[Path], bool] = Function("kiln_image_path_is_linear", Found(), p.Text())
image_preview: Callable[[Any], s.RawImage] = Function(
    "kiln_image_preview", Status(), p.One(s.RawImage), p.OutStruct(s.RawImage, "kiln_image_finish"),
)
image_compare: Callable[[Any, Any, Any], tuple[s.Comparison, s.RawImage]] = Function(
    "kiln_image_compare", Status(), p.One(s.RawImage), p.One(s.RawImage), p.One(s.CompareDesc),
    p.OutStruct(s.Comparison), p.OutStruct(s.RawImage, "kiln_image_finish"),
)
version: Callable[[], str | None] = Function("kiln_version", p.Text())
connect: Callable[[Any], Pointer] = Function(
    "kiln_connect", Status(), p.One(s.ConnectDesc), p.OutObject("client", "kiln_disconnect"),
)
client_endpoint: Callable[[Pointer], str | None] = Function(
    "kiln_client_endpoint", p.Text(), p.Object("client"),
)
keygen: Callable[[Path], None] = Function("kiln_keygen", Status(), p.Text())
sync: Callable[[Pointer], None] = Function("kiln_sync", Status(), p.Object("client"))
status_json: Callable[[Pointer], str] = Function(
    "kiln_status_json", Status(), p.Object("client"), p.OutMemory(sized=False),
)
set: Callable[[Pointer, Handle | None, Path, Path], None] = Function(
    "kiln_set", Status(), p.Object("client"), p.Resource("target"), p.Text(), p.Text(),
)
settings_json: Callable[[Pointer, Handle | None], str] = Function(
    "kiln_settings_json", Status(), p.Object("client"), p.Resource("target"), p.OutMemory(sized=False),
)
tune: Callable[[Pointer, Path | None, Path | None, list[str]], str] = Function(
    "kiln_tune", Status(), p.Object("client"), p.Text(optional=True), p.Text(optional=True), p.Texts(),
    p.OutMemory(sized=False),
)
mesh_create: Callable[[Pointer, Any], int] = Function(
    "kiln_mesh_create", Status(), p.Object("client"), p.One(s.MeshDesc), p.Out("u8"),
)
mesh_update: Callable[[Pointer, Handle | None, Any], None] = Function(
    "kiln_mesh_update", Status(), p.Object("client"), p.Resource("mesh"), p.One(s.MeshPatch),
)
mesh_resize: Callable[[Pointer, Handle | None, int, int], None] = Function(
    "kiln_mesh_resize", Status(), p.Object("client"), p.Resource("mesh"), p.Scalar("u4"), p.Scalar("u4"),
)
mesh_destroy: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_mesh_destroy", Status(), p.Object("client"), p.Resource("mesh"),
)
texture_create: Callable[[Pointer, Any], int] = Function(
    "kiln_texture_create", Status(), p.Object("client"), p.One(s.TextureDesc), p.Out("u8"),
)
texture_update: Callable[[Pointer, Handle | None, Any], None] = Function(
    "kiln_texture_update", Status(), p.Object("client"), p.Resource("texture"), p.One(s.TexturePatch),
)
texture_destroy: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_texture_destroy", Status(), p.Object("client"), p.Resource("texture"),
)
material_create: Callable[[Pointer, Any], int] = Function(
    "kiln_material_create", Status(), p.Object("client"), p.One(s.MaterialDesc), p.Out("u8"),
)
material_update: Callable[[Pointer, Handle | None, Any], None] = Function(
    "kiln_material_update", Status(), p.Object("client"), p.Resource("material"), p.One(s.MaterialDesc),
)
material_destroy: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_material_destroy", Status(), p.Object("client"), p.Resource("material"),
)
model_create: Callable[[Pointer, Any], int] = Function(
    "kiln_model_create", Status(), p.Object("client"), p.One(s.ModelDesc), p.Out("u8"),
)
model_from_mesh: Callable[[Pointer, Handle | None, Handle | None], int] = Function(
    "kiln_model_from_mesh", Status(), p.Object("client"), p.Resource("mesh"), p.Resource("material"),
    p.Out("u8"),
)
model_update: Callable[[Pointer, Handle | None, Any], None] = Function(
    "kiln_model_update", Status(), p.Object("client"), p.Resource("model"), p.One(s.ModelDesc),
)
model_destroy: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_model_destroy", Status(), p.Object("client"), p.Resource("model"),
)
model_set_world: Callable[[Pointer, Handle | None, Any], None] = Function(
    "kiln_model_set_world", Status(), p.Object("client"), p.Resource("model"), p.One(s.WorldDesc),
)
model_find_node: Callable[[Pointer, Handle | None, Path], int] = Function(
    "kiln_model_find_node", p.Scalar("u4"), p.Object("client"), p.Resource("model"), p.Text(),
)
model_find_morph: Callable[[Pointer, Handle | None, Path], int] = Function(
    "kiln_model_find_morph", p.Scalar("u4"), p.Object("client"), p.Resource("model"), p.Text(),
)
model_find_clip: Callable[[Pointer, Handle | None, Path], int] = Function(
    "kiln_model_find_clip", p.Scalar("u4"), p.Object("client"), p.Resource("model"), p.Text(),
)
model_get_clip: Callable[[Pointer, Handle | None, int], s.Clip | None] = Function(
    "kiln_model_get_clip", p.One(s.Clip), p.Object("client"), p.Resource("model"), p.Scalar("u4"),
)
model_get_joint: Callable[[Pointer, Handle | None, Any, int], NDArray[np.float32]] = Function(
    "kiln_model_get_joint", Status(), p.Object("client"), p.Resource("model"), p.One(s.Pose), p.Scalar("u4"),
    p.OutFloats(16),
)
group_create: Callable[[Pointer, Any], int] = Function(
    "kiln_group_create", Status(), p.Object("client"), p.Many(s.Entity), p.Out("u8"),
)
group_destroy: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_group_destroy", Status(), p.Object("client"), p.Resource("group"),
)
environment_create: Callable[[Pointer, Any], int] = Function(
    "kiln_environment_create", Status(), p.Object("client"), p.One(s.EnvironmentDesc), p.Out("u8"),
)
environment_destroy: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_environment_destroy", Status(), p.Object("client"), p.Resource("environment"),
)
target_create: Callable[[Pointer, Any], int] = Function(
    "kiln_target_create", Status(), p.Object("client"), p.One(s.TargetDesc), p.Out("u8"),
)
target_update: Callable[[Pointer, Handle | None, Any], None] = Function(
    "kiln_target_update", Status(), p.Object("client"), p.Resource("target"), p.One(s.TargetDesc),
)
target_destroy: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_target_destroy", Status(), p.Object("client"), p.Resource("target"),
)
shader_create: Callable[[Pointer, Any], int] = Function(
    "kiln_shader_create", Status(), p.Object("client"), p.One(s.ShaderDesc), p.Out("u8"),
)
shader_update: Callable[[Pointer, Handle | None, Any], None] = Function(
    "kiln_shader_update", Status(), p.Object("client"), p.Resource("shader"), p.One(s.ShaderDesc),
)
shader_set: Callable[[Pointer, Handle | None, Any], None] = Function(
    "kiln_shader_set", Status(), p.Object("client"), p.Resource("shader"), p.Many(s.Param),
)
shader_destroy: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_shader_destroy", Status(), p.Object("client"), p.Resource("shader"),
)
frame_begin: Callable[[Pointer, float], None] = Function(
    "kiln_frame_begin", None, p.Object("client"), p.Scalar("f8"),
)
frame_add_entities: Callable[[Pointer, Any], int] = Function(
    "kiln_frame_add_entities", p.Scalar("u4"), p.Object("client"), p.Many(s.Entity),
)
frame_add_group: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_frame_add_group", None, p.Object("client"), p.Resource("group"),
)
frame_add_joints: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_joints", None, p.Object("client"), p.Many(s.Joint),
)
frame_add_weights: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_weights", None, p.Object("client"), p.Many(s.Weight),
)
frame_add_lights: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_lights", None, p.Object("client"), p.Many(s.Light),
)
frame_add_sprites: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_sprites", None, p.Object("client"), p.Many(s.Sprite),
)
frame_add_lines: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_lines", None, p.Object("client"), p.Many(s.Line),
)
frame_add_part_changes: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_part_changes", None, p.Object("client"), p.Many(s.PartChange),
)
frame_add_entity_inputs: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_entity_inputs", None, p.Object("client"), p.Many(s.EntityInputs),
)
frame_add_portal_changes: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_portal_changes", None, p.Object("client"), p.Many(s.PortalChange),
)
frame_add_closed_cells: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_closed_cells", None, p.Object("client"), p.Many(s.Span),
)
frame_set_vertices: Callable[[Pointer, Any, ArrayLike], None] = Function(
    "kiln_frame_set_vertices", None, p.Object("client"), p.Many(s.Vertex), p.Numbers("u4"),
)
frame_add_triangles: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_triangles", None, p.Object("client"), p.Many(s.Triangles),
)
frame_set_sprite_material: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_set_sprite_material", None, p.Object("client"), p.WithSize(s.SpriteMaterial),
)
frame_set_visibility_mask: Callable[[Pointer, int], None] = Function(
    "kiln_frame_set_visibility_mask", None, p.Object("client"), p.Scalar("u4"),
)
frame_set_flags: Callable[[Pointer, Words], None] = Function(
    "kiln_frame_set_flags", None, p.Object("client"), p.Scalar("u4", s.FRAME_FLAGS),
)
frame_add_view: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_view", None, p.Object("client"), p.One(s.View),
)
frame_get_joint: Callable[[Pointer, int, int], NDArray[np.float32]] = Function(
    "kiln_frame_get_joint", Status(), p.Object("client"), p.Scalar("u4"), p.Scalar("u4"), p.OutFloats(16),
)
frame_submit: Callable[[Pointer], None] = Function("kiln_frame_submit", Status(), p.Object("client"))
frame_wait: Callable[[Pointer], Pointer] = Function(
    "kiln_frame_wait", Status(), p.Object("client"), p.OutObject("result", "kiln_result_destroy"),
)
frame_is_ready: Callable[[Pointer, int], bool] = Function(
    "kiln_frame_is_ready", Found(), p.Object("client"), p.Scalar("u4"),
)
frame_render: Callable[[Pointer], Pointer] = Function(
    "kiln_frame_render", Status(), p.Object("client"), p.OutObject("result", "kiln_result_destroy"),
)
frame_compile: Callable[[Pointer], None] = Function("kiln_frame_compile", Status(), p.Object("client"))
result_image: Callable[[Pointer, int, Words], tuple[NDArray[Any], str] | None] = Function(
    "kiln_result_image", p.ImageView(s.FORMAT), p.Object("result"), p.Scalar("u4"), p.Scalar("u4", s.OUTPUT),
)
result_stats: Callable[[Pointer, int], s.Stats | None] = Function(
    "kiln_result_stats", p.One(s.Stats), p.Object("result"), p.Scalar("u4"),
)
result_pick: Callable[[Pointer, int], s.Pick | None] = Function(
    "kiln_result_pick", p.One(s.Pick), p.Object("result"), p.Scalar("u4"),
)
result_timings: Callable[[Pointer], s.Timings | None] = Function(
    "kiln_result_timings", p.One(s.Timings), p.Object("result"),
)
frame_add_quads: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_quads", None, p.Object("client"), p.Many(s.Quad),
)
frame_add_triangles_2d: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_triangles_2d", None, p.Object("client"), p.Many(s.Triangles2D),
)
frame_add_text: Callable[[Pointer, Any], None] = Function(
    "kiln_frame_add_text", None, p.Object("client"), p.WithString(s.Text, "string"),
)
text_measure: Callable[[Pointer, Any], s.Extent] = Function(
    "kiln_text_measure", Status(), p.Object("client"), p.WithString(s.Text, "string"), p.OutStruct(s.Extent),
)
font_create: Callable[[Pointer, Any], int] = Function(
    "kiln_font_create", Status(), p.Object("client"), p.One(s.FontDesc), p.Out("u8"),
)
font_destroy: Callable[[Pointer, Handle | None], None] = Function(
    "kiln_font_destroy", Status(), p.Object("client"), p.Resource("font"),
)
window_set: Callable[[Pointer, Handle | None, Any], None] = Function(
    "kiln_window_set", Status(), p.Object("client"), p.Resource("target"), p.One(s.WindowDesc),
)
window_set_cursor: Callable[[Pointer, Handle | None, Words], None] = Function(
    "kiln_window_set_cursor", Status(), p.Object("client"), p.Resource("target"), p.Scalar("u4", s.CURSOR),
)
clipboard_set: Callable[[Pointer, Path], None] = Function(
    "kiln_clipboard_set", Status(), p.Object("client"), p.Text(),
)
clipboard_get: Callable[[Pointer], str] = Function(
    "kiln_clipboard_get", Status(), p.Object("client"), p.OutMemory(sized=False),
)
event_poll: Callable[[Pointer], s.Event] = Function(
    "kiln_event_poll", Status(), p.Object("client"), p.OutStruct(s.Event),
)
event_wait: Callable[[Pointer, int], s.Event] = Function(
    "kiln_event_wait", Status(), p.Object("client"), p.Scalar("u4"), p.OutStruct(s.Event),
)
key_name: Callable[[Words], str | None] = Function("kiln_key_name", p.Text(), p.Scalar("u4", s.KEY))
client_session: Callable[[Pointer], int] = Function("kiln_client_session", p.Scalar("u4"), p.Object("client"))
stage_json: Callable[[Pointer], str] = Function(
    "kiln_stage_json", Status(), p.Object("client"), p.OutMemory(sized=False),
)
stage_override: Callable[[Pointer, Any], None] = Function(
    "kiln_stage_override", Status(), p.Object("client"), p.One(s.Override),
)
look_at: Callable[[ArrayLike, ArrayLike, ArrayLike], NDArray[np.float32]] = Function(
    "kiln_look_at", None, p.OutFloats(16), p.Floats(3), p.Floats(3), p.Floats(3),
)
opencv_camera: Callable[[ArrayLike, ArrayLike], NDArray[np.float32]] = Function(
    "kiln_opencv_camera", None, p.OutFloats(16), p.Floats(9), p.Floats(3),
)
format_bytes: Callable[[Words], int] = Function("kiln_format_bytes", p.Scalar("u8"), p.Scalar("u4", s.FORMAT))
record_stop: Callable[[Pointer], None] = Function("kiln_record_stop", Status(), p.Object("client"))
recording_open: Callable[[Path], Pointer] = Function(
    "kiln_recording_open", Status(), p.Text(), p.OutObject("recording", "kiln_recording_close"),
)
recording_get_info: Callable[[Pointer], s.RecordingInfo | None] = Function(
    "kiln_recording_get_info", p.One(s.RecordingInfo), p.Object("recording"),
)
recording_get_frame: Callable[[Pointer, int], s.RecordedFrame | None] = Function(
    "kiln_recording_get_frame", p.One(s.RecordedFrame), p.Object("recording"), p.Scalar("u4"),
)
replay_start: Callable[[Pointer, Pointer, Words], Pointer] = Function(
    "kiln_replay_start", Status(), p.Object("client"), p.Object("recording"), p.Scalar("u4", s.REPLAY_FLAGS),
    p.OutObject("replay", "kiln_replay_stop"),
)
replay_set: Callable[[Pointer, Path, Path], None] = Function(
    "kiln_replay_set", Status(), p.Object("replay"), p.Text(), p.Text(),
)
replay_submit: Callable[[Pointer, Words], None] = Function(
    "kiln_replay_submit", Status(), p.Object("replay"), p.Scalar("u4", s.OUTPUT),
)
replay_wait: Callable[[Pointer], Pointer] = Function(
    "kiln_replay_wait", Status(), p.Object("replay"), p.OutObject("result", "kiln_result_destroy"),
)
replay_render: Callable[[Pointer, Words], Pointer] = Function(
    "kiln_replay_render", Status(), p.Object("replay"), p.Scalar("u4", s.OUTPUT),
    p.OutObject("result", "kiln_result_destroy"),
)
scene_create: Callable[[], Pointer] = Function(
    "kiln_scene_create", Status(), p.OutObject("scene", "kiln_scene_destroy"),
)
scene_read: Callable[[Pointer, Any], None] = Function(
    "kiln_scene_read", Status(), p.Object("scene"), p.One(s.AssetDesc),
)
scene_add: Callable[[Pointer, Pointer], None] = Function(
    "kiln_scene_add", Status(), p.Object("scene"), p.Object("asset"),
)
scene_get_info: Callable[[Pointer], s.SceneInfo | None] = Function(
    "kiln_scene_get_info", p.One(s.SceneInfo), p.Object("scene"),
)
scene_get_morph_name: Callable[[Pointer, int], str | None] = Function(
    "kiln_scene_get_morph_name", p.Text(), p.Object("scene"), p.Scalar("u4"),
)
scene_set_motion: Callable[[Pointer, Any], None] = Function(
    "kiln_scene_set_motion", Status(), p.Object("scene"), p.One(s.Motion),
)
scene_set_pose: Callable[[Pointer, Any], None] = Function(
    "kiln_scene_set_pose", Status(), p.Object("scene"), p.One(s.Pose),
)
scene_get_ground: Callable[[Pointer, ArrayLike], NDArray[np.float32]] = Function(
    "kiln_scene_get_ground", None, p.Object("scene"), p.Floats(3), p.OutFloats(4),
)
scene_aim: Callable[[Pointer, Any], s.SceneCamera] = Function(
    "kiln_scene_aim", Status(), p.Object("scene"), p.One(s.Framing), p.OutStruct(s.SceneCamera),
)
scene_seek: Callable[[Pointer, int], s.SceneCamera] = Function(
    "kiln_scene_seek", Status(), p.Object("scene"), p.Scalar("u4"), p.OutStruct(s.SceneCamera),
)
scene_upload: Callable[[Pointer, Pointer], None] = Function(
    "kiln_scene_upload", Status(), p.Object("client"), p.Object("scene"),
)
scene_unload: Callable[[Pointer, Pointer], None] = Function(
    "kiln_scene_unload", None, p.Object("client"), p.Object("scene"),
)
scene_create_target: Callable[[Pointer, Pointer, int, int], int] = Function(
    "kiln_scene_create_target", Status(), p.Object("client"), p.Object("scene"), p.Scalar("u4"),
    p.Scalar("u4"), p.Out("u8"),
)
scene_get_environment: Callable[[Pointer, Words], str | None] = Function(
    "kiln_scene_get_environment", p.Text(), p.Object("scene"), p.Scalar("u4", s.BACKGROUND),
)
environment_load_named: Callable[[Pointer, Path], int] = Function(
    "kiln_environment_load_named", Status(), p.Object("client"), p.Text(), p.Out("u8"),
)
frame_add_scene: Callable[[Pointer, Pointer, Any, Words], int] = Function(
    "kiln_frame_add_scene", p.Scalar("u4"), p.Object("client"), p.Object("scene"), p.One(s.View),
    p.Scalar("u4", s.SCENE_FLAGS),
)
result_check: Callable[[Pointer], None] = Function("kiln_result_check", Status(), p.Object("result"))
