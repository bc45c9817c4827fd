"""Shared memory as docs/protocol.md gives it, from a client that does not use libkiln."""
import contextlib
import mmap
import os
import secrets
import socket
import struct
from pathlib import Path

import numpy as np
import pytest

from kilnd import eventually
from wire import HEADER, MESSAGES, KilnError, Reply

PART, NUMBER = struct.Struct("<QQ"), struct.Struct("<Q")
RETIRED, FREE, HELD = range(3)
PIXELS = 64  # where they start in a block
SIDE = 256
EXACT = {"tone.operator": "linear", "bloom.strength": 0}


class Sharing:
    """A wire.Client whose images come in shared memory. It gives none back until it is told to."""

    def __init__(self, daemon, stack):
        name = secrets.token_hex(16)
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
            listener.bind(f"\0kiln-{name}")
            listener.listen()
            self.client = stack.enter_context(daemon.connect(name=name, shared_memory=name))
            assert self.client.hello["features"] == ["shared_memory"]
            self.channel = stack.enter_context(listener.accept()[0])
        self.daemon, self.name, self.stack = daemon, name, stack
        self.blocks, self.files, self.lent = {}, {}, []
        self.block(0)
        self.client.link.receive = self.receive
        self.target = self.client.target(SIDE, SIDE, **EXACT)

    def block(self, number):
        while number not in self.blocks:
            data, (file,), *_ = socket.recv_fds(self.channel, NUMBER.size, 1)
            self.stack.callback(os.close, file)
            self.files[NUMBER.unpack(data)[0]], self.blocks[NUMBER.unpack(data)[0]] = file, mmap.mmap(file, 0)
        return self.blocks[number]

    def receive(self):
        header, *parts = self.client.link.socket.recv_multipart()
        number, request = HEADER.unpack_from(header)[2:4]
        for index, (block, size) in enumerate(PART.iter_unpack(header[HEADER.size:])):
            if size:
                assert parts[index] == b""
                parts[index] = self.block(block)[PIXELS:PIXELS + size]
                self.lent.append(block)
        self.client.link.taken += number < MESSAGES["ping"]
        kind = next(name for name in MESSAGES if MESSAGES[name] == number)
        return self.receive() if kind == "ping" else Reply(kind, request, parts[0], parts[1:])

    def post_shared(self, *places, body=b"", blobs=(), message="texture_write"):
        link = self.client.link
        plain = link.header
        link.header = lambda *words: plain(*words) + b"".join(PART.pack(*place) for place in places)
        request = self.client.post(message, body, blobs)
        del link.header
        return request

    def draw(self, red=1):
        return self.client.render(self.target, background_color=(red, 0, 0)).color

    def give_back(self):
        for number in self.lent:
            self.blocks[number][0] = FREE

    def counted_bytes(self):
        with self.daemon.connect() as other:
            return {each["name"]: each["shared_bytes"] for each in other.status()["sessions"]}[self.name]


@pytest.fixture
def share():
    with contextlib.ExitStack() as stack:
        yield lambda daemon: Sharing(daemon, stack)


def is_plain(pixels, red):
    return pixels.shape == (SIDE, SIDE, 4) and (pixels == (red, 0, 0, 255)).all()


def test_a_block_is_reused_only_once_it_is_given_back_and_only_for_its_own_session(daemon, share):
    one, other = share(daemon), share(daemon)
    assert is_plain(one.draw(1), 255) and is_plain(one.draw(0), 0)
    first, second = one.lent
    assert first != second and one.blocks[first][0] == HELD and one.blocks[first][PIXELS] == 255
    one.give_back()
    other.draw(0)
    assert one.blocks[first][PIXELS] == 255 or one.blocks[first][0] == RETIRED
    assert not {os.fstat(file).st_ino for file in one.files.values()} & {
        os.fstat(file).st_ino for file in other.files.values()}
    for _ in range(20):
        one.draw()
        one.give_back()
    assert len(set(one.lent)) < 10


def test_small_images_come_through_the_socket(daemon, share):
    sharing = share(daemon)
    assert sharing.client.render(sharing.client.target(8, 8)).color.shape == (8, 8, 4) and not sharing.lent


def test_a_request_comes_through_block_0_and_a_wrong_place_is_refused(daemon, share):
    sharing = share(daemon)
    client, block = sharing.client, sharing.blocks[0]
    texture = client.change("texture", None, width=SIDE, height=SIDE)
    write = dict(handle=texture, width=SIDE, height=SIDE, pixels=0)
    pixels = np.random.default_rng(1).integers(0, 256, (SIDE, SIDE, 4), np.uint8) | np.uint8((0, 0, 0, 255))
    block[100:100 + pixels.size] = pixels.tobytes()
    client.wait(sharing.post_shared((0, 0), (100, pixels.size), body=write, blobs=[b""]))
    assert np.array_equal(client.render(sharing.target, image=texture).color, pixels)
    for place in (len(block) - 8, pixels.size), (2 ** 64 - 8, pixels.size), (8, 2 ** 64 - 4):
        with pytest.raises(KilnError, match="the shared block has"):
            client.wait(sharing.post_shared((0, 0), place, body=write, blobs=[b""]))
    for blobs in [], [b"full"]:
        with pytest.raises(KilnError, match="send it empty"):
            client.wait(sharing.post_shared((0, 0), (100, pixels.size), body=write, blobs=blobs))


def test_a_client_cannot_resize_its_blocks_and_emptying_them_harms_nothing(daemon, share):
    sharing = share(daemon)
    sharing.draw()
    for number, file in sharing.files.items():
        for size in 0, len(sharing.blocks[number]) + 1:
            with pytest.raises(PermissionError):
                os.ftruncate(file, size)
        sharing.blocks[number].madvise(mmap.MADV_REMOVE)
    assert is_plain(sharing.draw(), 255)
    sharing.channel.close()
    lent = len(sharing.lent)
    assert is_plain(sharing.draw(0), 0) and len(sharing.lent) == lent


def test_it_is_counted_and_bounded_and_is_freed_when_idle_and_with_the_session(start_daemon, share):
    daemon = start_daemon("--set", "limit.client_memory_mib=64")
    sharing = share(daemon)
    assert all(is_plain(sharing.draw(), 255) for _ in range(20))
    assert len(sharing.lent) == 15  # in a sixteenth of its memory
    assert sharing.counted_bytes() == 15 * (PIXELS + SIDE * SIDE * 4)
    kept = sharing.lent.pop()
    sharing.give_back()
    eventually(sharing.counted_bytes, PIXELS + SIDE * SIDE * 4)
    assert all(os.fstat(sharing.files[number]).st_blocks == 0 for number in sharing.lent)
    sharing.client.link.send(sharing.client.link.header("goodbye", 0), b"")
    eventually(lambda: "memfd:kiln" in Path(f"/proc/{daemon.process.pid}/maps").read_text(), False)
    assert sharing.blocks[kept][PIXELS] == 255


def test_a_client_whose_socket_cannot_be_reached_shares_nothing(daemon):
    with daemon.connect(shared_memory=secrets.token_hex(16)) as client:
        assert client.hello["features"] == []
        assert client.render(client.target(SIDE, SIDE)).color.shape == (SIDE, SIDE, 4)
