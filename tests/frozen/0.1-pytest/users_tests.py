"""Release 0.1 made the baselines beside this, with `pytest --kiln-update`."""
import kiln


def test_tile(kiln_baseline):
    shot = kiln.render("tile.gltf", size=(24, 24), outputs="color hdr depth ids normals", environment=None)
    kiln_baseline(shot)
    kiln_baseline({"é: half": shot.color[:12]}, name="crop")
