#include "schema.h"
#include "event.h"

#include <float.h>

/* clang-format off */
#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define LAYOUT(id, text, ...) \
    static const kiln_layout id = { text, sizeof(OF), (const kiln_field[]){ __VA_ARGS__, { 0 } } }

/* Each row describes a member of the struct that OF names. */
#define AT(member, kind) .name = #member, .offset = offsetof(OF, member), .type = KILN_FIELD_##kind
#define UINT(member, least, most) AT(member, UINT), .min = (least), .max = (most)
#define FLOATS(member, least, most) \
    AT(member, FLOAT), .count = sizeof(((OF *)0)->member) / 4, .min = (least), .max = (most)
#define COLOR(member, most) FLOATS(member, 0, most), .is_color = true
#define DOUBLE(member) AT(member, DOUBLE), .min = -DBL_MAX, .max = DBL_MAX
#define ENUM(member, ...) AT(member, ENUM), .names = NAMES(__VA_ARGS__)
#define FLAGS(member, ...) AT(member, FLAGS), .names = NAMES(__VA_ARGS__)
#define HANDLE(member, kind) AT(member, HANDLE), .kinds = KILN_KIND_##kind
#define LIST(member, counter, item, most) \
    AT(member, LIST), .count_offset = offsetof(OF, counter), .layout = &(item), .max = (most)
#define MAP(member) AT(member, STRUCT), .layout = &map
#define ARRAY(text, index) .name = (text), .offset = offsetof(OF, arrays[index]), .type = KILN_FIELD_BLOB
#define LABEL { AT(label, TEXT), .help = "Quoted in error messages." }
#define ANY FLT_MAX
#define FORMATS "srgba8", "rgba8", "r8", "rgba32f", "rgb32f", "r32f"
#define OVERRIDES "base_color", "emissive", "metallic", "roughness", "param"
#define FACTORS { COLOR(base_color, ANY) }, { COLOR(emissive, ANY) }, { FLOATS(metallic, 0, 1) }, \
    { FLOATS(roughness, 0, 1) }
#define OUTPUTS "color", "hdr", "display", "depth", "ids", "normals", "stats", "timings", "pick"

const char *const kiln_status_names[] = { "ok", "invalid", "busy", "limit", "memory", "file", "unsupported",
                                          "disconnected", "device", "protocol", "shader", NULL };
const char *const kiln_array_names[] = { "positions", "normals", "tangents", "uv0", "uv1", "colors", "bones0",
                                         "weights0", "bones1", "weights1", "indices", "morph_positions",
                                         "morph_normals", "morph_tangents", NULL };

static const kiln_layout nothing = { "this message", 0, (const kiln_field[]){ { 0 } } };

#define OF kiln_hello
LAYOUT(hello, "hello",
    { AT(name, TEXT), .help = "Shown by `kiln status`." },
    { ENUM(mode, "queue", "latest"),
      .help = "`queue` draws every frame. With `latest`, a new frame replaces one that is still waiting." },
    { AT(stage, TEXT), .help = "Sessions with the same stage name share a scene. At most 63 bytes." },
    { FLAGS(flags, "hidden", "watch", "replay"),
      .help = "`hidden` hides the session's layer from the rest of the stage. `watch` asks for `stage` events. "
              "`replay` says that the requests come from a recording, so only those that cannot be drawn are "
              "refused." },
    { AT(identity, TEXT),
      .help = "A random name of up to 32 bytes, which a client that recovers gives to each of its daemons." },
    { UINT(session, 0, INT32_MAX),
      .help = "The number that the client had in its last daemon. It gets that again, unless another session has it." },
    { AT(shared_memory, TEXT), .help = "The name of the socket at which a local client waits for shared memory." });

#undef OF
#define OF kiln_override
LAYOUT(override, "override",
    { FLAGS(fields, OVERRIDES),
      .help = "Which of the values below apply. An empty list withdraws this session's overrides of the same "
              "entities." },
    { UINT(session, 0, UINT32_MAX), .help = "The session that owns the entities; 0 for this session." },
    { UINT(id, 0, UINT32_MAX), .help = "The id of the entities to change; 0 for all." },
    { AT(material, HANDLE), .help = "The material to change; 0 for all." },
    { AT(param, TEXT), .help = "The name of a parameter of the material's custom shader." },
    { FLOATS(param_value, -ANY, ANY) },
    FACTORS);

#undef OF
#define OF kiln_restored_override
LAYOUT(restored_override, "restore_override",
    { AT(override, STRUCT), .layout = &override, .help = "Its `session` is the number that the owner had." },
    { AT(owner, TEXT), .help = "The owner's identity, from the reply to the original `override`." },
    { AT(stamp, TEXT), .help = "From the same reply. It says which of two overrides is the later." });

#undef OF
#define OF kiln_mesh_shape
LAYOUT(mesh, "mesh",
    { ENUM(primitive, "triangles", "lines", "points"), .help = "A triangle's front is counter-clockwise." },
    { FLAGS(flags, "no_cull"), .help = "Draw the mesh even if its bounds are out of view." },
    { AT(arrays, FLAGS), .names = kiln_array_names,
      .help = "The arrays that the mesh has. Positions are required. Without indices, vertices are drawn in order." },
    { UINT(vertex_count, 0, KILN_MAX_VERTICES) },
    { UINT(index_count, 0, KILN_MAX_INDICES), .help = "Must make a whole number of primitives." },
    { UINT(morph_count, 0, KILN_MAX_PARTS),
      .help = "The number of morph targets or key frames. A mesh that has any cannot be resized." },
    LABEL);
LAYOUT(mesh_resize, "mesh_resize",
    { UINT(vertex_count, 0, KILN_MAX_VERTICES) },
    { UINT(index_count, 0, KILN_MAX_INDICES) });

#undef OF
#define OF kiln_mesh_write
LAYOUT(mesh_write, "mesh_write",
    { UINT(first_vertex, 0, KILN_MAX_VERTICES) },
    { UINT(first_index, 0, KILN_MAX_INDICES) },
    { ARRAY("positions", KILN_POSITIONS), .help = "3 float32 per vertex." },
    { ARRAY("normals", KILN_NORMALS), .help = "3 float32 per vertex." },
    { ARRAY("tangents", KILN_TANGENTS), .help = "4 float32 per vertex; w is +1 or -1." },
    { ARRAY("uv0", KILN_UV0), .help = "2 float32 per vertex; (0, 0) is the top left." },
    { ARRAY("uv1", KILN_UV1), .help = "2 float32 per vertex." },
    { ARRAY("colors", KILN_COLORS), .help = "4 float32 per vertex; multiplies the base colour." },
    { ARRAY("bones0", KILN_BONES0), .help = "4 uint32 per vertex, counted from the part's first bone." },
    { ARRAY("weights0", KILN_WEIGHTS0),
      .help = "4 float32 per vertex, normalised to sum to 1. If all are 0, the vertex follows bone 0." },
    { ARRAY("bones1", KILN_BONES1), .help = "4 more bones per vertex." },
    { ARRAY("weights1", KILN_WEIGHTS1) },
    { ARRAY("indices", KILN_INDICES), .help = "uint32, each less than the vertex count." },
    { UINT(first_offset, 0, KILN_MAX_OFFSETS),
      .help = "Where to start writing in the three morph arrays. Morph m starts at m times the vertex count." },
    { ARRAY("morph_positions", KILN_MORPH_POSITIONS), .help = "3 float32 per offset." },
    { ARRAY("morph_normals", KILN_MORPH_NORMALS), .help = "3 float32 per offset." },
    { ARRAY("morph_tangents", KILN_MORPH_TANGENTS), .help = "3 float32 per offset." });

#undef OF
#define OF kiln_texture_desc
LAYOUT(texture, "texture",
    { UINT(width, 1, KILN_MAX_SIDE), .required = true },
    { UINT(height, 1, KILN_MAX_SIDE), .required = true },
    { ENUM(format, FORMATS),
      .help = "Use srgba8 for colour and rgba8 for data. A single channel is sampled as opaque grey." },
    { FLAGS(flags, "no_mipmaps") },
    LABEL);

#undef OF
#define OF kiln_texture_write
LAYOUT(texture_write, "texture_write",
    { UINT(x, 0, KILN_MAX_SIDE) },
    { UINT(y, 0, KILN_MAX_SIDE), .help = "Measured from the top." },
    { UINT(width, 1, KILN_MAX_SIDE), .required = true },
    { UINT(height, 1, KILN_MAX_SIDE), .required = true },
    { AT(pixels, BLOB), .help = "Packed rows in the texture's format, top row first." });

#undef OF
#define OF kiln_param
LAYOUT(param, "param",
    { AT(name, TEXT), .help = "A GLSL identifier." },
    { FLOATS(value, -ANY, ANY) },
    { UINT(components, 1, 4), .help = "In a declaration: 1 for a float, up to 4 for a vec4. 0 means 1." });

#undef OF
#define OF kiln_shader_desc
LAYOUT(shader, "shader",
    { LIST(params, param_count, param, KILN_MAX_PARAMS),
      .help = "Declares the shader's parameters, with their initial values." },
    { AT(surface, TEXT), .help = "GLSL that defines `void surface(inout Surface s)`." },
    { AT(vertex, TEXT), .help = "GLSL that defines `void vertex(inout Vertex v)`." },
    { AT(screen, TEXT), .help = "GLSL that defines `vec4 screen(vec2 uv)`." },
    LABEL);
LAYOUT(shader_set, "shader_set",
    { LIST(params, param_count, param, KILN_MAX_PARAMS) });

#undef OF
#define OF kiln_map
LAYOUT(map, "map",
    { AT(texture, HANDLE), .kinds = KILN_KIND_TEXTURE | KILN_KIND_TARGET,
      .help = "A texture or a `sampled` target; 0 for none." },
    { UINT(uv_set, 0, 1) },
    { ENUM(wrap_u, "repeat", "clamp", "mirror") },
    { ENUM(wrap_v, "repeat", "clamp", "mirror") },
    { FLAGS(filter, "mag_nearest", "min_nearest", "mip_nearest", "no_mipmaps"),
      .help = "With no flags, filtering is trilinear." },
    { FLOATS(transform, -ANY, ANY), .help = "u' = t0 u + t2 v + t4, v' = t1 u + t3 v + t5. All 0 is identity." });

#undef OF
#define OF kiln_page
LAYOUT(page, "page",
    { HANDLE(base_color, TEXTURE), .help = "Replaces the texture of base_color_map; 0 keeps the map's own." },
    { HANDLE(emissive, TEXTURE), .help = "Replaces the texture of emissive_map; 0 keeps the map's own." },
    { FLOATS(duration_s, 1e-6, 1e9), .help = "0 means 0.1." });

#undef OF
#define OF kiln_material_desc
LAYOUT(material, "material",
    { ENUM(shading, "pbr", "unlit", "specular_glossiness", "phong", "matte") },
    { ENUM(alpha_mode, "opaque", "mask", "blend", "add", "filter"),
      .help = "`filter` multiplies what is behind by the base colour, and adds the emissive." },
    { FLAGS(flags, "double_sided", "specular", "literal", "decal", "sky", "srgb", "brightens", "wireframe"),
      .help = "With `specular`, pbr shading reads specular and specular_color, which are otherwise 1. With "
              "`literal`, 0 means zero and not the default in base_color, alpha_cutoff, the normal scales, "
              "occlusion_strength and iridescence_thickness_nm. A `decal` is drawn over other surfaces in its "
              "plane. A `sky` casts no shadow and is not fogged. With blend.srgb, a filter that `brightens` can double "
              "what is behind it, but adds no emissive. A `wireframe` shows only the edges of its triangles." },
    LABEL,
    { COLOR(base_color, ANY),
      .help = "Linear RGBA, up to 1; the RGB of `unlit` or `filter` may be more. All 0 is opaque white." },
    { FLOATS(metallic, 0, 1) },
    { FLOATS(roughness, 0, 1), .help = "For specular_glossiness, 1 minus the glossiness." },
    { COLOR(emissive, ANY) },
    { FLOATS(alpha_cutoff, 0, ANY), .help = "0 means 0.5." },
    { FLOATS(normal_scale, -ANY, ANY), .help = "0 means 1." },
    { FLOATS(occlusion_strength, 0, 1), .help = "0 means 1." },
    { MAP(base_color_map), .help = "Uses RGBA." },
    { MAP(metallic_roughness_map), .help = "Roughness in green, metallic in blue." },
    { MAP(normal_map), .help = "Tangent space, +Y up." },
    { MAP(occlusion_map), .help = "The red channel dims the environment's light." },
    { MAP(emissive_map), .help = "Uses RGB." },
    { FLOATS(ior, 1, 1e6), .help = "0 means 1.5." },
    { FLOATS(specular, 0, 1) },
    { COLOR(specular_color, ANY),
      .help = "For specular_glossiness, the reflectance at normal incidence. For phong, the highlight's colour." },
    { FLOATS(shininess, 0, ANY), .help = "The specular exponent for phong." },
    { MAP(specular_map), .help = "Uses the alpha channel. For phong, red scales the shininess." },
    { MAP(specular_color_map), .help = "Uses RGB. For specular_glossiness, alpha scales the glossiness." },
    { FLOATS(clearcoat, 0, 1) },
    { FLOATS(clearcoat_roughness, 0, 1) },
    { FLOATS(clearcoat_normal_scale, -ANY, ANY), .help = "0 means 1." },
    { MAP(clearcoat_map), .help = "Uses the red channel." },
    { MAP(clearcoat_roughness_map), .help = "Uses the green channel." },
    { MAP(clearcoat_normal_map) },
    { COLOR(sheen_color, 1) },
    { FLOATS(sheen_roughness, 0, 1) },
    { MAP(sheen_color_map), .help = "Uses RGB." },
    { MAP(sheen_roughness_map), .help = "Uses the alpha channel." },
    { FLOATS(transmission, 0, 1) },
    { FLOATS(thickness, 0, ANY), .help = "In the mesh's units; 0 is a thin wall." },
    { COLOR(attenuation_color, 1),
      .help = "The colour that white light has after travelling attenuation_distance." },
    { FLOATS(attenuation_distance, 0, ANY), .help = "Metres; 0 absorbs nothing." },
    { MAP(transmission_map), .help = "Uses the red channel." },
    { MAP(thickness_map), .help = "Uses the green channel." },
    { FLOATS(iridescence, 0, 1) },
    { FLOATS(iridescence_ior, 1, 1e6), .help = "0 means 1.3." },
    { FLOATS(iridescence_thickness_nm, 0, ANY), .help = "Minimum and maximum. All 0 is 100 and 400." },
    { MAP(iridescence_map), .help = "Uses the red channel." },
    { MAP(iridescence_thickness_map), .help = "Uses the green channel." },
    { FLOATS(anisotropy, 0, 1) },
    { FLOATS(anisotropy_rotation_rad, -ANY, ANY) },
    { MAP(anisotropy_map), .help = "Direction in red and green, strength in blue." },
    { HANDLE(shader, SHADER), .help = "0 for none." },
    { LIST(params, param_count, param, KILN_MAX_PARAMS), .help = "Values that replace the shader's own." },
    { LIST(pages, page_count, page, KILN_MAX_PAGES), .help = "Flipbook frames, looped according to the frame's time." },
    { MAP(light_map),
      .help = "Baked light, as the RGB colour of a white matt surface. It replaces the environment's light." },
    { FLOATS(light_map_gain, 0, ANY), .help = "0 means 1." },
    { FLOATS(order, -100, 100),
      .help = "Transparent parts are sorted by this as a whole number, lowest first, and then from far to near." },
    { FLOATS(dispersion, 0, ANY), .help = "20 divided by the Abbe number. It needs transmission and thickness." },
    { FLOATS(point_size_px, 0, KILN_MAX_POINT_PX), .help = "The least diameter of a mesh's points; 0 means 1." },
    { FLOATS(point_size_m, 0, ANY), .help = "Their diameter in the mesh's own space, where that covers more pixels." });

#undef OF
#define OF kiln_node
LAYOUT(node, "node",
    { AT(transform, MATRIX), .help = "Node to parent, applied after the scale, the rotation and the translation." },
    { UINT(parent, 0, KILN_MAX_PARTS), .help = "An earlier node, counted from 1; 0 for the model itself." },
    { FLAGS(flags, "literal", "hidden"),
      .help = "With `literal`, a scale of all 0 means 0. `hidden` hides the parts of this node and its descendants "
              "in the rest pose." },
    { AT(name, TEXT) },
    { FLOATS(translation, -ANY, ANY) },
    { FLOATS(rotation, -ANY, ANY), .help = "A quaternion x, y, z, w of any length. All 0 is none." },
    { FLOATS(scale, -ANY, ANY), .help = "All 0 is 1." });

#undef OF
#define OF kiln_bone
LAYOUT(bone, "bone",
    { AT(inverse_bind, MATRIX), .help = "From the mesh's space to the node's." },
    { UINT(node, 0, KILN_MAX_PARTS) });

#undef OF
#define OF kiln_morph
LAYOUT(morph, "morph",
    { AT(name, TEXT) },
    { FLOATS(weight, -ANY, ANY), .help = "The weight in the rest pose." });

#undef OF
#define OF kiln_clip
LAYOUT(clip, "clip",
    { AT(name, TEXT) },
    { FLOATS(duration_s, 0, ANY), .help = "0 means until its last key." },
    { FLOATS(loop_s, 0, ANY), .help = "The time that the clip loops back to." },
    { FLAGS(flags, "once"), .help = "Hold the last pose instead of looping." });

#undef OF
#define OF kiln_channel
LAYOUT(channel, "channel",
    { UINT(clip, 1, KILN_MAX_PARTS), .required = true },
    { ENUM(property, "translation", "rotation", "scale", "transform", "weights", "key_frame", "visible", "material"),
      .help = "A value has 3 floats for translation or scale, 4 for rotation, 16 for transform, and one per morph "
              "for weights. For key_frame it is the morph that has weight 1, counted from 0. For visible it is 1 to "
              "show the node and 0 to hide it. For material it has as many floats as `field`." },
    { ENUM(interpolation, "linear", "step", "cubic"), .help = "As in glTF." },
    { UINT(target, 1, KILN_MAX_PARTS), .required = true,
      .help = "What is animated, counted from 1: a node, the first of several morphs, or a part that has the "
              "material." },
    { UINT(morph_count, 0, KILN_MAX_PARTS), .help = "For weights and key frames." },
    { UINT(key_count, 1, UINT32_MAX), .required = true },
    { UINT(times, 0, UINT32_MAX),
      .help = "The index in the model's keys at which the times start. Times are in seconds, and must not decrease." },
    { UINT(values, 0, UINT32_MAX), .help = "The index in the model's keys at which the values start." },
    { AT(field, TEXT),
      .help = "For the material property: a factor such as `base_color` or `base_color[3]`; a map's `offset`, "
              "`rotation_rad` or `scale`, as in `normal_map.offset`; or `emissive_strength`." });

#undef OF
#define OF kiln_part
LAYOUT(part, "part",
    { HANDLE(mesh, MESH), .required = true },
    { HANDLE(material, MATERIAL), .help = "0 is matt white." },
    { UINT(node, 0, KILN_MAX_PARTS), .help = "0 for the model itself." },
    { UINT(first_bone, 0, KILN_MAX_PARTS),
      .help = "The model's bone that is the mesh's bone 0. A skinned part's node can hide it, but does not move it." },
    { UINT(first_morph, 0, KILN_MAX_PARTS), .help = "The model's morph that is the mesh's first morph." },
    { FLOATS(min_px, 0, ANY),
      .help = "The part is drawn only while the model's rest bounds are at least this large on screen." },
    { FLOATS(max_px, 0, ANY),
      .help = "The part is drawn only while those bounds are smaller than this; 0 for no limit." });

#undef OF
#define OF kiln_model_desc
LAYOUT(model, "model",
    { LIST(parts, part_count, part, KILN_MAX_PARTS) },
    { LIST(nodes, node_count, node, KILN_MAX_PARTS),
      .help = "Nodes, bones, morphs and clips are each counted from 1." },
    { LIST(bones, bone_count, bone, KILN_MAX_PARTS) },
    { LIST(morphs, morph_count, morph, KILN_MAX_PARTS) },
    { LIST(clips, clip_count, clip, KILN_MAX_PARTS) },
    { LIST(channels, channel_count, channel, KILN_MAX_PARTS) },
    { AT(keys, BLOB), .help = "float32: the times and values of every channel." },
    LABEL);

#undef OF
#define OF kiln_world_body
LAYOUT(world, "world",
    { AT(surfaces, BLOB), .help = "3 uint32 each: part, first_index, index_count. Sorted by part." },
    { AT(splits, BLOB),
      .help = "The nodes of the BSP tree, 4 float32 and 2 int32 each: the plane, its front and its back." },
    { AT(cells, BLOB),
      .help = "4 uint32 each: the start and length of a range in cell_surfaces, then of a range in sights." },
    { AT(cell_surfaces, BLOB), .help = "uint32 indices into surfaces." },
    { AT(sights, BLOB),
      .help = "Ranges of visible cells, 2 uint32 each: the first cell, counted from 1, and the number of cells." },
    { AT(fogs, BLOB), .help = "11 float32 each: min, max, colour, opaque_m, density." },
    { AT(portals, BLOB), .help = "16 float32 and a uint32 each: the transform and the part." },
    { AT(probes, BLOB), .help = "9 float32 each: ambient, directed, direction." },
    { UINT(grid_width, 0, UINT32_MAX), .help = "The number of probes along x." },
    { UINT(grid_height, 0, UINT32_MAX),
      .help = "The number of probes along y. The number along z follows from the blob's length." },
    { FLOATS(grid_origin, -ANY, ANY) },
    { FLOATS(grid_step, 0, ANY) },
    { AT(sprites, BLOB), .help = "Items as in a frame's `sprite` record." },
    { UINT(sprite_stride, 0, UINT16_MAX) });

#undef OF
#define OF kiln_group_body
LAYOUT(group, "group",
    { AT(entities, BLOB), .help = "Items as in a frame's `entity` record, with no pose and no parent." },
    { UINT(stride, 4, UINT16_MAX), .required = true });

#undef OF
#define OF kiln_environment_desc
LAYOUT(environment, "environment",
    { HANDLE(panorama, TEXTURE),
      .help = "An equirectangular image with +X at the centre, which is read once. 0 is the built-in studio." },
    LABEL);

#undef OF
#define OF kiln_font_desc
LAYOUT(font, "font",
    { UINT(index, 0, INT32_MAX),
      .help = "Which font of a collection. Bits 16 and up select a named instance of a variable font." },
    { AT(bytes, BLOB), .help = "A TrueType or OpenType file." },
    LABEL);

#define FAR 1e6
#define PLACE(member) FLOATS(member, -FAR, FAR)
#define ANCHOR { PLACE(anchor), .help = "The point of the target that x and y start from, as fractions of its size." }
#define PIVOT { PLACE(pivot), .help = "The point of the item that is placed there, as fractions of its size." }
#define CLIP { PLACE(clip), .help = "x, y, width and height from the anchor. All 0 is none." }
#define ONLY_ON { HANDLE(target, TARGET), .help = "Draw only on this target; 0 for every view of the frame." }

#undef OF
#define OF kiln_quad
LAYOUT(quad, "quad",
    { PLACE(x) },
    { PLACE(y), .help = "Positive downward." },
    { PLACE(width) },
    { PLACE(height) },
    { COLOR(color, 1), .help = "sRGB and alpha. With a texture, it multiplies that, and all 0 is white." },
    { AT(texture, HANDLE), .kinds = KILN_KIND_TEXTURE | KILN_KIND_TARGET,
      .help = "A texture or a `sampled` target; 0 for none." },
    { FLOATS(uv, -1e6, 1e6), .help = "Left, top, right and bottom in the texture, which repeats. All 0 is all of it." },
    ANCHOR,
    PIVOT,
    { PLACE(stretch), .help = "Fractions of the target's size, added to width and height." },
    CLIP,
    { FLOATS(radius_px, 0, FAR), .help = "The radius of the corners." },
    { FLOATS(border_px, 0, FAR), .help = "Draw only a border this wide, inside the edge; 0 fills the quad." },
    { FLOATS(rotation_deg, -ANY, ANY), .help = "Clockwise about the pivot." },
    { FLAGS(flags, "literal", "nearest"),
      .help = "With `literal`, a colour of all 0 makes a textured quad transparent." },
    ONLY_ON);

#undef OF
#define OF kiln_text
LAYOUT(text_item, "text",
    { UINT(size, 0, UINT32_MAX), .help = "Ignored; the record's stride gives the size." },
    { FLAGS(flags, "literal", "bold", "mono"),
      .help = "With `literal`, a colour of all 0 is transparent. `bold` and `mono` choose among the system's fonts." },
    { PLACE(x) },
    { PLACE(y), .help = "Positive downward." },
    { COLOR(color, 1), .help = "sRGB and alpha. All 0 is white." },
    { HANDLE(font, FONT), .help = "0 is the system font." },
    { FLOATS(size_px, 1, 512), .help = "The em size; 0 means 16." },
    { ENUM(align, "start", "left", "center", "right"), .help = "The alignment of the lines within the block." },
    ANCHOR,
    PIVOT,
    { FLOATS(wrap_px, 0, FAR), .help = "Wrap lines at this width. With 0, the block is as wide as its longest line." },
    { FLOATS(line_spacing, 0, 100), .help = "A multiple of the font's own spacing; 0 means 1." },
    CLIP,
    { FLOATS(outline_px, 0, 32) },
    { COLOR(outline_color, 1), .help = "All 0 is black, as opaque as the text." },
    { FLOATS(padding_px, 0, FAR), .help = "Space around the lines, which counts as part of the block." },
    { COLOR(backdrop, 1), .help = "The colour behind the block." },
    ONLY_ON);

#undef OF
#define OF uint32_t
LAYOUT(strings, "strings",
    { .name = "bytes", .type = KILN_FIELD_UINT, .max = UINT32_MAX, .help = "Four bytes of the strings." });

#undef OF
#define OF kiln_measure
LAYOUT(measure, "measure",
    { AT(text, STRUCT), .layout = &text_item },
    { AT(string, BLOB), .help = "UTF-8." });

#undef OF
#define OF kiln_target_desc
LAYOUT(target, "target",
    { UINT(width, 1, KILN_MAX_SIDE), .required = true },
    { UINT(height, 1, KILN_MAX_SIDE), .required = true },
    { FLAGS(flags, "sampled", "window", "own_settings"),
      .help = "A `sampled` target keeps its last finished image, for use as a texture. A `window` is shown on the "
              "screen, and cannot be sampled. With `own_settings`, the target starts from the built-in settings and "
              "ignores the daemon's. A resize keeps the flags, and cannot add any." },
    { AT(label, TEXT),
      .help = "Quoted in error messages, and names the target for `tune`. A resize without a label keeps the old "
              "one." });

#undef OF
#define OF kiln_window_desc
LAYOUT(window, "window",
    { FLAGS(flags, "fullscreen", "capture_cursor") },
    { AT(title, TEXT), .help = "If omitted, the title does not change." });

#undef OF
#define OF kiln_cursor_body
LAYOUT(cursor, "cursor",
    { ENUM(shape, "arrow", "text", "hand", "crosshair", "move", "resize_ew", "resize_ns", "resize_nesw", "resize_nwse",
           "not_allowed", "wait", "hidden") });

#undef OF
#define OF kiln_clipboard_body
LAYOUT(clipboard, "clipboard",
    { AT(text, TEXT), .help = "At most 8 MiB." });

const char *const kiln_key_names[] = {
    "none", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t",
    "u", "v", "w", "x", "y", "z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "f1", "f2", "f3", "f4", "f5",
    "f6", "f7", "f8", "f9", "f10", "f11", "f12", "kp_0", "kp_1", "kp_2", "kp_3", "kp_4", "kp_5", "kp_6", "kp_7",
    "kp_8", "kp_9", "kp_decimal", "kp_divide", "kp_multiply", "kp_subtract", "kp_add", "kp_enter", "space",
    "apostrophe", "comma", "minus", "period", "slash", "semicolon", "equal", "left_bracket", "right_bracket",
    "backslash", "grave", "less", "escape", "enter", "tab", "backspace", "insert", "delete", "left", "right",
    "up", "down", "page_up", "page_down", "home", "end", "caps_lock", "scroll_lock", "num_lock", "print_screen",
    "pause", "menu", "left_shift", "left_control", "left_alt", "left_super", "right_shift", "right_control",
    "right_alt", "right_super", "mouse_left", "mouse_right", "mouse_middle", "mouse_back", "mouse_forward",
    "pad_a", "pad_b", "pad_x", "pad_y", "pad_left_bumper", "pad_right_bumper", "pad_back", "pad_start",
    "pad_guide", "pad_left_stick", "pad_right_stick", "pad_up", "pad_right", "pad_down", "pad_left", NULL };
_Static_assert(KILN_LENGTH(kiln_key_names) == KILN_KEY_LAST + 2, "each key has a name");

#undef OF
#define OF kiln_event
LAYOUT(event, "event",
    { ENUM(type, "none", "lost", "resize", "close", "focus", "blur", "press", "repeat", "release", "text", "motion",
           "wheel", "drop", "axis", "pad_added", "pad_removed", "stage", "picked", "overridden", "redraw",
           "screenshot", "reconnected") },
    { HANDLE(target, TARGET), .help = "The window, for a window event." },
    { DOUBLE(time_ms), .help = "When the daemon received it, on the daemon's CLOCK_MONOTONIC." },
    { AT(text, TEXT), .help = "A typed character, a dropped file's path, or a gamepad's name." },
    { AT(key, ENUM), .names = kiln_key_names, .help = "A physical key, named as on a US keyboard." },
    { FLAGS(mods, "shift", "control", "alt", "super") },
    { FLOATS(position, -ANY, ANY), .help = "The cursor's position, in pixels from the target's top left corner." },
    { FLOATS(delta, -ANY, ANY), .help = "The cursor's motion in pixels, or the wheel's in notches." },
    { UINT(width, 0, KILN_MAX_SIDE) },
    { UINT(height, 0, KILN_MAX_SIDE) },
    { FLOATS(scale, 0, ANY), .help = "The display's scale factor." },
    { UINT(pad, 0, 15), .help = "Which gamepad." },
    { ENUM(axis, "left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger") },
    { FLOATS(value, -1, 1), .help = "The position of the axis." },
    { UINT(count, 0, UINT32_MAX), .help = "How many events were dropped because the queue overflowed." },
    { UINT(session, 0, UINT32_MAX),
      .help = "The other session on the stage, which changed, picked or overrode something." },
    { AT(material, HANDLE),
      .help = "This field and those below are as in a pick or an override, with `text` in place of `param`." },
    { UINT(id, 0, UINT32_MAX) },
    { FLOATS(point, -ANY, ANY) },
    { FLAGS(fields, OVERRIDES) },
    { FLOATS(param_value, -ANY, ANY) },
    FACTORS);
const kiln_layout *const kiln_event_layout = &event;

const kiln_message_row kiln_messages[] = {
    { "hello", KILN_MSG_HELLO, KILN_HANDLE_NONE, 0, &hello, "Opens the session." },
    { "goodbye", KILN_MSG_GOODBYE, KILN_HANDLE_NONE, 0, &nothing,
      "Ends the session at once and discards its waiting requests. It costs no credit and has no reply." },
    { "stage", KILN_MSG_STAGE, KILN_HANDLE_NONE, 0, &nothing, "Lists the contents of the session's stage." },
    { "override", KILN_MSG_OVERRIDE, KILN_HANDLE_NONE, 0, &override,
      "Changes how a session's entities look on the stage, until the sender's session ends. If that session "
      "has an identity, the reply has it as `owner`." },
    { "restore_override", KILN_MSG_RESTORE_OVERRIDE, KILN_HANDLE_NONE, 0, &restored_override,
      "Like `override`, but takes effect once a session with the owner's identity is on the stage." },
    { "sync", KILN_MSG_SYNC, KILN_HANDLE_NONE, 0, &nothing,
      "The daemon answers this after it has answered every earlier request." },
    { "status", KILN_MSG_STATUS, KILN_HANDLE_NONE, 0, &nothing, "Returns the daemon's status." },
    { "settings", KILN_MSG_SETTINGS, KILN_HANDLE_LIVE_OR_NONE, KILN_KIND_TARGET, NULL,
      "Changes the settings of a target or, with no handle, of the daemon. Every field except `handle` is a setting "
      "to change. The reply holds the values of all the settings." },
    { "frame", KILN_MSG_FRAME, KILN_HANDLE_NONE, 0, NULL,
      "Draws a frame. The body is a sequence of records, and the reply is a result." },
    { "destroy", KILN_MSG_DESTROY, KILN_HANDLE_LIVE, KILN_KIND_ANY, &nothing,
      "Releases a handle. The resource stays alive while another resource uses it." },
    { "mesh", KILN_MSG_MESH, KILN_HANDLE_NEW, KILN_KIND_MESH, &mesh, "Creates a mesh, filled with zeros." },
    { "mesh_write", KILN_MSG_MESH_WRITE, KILN_HANDLE_LIVE, KILN_KIND_MESH, &mesh_write,
      "Replaces ranges of a mesh's arrays. The length of each blob gives the length of its range." },
    { "mesh_resize", KILN_MSG_MESH_RESIZE, KILN_HANDLE_LIVE, KILN_KIND_MESH, &mesh_resize,
      "Resizes a mesh. It keeps the data that still fits and fills the rest with zeros. Every index must be in "
      "range again before the mesh is drawn." },
    { "texture", KILN_MSG_TEXTURE, KILN_HANDLE_NEW, KILN_KIND_TEXTURE, &texture,
      "Creates a texture, filled with zeros." },
    { "texture_write", KILN_MSG_TEXTURE_WRITE, KILN_HANDLE_LIVE, KILN_KIND_TEXTURE, &texture_write,
      "Replaces a rectangle of a texture, and updates its mipmaps." },
    { "material", KILN_MSG_MATERIAL, KILN_HANDLE_NEW_OR_LIVE, KILN_KIND_MATERIAL, &material,
      "Creates or redefines a material. Fields mean what they do in glTF and its KHR_materials extensions." },
    { "model", KILN_MSG_MODEL, KILN_HANDLE_NEW_OR_LIVE, KILN_KIND_MODEL, &model, "Creates or redefines a model." },
    { "world", KILN_MSG_WORLD, KILN_HANDLE_LIVE, KILN_KIND_MODEL, &world,
      "Makes a model a world, until it is redefined." },
    { "group", KILN_MSG_GROUP, KILN_HANDLE_NEW, KILN_KIND_GROUP, &group, "Creates a retained list of entities." },
    { "environment", KILN_MSG_ENVIRONMENT, KILN_HANDLE_NEW, KILN_KIND_ENVIRONMENT, &environment,
      "Creates an environment, and filters it for lighting." },
    { "target", KILN_MSG_TARGET, KILN_HANDLE_NEW_OR_LIVE, KILN_KIND_TARGET, &target,
      "Creates or resizes a target." },
    { "font", KILN_MSG_FONT, KILN_HANDLE_NEW, KILN_KIND_FONT, &font, "Creates a font." },
    { "measure", KILN_MSG_MEASURE, KILN_HANDLE_NONE, 0, &measure,
      "Measures a string. The reply has its `width`, `height`, first `baseline` and number of `lines`." },
    { "shader", KILN_MSG_SHADER, KILN_HANDLE_NEW_OR_LIVE, KILN_KIND_SHADER, &shader,
      "Creates or redefines a custom shader. The session's later requests wait for the compiler." },
    { "shader_set", KILN_MSG_SHADER_SET, KILN_HANDLE_LIVE, KILN_KIND_SHADER, &shader_set,
      "Changes the values of a shader's parameters." },
    { "window", KILN_MSG_WINDOW, KILN_HANDLE_LIVE, KILN_KIND_TARGET, &window, "Changes a target's window." },
    { "cursor", KILN_MSG_CURSOR, KILN_HANDLE_LIVE, KILN_KIND_TARGET, &cursor,
      "Sets the shape of the cursor while it is over a target's window." },
    { "clipboard_get", KILN_MSG_CLIPBOARD_GET, KILN_HANDLE_NONE, 0, &nothing,
      "Reads the clipboard, for a session that has a window. The reply has its `text`. The session's later requests "
      "wait for the program that owns the clipboard, for at most 2 s." },
    { "clipboard_set", KILN_MSG_CLIPBOARD_SET, KILN_HANDLE_NONE, 0, &clipboard,
      "Puts text on the clipboard, for a session that has a window." },
    { "tune", KILN_MSG_TUNE, KILN_HANDLE_NONE, 0, NULL,
      "Like `settings`, but for a target of any session. The string `target` is the target's label, and the string "
      "`client` is its session's name or id. Either is enough if only one target matches. With neither, the "
      "daemon's settings are changed. The object `settings` holds the changes. If `watch` is true, this session "
      "receives `settings` events from then on." },
    { 0 },
};

#undef OF
#define OF double
LAYOUT(time_item, "time",
    { .name = "seconds", .type = KILN_FIELD_DOUBLE, .min = -DBL_MAX, .max = DBL_MAX });

#undef OF
#define OF kiln_pose
LAYOUT(pose, "pose",
    { UINT(clip, 0, KILN_MAX_PARTS), .help = "Counted from 1; 0 is the rest pose." },
    { FLOATS(time_s, -ANY, ANY) },
    { UINT(next_clip, 0, KILN_MAX_PARTS) },
    { FLOATS(next_time_s, -ANY, ANY) },
    { FLOATS(blend, 0, 1), .help = "The weight of next_clip." },
    { FLAGS(flags, "once", "next_once"), .help = "Hold clip or next_clip at its ends, even if it is a looping clip." });

#undef OF
#define OF kiln_shader_inputs
LAYOUT(shader_inputs, "shader inputs",
    { FLOATS(start_s, -ANY, ANY), .help = "Is taken from the frame's time, for kiln_time and for flipbooks." },
    { FLOATS(params, -ANY, ANY), .help = "A custom shader's kiln_entity_params." });

#define INPUTS AT(inputs, STRUCT), .layout = &shader_inputs
#define EARLIER_ENTITY UINT(entity, 0, UINT32_MAX), .help = "An earlier entity, counted from 1; 0 for the latest."
#define CORNERS \
    { UINT(first, 0, UINT32_MAX), .help = "The first of the latest indices or, if there are none, vertices." }, \
    { UINT(count, 0, KILN_MAX_CORNERS), .help = "A multiple of 3; 0 for all from `first`." }

#undef OF
#define OF kiln_entity
LAYOUT(entity, "entity",
    { AT(transform, MATRIX), .help = "Model to world or, with a parent, to the parent's joint." },
    { HANDLE(model, MODEL), .required = true },
    { UINT(id, 0, UINT32_MAX), .help = "The value that the ids output shows for the entity." },
    { FLAGS(flags, "no_shadow", "literal", "first_person"),
      .help = "With `literal`, a tint of all 0 is transparent. A `first_person` entity is in front of the rest." },
    { HANDLE(material, MATERIAL), .help = "Replaces the material of every part; 0 keeps them." },
    { COLOR(tint, ANY), .help = "Multiplies the base colour. All 0 is white." },
    { AT(pose, STRUCT), .layout = &pose },
    { UINT(parent, 0, UINT32_MAX),
      .help = "An earlier entity of the frame to attach this one to, counted from 1; 0 for none." },
    { UINT(joint, 0, KILN_MAX_PARTS),
      .help = "The node of the parent's model to attach it to; 0 for the model itself." });

#undef OF
#define OF kiln_group
LAYOUT(group_item, "group",
    { HANDLE(id, GROUP), .required = true });

#undef OF
#define OF kiln_joint
LAYOUT(joint, "joint",
    { AT(transform, MATRIX) },
    { EARLIER_ENTITY },
    { UINT(node, 1, KILN_MAX_PARTS), .required = true },
    { ENUM(mode, "local", "added", "model"),
      .help = "`local` is node to parent. `added` applies on top of the pose, in the node's own space. `model` is "
              "node to model." });

#undef OF
#define OF kiln_weight
LAYOUT(weight, "weight",
    { EARLIER_ENTITY },
    { UINT(morph, 1, KILN_MAX_PARTS), .required = true },
    { FLOATS(weight, -ANY, ANY) });

#undef OF
#define OF kiln_word
LAYOUT(frame_flags, "flags",
    { FLAGS(value, "keep_layer", "compile_only"),
      .help = "`keep_layer` leaves the session's layer on its stage as it is. `compile_only` compiles what the frame "
              "could need, and neither draws nor changes anything." });
LAYOUT(visibility_mask, "visibility_mask",
    { UINT(value, 0, UINT32_MAX), .help = "0 means 1, which is also the mask before the first of these." });
LAYOUT(index_item, "index",
    { UINT(value, 0, UINT32_MAX), .help = "One of the latest vertices, counted from 0." });

#undef OF
#define OF kiln_part_change
LAYOUT(part_change, "part change",
    { EARLIER_ENTITY },
    { UINT(part, 0, KILN_MAX_PARTS), .help = "Of the entity's model, counted from 0." },
    { HANDLE(material, MATERIAL), .help = "Replaces the part's own and the entity's; 0 keeps those." },
    { FLAGS(flags, "hidden") });

#undef OF
#define OF kiln_entity_inputs
LAYOUT(entity_inputs, "entity inputs",
    { EARLIER_ENTITY },
    { INPUTS });

#undef OF
#define OF kiln_portal_change
LAYOUT(portal_change, "portal change",
    { AT(transform, MATRIX), .help = "From the space behind the portal to the place shown; all 0 for a mirror." },
    { EARLIER_ENTITY },
    { UINT(portal, 0, UINT32_MAX), .help = "Of the entity's world, counted from 0." });

#undef OF
#define OF kiln_span
LAYOUT(closed_cells, "closed cells",
    { UINT(first, 1, UINT32_MAX), .required = true, .help = "A cell of the scene's world, counted from 1." },
    { UINT(count, 0, UINT32_MAX) });

#undef OF
#define OF kiln_vertex
LAYOUT(vertex, "vertex",
    { FLOATS(position, -ANY, ANY), .help = "In the world; or in 2D, x and y in pixels from the top left." },
    { FLOATS(uv, -ANY, ANY) },
    { COLOR(color, ANY), .help = "As a mesh's; or in 2D, sRGB and alpha." });

#undef OF
#define OF kiln_triangles
LAYOUT(triangles, "triangles",
    { HANDLE(material, MATERIAL), .help = "0 for matt white." },
    CORNERS,
    { UINT(id, 0, UINT32_MAX), .help = "The value that the ids output shows for them." },
    { FLAGS(flags, "no_shadow", "literal", "first_person"), .help = "As an entity's." },
    { INPUTS });

#undef OF
#define OF kiln_triangles_2d
LAYOUT(triangles_2d, "2D triangles",
    CORNERS,
    { AT(texture, HANDLE), .kinds = KILN_KIND_TEXTURE | KILN_KIND_TARGET,
      .help = "A texture or a sampled target, which the vertices' colours multiply; 0 for none." },
    { HANDLE(material, MATERIAL), .help = "In place of a texture, blend and flags. It is drawn unlit." },
    { HANDLE(target, TARGET), .help = "Draw only on this target; 0 for every view of the frame." },
    { FLOATS(clip, -1e9, 1e9), .help = "The scissor: x, y, width and height in pixels. All 0 is none." },
    { ENUM(blend, "over", "add", "multiply", "opaque") },
    { FLAGS(flags, "nearest", "clamp"), .help = "Without `clamp`, the texture repeats." },
    { INPUTS });

#undef OF
#define OF kiln_sprite_material
LAYOUT(sprite_material, "sprite material",
    { HANDLE(material, MATERIAL), .help = "0 for plain sprites again." },
    { INPUTS });

#undef OF
#define OF kiln_sprite
LAYOUT(sprite, "sprite",
    { FLOATS(position, -ANY, ANY) },
    { FLOATS(rotation_rad, -ANY, ANY), .help = "Counter-clockwise." },
    { FLOATS(size, 0, ANY), .help = "Width and height in metres. A height of 0 is the width." },
    { AT(texture, HANDLE), .kinds = KILN_KIND_TEXTURE | KILN_KIND_TARGET,
      .help = "A texture or a sampled target; 0 for a soft round spot." },
    { COLOR(color, ANY), .help = "All 0 is white." },
    { FLOATS(uv, -ANY, ANY), .help = "Left, top, right and bottom. All 0 is the whole texture." },
    { FLAGS(flags, "additive", "beam", "flare", "on_top", "literal"),
      .help = "A flare is drawn over everything, and fades by how much its centre is hidden." },
    { FLOATS(end, -ANY, ANY), .help = "The far end of a beam. The texture's u runs along the beam." });

#undef OF
#define OF kiln_line
LAYOUT(line, "line",
    { FLOATS(start, -ANY, ANY) },
    { FLOATS(end, -ANY, ANY) },
    { COLOR(color, ANY), .help = "All 0 is white." },
    { FLOATS(width_px, 0, ANY), .help = "0 means 1." },
    { FLAGS(flags, "on_top") });

#undef OF
#define OF kiln_light
LAYOUT(light, "light",
    { ENUM(type, "directional", "point", "spot") },
    { FLAGS(flags, "shadows", "literal"), .help = "With `literal`, a colour of all 0 is black." },
    { FLOATS(position, -ANY, ANY) },
    { FLOATS(direction, -ANY, ANY), .help = "The direction in which the light travels. All 0 is -Z." },
    { COLOR(color, ANY), .help = "All 0 is white." },
    { FLOATS(intensity, 0, ANY), .help = "Lux if directional, else candela." },
    { FLOATS(range_m, 0, ANY), .help = "The distance at which it has faded to zero; 0 means unlimited." },
    { FLOATS(inner_deg, 0, 90), .help = "A spot is at full strength up to this angle from its axis." },
    { FLOATS(outer_deg, 0, 90), .help = "A spot is dark beyond this angle; 0 means 45." });

#undef OF
#define OF kiln_view
LAYOUT(view, "view",
    { UINT(size, 0, UINT32_MAX), .help = "Ignored; the record's stride gives the size." },
    { FLAGS(outputs, OUTPUTS), .help = "The outputs to return." },
    { HANDLE(target, TARGET), .required = true },
    { FLAGS(flags, "reset_adaptation", "stage_surroundings", "no_tone_map"),
      .help = "`stage_surroundings` copies the background, environment, ambient light, fog and shadow plane from the oldest "
              "other session on the stage that has a view. `no_tone_map` leaves out exposure, metering, the curve and bloom." },
    { ENUM(projection, "perspective", "orthographic", "intrinsics"),
      .help = "If this and fov_y_deg are 0, setting height_m or intrinsics selects the matching projection." },
    { AT(camera, MATRIX), .help = "Camera to world, looking down -Z. Scale is ignored." },
    { FLOATS(fov_y_deg, 0.001, 179), .help = "The vertical field of view of a perspective projection; 0 means 45." },
    { FLOATS(height_m, 0, ANY), .help = "The height of an orthographic view volume." },
    { FLOATS(intrinsics, -1e9, 1e9), .help = "OpenCV's fx, fy, cx, cy." },
    { FLOATS(near_m, 0, ANY), .help = "0 means 0.001, less for a tiny scene, or 0 itself if orthographic." },
    { FLOATS(far_m, 0, ANY), .help = "0 for no limit." },
    { ENUM(background, "color", "transparent", "environment") },
    { COLOR(background_color, 1), .help = "sRGB. It is not tone mapped." },
    { HANDLE(environment, ENVIRONMENT), .help = "0 for none." },
    { FLOATS(environment_ev, -32, 32), .help = "The environment's brightness, in stops." },
    { FLOATS(environment_rotation_deg, -ANY, ANY), .help = "Rotation about the environment's own +Y." },
    { HANDLE(image, TEXTURE),
      .help = "Tone map this texture instead of drawing a scene. It must be the size of the target." },
    { HANDLE(effect, SHADER), .help = "A full-screen pass over the scene's light; 0 for none." },
    { COLOR(fog_color, ANY) },
    { FLOATS(fog_density, 0, ANY), .help = "Per metre." },
    { FLOATS(fog_start_m, 0, ANY) },
    { FLOATS(shadow_plane, -ANY, ANY), .help = "a, b, c, d of the plane ax + by + cz + d = 0." },
    { FLOATS(shadow_plane_opacity, 0, 1), .help = "The opacity of the planar shadow; 0 turns it off." },
    { FLOATS(pick_at, -1e9, 1e9), .help = "For the pick output: a point in pixels, from the top left corner." },
    { UINT(highlight_session, 0, UINT32_MAX),
      .help = "The session that owns the entities to outline; 0 for this session." },
    { UINT(highlight_id, 0, UINT32_MAX), .help = "The id of the entities to outline; 0 for none." },
    { FLOATS(environment_up, -1e9, 1e9),
      .help = "The direction to which the environment's +Y is rotated; all 0 means +Y." },
    { UINT(show_mask, 0, UINT32_MAX), .help = "It sees the things whose masks share a bit with this; 0 means 1." },
    { UINT(hide_mask, 0, UINT32_MAX), .help = "But not those whose masks share a bit with this." },
    { UINT(portal_hide_mask, 0, UINT32_MAX), .help = "In place of hide_mask, in a mirror or a portal." },
    { FLOATS(viewport, -KILN_MAX_SIDE, KILN_MAX_SIDE),
      .help = "x, y, width and height in the target's pixels; all 0 for none. The views and the 2D of a target that has "
              "any make one picture, in the order of their records." },
    { FLOATS(ground, -ANY, ANY),
      .help = "a, b, c, d of the plane ax + by + cz + d = 0, with its normal up: an unseen floor that catches shadows. "
              "All 0 for none." },
    { FLOATS(background_ev, -32, 32), .help = "Brightens an environment as the background, and not its light, in stops." },
    { FLOATS(background_blur, 0, 1), .help = "Blurs an environment as the background, as a mirror's roughness would." },
    { COLOR(ambient_light, ANY), .help = "Light from all around, as the colour of a white matt surface. It adds to the environment's." },
    { ENUM(ids_by, "entity", "node", "part", "material"),
      .help = "What the ids output tells apart. All but `entity` are counted from 1, through the frame's entities." });

#undef OF
#define OF kiln_timings
LAYOUT(timings, "timings",
    { DOUBLE(received_ms), .help = "This field and the next four are timestamps on the daemon's CLOCK_MONOTONIC." },
    { DOUBLE(front_start_ms) },
    { DOUBLE(back_start_ms) },
    { DOUBLE(back_end_ms), .help = "When the last command was issued." },
    { DOUBLE(done_ms), .help = "When the pixels had been read back." },
    { FLOATS(front_ms, 0, ANY), .help = "Checking, culling, sorting and batching, and changes to resources since the last frame." },
    { FLOATS(back_ms, 0, ANY), .help = "The back end's own work, including driver calls and read-back." },
    { FLOATS(wait_ms, 0, ANY), .help = "Time that the back end spent waiting for the device." },
    { UINT(draws, 0, UINT32_MAX) },
    { UINT(triangles, 0, UINT32_MAX), .help = "The triangles left to rasterise after culling." },
    { UINT(visible, 0, UINT32_MAX), .help = "Parts that survived culling, summed over the views." },
    { UINT(dropped, 0, 1), .help = "1 if a newer frame replaced this one." },
    { UINT(smp, 0, 1), .help = "1 if the back end had its own thread." },
    { UINT(unshadowed, 0, UINT32_MAX),
      .help = "Lights that cast no shadow because their view ran out of shadow maps." },
    { UINT(compiled, 0, UINT32_MAX), .help = "The programs that had to be compiled for this frame." },
    { UINT(timed, 0, 1), .help = "1 if a view's target has the setting `debug.timers`. The next three fields cover those views." },
    { FLOATS(shadows_ms, 0, ANY), .help = "The device's time for drawing shadow maps." },
    { FLOATS(scene_ms, 0, ANY), .help = "The device's time for drawing and lighting the scene, and for depth, ids and normals." },
    { FLOATS(post_ms, 0, ANY), .help = "The device's time for all other passes, such as metering, bloom, tone mapping and 2D." });

#undef OF
#define OF kiln_image_record
LAYOUT(image, "image",
    { UINT(view, 0, KILN_MAX_VIEWS - 1), .help = "Counted from 0." },
    { FLAGS(output, OUTPUTS), .help = "Exactly one bit is set." },
    { UINT(width, 1, KILN_MAX_SIDE) },
    { UINT(height, 1, KILN_MAX_SIDE) },
    { ENUM(format, FORMATS, "r32u") });

#undef OF
#define OF kiln_stats
LAYOUT(stats, "stats",
    { UINT(view, 0, KILN_MAX_VIEWS - 1), .help = "Counted from 0." },
    { FLOATS(log_average, 0, ANY), .help = "This field and the next three measure luminance before exposure." },
    { FLOATS(min, 0, ANY) },
    { FLOATS(max, 0, ANY) },
    { FLOATS(mean, 0, ANY) },
    { FLOATS(adapted, 0, ANY), .help = "The luminance that the eye is adapted to." },
    { FLOATS(cone, 0, ANY), .help = "The adaptation level of the cones." },
    { FLOATS(rod, 0, ANY), .help = "The adaptation level of the rods." },
    { FLOATS(white, 0, ANY), .help = "The luminance that the eye treats as the brightest." },
    { FLOATS(cone_pigment, 0, 1), .help = "The fraction that is not bleached." },
    { FLOATS(rod_pigment, 0, 1) });

#undef OF
#define OF kiln_pick
LAYOUT(pick, "pick",
    { UINT(view, 0, KILN_MAX_VIEWS - 1), .help = "Counted from 0." },
    { UINT(session, 0, UINT32_MAX), .help = "The owner's session; 0 if nothing is there." },
    { UINT(id, 0, UINT32_MAX) },
    { UINT(part, 0, KILN_MAX_PARTS), .help = "A part of the entity's model, counted from 0." },
    { AT(material, HANDLE), .help = "The part's material." },
    { FLOATS(position, -ANY, ANY), .help = "The position and the normal are in world space." },
    { FLOATS(normal, -1, 1) },
    { FLOATS(depth, 0, ANY) },
    FACTORS);

const kiln_record_row kiln_records[] = {
    { KILN_RECORD_TIME, &time_item, "The frame's time. A frame without one resets eye adaptation." },
    { KILN_RECORD_ENTITY, &entity, "Models to draw." },
    { KILN_RECORD_LIGHT, &light, "Lights, as in glTF's KHR_lights_punctual." },
    { KILN_RECORD_VIEW, &view, "Images to draw, in order. Each sees the whole frame, as far as its masks allow." },
    { KILN_RECORD_JOINT, &joint, "Sets nodes of entities, on top of their poses." },
    { KILN_RECORD_WEIGHT, &weight, "Sets morph weights of entities, in place of those from their poses." },
    { KILN_RECORD_QUAD, &quad,
      "Rectangles and images. Quads and texts are drawn over the finished image in the order sent." },
    { KILN_RECORD_STRINGS, &strings, "UTF-8 strings, each ending in a zero byte, for the texts that follow." },
    { KILN_RECORD_TEXT, &text_item, "Each item draws the next string of the latest `strings` record." },
    { KILN_RECORD_FLAGS, &frame_flags, "Flags of the whole frame. Those of several records add up." },
    { KILN_RECORD_VISIBILITY_MASK, &visibility_mask,
      "The mask of the entities, groups, lights, sprites, lines, triangles and closed cells that follow." },
    { KILN_RECORD_PART_CHANGE, &part_change, "Hides parts of entities, or gives them other materials." },
    { KILN_RECORD_ENTITY_INPUTS, &entity_inputs, "Gives entities a time and shader parameters of their own." },
    { KILN_RECORD_PORTAL_CHANGE, &portal_change, "Changes what portals of worlds show." },
    { KILN_RECORD_CLOSED_CELLS, &closed_cells, "Cells that are shut off from the views that see the current mask." },
    { KILN_RECORD_VERTEX, &vertex, "What the triangles that follow are made from. It ends any earlier indices." },
    { KILN_RECORD_INDEX, &index_item, "Indices into the latest vertices, for the triangles that follow." },
    { KILN_RECORD_TRIANGLES, &triangles, "Triangles in the world." },
    { KILN_RECORD_TRIANGLES_2D, &triangles_2d, "Triangles over the finished image, in order with quads and texts." },
    { KILN_RECORD_SPRITE_MATERIAL, &sprite_material, "The material of the sprites that follow." },
    { KILN_RECORD_SPRITE, &sprite, "Unlit rectangles that face the camera, and beams." },
    { KILN_RECORD_LINE, &line, "Unlit lines with a constant width on screen." },
    { KILN_RECORD_GROUP, &group_item, "Groups of retained entities, which are drawn after the frame's own." },
    { KILN_RECORD_TIMINGS, &timings, "Every result has this record." },
    { KILN_RECORD_IMAGE, &image, "In a result, the nth image item describes the nth blob." },
    { KILN_RECORD_STATS, &stats, "A result has one item for each view that asked for `stats`." },
    { KILN_RECORD_PICK, &pick, "A result has one item for each view that asked for `pick`." },
    { 0 },
};
/* clang-format on */

const kiln_message_row *kiln_message_find(uint32_t type)
{
    for (const kiln_message_row *row = kiln_messages; row->name; row++)
        if (row->type == type)
            return row;
    return NULL;
}

const kiln_layout *kiln_record_layout(uint32_t type)
{
    for (const kiln_record_row *row = kiln_records; row->item; row++)
        if (row->type == type)
            return row->item;
    return NULL;
}
