"""The file format, written from docs/recording.md, and ways to see what a recording plays."""
import ctypes
import json
import shutil
import struct
from dataclasses import astuple, dataclass
from pathlib import Path

from PIL import Image

ABOUT, REQUEST, REFUSED, DROPPED, END, EVENT, SETTINGS = range(1, 8)
FILE_HEAD, ENTRY_HEAD = struct.Struct("<8s4H"), struct.Struct("<IIIIHHIIIQQQ")
FRAME_BYTES = 32 * 24 * 4  # of the game's picture

xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
xxh3.argtypes, xxh3.restype = (ctypes.c_char_p, ctypes.c_size_t), ctypes.c_uint64


def check(data):
    return xxh3(data, len(data)) & 0xffffffff


@dataclass
class Entry:
    payload: bytes = b""
    size: int = 0
    kind: int = 0
    type: int = 0
    request: int = 0
    views: int = 0
    reserved: int = 0
    at_us: int = 0
    own_us: int = 0
    work_us: int = 0

    def pack(self, more=b""):
        head = ENTRY_HEAD.pack(0, check(self.payload), len(self.payload), *astuple(self)[1:])[4:] + more
        return struct.pack("<I", check(head)) + head + self.payload


def read(path):
    data, at, entries = Path(path).read_bytes(), FILE_HEAD.size, []
    while at < len(data):
        _, _, stored, *fields = ENTRY_HEAD.unpack_from(data, at)
        at += ENTRY_HEAD.size + stored
        entries.append(Entry(data[at - stored:at], *fields))
    assert pack(entries, *FILE_HEAD.unpack_from(data)[1:4]) == data
    return entries


def pack(entries, version=2, least=1, protocol=1, more=b""):
    head = FILE_HEAD.pack(b"KILNREC\n", version, least, protocol, ENTRY_HEAD.size + len(more))
    return head + b"".join(entry.pack(more) for entry in entries)


def unpacked(path):
    """All that a file holds, with its requests uncompressed."""
    entries, zstd = read(path), ctypes.CDLL("libzstd.so.1")
    requests = [entry for entry in entries if entry.kind == REQUEST]
    stream = b"".join(entry.payload for entry in requests) + b"\x01\0\0"  # a last block, which is empty
    out = ctypes.create_string_buffer(sum(entry.size for entry in requests))
    sizes = ctypes.c_size_t(len(out)), ctypes.c_size_t(len(stream))
    assert zstd.ZSTD_decompress(out, sizes[0], stream, sizes[1]) == len(out)
    return out.raw + b"".join(entry.payload for entry in entries if entry.kind != REQUEST)


def seen(game, script, code=0):
    """The pixels that the game got."""
    return game(script, code, text=False, errors=None).stdout


def replayed(kiln, line="game.kiln", code=0):
    """The pixels that `kiln replay` writes."""
    shutil.rmtree("replayed", ignore_errors=True)
    kiln(f"replay {line} -o replayed/", code)
    return b"".join(Image.open(path).convert("RGBA").tobytes() for path in sorted(Path("replayed").glob("*")))


def info(kiln, path="game.kiln"):
    return json.loads(kiln(f"replay {path} --info --json").stdout)
