"""Files from other releases, and files that have come to harm."""
import json
import random
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from checkout import OLD_RECORDING
from recordings import END, ENTRY_HEAD, EVENT, FRAME_BYTES, REQUEST, Entry, info, pack, read, replayed, seen

ZSTD_FRAME = b"\x28\xb5\x2f\xfd\x00"  # a window's size follows
EMPTY_FRAME = (6, struct.pack("<IHH4xIQ", 24, 4, 16, 0, 1))  # a view of target 1


def lone_frame(stored, size):
    return pack([Entry(stored, size, REQUEST, type=6, request=1, views=1)])


def composed(*messages):
    """A file of (type, body) pairs, with each request as a raw block of zstd."""
    entries, start = [], ZSTD_FRAME + b"\x38"
    for number, (kind, body) in enumerate(messages, 1):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        if kind == 194:
            entries.append(Entry(body, len(body), EVENT))
            continue
        payload = struct.pack("<II", 1, len(body)) + body
        stored, start = start + (len(payload) << 3).to_bytes(3, "little") + payload, b""
        entries.append(Entry(stored, len(payload), REQUEST, kind, number, views=int(kind == 6)))
    return pack([*entries, Entry(kind=END)])


@pytest.fixture
def got(game):
    return seen(game, "join draw=3 leave")


def test_a_file_of_the_first_version_still_plays(kiln):
    """version-1.kiln is never made again. It is of `record-game join target=tone.operator=linear
    target=bloom.strength=0 draw blunder inset resize=32 draw leave`, whose last frame shows its texture."""
    path = OLD_RECORDING
    assert info(kiln, path).items() >= {"frames": 3, "refused": 3, "cut_short": False}.items()
    assert not info(kiln, path)["staged"]
    state, texels = 1, []
    for _ in range(4 * 256):
        state = (state * 1664525 + 1013904223) % 2**32
        texels.append(list((state >> 8).to_bytes(3, "little")))
    wanted = np.zeros((32, 32, 3))
    wanted[8:24, 8:24] = np.reshape(texels[-256:], (16, 16, 3))
    picture = np.frombuffer(replayed(kiln, f"{path} --frames last"), np.uint8).reshape(32, 32, 4)
    assert np.abs(picture[..., :3] - wanted).max() <= 2


def test_a_window_is_replayed_headless_and_unpaced_at_the_sizes_that_it_had(kiln):
    Path("window.kiln").write_bytes(composed(
        (16, {"handle": 1, "width": 8, "height": 6, "flags": ["window"]}),
        (19, {"handle": 1, "title": "Game"}), (5, {"handle": 1, "maxfps": 1}), *[EMPTY_FRAME] * 400,
        (194, {"type": "resize", "target": 1, "width": 20, "height": 10}), EMPTY_FRAME))
    kiln.given(DISPLAY=None, WAYLAND_DISPLAY=None)("replay window.kiln --frames 399-400 -o %d.png")
    assert (Image.open("399.png").size, Image.open("400.png").size) == ((8, 6), (20, 10))


@pytest.mark.parametrize("whose, reaches", [
    ({}, True), ({"target": "main"}, True), ({"target": "side"}, False),
    ({"client": "editor", "target": "main"}, False),
])
def test_tuning_reaches_only_the_replays_own_targets(kiln, whose, reaches):
    Path("tuned.kiln").write_bytes(composed((16, {"handle": 1, "width": 1, "height": 1, "label": "main"}),
                                            (20, {**whose, "settings": {"aa.samples": 99}}), EMPTY_FRAME))
    assert ("aa.samples" in kiln("replay tuned.kiln", 2 if reaches else 0).stderr) == reaches


def test_a_file_cut_anywhere_plays_to_its_last_whole_frame(kiln, got):
    entries = read("game.kiln")
    whole = pack(entries)
    ends = [len(pack(entries[:i + 1])) for i, entry in enumerate(entries) if entry.views]
    for cut in [ends[0] - 1, ends[0], ends[1] + 9, ends[2] - 1, len(whole) - 1]:
        Path("cut.kiln").write_bytes(whole[:cut])
        frames = sum(end <= cut for end in ends)
        assert info(kiln, "cut.kiln").items() >= {"frames": frames, "cut_short": True}.items()
        assert replayed(kiln, "cut.kiln", 0 if frames else 2) == got[:frames * FRAME_BYTES]
    Path("cut.kiln").write_bytes(whole[:ends[1]] + bytes(4096))
    assert replayed(kiln, "cut.kiln") == got[:2 * FRAME_BYTES]


def test_a_changed_bit_is_found_and_the_frames_before_it_can_be_had(kiln, got):
    entries = read("game.kiln")
    whole = pack(entries)
    for at in random.Random(1).sample(range(16, len(whole)), 12):
        harmed = bytearray(whole)
        harmed[at] ^= 1 << at % 8
        Path("harmed.kiln").write_bytes(harmed)
        start = max(size for size in (len(pack(entries[:i])) for i in range(len(entries))) if size <= at)
        kiln.refuses("replay harmed.kiln", "harmed.kiln: ", f"damaged at byte {start}:")
    harmed = bytearray(whole)
    harmed[-ENTRY_HEAD.size - 1] ^= 1
    Path("harmed.kiln").write_bytes(harmed)
    assert replayed(kiln, "harmed.kiln", 2) == got[:2 * FRAME_BYTES]


def test_what_a_later_release_adds_is_passed_over(kiln, got):
    entries = read("game.kiln")
    entries.insert(5, Entry(b"news", 4, kind=77))
    Path("later.kiln").write_bytes(pack(entries, version=9, more=b"12345678"))
    assert replayed(kiln, "later.kiln") == got


@pytest.mark.parametrize("content, words", [
    (b"", "it is empty"),
    (b"\x89PNG" * 9, "not a Kiln recording"),
    (pack([], version=3, least=3), "needs a newer Kiln"),
    (pack([], protocol=2), "needs a newer Kiln"),
    (pack([Entry(kind=END)]), "no whole frame"),
    (lone_frame(b"", 2**31), "the limit is"),
    # 4 GiB of zeros that claim to be 100 bytes, and a window of 128 MiB.
    (lone_frame(ZSTD_FRAME + b"\x38" + b"\x02\x00\x10\x00" * 2**15, 100), "not of the size"),
    (lone_frame(ZSTD_FRAME + b"\x88" + b"\x0a\x00\x00\x00", 1), "too much memory"),
    (lone_frame(ZSTD_FRAME + b"\x38\x40\x00\x00" + struct.pack("<II", 1, 9), 8), "add up"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_is_refused_by_name(kiln, content, words):
    Path("bad.kiln").write_bytes(content)
    kiln.refuses("replay bad.kiln", "bad.kiln: ", words)


def test_a_request_that_fails_only_now_fails_the_replay(kiln, got):
    entries = [replace(entry, type=99) if entry.type == 12 else entry for entry in read("game.kiln")]
    Path("later.kiln").write_bytes(pack(entries))
    kiln.refuses("replay later.kiln", "later.kiln: frame 0: ", "99")
