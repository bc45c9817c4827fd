"""A client that speaks the protocol itself, so that the daemon is tested apart from libkiln.

    client = Client(endpoint)
    model = client.model(client.mesh(**quad()), client.material(shading="unlit", base_color=(1, 0, 0, 1)))
    target = client.target(64, 48, tone_operator="linear")
    result = client.render(target, [entity(model, translate(0, 0, -3), id=7)], outputs="color ids")
    result.color[24, 32], result.ids[24, 32], result.timings.draws

Fields have the names of schema.c, and enums and flags are given by name. Matrices are 4x4 arrays as
in mathematics, with the translation in the last column. A setting's dots may be written as underscores.
"""
import contextlib
import json
import struct
from collections import namedtuple
from time import monotonic
from types import SimpleNamespace

import numpy as np
import zmq

PATIENCE_S = 120  # only a hung daemon takes this long
VERSION = 1
HEADER = struct.Struct("<4sHHII")
RECORD_HEADER = struct.Struct("<IHH")
SLOTS = 1 << 20

MESSAGES = dict(hello=1, goodbye=2, sync=3, status=4, settings=5, frame=6, destroy=7, mesh=8, mesh_write=9,
                mesh_resize=10, texture=11, texture_write=12, material=13, model=14, environment=15,
                target=16, shader=17, shader_set=18, window=19, tune=20, world=21, group=22,
                stage=26, override=27, cursor=28, clipboard_get=29, clipboard_set=30,
                restore_override=31, event=194,
                done=128, error=129, result=130, ping=192, closed=193)
FORMATS = dict(srgba8=("u1", 4), rgba8=("u1", 4), r8=("u1", 1), rgba32f=("f4", 4), rgb32f=("f4", 3),
               r32f=("f4", 1), r32u=("u4", 1))
OUTPUT_BYTES = dict(color=4, hdr=16, display=16, depth=4, ids=4, normals=12, stats=0, timings=0, pick=0)
OUTPUTS = list(OUTPUT_BYTES)


class Record:
    """The layout of one kind of record: its C struct, and the names of its enums and flags."""

    def __init__(self, number, fields, enums=None, flags=None):
        self.number, self.enums, self.flags = number, enums or {}, flags or {}
        self.dtype = np.dtype([tuple(field.split(":")) for field in fields.split()], align=True)

    def __call__(self, **fields):
        """An array of one item."""
        item = np.zeros(1, self.dtype)
        for name, value in fields.items():
            if name in self.enums and isinstance(value, str):
                value = self.enums[name].index(value)
            elif name in self.flags and isinstance(value, str):
                value = sum(1 << self.flags[name].index(flag) for flag in value.split())
            item[name] = columns(value) if np.shape(value) == (4, 4) else value
        return item

    def pack(self, items):
        """One record of an array of items, or of a list of such arrays."""
        data = items.tobytes() if isinstance(items, np.ndarray) else b"".join(i.tobytes() for i in items)
        return pack_record(self.number, self.dtype.itemsize, data) if data else b""

    def one(self, **fields):
        """A record of one item."""
        return self.pack(self(**fields))

    def unpack(self, body):
        """Every item of this kind in a body. Fields past the stride are zero."""
        while body:
            size, number, stride = RECORD_HEADER.unpack_from(body)
            for start in range(RECORD_HEADER.size, size if number == self.number else 0, stride):
                padded = body[start:start + stride] + bytes(self.dtype.itemsize)
                item = np.frombuffer(padded, self.dtype, 1)[0]
                yield SimpleNamespace(**dict(zip(self.dtype.names, item.item())))
            body = body[size:]


TIME = Record(1, "seconds:f8")
ENTITY = Record(2, """transform:16f4 model:u8 id:u4 flags:u4 material:u8 tint:4f4 clip:u4 time_s:f4
                      next_clip:u4 next_time_s:f4 blend:f4 pose_flags:u4 parent:u4 joint:u4""",
                flags=dict(flags=["no_shadow", "literal", "first_person"], pose_flags=["once", "next_once"]))
JOINT = Record(5, "transform:16f4 entity:u4 node:u4 mode:u4", enums=dict(mode=["local", "added", "model"]))
WEIGHT = Record(6, "entity:u4 morph:u4 weight:f4")
LIGHT = Record(3, """type:u4 flags:u4 position:3f4 direction:3f4 color:3f4 intensity:f4 range_m:f4
                     inner_deg:f4 outer_deg:f4""",
               enums=dict(type=["directional", "point", "spot"]), flags=dict(flags=["shadows", "literal"]))
VIEW = Record(4, """size:u4 outputs:u4 target:u8 flags:u4 projection:u4 camera:16f4 fov_y_deg:f4 height_m:f4
                    intrinsics:4f4 near_m:f4 far_m:f4 background:u4 background_color:3f4 environment:u8
                    environment_ev:f4 environment_rotation_deg:f4 image:u8 effect:u8 fog_color:3f4
                    fog_density:f4 fog_start_m:f4 shadow_plane:4f4 shadow_plane_opacity:f4
                    pick_at:2f4 highlight_session:u4 highlight_id:u4 environment_up:3f4
                    show_mask:u4 hide_mask:u4 portal_hide_mask:u4 viewport:4f4
                    ground:4f4 background_ev:f4 background_blur:f4 ambient_light:3f4 ids_by:u4""",
              enums=dict(ids_by=["entity", "node", "part", "material"],
                         projection=["perspective", "orthographic", "intrinsics"],
                         background=["color", "transparent", "environment"]),
              flags=dict(outputs=OUTPUTS, flags=["reset_adaptation", "stage_surroundings", "no_tone_map"]))
SPRITE = Record(7, "position:3f4 rotation_rad:f4 size:2f4 texture:u8 color:4f4 uv:4f4 flags:u4 end:3f4",
                flags=dict(flags=["additive", "beam", "flare", "on_top", "literal"]))
LINE = Record(8, "start:3f4 end:3f4 color:4f4 width_px:f4 flags:u4", flags=dict(flags=["on_top"]))
GROUP = Record(9, "id:u8")
FLAGS = Record(10, "value:u4", flags=dict(value=["keep_layer", "compile_only"]))
VISIBILITY_MASK = Record(11, "value:u4")
INPUTS = "start_s:f4 params:16f4"
PART_CHANGE = Record(12, "entity:u4 part:u4 material:u8 flags:u4 reserved:u4", flags=dict(flags=["hidden"]))
ENTITY_INPUTS = Record(13, f"entity:u4 {INPUTS}")
PORTAL_CHANGE = Record(14, "transform:16f4 entity:u4 portal:u4")
CLOSED_CELLS = Record(15, "first:u4 count:u4")
TRIANGLES_2D = Record(19, f"""first:u4 count:u4 texture:u8 material:u8 target:u8 clip:4f4 blend:u4 flags:u4
                              {INPUTS} reserved:u4""",
                      enums=dict(blend=["over", "add", "multiply", "opaque"]),
                      flags=dict(flags=["nearest", "clamp"]))
VERTEX = Record(20, "position:3f4 uv:2f4 color:4f4")
INDEX = Record(21, "value:u4")
TRIANGLES = Record(22, f"material:u8 first:u4 count:u4 id:u4 flags:u4 {INPUTS} reserved:u4",
                   flags=ENTITY.flags)
SPRITE_MATERIAL = Record(23, f"material:u8 {INPUTS} reserved:u4")
PORTAL = np.dtype([("transform", "16f4"), ("part", "u4")])
PICK = Record(131, """view:u4 session:u4 id:u4 part:u4 material:u8 position:3f4 normal:3f4 depth:f4
                      base_color:4f4 emissive:3f4 metallic:f4 roughness:f4""")
TIMINGS = Record(128, """received_ms:f8 front_start_ms:f8 back_start_ms:f8 back_end_ms:f8 done_ms:f8
                         front_ms:f4 back_ms:f4 wait_ms:f4 draws:u4 triangles:u4 visible:u4 dropped:u4
                         smp:u4 unshadowed:u4 compiled:u4 timed:u4 shadows_ms:f4 scene_ms:f4 post_ms:f4""")
IMAGE = Record(129, "view:u4 output:u4 width:u4 height:u4 format:u4")
STATS = Record(130, """view:u4 log_average:f4 min:f4 max:f4 mean:f4 adapted:f4 cone:f4 rod:f4 white:f4
                       cone_pigment:f4 rod_pigment:f4""")


def columns(matrix):
    return np.asarray(matrix).T.ravel()


def pack_record(number, stride, data):
    return RECORD_HEADER.pack(RECORD_HEADER.size + len(data), number, stride) + data


def record_numbers(body):
    while body:
        size, number, _ = RECORD_HEADER.unpack_from(body)
        yield number
        body = body[size:]


def entity(model, transform=0, **fields):
    return ENTITY(model=model, transform=transform, **fields)


def light(type="directional", **fields):
    return LIGHT(type=type, **fields)


def view(target, outputs="color", **fields):
    return VIEW(target=target, outputs=outputs, **fields)


def vertices(positions, indices=(), uv0=0, colors=1, **_):
    """The records that later triangles are made from. It takes the arguments of Client.mesh."""
    items = np.zeros(len(positions), VERTEX.dtype)
    items["position"][:, :np.shape(positions)[1]], items["uv"], items["color"] = positions, uv0, colors
    return VERTEX.pack(items) + INDEX.pack(np.array(indices, "u4"))


def frame(views, entities=(), lights=(), time=None, more=b""):
    """A frame's body. `more` is other records, packed."""
    when = [] if time is None else TIME(seconds=time)
    return TIME.pack(when) + ENTITY.pack(entities) + LIGHT.pack(lights) + more + VIEW.pack(views)


class KilnError(Exception):
    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code, self.message = code, message


class Closed(KilnError):
    """The daemon has ended the session, or gone."""


class Result:
    """`views[n]` has an attribute for each output of view n. Those of view 0 are the result's own, too."""

    def __init__(self, body, blobs):
        (self.timings,) = TIMINGS.unpack(body)
        self.views = {}
        for image, blob in zip(IMAGE.unpack(body), blobs, strict=True):
            dtype, channels = list(FORMATS.values())[image.format]
            shape = (image.height, image.width) + (channels,) * (channels > 1)
            self.add(image.view, OUTPUTS[image.output.bit_length() - 1],
                     np.frombuffer(blob, dtype).reshape(shape))
        for stats in STATS.unpack(body):
            self.add(stats.view, "stats", stats)
        for pick in PICK.unpack(body):
            self.add(pick.view, "pick", pick)

    def add(self, index, output, value):
        setattr(self.views.setdefault(index, SimpleNamespace()), output, value)
        if index == 0:
            setattr(self, output, value)


Reply = namedtuple("Reply", "type request body blobs")
Cost = namedtuple("Cost", "frames bytes")


class Connection:
    """Messages in and out, with no idea of what they mean."""

    def __init__(self, endpoint, options=None):
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        for name, value in dict(options or {}, sndhwm=0).items():
            setattr(self.socket, name, value)
        self.monitor = self.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        self.poller = zmq.Poller()
        self.poller.register(self.socket, zmq.POLLIN)
        self.poller.register(self.monitor, zmq.POLLIN)
        self.socket.connect(endpoint)
        self.taken = 0

    def header(self, message, request, version=VERSION):
        return HEADER.pack(b"KILN", version, MESSAGES.get(message, message), request, self.taken)

    def send(self, *parts):
        self.socket.send_multipart(parts)

    def receive(self):
        """The next message that is not a ping."""
        deadline = monotonic() + PATIENCE_S
        while True:
            ready = dict(self.poller.poll(max(deadline - monotonic(), 0) * 1000))
            if not ready:
                raise TimeoutError(f"the daemon has not answered in {PATIENCE_S} s")
            if self.socket not in ready:
                raise Closed("disconnected", "the daemon has gone")
            header, *parts = self.socket.recv_multipart()
            magic, version, number, request, _ = HEADER.unpack(header)
            assert (magic, version) == (b"KILN", VERSION)
            kind = next(name for name in MESSAGES if MESSAGES[name] == number)
            self.taken += number < MESSAGES["ping"]
            if kind != "ping":
                return Reply(kind, request, parts[0] if parts else b"", parts[1:])

    def close(self):
        self.socket.disable_monitor()
        self.monitor.close(linger=0)
        self.socket.close(linger=1000)


def read(reply):
    """What a reply says, as a Result, a dict or an exception."""
    if reply.type == "result":
        return Result(reply.body, reply.blobs)
    body = json.loads(reply.body or "{}")
    if reply.type != "done":
        raise (Closed if reply.type == "closed" else KilnError)(body["code"], body["message"])
    return body


class Session:
    """Requests and their replies, within the daemon's credit."""

    def __init__(self, endpoint, name="test", mode="queue", options=None, **hello):
        self.link = Connection(endpoint, options)
        self.last_request = 0
        self.costs, self.replies, self.events = {}, {}, []
        self.hello = None
        self.hello = self.call("hello", name=name, mode=mode, **hello)

    def can_afford(self, frames):
        if not self.hello:
            return True
        credit, spent = self.hello["credit"], self.costs.values()
        return (len(spent) < credit["requests"] and sum(cost.bytes for cost in spent) < credit["bytes"]
                and sum(cost.frames for cost in spent) + frames <= credit["frames"])

    def take(self):
        reply = self.link.receive()
        if reply.type == "closed":
            read(reply)
        if reply.type == "event":
            self.events.append(json.loads(reply.body) | (dict(blobs=reply.blobs) if reply.blobs else {}))
            return
        del self.costs[reply.request]
        self.replies[reply.request] = reply

    def post(self, message, body=b"", blobs=(), reply_bytes=0):
        """Sends a request as soon as there is credit, and returns its number for `wait`."""
        if isinstance(body, dict):
            body = json.dumps(body, default=lambda value: value.tolist()).encode()
        frames = int(message == "frame")
        while not self.can_afford(frames):
            self.take()
        self.last_request += 1
        self.costs[self.last_request] = Cost(frames, len(body) + sum(map(len, blobs)) + reply_bytes)
        self.link.send(self.link.header(message, self.last_request), body, *blobs)
        return self.last_request

    def wait(self, request):
        while request not in self.replies:
            self.take()
        return read(self.replies.pop(request))

    def call(self, message, **fields):
        return self.wait(self.post(message, fields))

    def event(self, *types):
        """Waits for the next event of one of these types, and passes over any other."""
        while True:
            while not self.events:
                self.take()
            if (event := self.events.pop(0))["type"] in types:
                return event

    def sync(self):
        self.call("sync")

    def status(self):
        return self.call("status")

    def close(self):
        self.link.send(self.link.header("goodbye", 0), b"")
        self.link.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Client(Session):
    """Resources and frames. A change waits for its reply, and raises its error, unless `pipelined`."""

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.last_handle = 0
        self.areas = {}
        self.unchecked = None
        self.setting_names = {}

    @contextlib.contextmanager
    def pipelined(self):
        """Changes made inside go out with no waiting, and are checked at the end."""
        self.unchecked = requests = []
        try:
            yield
        finally:
            self.unchecked = None
        for request in requests:
            self.wait(request)

    def new_handle(self):
        self.last_handle += 1
        return self.last_handle

    def change(self, message, handle, blobs=(), **fields):
        """Sends a message about a handle, or a new one for None, and returns the handle."""
        handle = self.new_handle() if handle is None else handle
        request = self.post(message, dict(fields, handle=handle), blobs)
        if self.unchecked is None:
            self.wait(request)
        else:
            self.unchecked.append(request)
        return handle

    def settings(self, target=0):
        return self.call("settings", handle=target)

    def set(self, target=0, **settings):
        """Changes a target's settings or, with no target, the daemon's."""
        if not self.setting_names:
            self.setting_names = {name.replace(".", "_"): name for name in self.settings()}
        self.change("settings", target, **{self.setting_names.get(k, k): v for k, v in settings.items()})

    def destroy(self, *handles):
        for handle in handles:
            self.change("destroy", handle)

    def mesh(self, positions, primitive="triangles", flags=(), handle=None, **arrays):
        arrays = {k: v for k, v in dict(arrays, positions=positions).items() if v is not None}
        handle = self.change("mesh", handle, primitive=primitive, flags=flags, arrays=list(arrays),
                             vertex_count=len(positions), index_count=np.size(arrays.get("indices", ())),
                             morph_count=len(arrays.get("morph_positions", ())))
        self.mesh_write(handle, **arrays)
        return handle

    def mesh_write(self, mesh, first_vertex=0, first_index=0, first_offset=0, **arrays):
        blobs = [np.asarray(arrays[name], "u4" if name.startswith(("indices", "bones")) else "f4").tobytes()
                 for name in arrays]
        self.change("mesh_write", mesh, blobs, first_vertex=first_vertex, first_index=first_index,
                    first_offset=first_offset, **{name: number for number, name in enumerate(arrays)})

    def mesh_resize(self, mesh, vertex_count, index_count=0):
        self.change("mesh_resize", mesh, vertex_count=vertex_count, index_count=index_count)

    def texture(self, pixels, format=None, **fields):
        """Bytes make srgba8 or r8, and floats rgba32f, rgb32f or r32f, unless `format` says otherwise."""
        pixels = texels(pixels)
        height, width, channels = pixels.shape
        format = format or next(name for name in FORMATS if FORMATS[name] == (pixels.dtype, channels))
        handle = self.change("texture", None, width=width, height=height, format=format, **fields)
        self.texture_write(handle, pixels)
        return handle

    def texture_write(self, texture, pixels, x=0, y=0):
        pixels = texels(pixels)
        self.change("texture_write", texture, [pixels.tobytes()], x=x, y=y, width=pixels.shape[1],
                    height=pixels.shape[0], pixels=0)

    def material(self, handle=None, **fields):
        """A map is a dict of its fields, or just a texture."""
        maps = {k: dict(texture=v) for k, v in fields.items() if k.endswith("_map") and isinstance(v, int)}
        return self.change("material", handle, **fields | maps)

    def model(self, mesh=None, material=0, parts=(), nodes=(), handle=None, **fields):
        """Of one mesh, or of `parts` and `nodes`, which are dicts."""
        parts = parts if mesh is None else [dict(mesh=mesh, material=material)]
        nodes = [dict(node, transform=columns(node.get("transform", np.eye(4)))) for node in nodes]
        return self.change("model", handle, parts=parts, nodes=nodes, **fields)

    def world(self, model, **fields):
        """Each list is an array, or bytes."""
        blobs = {k: bytes(v.data if isinstance(v, np.ndarray) else v) for k, v in fields.items()
                 if isinstance(v, (np.ndarray, bytes))}
        return self.change("world", model, list(blobs.values()),
                           **fields | {name: number for number, name in enumerate(blobs)})

    def group(self, entities):
        items = np.concatenate(entities, dtype=ENTITY.dtype) if isinstance(entities, list) else entities
        return self.change("group", None, [items.tobytes()], entities=0, stride=ENTITY.dtype.itemsize)

    def environment(self, panorama=0):
        """From a texture or an array; with neither, the built-in studio."""
        texture = panorama if isinstance(panorama, int) else self.texture(panorama)
        return self.change("environment", None, panorama=texture)

    def target(self, width, height, handle=None, **settings):
        handle = self.change("target", handle, width=width, height=height)
        self.areas[handle] = width * height
        if settings:
            self.set(handle, **settings)
        return handle

    def submit_views(self, views, entities=(), lights=(), time=None, more=b""):
        """Sends a frame, and returns its number for `wait`."""
        reply_bytes = sum(self.areas.get(item["target"].item(), 0) * size for item in views
                          for bit, size in enumerate(OUTPUT_BYTES.values()) if item["outputs"] >> bit & 1)
        return self.post("frame", frame(views, entities, lights, time, more), reply_bytes=reply_bytes)

    def submit(self, target, entities=(), lights=(), outputs="color", time=None, more=b"", **fields):
        """The same, for one view with these fields."""
        return self.submit_views([view(target, outputs, **fields)], entities, lights, time, more)

    def draw(self, *records):
        """The Result of a frame of these packed records, in this order."""
        return self.wait(self.post("frame", b"".join(records)))

    def render(self, *args, **fields):
        """Submits, and waits for the Result."""
        return self.wait(self.submit(*args, **fields))


def texels(pixels):
    pixels = np.atleast_3d(pixels)
    return pixels if pixels.dtype == np.uint8 else pixels.astype("f4")
