"""A bad request gets an error that names the cause, changes nothing, and leaves the session open."""
import json
import re

import numpy as np
import pytest

from scenes import SUN, Still, assert_same, both_paths, speckles
from shapes import translate
from wire import ENTITY, SLOTS, VIEW, KilnError, entity, frame, light, pack_record, read, view


class Victim(Still):
    """A session with a scene to spoil, and the means to send it anything."""

    def __init__(self, client, stranger):
        super().__init__(client)
        self.stale = client.model(self.mesh)
        client.destroy(self.stale)
        self.foreign = stranger.model(handle=5000)
        self.view = view(self.target)

    def send(self, message, body=b"", *blobs):
        if isinstance(body, dict):
            body = json.dumps(body).encode()
        self.client.wait(self.client.post(message, body, blobs))

    def send_unnumbered(self, *parts):
        self.client.link.send(*parts)
        read(self.client.link.receive())

    def draw(self, *entities, lights=(), **fields):
        self.client.render(self.target, [*self.entities(), *entities], lights, time=50, **fields)

    def write_mesh(self, **arrays):
        """With a good array first, which must not be applied either."""
        self.client.mesh_write(self.mesh, **{"uv0": np.zeros((50, 2)), **arrays})


def spoilt(index, value):
    matrix = np.eye(4)
    matrix.T.flat[index] = value
    return matrix


# The code, a pattern for the message, and the deed.
CASES = {
    "stale model": ("invalid", r"model.*stale", lambda v: v.draw(entity(v.stale))),
    "stale handle destroyed again": ("invalid", "stale", lambda v: v.client.destroy(v.stale)),
    "stale handle for a new resource": ("invalid", "stale", lambda v: v.client.material(v.stale)),
    "generation to come": ("invalid", r"model.*unknown", lambda v: v.draw(entity(v.model + SLOTS))),
    "another session's model": ("invalid", r"model.*5000", lambda v: v.draw(entity(v.foreign))),
    "another session's handle destroyed": ("invalid", "5000", lambda v: v.client.destroy(v.foreign)),
    "no model": ("invalid", "model is 0", lambda v: v.draw(entity(0))),
    "wrong kind in a frame": ("invalid", r"material.*mesh",
                              lambda v: v.draw(entity(v.model, material=v.mesh))),
    "wrong kind in a material": ("invalid", r"normal_map\.texture.*mesh",
                                 lambda v: v.client.material(v.material, normal_map=v.mesh)),
    "wrong kind redefined": ("invalid", "mesh", lambda v: v.client.material(v.mesh)),
    "live handle for a new mesh": ("invalid", "live",
                                   lambda v: v.send("mesh", dict(handle=v.mesh, arrays=["positions"]))),
    "no handle": ("invalid", "handle", lambda v: v.send("material")),
    "handle that is text": ("invalid", "handle", lambda v: v.send("destroy", dict(handle=str(v.model)))),

    "NaN matrix": ("invalid", r"15.*transform\[13\] is NaN",
                   lambda v: v.draw(entity(v.model, spoilt(13, np.nan)))),
    "infinite matrix": ("invalid", r"transform\[0\] is infinite",
                        lambda v: v.draw(entity(v.model, spoilt(0, np.inf)))),
    "matrix by rows": ("invalid", r"transform.*affine",
                       lambda v: v.draw(entity(v.model, translate(1, 2, 3).T))),
    "NaN camera": ("invalid", r"camera\[5\] is NaN", lambda v: v.draw(camera=spoilt(5, np.nan))),
    "NaN tint": ("invalid", r"tint\[1\] is NaN", lambda v: v.draw(entity(v.model, tint=(1, np.nan, 1, 1)))),
    "negative tint": ("invalid", r"tint\[0\] is -1", lambda v: v.draw(entity(v.model, tint=(-1, 1, 1, 1)))),
    "unknown entity flag": ("invalid", "flags", lambda v: v.draw(entity(v.model, flags=1 << 30))),
    "NaN light": ("invalid", "intensity is NaN", lambda v: v.draw(lights=[light(intensity=np.nan)])),
    "unknown light": ("invalid", "type is 77", lambda v: v.draw(lights=[light(77)])),
    "NaN time": ("invalid", "NaN", lambda v: v.client.render(v.target, time=np.nan)),
    "field of view": ("invalid", "fov_y_deg is 180", lambda v: v.draw(fov_y_deg=180)),
    "far before near": ("invalid", "far_m", lambda v: v.draw(near_m=5, far_m=2)),
    "orthographic with no height": ("invalid", "height_m", lambda v: v.draw(projection="orthographic")),
    "intrinsics of zero": ("invalid", "intrinsics", lambda v: v.draw(projection="intrinsics")),
    "image of another size": ("invalid", r"image.*16", lambda v: v.draw(image=v.texture)),
    "second view bad": ("invalid", "target", lambda v: v.send("frame", frame([v.view, view(0)], time=50))),
    "too many views": ("limit", "1024", lambda v: v.send("frame", frame([view(v.target, "")] * 1025))),

    "index out of range": ("invalid", r"indices\[1\] is 91.*91 vertices",
                           lambda v: v.write_mesh(indices=[0, 91, 2])),
    "NaN position": ("invalid", r"positions\[0\] is NaN", lambda v: v.write_mesh(positions=[(0, np.nan, 0)])),
    "vertices past the end": ("invalid", r"normals.*91", lambda v: v.write_mesh(normals=np.ones((92, 3)))),
    "array that the mesh lacks": ("invalid", "colors", lambda v: v.write_mesh(colors=np.ones((1, 4)))),
    "resize to part of a triangle": ("invalid", "index_count", lambda v: v.client.mesh_resize(v.mesh, 91, 4)),
    "rectangle outside": ("invalid", "16x16",
                          lambda v: v.client.texture_write(v.texture, speckles(9, 9), x=8)),
    "target of no size": ("invalid", "width", lambda v: v.send("target", dict(handle=v.target, height=4))),
    "target past the limit": ("invalid|limit", "width",
                              lambda v: v.send("target", dict(handle=v.target, width=1 << 20, height=4))),
    "number out of range": ("invalid", "metallic is 2", lambda v: v.client.material(v.material, metallic=2)),
    "node that is its own parent": ("invalid", r"nodes\[0\]\.parent",
                                    lambda v: v.client.model(nodes=[dict(parent=1)], handle=v.model)),
    "label": ("invalid", "brass", lambda v: v.client.material(label="brass", roughness=-1)),

    "cut-off header": ("protocol", "header is cut off",
                       lambda v: v.send_unnumbered(v.client.link.header("sync", 0)[:9])),
    "empty message": ("protocol", "header is cut off", lambda v: v.send_unnumbered(b"")),
    "another protocol": ("protocol", "KILN", lambda v: v.send_unnumbered(b"GET / HTTP/1.1\r\n")),
    "cut-off JSON": ("protocol", "cut off", lambda v: v.send("destroy", b'{"handle": %d' % v.model)),
    "not JSON": ("protocol", "JSON", lambda v: v.send("material", b"\xff\x00\x01")),
    "cut-off record": ("protocol", "cut off", lambda v: v.send("frame", frame([v.view], time=50)[:-4])),
    "cut-off record header": ("protocol", "cut off", lambda v: v.send("frame", frame([v.view]) + b"\x08")),
    "record with no stride": ("protocol", "stride",
                              lambda v: v.send("frame", pack_record(ENTITY.number, 0, b""))),
    "cut-off array": ("invalid", "positions is cut off",
                      lambda v: v.send("mesh_write", dict(handle=v.mesh, positions=0), bytes(100))),
    "cut-off pixels": ("invalid", "pixels has 63 bytes", lambda v: v.send(
        "texture_write", dict(handle=v.texture, width=4, height=4, pixels=0), bytes(63))),
    "missing blob": ("protocol", "positions.*blob",
                     lambda v: v.send("mesh_write", dict(handle=v.mesh, positions=0))),
    "too many blobs": ("protocol|limit", "blobs", lambda v: v.send("sync", b"", *[b"x"] * 17)),

    "unknown message": ("protocol|unsupported", "99", lambda v: v.send(99)),
    "reply as a request": ("protocol|unsupported", "128", lambda v: v.send("done")),
    "second hello": ("protocol|invalid", "hello", lambda v: v.send("hello")),
    "unknown field": ("invalid", "colour", lambda v: v.client.material(v.material, colour=[1, 0, 0])),
    "unknown name": ("invalid", r"shading.*toon", lambda v: v.client.material(v.material, shading="toon")),
    "unknown record": ("protocol|unsupported", "77", lambda v: v.send("frame", pack_record(77, 4, bytes(4)))),
    "unknown field in a record": ("unsupported", "byte", lambda v: v.send(
        "frame", pack_record(VIEW.number, VIEW.dtype.itemsize + 400, v.view.tobytes() + b"\x01" * 400))),
}


@pytest.fixture
def victim(daemon, client):
    with daemon.connect() as stranger:
        yield Victim(client, stranger)
        stranger.destroy(5000)


@pytest.mark.parametrize("case", CASES)
def test_a_bad_request_is_named_and_changes_nothing(victim, case):
    code, cause, deed = CASES[case]
    # The eye is caught between two levels, where any frame that counted would move it.
    victim.client.set(victim.target, tone_adapt=True)
    victim.render(0)
    before = victim.render(5)
    with pytest.raises(KilnError) as refusal:
        deed(victim)
    assert re.fullmatch(code, refusal.value.code) and re.search(cause, refusal.value.message), refusal.value
    assert_same(victim.render(5), before)


def test_a_handle_that_was_refused_can_be_used_afterwards(client):
    with pytest.raises(KilnError):
        client.material(7, metallic=2)
    client.destroy(client.material(7))


def test_a_bad_frame_among_good_ones_in_flight_fails_alone(client):
    still = Still(client)
    first, bad, last = still.submit(), still.submit(fov_y_deg=np.nan), still.submit()
    with pytest.raises(KilnError, match="fov_y_deg"):
        client.wait(bad)
    assert_same(client.wait(last), client.wait(first))


@pytest.mark.parametrize("extra", [-32, 64])
def test_records_from_an_older_or_a_newer_client_are_read_with_zeros_for_defaults(client, extra):
    still = Still(client)
    entities, stride = still.entities(), ENTITY.dtype.itemsize + extra
    resized = b"".join(item.tobytes().ljust(stride, b"\0")[:stride] for item in entities)
    views = [view(still.target, camera=translate(0, 0, 6))]
    actual = client.wait(client.post("frame", pack_record(ENTITY.number, stride, resized) + frame(views)))
    assert_same(actual, client.wait(client.submit_views(views, entities)))
    assert actual.color[..., :3].any()


@pytest.mark.parametrize("matrix", [np.diag([0, 0, 0, 1]), np.diag([1, 0, 1, 1]), np.diag([3e38] * 3 + [1]),
                                    np.diag([1e-38] * 3 + [1]), translate(3e38, -3e38, 3e38)], ids=range(5))
@both_paths
def test_a_degenerate_but_finite_transform_leaves_the_picture_finite(client, matrix, path):
    still = Still(client, geometry_path=path)
    entities = [*still.entities(), entity(still.model, matrix)]
    result = client.render(still.target, entities, [SUN], "display depth stats", camera=translate(0, 1, 6))
    assert np.isfinite(result.display).all() and np.isfinite(result.depth).all() and result.stats.max > 1
