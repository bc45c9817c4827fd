"""Large images and requests cross in shared memory, which a program cannot tell from a copy of its own."""
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import kiln
from flat_scene import EXACT, at_pixel, front_view, square

SIDE = 256


def is_shared(array):
    ranges = [line.split()[0].split("-") for line in Path("/proc/self/maps").read_text().splitlines()
              if "memfd:kiln" in line]
    return any(int(start, 16) <= array.ctypes.data < int(end, 16) for start, end in ranges)


def test_arrays_view_it_and_outlast_later_frames_and_their_client():
    with kiln.connect(flags="private", daemon_args=["--set", "limit.client_memory_mib=64"]) as client:
        model, view = square(client, 2 * SIDE), front_view(client, "ids", SIDE)
        images = [client.render(kiln.Entity(model, id=id), view).ids for id in range(1, 21)]
        assert [is_shared(image) for image in images] == [True] * 15 + [False] * 5
        del images[:2]
        assert all(is_shared(client.render(view).ids) for _ in range(20))
    images[0] += 100
    assert [np.unique(image).tolist() for image in images] == [[103], *([id] for id in range(4, 21))]


@pytest.mark.parametrize("shares", [True, False])
def test_large_frames_and_uploads_in_flight_do_not_overwrite_each_other(shares, monkeypatch):
    monkeypatch.setenv("KILN_SHARED_MEMORY", str(int(shares)))
    with kiln.connect(kiln.shared().endpoint, name="uploader") as client:
        rows, columns = np.indices((64, 64)).reshape(2, -1)
        model, view = square(client), front_view(client, "ids", 64)
        texture = client.texture(np.zeros((512, 1024, 4), np.uint8))
        shown = kiln.View(client.target(1024, 512).set(EXACT), image=texture, outputs="color")
        random, places = np.random.default_rng(1), at_pixel(columns, rows, 64)
        for _ in range(3):
            ids = random.integers(1, 999, (3, 64 * 64), np.uint32)
            pixels = random.integers(0, 256, (512, 1024, 4), np.uint8) | np.uint8((0, 0, 0, 255))
            frames = [client.submit(kiln.Entity(model, places, id=each), view) for each in ids]
            texture.update(pixels)
            assert np.array_equal(client.render(shown).color, pixels)
            assert all(np.array_equal(frame.result().ids.ravel(), each) for frame, each in zip(frames, ids))
        session, = (each for each in kiln.shared().status()["sessions"] if each["name"] == "uploader")
        assert (session["shared_bytes"] > pixels.size * 1.4) == shares


FORKING = """
import os, kiln
from flat_scene import *
client = kiln.connect(flags="private")
model, view = square(client, 999), front_view(client, "ids", 256)
inherited, kept = (client.render(kiln.Entity(model, id=id), view).ids for id in (1, 2))
drawn, has_drawn = os.pipe()
if not os.fork():
    kept[:] = 0
    del kept
    os.read(drawn, 1)
    os._exit(int(inherited.max()))
del inherited
later = [client.render(kiln.Entity(model, id=3), view).ids for _ in range(2)]
os.write(has_drawn, b".")
child_saw = os.waitstatus_to_exitcode(os.wait()[1])
later.append(client.render(kiln.Entity(model, id=3), view).ids)
print(child_saw, kept.min(), kept.max())
"""


def test_a_forked_process_and_its_parent_do_not_change_each_others_images():
    assert subprocess.check_output([sys.executable, "-c", FORKING], text=True) == "1 2 2\n"


SHORTAGE = """
import resource, kiln
from flat_scene import *
client = kiln.connect(flags="private")
model, view = square(client, 999), front_view(client, "ids depth", 256)
client.sync()
limits = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
for id in 1, 2, 3:
    try:
        print(client.render(kiln.Entity(model, id=id), view).ids.min())
    except kiln.Error as error:
        print(error.code)
    if id == 2:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
"""


def test_a_shortage_of_descriptors_costs_one_frame():
    assert subprocess.check_output([sys.executable, "-c", SHORTAGE], text=True) == "memory\n2\n3\n"
