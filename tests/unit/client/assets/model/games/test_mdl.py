"""Quake's MDL models."""
import numpy as np
import pytest
from model_io import close, drawn, front_areas
from quake_files import FACE, PALETTE, mdl, mdl_frame, name_cause, rich_mdl, turned


@pytest.fixture
def read(load):
    load.save("gfx/palette.lmp", PALETTE.tobytes())
    return lambda content, *options: load(content, *options, name="progs/a.mdl")


def colors(texture):
    return texture["pixels"].reshape(-1, 4)[:, :3].tolist()


def at_height(name, height):
    return mdl_frame(name, np.add(FACE, [0, 0, height]))


def test_vertices_are_scaled_and_moved_and_face_the_front(read):
    corners = np.array([[255, 0, 0], [255, 0, 9], [255, 7, 0]])
    mesh = read(mdl([mdl_frame("a", corners)], scale=(0.5, 2, 3), origin=(-1, -2, -3))).mesh
    close(mesh["positions"], turned(corners * (0.5, 2, 3) + (-1, -2, -3)))
    close(front_areas(drawn(mesh)), [[0, 0, 14 * 27 / 2]])
    close(mesh["normals"], [[0, 0, 1]] * 3)
    close(mesh["uv0"], [[0.125, 0.25], [0.375, 0.25], [0.125, 0.75]])


def test_a_back_face_takes_its_seam_from_the_right_half_of_the_skin(read):
    upload = read(mdl(texels=[(32, 0, 0), (0, 3, 0), (32, 1, 1)], triangles=[(1, 0, 1, 2), (0, 0, 1, 2)]))
    front, back = np.sort(drawn(upload.mesh, "uv0")[:, 0].reshape(2, 3) * 4 - 0.5)
    assert (front.tolist(), back.tolist(), upload.info["vertices"]) == ([0, 1, 3], [2, 3, 3], 5)


def test_shading_is_smooth_where_an_exporter_split_a_vertex(read):
    roof = FACE + [[0, 0, 0], [1, 0, 0], [0, 0, 1]]
    triangles = [(1, 0, 1, 2), (1, 3, 4, 5)]
    mesh = read(mdl([mdl_frame("a", roof)], texels=[(0, 0, 0)] * 6, triangles=triangles)).mesh
    ridge = [0.5 ** 0.5, 0.5 ** 0.5, 0]
    close(mesh["normals"], turned([ridge, ridge, [1, 0, 0], ridge, [0, 1, 0], ridge]))


def test_the_variant_is_a_skins_number(read):
    model = mdl(skins=[range(8), range(100, 108)])
    assert colors(read(model).texture) == PALETTE[:8].tolist()
    assert colors(read(model, "-v1").texture) == PALETTE[100:108].tolist()
    for variant in "2", "red":
        assert f'no skin "{variant}": its 2 are numbered from 0' in read(model, "-v" + variant).message


def test_the_last_32_colours_shine_and_are_not_lit(read):
    skin, black = [0, 1, 2, 223, 224, 225, 254, 255], [[0, 0, 0]] * 4
    material = read(mdl(skins=[skin])).material
    assert colors(material["base_color_map"]["texture"]) == PALETTE[skin[:4]].tolist() + black
    assert colors(material["emissive_map"]["texture"]) == black + PALETTE[skin[4:]].tolist()
    assert material["emissive"] == [1, 1, 1]

    holed = read(mdl(skins=[[0] * 7 + [255]], flags=1 << 14))
    assert holed.material["alpha_mode"] == "mask"
    assert holed.texture["pixels"][..., 3].ravel().tolist() == [255] * 7 + [0]


def test_a_skin_group_is_pages_that_end_at_its_times(read):
    upload = read(mdl(skins=[{0.25: [5] * 8, 1: [230] * 8}]))
    pages = upload.material["pages"]
    assert [page["duration_s"] for page in pages] == [0.25, 0.75]
    shown = [[colors(upload.made[page[layer]])[0] for layer in ("base_color", "emissive")] for page in pages]
    assert shown == [[PALETTE[5].tolist(), [0, 0, 0]], [[0, 0, 0], PALETTE[230].tolist()]]


def test_frames_with_one_stem_are_a_clip_at_10_a_second_and_so_is_a_group(read):
    names = ["run1", "run2", "run10", "pain_1", "death1", "death2", "run1"]
    model = mdl([*(at_height(name, i) for i, name in enumerate(names)),
                 {0.5: at_height("flame1", 10), 0.75: at_height("smoke", 20)}])
    clips = read(model).model["clips"]
    assert [clip["name"] for clip in clips] == ["run", "pain", "death", "run_2", "flame"]
    close([clip["duration_s"] for clip in clips], [0.3, 0.1, 0.1, 0.1, 0.75])
    moments = [(1, 0.15, 1.5), (1, 0.25, 1), (1, 0.4, 1), (2, 0, 3), (3, 9, 5), (5, 0.25, 15), (5, 0.625, 15)]
    for clip, time_s, height in moments:
        close(read(model, f"-c{clip}", f"-t{time_s}").info["min"][1], height)


def test_without_a_palette_it_is_grey_and_says_why(load):
    upload = load(mdl(), name="a.mdl")
    assert "gfx/palette.lmp was not found" in upload.warnings[0]
    assert colors(upload.texture) == [[17 * i] * 3 for i in range(8)]
    load.save("palette.lmp", bytes(767))
    load.refuses(mdl(), "palette.lmp is cut off", name="a.mdl")


HUGE = 2 ** 31 - 1


@pytest.mark.parametrize("content, cause", [
    (b"RAPO" + mdl()[4:], "IDPO"), (mdl(skin_count=HUGE), "the skins"), (mdl(width=9999), "the skins"),
    (mdl(height=-1), "4 by -1"), (mdl(vertex_count=HUGE), "the texture coordinates"),
    (mdl(triangle_count=-2), "the triangles"), (mdl(frame_count=HUGE), "the frames"),
    (mdl([{}]), "0 members"), (mdl(triangles=[(1, 0, 1, 3)]), "vertex 3"),
    (mdl(scale=[np.nan] * 3), "finite")], ids=name_cause)
def test_a_broken_file_is_refused_with_the_cause(load, content, cause):
    load.refuses(content, cause, name="a.mdl")


def test_another_games_mdl_is_named(load):
    load.refuses(b"IDST" + bytes(300), "Half-Life", name="a.mdl", code="unsupported")


def test_a_file_cut_off_anywhere_is_refused(load):
    whole = rich_mdl()
    load.refuses_cuts(whole, "a.mdl", range(1, len(whole), 3))


def test_real_files_find_their_palette_and_have_their_groups(load, corpus):
    paths = [corpus / f"classic/quake/progs/{name}.mdl" for name in ("dog", "wizard", "flame")]
    dog, wizard, flame = load.many(paths)
    assert dog.warnings == wizard.warnings == flame.warnings == []
    close(sum(clip["duration_s"] for clip in dog.model["clips"]), 86 / 10)
    assert len(wizard.material["pages"]) > 1 and len(flame.model["clips"]) == 1
    assert "emissive_map" in flame.material
