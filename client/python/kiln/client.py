"""A connection to a daemon."""
import contextlib
import json
import os
import threading
import time
from typing import Any, Callable, Iterator, ParamSpec

import numpy as np

from .asset import Asset, Source
from .c import functions as c
from .c.pointers import Path
from .c.structs import (OVERRIDE_FLAGS, ConnectDesc, Entity, EnvironmentDesc, Event, Extent, FontDesc,
                        GameDesc, MaterialDesc, MeshDesc, ModelDesc, Override, Pick, ShaderDesc, TargetDesc,
                        Text, TextureDesc, View)
from .c.values import Words
from .closing import Closing
from .errors import DisconnectedError, Error, InvalidError, LoadWarning
from .frames import Frame, Pending, Queue, Records, flattened
from .game import Game
from .image import read_image
from .maps import takes_images
from .recording import Recording, play
from .resources import (Environment, Font, Group, Material, Mesh, Model, Settings, Shader, Target, Texture,
                        setting_pairs)
from .result import Result
from .signatures import present, takes
from .stack import stacked

P = ParamSpec("P")

EVENT_SLICE_S = 0.05  # for how long a wait for events keeps other threads from the client


class Client(Closing):
    """From `kiln.connect`. Threads may share one, and take turns."""

    def __init__(self, desc: ConnectDesc) -> None:
        self._pointer = c.connect(desc)
        self._queue = Queue(self._pointer)
        self._recovers = "recover" in desc.flags
        self._endpoint = present(c.client_endpoint(self._pointer))

    @property
    def endpoint(self) -> str:
        """Where its daemon listens, which can change if it recovers."""
        if self._recovers:
            with contextlib.suppress(DisconnectedError):  # it is closed
                self._endpoint = present(c.client_endpoint(self._pointer))
        return self._endpoint

    def close(self) -> None:
        """Frees its resources, and ends its daemon if that is private."""
        self._pointer.close()

    def __repr__(self) -> str:
        return f"<kiln.Client of {self.endpoint}>"

    # ---- Frames ----

    def frame(self, time_s: float | None = None, flags: Words = None) -> Frame:
        """For a `with` block that builds a frame step by step."""
        return Frame(self._queue, time_s, flags)

    def render(self, *records: Records, time_s: float | None = None, flags: Words = None) -> Result:
        """Draws a frame of these entities, lights, views and the like, and waits for its result. With the
        flag "keep_layer", the client's stage goes on showing the frame before."""
        with self._pointer.lock:
            return self._pointer.during(self.frame(time_s, flags)._begin, flattened(records)).render()

    def submit(self, *records: Records, time_s: float | None = None, flags: Words = None) -> Pending:
        """The same, without waiting."""
        with self._pointer.lock:
            return self._pointer.during(self.frame(time_s, flags)._begin, flattened(records)).submit()

    def render_views(self, *records: Records, time_s: float | None = None) -> Result:
        """Draws the other records from each View, of which there may be any number, in batches or lists. The
        result's arrays are stacked: `depth` is (views, height, width)."""
        found = flattened(records)
        views = [view for batch in found if type(batch) is View for view in batch._in_use()]
        scene = [record for record in found if type(record) is not View]
        with self._pointer.lock:
            return stacked(lambda some: self.submit(scene, some, time_s=time_s), views)

    def compile(self, *records: Records) -> None:
        """Compiles every program that these views need to draw these things, wherever they may move."""
        with self._pointer.lock:
            self._pointer.during(self.frame()._begin, flattened(records)).compile()

    def sync(self) -> None:
        """Waits until everything asked so far is done, and raises what the daemon found wrong with it."""
        c.sync(self._pointer)

    # ---- Resources ----

    @takes(MeshDesc)
    def mesh(self, desc: MeshDesc) -> Mesh:
        return Mesh(self._pointer, c.mesh_create(self._pointer, desc))

    @takes(TextureDesc)
    def texture(self, desc: TextureDesc) -> Texture:
        return Texture(self._pointer, c.texture_create(self._pointer, desc), desc.format)

    @takes_images
    @takes(MaterialDesc)
    def material(self, desc: MaterialDesc) -> Material:
        return Material(self._pointer, c.material_create(self._pointer, desc._in_use()))

    @takes(ModelDesc)
    def model(self, desc: ModelDesc) -> Model:
        return Model(self._pointer, c.model_create(self._pointer, desc))

    def group(self, entities: Entity | list[Entity]) -> Group:
        """Keeps them in the daemon, so that a frame that is given the group pays only for those in view."""
        return Group(self._pointer, c.group_create(self._pointer, entities))

    @takes_images
    @takes(EnvironmentDesc)
    def environment(self, desc: EnvironmentDesc) -> Environment:
        """With no panorama, the built-in studio."""
        return Environment(self._pointer, c.environment_create(self._pointer, desc))

    @takes(TargetDesc)
    def target(self, desc: TargetDesc) -> Target:
        """With the flag "own_settings", the daemon's settings never reach it."""
        return Target(self._pointer, c.target_create(self._pointer, desc))

    @takes(ShaderDesc)
    def shader(self, desc: ShaderDesc) -> Shader:
        return Shader(self._pointer, c.shader_create(self._pointer, desc))

    @takes(FontDesc)
    def font(self, desc: FontDesc) -> Font:
        return Font(self._pointer, c.font_create(self._pointer, desc))

    # ---- Files ----

    def load(self, source: Source | Asset, **fields: Any) -> Model:
        """From an Asset, or what makes one, such as a path. What is amiss in it gives a LoadWarning."""
        if isinstance(source, Asset) and fields:
            raise TypeError(f"give {', '.join(fields)} to the Asset, when it is read")
        asset = source if isinstance(source, Asset) else Asset(source, **fields)
        model = Model(self._pointer, c.asset_upload(self._pointer, asset._pointer))
        try:
            asset._warn()
        except LoadWarning:  # the caller has made them errors
            model.destroy()
            raise
        return model

    def load_nodes(self, asset: Asset) -> list[Model | None]:
        """A rigid model for each node that has parts. [0] has the parts of no node, and is any world."""
        handles = np.zeros(asset.info.nodes + 1, np.uint64)
        c.asset_upload_nodes(self._pointer, asset._pointer, handles)
        asset._warn()
        return [Model(self._pointer, handle) if handle else None for handle in handles.tolist()]

    @takes(GameDesc)
    def game(self, desc: GameDesc) -> Game:
        """Opens a Quake 3 game."""
        return Game(self._pointer, desc)

    def load_texture(self, path: Path, flags: Words = None) -> Texture:
        """With the flag "data" for bytes that are not colours, such as normals. An image that is larger
        than the daemon takes is reduced, with a warning on stderr."""
        image = read_image(path, flags)
        try:
            return self.texture(image, label=path)
        except Error as error:
            if error.code != "limit":
                raise
        return Texture(self._pointer, c.texture_load(self._pointer, path, flags), str(image.format))

    def load_environment(self, path: Path) -> Environment:
        return Environment(self._pointer, c.environment_load(self._pointer, path))

    def load_font(self, path: Path) -> Font:
        return Font(self._pointer, c.font_load(self._pointer, path))

    def find_font(self, name: str) -> Font:
        """An installed one, such as "serif" or "DejaVu Sans:bold"."""
        return Font(self._pointer, c.font_find(self._pointer, name))

    @takes(Text)
    def measure(self, text: Text) -> Extent:
        return c.text_measure(self._pointer, text)

    # ---- Events ----

    def events(self) -> Iterator[Event]:
        """Those that have come, without waiting."""
        while (event := c.event_poll(self._pointer)).type != "none":
            yield event

    def wait_event(self, timeout_s: float = float("inf")) -> Event | None:
        deadline = time.monotonic() + timeout_s
        while True:
            left_s = max(deadline - time.monotonic(), 0)
            event = c.event_wait(self._pointer, round(1000 * min(left_s, EVENT_SLICE_S)))
            if event.type != "none":
                return event
            if left_s <= EVENT_SLICE_S:
                return None

    # ---- The clipboard, for a client that has a window ----

    def clipboard(self) -> str:
        """Its text, which is empty if it holds none."""
        return c.clipboard_get(self._pointer)

    def set_clipboard(self, text: str) -> None:
        c.clipboard_set(self._pointer, text)

    # ---- Stages ----

    @property
    def session(self) -> int:
        """What the daemon calls this client, in picks, events and lists."""
        return c.client_session(self._pointer)

    def stage(self) -> dict[str, Any]:
        """What is on its stage."""
        return dict(json.loads(c.stage_json(self._pointer)))

    def override(self, pick: Pick | None = None, **fields: Any) -> None:
        """Changes how things on the stage look: what was picked, or what `session`, `id` and `material` name.
        Takes the fields of kiln.Override, and those that are given count. With none, it withdraws them."""
        where = {"session": pick.session, "id": pick.id, "material": pick.material} if pick else {}
        if pick and not pick.session:
            raise InvalidError("the pick found nothing")
        given = [name for name in OVERRIDE_FLAGS.members if fields.get(name) is not None]
        c.stage_override(self._pointer, Override._of({"fields": given, **where, **fields})._in_use())

    # ---- The daemon ----

    def status(self) -> dict[str, Any]:
        return dict(json.loads(c.status_json(self._pointer)))

    def settings(self, *, owner: str | None = None, label: str | None = None) -> dict[str, Any]:
        """The daemon's or, given its owner or its label, those of any client's target."""
        return self.set({}, owner=owner, label=label)

    def set(self, settings: Settings, *, owner: str | None = None,
            label: str | None = None) -> dict[str, Any]:
        """Changes all of these or none, and returns every setting. The daemon's are every target's too."""
        changes = [text for pair in setting_pairs(settings) for text in pair]
        return dict(json.loads(c.tune(self._pointer, owner, label, changes)))

    # ---- Recordings ----

    def stop_recording(self) -> None:
        """Raises if any of it failed to reach the file."""
        c.record_stop(self._pointer)

    def replay(self, recording: Path | Recording, outputs: Words = "color", settings: Settings = {},
               flags: Words = None) -> Iterator[Result]:
        """A result for each recorded frame, in a session of its own. The settings override those recorded."""
        recording = recording if isinstance(recording, Recording) else Recording(recording)
        return play(self._pointer, recording, outputs, settings, flags)


def _connector(desc: Callable[P, ConnectDesc]) -> Callable[P, Client]:
    def connect(*leading: P.args, **named: P.kwargs) -> Client:
        """Connects to the endpoint, else $KILN_ENDPOINT, else the default daemon, else one that it starts.
        Takes the fields of kiln.ConnectDesc."""
        return Client(desc(*leading, **named))
    return connect


connect = _connector(ConnectDesc)

_shared: dict[int, tuple[threading.Lock, list[Client]]] = {}  # by process, so that a forked one starts afresh


def shared() -> Client:
    """This process's own client, which keeps its daemon warm between jobs. It is made when it is first
    needed, and again after a fork or if it has been closed or has lost its daemon."""
    lock, clients = _shared.setdefault(os.getpid(), (threading.Lock(), []))
    with lock:
        try:
            if clients:
                clients[0].status()
                return clients[0]
        except DisconnectedError:
            clients.pop().close()
        clients.append(connect())
        return clients[0]


def keygen(stem: str | os.PathLike[str]) -> None:
    """Writes STEM.key, which is secret, and STEM.pub, for tcp:// endpoints."""
    c.keygen(os.fspath(stem))


def version() -> str:
    """That of libkiln."""
    return present(c.version())
