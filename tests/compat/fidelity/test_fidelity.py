import csv

import numpy as np
import pytest

import fidelity

AS_CLOSE_AS_THE_MEDIAN = {
    "AttenuationTest", "Box", "ClearCoatTest", "DamagedHelmet", "EmissiveStrengthTest", "Fox",
    "IridescenceSuzanne", "MetalRoughSpheresNoTextures", "NegativeScaleTest", "NormalTangentTest",
    "SheenChair", "SpecularTest", "Suzanne", "TextureEncodingTest", "TransmissionTest"}
AS_CLOSE_AS_THE_WORST = {"LightsPunctualLamp", "TextureTransformTest", "VertexColorTest"}


def test_the_measure_agrees_with_the_figures_that_come_with_the_references(corpus):
    with open(corpus / "fidelity" / "peers.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[:6]
    assert rows
    for row in rows:
        folder = corpus / "fidelity" / "references" / row["scenario"]
        a, b = (fidelity.load(folder / f"{row[side]}.png") for side in ("renderer_a", "renderer_b"))
        assert fidelity.covered_psnr(a, b) == pytest.approx(float(row["covered_psnr_db"]), abs=0.06)


def test_kiln_is_as_close_to_the_references_as_they_are_to_each_other(build, corpus, tmp_path):
    scores = list(fidelity.scores([build / "bin" / "kiln", "--private"], corpus, tmp_path))
    assert AS_CLOSE_AS_THE_MEDIAN - {s.name for s in scores if s.kiln >= s.median} == set(), scores
    assert AS_CLOSE_AS_THE_WORST - {s.name for s in scores if s.kiln >= s.worst} == set(), scores


def test_srgb_is_encoded_again_with_a_power_of_2_2():
    """sRGB's 10 and 188 are 0.003035 and 0.5029 in linear light."""
    pixel = np.array([[[10.0, 188, 255, 128]]])
    expected = [255 * 0.003035 ** (1 / 2.2), 255 * 0.5029 ** (1 / 2.2), 255, 128]
    assert fidelity.with_power_2_2(pixel, "srgb").ravel() == pytest.approx(expected, abs=0.01)
    assert (fidelity.with_power_2_2(pixel, "gamma-2.2") == pixel).all()
