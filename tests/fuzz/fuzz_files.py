"""The readers of images, suites, settings and keys under libFuzzer: see fuzzing.py."""
import json
import re
import struct

import image_files
import numpy as np
import pytest
import texture_files
from checkout import ROOT, output_of
from fuzzing import fuzz
from image_peers import npy, pil_bytes
from image_tool import RGB32F, SRGBA8, ImageTool, noise
from texture_files import dds, ktx2, random_etc1s, scrambled, uastc

PIXELS, LIGHT = noise((5, 9), SRGBA8), noise((3, 9), RGB32F)
XYZ = struct.pack("<8f", 1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3)


# Each format that we parse ourselves, wholly or in part. `written` gives Kiln's own file with that extension.
IMAGES = {
    "radiance": lambda written: [written("hdr"), image_files.radiance(
        "+X 2 -Y 3", [9, 9, 9, 128, 1, 1, 1, 2] * 2, ("#?RGBE", "EXPOSURE=2.5", "FORMAT=32-bit_rle_xyze"),
        "\r\n")],
    "netpbm": lambda written: [written("pfm"), b"Pf\n2 1\n1.0\n" + bytes(8),
                               b"P5 # grey\n2 2 65535\n" + bytes(8),
                               pil_bytes(PIXELS, "PPM", "RGB")],
    "npy": lambda _: [npy(PIXELS), npy(LIGHT), npy(LIGHT[..., 0].T.astype(">f8")), npy(LIGHT.astype("f2")),
                      npy(PIXELS[..., 0].astype("i4"))],
    "png": lambda _: [*(pil_bytes(PIXELS, "PNG", mode) for mode in ("RGBA", "RGB", "P", "LA")),
                      image_files.png(2, 5, 8, 2, [bytes(range(6))] * 5, filters=range(5)),
                      image_files.png(2, 1, 16, 0, [bytes(4)]), image_files.interlaced_png(PIXELS)],
    "ktx2": lambda _: [
        random_etc1s(1)[0], random_etc1s(2, channels=(3, 4))[0],
        uastc(31, 30, scrambled(1024), keys={"KTXorientation": "lu", "KTXswizzle": "ra01"}),
        *(uastc(4, 4, scrambled(16), scheme=scheme) for scheme in (2, 3)),
        *(ktx2(7, 6, scrambled(64), model, [(0, 64, 1)]) for model in range(texture_files.BC1, 135)),
        ktx2(9, 5, PIXELS.tobytes(), flags=1),
        ktx2(2, 2, scrambled(32), samples=[(0, 11, 0x80), (11, 16, 0x81), (32, 32, 0x8f)], transfer=1)],
    "dds": lambda written: [
        written("dds", PIXELS), dds(3, 2, scrambled(12), flags=0x80000, bits=16, masks=(255, 0xff00, 0, 0)),
        *(dds(7, 6, scrambled(672), code, alpha_mode=2)
          for code in (b"DXT1", b"DXT2", b"RXGB", b"BC4S", b"ATI2", b"t", 2, 10, 26, 67, 86, 98))],
    "tiff": lambda _: [
        *(pil_bytes(PIXELS, "TIFF", mode, tiffinfo={274: 6}) for mode in "RGBA LA P 1 CMYK F".split()),
        *(pil_bytes(PIXELS, "TIFF", "RGB", compression=name) for name in ("tiff_lzw", "packbits")),
        image_files.tiled_tiff(PIXELS)],
    "exr": lambda written: [written("exr"), *(
        image_files.exr(dict.fromkeys(names.split(), np.ones((2, 2))), (2, 2), display=(0, 0, 2, 4),
                        extra=[("chromaticities", "chromaticities", XYZ)])
        for names in ("Y A", "a.X a.Y a.Z v.beauty.R v.beauty.A b.red", "Z"))],
}


@pytest.mark.parametrize("target", IMAGES)
def test_any_image_is_read_or_refused_without_harm(build, tmp_path, target):
    def written(extension, pixels=LIGHT):
        return ImageTool(build).write(tmp_path / f"seed.{extension}", pixels).read_bytes()

    seeds = IMAGES[target](written)
    runs = 300 if target == "exr" else 5000  # OpenEXR fills whatever size a damaged attribute claims
    fuzz(build, "image", tmp_path, seeds, runs, KILN_UNPACKED_MIB="1", KILN_FUZZ_FIRST_BYTE=str(seeds[0][0]))


def test_any_suite_is_read_or_refused_without_harm(build, tmp_path):
    for name in ("props/a.glb", "props/in/b.OBJ", "fox.glb", "level1.kiln",
                 "suite-baselines/gone/baseline.json"):
        (tmp_path / "here" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "here" / name).touch()
    manual = (ROOT / "docs/suites.md").read_text()
    rest = dict(files=["props", "*.glb"], exclude="in/*", allow_warnings=["x"], allow_empty=True,
                background=[0, 1, 0],
                env_ev=1, env_rotation=9, scene=0, variant="v", mounts=["props"], animations="fox.glb",
                time=1,
                cameras=["top", dict(name="c", position=[1, 2, 3], mask="m.png")])
    seeds = [*re.findall("```json\n(.*?)```", manual, re.S), json.dumps(dict(baselines="b", cases=[rest]))]
    fuzz(build, "suite", tmp_path, seeds, 3000, cwd=tmp_path / "here")


def test_any_settings_file_is_read_or_refused_without_harm(build, tmp_path):
    table = output_of(build / "bin/kilnd", "--settings")
    lines = [f"{name} = {value}\n"
             for name, value in re.findall(r"^\| `(.*?)` \| \w+ \| (.*?) \|", table, re.M)]
    lines += ["0" * 40 + " laptop\n", "secret " + "a1" * 20]
    fuzz(build, "settings", tmp_path, [*lines, '\ufeff# mine\r\nSMP\u00a0= "0" # one thread\r\n\r\n'], 2000)
