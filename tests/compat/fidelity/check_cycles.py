"""Too slow for `./run test`. Run it by name: `python3 -m pytest tests/compat/fidelity/check_cycles.py`."""
import fidelity


def test_best_is_nearer_to_cycles_than_any_raster_reference_in_10_of_15_scenes(build, corpus, tmp_path):
    kiln = [build / "bin" / "kiln", "--private"]
    scores = list(fidelity.cycles_scores(kiln, corpus, tmp_path, quality="best"))
    assert len(scores) == 15
    assert sum(s.kiln > s.best for s in scores) >= 10, scores
