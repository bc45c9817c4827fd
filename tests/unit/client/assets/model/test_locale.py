"""A host program may call setlocale. Turkish has a decimal comma, and its I is not the capital of i."""
import os
import subprocess
import sys
from pathlib import Path

import pytest
import quake_files as quake
import skeletal_files as skeletal
import test_damage as damage
import test_other_formats as other
from checkout import ROOT
from model_io import png

HERO = skeletal.Character(parents=(-1, 0, 0), influences=2, vertices=6, frames=2)
SCRIPT = "BRICK { { MAP a.png\nRGBGEN CONST ( 1 0.5 0.25 )\nTCMOD SCALE 1.5 2.5 } }"


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    if not Path("/usr/share/i18n/locales/tr_TR").exists():
        pytest.skip("the package locales is missing")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", folder / "tr_TR.UTF-8"], check=True)
    return os.environ | dict(LOCPATH=str(folder), LC_ALL="tr_TR.UTF-8")


def test_every_format_is_read_the_same(load, turkish):
    beside = {"A.PNG": png([[1, 2]]), "PAINT.MTL": damage.MTL, "scripts/a.shader": SCRIPT,
              "hero/IDLE.MD5ANIM": skeletal.md5anim(HERO), "b_default.skin": "body,brick"}
    models = {"a.gltf": damage.rich_gltf(load).gltf(), "a.obj": other.OBJ, "a.stl": other.TEXT_STL,
              "a.ply": damage.SAMPLES["ascii.ply"], "a.dae": other.COLLADA, "a.fbx": other.FBX,
              "a.md3": quake.wearing("brick"), "b.md3": quake.rich_md3(),
              "hero/a.md5mesh": skeletal.md5mesh(HERO), "A.IQM": skeletal.iqm(HERO)}
    paths = [load.save(name, content) for name, content in (beside | models).items()][len(beside):]
    command = [load.tools / "asset-tool", "-M", load.folder, *paths]
    plain, local = [subprocess.check_output(command, env=env) for env in (None, turkish)]
    assert plain.count(b'"code":"ok"') == len(paths) and plain == local


def test_numbers_reach_the_daemon_and_come_back(build, turkish, tmp_path):
    program = """if True:
        import locale, kiln
        locale.setlocale(locale.LC_ALL, "")
        assert locale.str(0.5) == "0,5" and kiln.is_model_path("A.IQM")
        with kiln.connect(flags="private", daemon_args=["--set=tone.key=0.25"], record="a.kiln") as client:
            target = client.target(4, 4)
            client.material(roughness=0.5)
            target.set({"tone.exposure_ev": 1.5})
            assert [target.settings()[name] for name in ("tone.key", "tone.exposure_ev")] == [0.25, 1.5]
        kiln.Image([[[0.25, 0.5, 2.0]]]).save("a.pfm")
        assert open("a.pfm", "rb").read().startswith(b"PF\\n1 1\\n-1")"""
    package = ROOT / "client/python"
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True,
                   env=turkish | dict(KILN_BUILD=str(build), PYTHONPATH=str(package)))
