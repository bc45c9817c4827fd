"""Models in a game's archives, through the command line, the player example and the real daemon."""
from pathlib import Path

import numpy as np
import quake_files as quake
from cli_programs import Program, picture

RIGHT = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
PAINTS = {"lower": [255, 0, 0], "upper": [0, 255, 0], "head": [0, 0, 255], "gun": [255, 0, 255]}


def piece(name, frames=1, **tags):
    """An upright square, 6 units wide, about the origin."""
    corners = [[0, -3, -3], [0, -3, 3], [0, 3, 3], [0, 3, -3]]
    square = quake.surface([corners] * frames, shaders=["gfx/" + name], triangles=[(0, 1, 2), (0, 2, 3)])
    return quake.md3(square, frames=frames, tags=tags)


def save_game():
    still = np.eye(3)
    models = {
        "players/kim/lower.md3": piece("lower", 36, tag_torso=[([0, 0, f], RIGHT) for f in range(36)]),
        "players/kim/upper.md3": piece("upper", 26, tag_head=[([0, 0, f], still) for f in range(26)],
                                       tag_weapon=[([0, -f, 0], still) for f in range(26)]),
        "players/kim/head.md3": piece("head"), "players/kim/animation.cfg": quake.animation_cfg(),
        "weapons2/gun/gun.md3": piece("gun")}
    Path("game").mkdir()
    Path("game/pak0.pk3").write_bytes(quake.pk3({"models/" + name: data for name, data in models.items()}))
    Path("game/pak1.pak").write_bytes(quake.pak({f"gfx/{n}.png": quake.swatch(c) for n, c in PAINTS.items()}))


def painted(image, name):
    return ((image[..., :3] > 110) == (np.array(PAINTS[name]) > 0)).all(-1)


def test_the_example_puts_each_piece_on_its_moving_tag(build, kiln):
    save_game()
    example = Program(build / "examples" / "quake_player", **kiln.variables)
    example("game kim gun player.png")
    image = picture("player.png")

    # Both clips have ended: the legs at their frame 17, and the torso, turned to its right, at frame 15.
    places = {"lower": [0, 0, 0], "upper": [0, 0, 17], "head": [0, 0, 32], "gun": [-15, 0, 17]}
    eye, target = np.array([-80, 8, 60]), np.array([0, 8, 0])
    ahead = (target - eye) / np.linalg.norm(target - eye)
    axes = np.array([np.cross(ahead, [0, 1, 0]), [0, -1, 0], ahead])
    for name, place in places.items():
        x, y, depth = axes @ (quake.turned(place) - eye)
        expected = 199.5 + 200 / np.tan(np.radians(22.5)) * np.array([y, x]) / depth
        assert np.abs(np.argwhere(painted(image, name)).mean(0) - expected).max() < 1.5, name
    example.refuses("game nobody gun player.png", "models/players/nobody/lower.md3", code=1)


def test_render_takes_a_path_into_an_archive_or_a_mount(kiln):
    save_game()
    for model in "game/pak0.pk3/models/players/kim/head.md3", "models/players/kim/head.md3 --mount game":
        assert kiln(f"render {model} -o head.png --size 16x16").stderr == ""
        assert painted(picture("head.png"), "head")[8, 8]


def test_a_broken_file_gives_exit_code_2_with_its_name_and_the_cause(kiln):
    Path("cut.mdl").write_bytes(quake.rich_mdl()[:-1])
    Path("a.pk3").write_bytes(quake.pk3({"far.md3": quake.md3(quake.surface(vertices_at=1 << 30))}))
    kiln.refuses("render cut.mdl -o a.png", "cut.mdl", "cut off", "the vertices of a frame")
    kiln.refuses("info a.pk3/far.md3", "a.pk3/far.md3", "the offset of the vertices is 1073741824")
