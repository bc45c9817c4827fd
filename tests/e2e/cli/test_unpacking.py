"""A small file that unpacks to a great deal is refused before that memory is taken."""
import io
import os
import subprocess
import zipfile

import pytest
from PIL import Image

ZEROS = bytes(3 << 20)


def picture(format, **options):
    Image.new("RGB", (1024, 768)).save(out := io.BytesIO(), format, **options)
    return out.getvalue()


def archive():
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("a.md3", ZEROS)
    return out.getvalue()


def gltf(**members):
    return b'{"asset": {"version": "2.0"}, ' + ", ".join(f'"{k}": {v}'
                                                         for k, v in members.items()).encode() + b"}"


def blank_accessor():
    return gltf(accessors='[{"componentType": 5126, "type": "VEC3", "count": 300000}]', nodes='[{"mesh": 0}]',
                meshes='[{"primitives": [{"attributes": {"POSITION": 0}}]}]', scenes='[{"nodes": [0]}]')


FILES = {
    "a.png": lambda: picture("png"),
    "a.jpg": lambda: picture("jpeg"),
    "a.webp": lambda: picture("webp"),
    "a.tga": lambda: picture("tga", compression="tga_rle"),
    "a.pk3/a.md3": archive,
    "accessor.gltf": blank_accessor,
    "tree.gltf": lambda: gltf(extras="[" + "{}," * 20000 + "{}]"),
}


def read(build, path, mib):
    command = ["info", path] if path.suffix in (".md3", ".gltf") else ["compare", path, path]
    done = subprocess.run([build / "bin/kiln", *command], capture_output=True, text=True,
                          env={**os.environ, "KILN_UNPACKED_MIB": mib})
    return done.returncode, done.stderr


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_unpacks_past_the_limit_is_refused_by_name(build, tmp_path, name):
    content = FILES[name]()
    assert len(content) < 1 << 20
    (tmp_path / name.split("/")[0]).write_bytes(content)
    code, message = read(build, tmp_path / name, "2")
    assert code == 2 and name in message and "KILN_UNPACKED_MIB is 2" in message


def test_a_limit_that_is_not_a_number_is_named(build, tmp_path):
    (tmp_path / "a.png").write_bytes(picture("png"))
    assert 'KILN_UNPACKED_MIB is "2G"' in read(build, tmp_path / "a.png", "2G")[1]


@pytest.mark.parametrize("name, content", [
    ("deep.gltf", gltf(extras="[" * 100000 + "]" * 100000)),
    ("deep.dae", b'<COLLADA version="1.4.1"><library_visual_scenes><visual_scene id="s">' + b"<node>" * 100000
     + b"</node>" * 100000 + b"</visual_scene></library_visual_scenes></COLLADA>")], ids=["gltf", "dae"])
def test_endless_nesting_is_refused_and_overflows_no_stack(build, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    done = subprocess.run([build / "bin/kiln", "info", tmp_path / name], capture_output=True, text=True)
    assert done.returncode == 2 and name in done.stderr
