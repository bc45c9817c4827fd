"""Release 0.2 made the baselines beside this, with `pytest --kiln-update`."""
import kiln


def test_flag(kiln_baseline):
    kiln_baseline(kiln.render("flag.gltf", size=(24, 24), outputs="color depth", ids_by="node",
                              environment=None, settings={"aa.samples": 1}))
