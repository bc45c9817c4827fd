"""Text, held to the font's own tables and to Unicode's rules."""
import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from overlays import DEJAVU, TEXT, draw, font, inked, measure, strings, text
from wire import KilnError

pytestmark = pytest.mark.skipif(not DEJAVU.is_dir(), reason="fonts-dejavu-core is missing")

# From DejaVuSans.ttf, in units of which an em has 2048.
ASCENT, DESCENT, ADVANCE_OF_A, KERNING_OF_AA, KERNING_OF_AV = 1901, 483, 1401, 57, -131


@pytest.fixture
def target(client):
    return client.target(200, 80)


@pytest.fixture
def sans(client):
    return font(client)


@pytest.fixture
def ink(client, target, sans):
    def drawn(string, **fields):
        return draw(client, target, text(string, **dict(font=sans, size_px=20) | fields)).color
    return drawn


def without_table(data, tag):
    """Renamed in the directory, to a tag that sorts in the same place."""
    at = data.index(tag, 0, 1000)
    return data[:at + 3] + bytes([tag[3] + 1]) + data[at + 4:]


def test_a_measure_follows_the_fonts_metrics(client, sans):
    width = np.ceil((4 * ADVANCE_OF_A + 3 * KERNING_OF_AA) / 4)
    assert measure(client, "AAAA\nA", font=sans, size_px=512) == \
        dict(width=width, height=2 * (ASCENT + DESCENT) / 4, baseline=round(ASCENT / 4), lines=2)
    empty = measure(client, "", font=sans, size_px=512, line_spacing=1.5)
    assert empty["height"] == 1.5 * (ASCENT + DESCENT) / 4


def test_pairs_are_kerned_from_gpos(client):
    gpos_only = without_table((DEJAVU / "DejaVuSans.ttf").read_bytes(), b"kern")
    widths = [measure(client, "AV", font=font(client, data=data), size_px=512)["width"]
              for data in (gpos_only, without_table(gpos_only, b"GPOS"))]
    assert widths[0] - widths[1] == pytest.approx(KERNING_OF_AV / 4, abs=1)


@pytest.mark.parametrize("string", ["AVATAR office", "Жук é", "שלום abc (1)", "مرحبا بالعالم"])
def test_shapes_match_those_of_pillow(client, sans, string):
    picture = draw(client, client.target(800, 130), text(string, font=sans, size_px=100, color=(0, 0, 0, 1)),
                   background_color=(1, 1, 1)).color
    peer = Image.new("L", (800, 130))
    face = ImageFont.truetype(str(DEJAVU / "DejaVuSans.ttf"), 100, layout_engine=ImageFont.Layout.RAQM)
    ImageDraw.Draw(peer).text((0, round(ASCENT / 20.48)), string, 255, face, "ls")
    ours, theirs = picture[..., 0] < 128, np.asarray(peer) > 128
    assert (ours & theirs).sum() / (ours | theirs).sum() > 0.8


def test_mixed_directions_are_put_in_the_order_of_unicode(ink):
    as_seen = "\u202d{}\u202c".format
    assert (ink("ab אבג 12 דה cd") == ink(as_seen("ab הד 12 גבא cd"))).all()
    assert (ink("אב (cd)!") == ink(as_seen("!(cd) בא"))).all()
    assert inked(ink("אב", wrap_px=150))[2] > 145


def test_a_character_that_the_font_lacks_comes_from_the_system(client, ink):
    serif = font(client, "DejaVuSerif.ttf")
    missing = ink("\U0010fffd", font=serif)
    assert missing[..., :3].any()
    assert (ink("א", font=serif) != missing).any()


def test_emoji_keep_their_own_colours(ink):
    if not list(DEJAVU.parent.glob("*/NotoColorEmoji.ttf")):
        pytest.skip("fonts-noto-color-emoji is missing")
    picture = ink("\U0001f7e2", font=0, size_px=40, color=(1, 0, 0, 1))  # a green disc
    left, top, right, bottom = inked(picture)
    assert 36 < right - left < 50 and picture[(top + bottom) // 2, (left + right) // 2, :3].argmax() == 1


def test_the_systems_fonts_have_a_bold_and_a_monospace(client, ink):
    assert measure(client, "iiii", flags=["mono"]) == measure(client, "MMMM", flags=["mono"])
    assert measure(client, "iiii")["width"] < measure(client, "MMMM")["width"]
    assert ink("Kiln", font=0, flags="bold")[..., 0].sum() > 1.2 * ink("Kiln", font=0)[..., 0].sum()


@pytest.mark.parametrize("given, same", [
    ("one\r\ntwo\r\n", "one\ntwo\n"), ("\ufeffone", "one"), ("cafe\u0301", "caf\u00e9"), ("a\x07b", "ab"),
    (b"caf\xe9!", "caf\ufffd!"), ("a\tb", "a\u2060\tb"),
])
def test_text_as_people_save_it_looks_like_clean_text(ink, given, same):
    assert (ink(given) == ink(same)).all()


def test_tabs_line_up(client, sans):
    assert measure(client, "i\tx", font=sans) == measure(client, "Ww\tx", font=sans)


def test_lines_break_between_words_or_else_where_they_must(client, sans, ink):
    width = measure(client, "one two well-", font=sans, size_px=20)["width"]
    assert (ink("one two well-known   abracadabra", wrap_px=width, align="right")
            == ink("one two well-\nknown\nabracadabra", align="right")).all()
    assert measure(client, "A" * 25, font=sans, size_px=20,
                   wrap_px=10.5 * ADVANCE_OF_A * 20 / 2048)["lines"] == 3
    assert measure(client, "abc", font=sans, wrap_px=1)["lines"] == 3


def test_a_block_is_placed_by_its_measure_and_looks_the_same_anywhere(client, sans, ink):
    size = measure(client, "Kiln\nHUD", font=sans, size_px=20)
    width, height = int(size["width"]) + 6, int(size["height"]) + 6
    fields = dict(padding_px=3, backdrop=(0, 0, 1, 1))
    corner = ink("Kiln\nHUD", anchor=(1, 1), pivot=(1, 1), x=-5.3, y=-4, **fields)
    assert inked(corner) == (195 - width, 76 - height, 195, 76)
    assert (corner[76 - height:76, 195 - width:195] == ink("Kiln\nHUD", **fields)[:height, :width]).all()


def test_lines_can_be_centred(ink):
    left, _, right, _ = inked(ink("OHO", wrap_px=200, align="center"))
    assert left + right == pytest.approx(200, abs=2)


def test_a_clip_cuts_through_glyphs_and_moves_nothing(ink):
    expected = ink("Clipped")[..., :3].copy()
    expected[:8] = expected[15:] = expected[:, :9] = expected[:, 50:] = 0
    assert (ink("Clipped", clip=(9, 8, 41, 7))[..., :3] == expected).all()


def test_an_outline_covers_all_within_its_reach_and_no_more(ink):
    fields = dict(x=20, y=20, size_px=24, outline_color=(1, 1, 1, 1))
    inside = np.argwhere(ink("ae8.", **fields)[..., 0] > 100)
    distance = np.linalg.norm(np.indices((80, 200)).T[:, :, None] - inside, axis=3).min(axis=2).T
    outlined = ink("ae8.", outline_px=8, **fields)[..., 0]
    assert (outlined[distance < 7] == 255).all() and not outlined[distance > 10].any()


def test_two_thousand_glyphs_are_one_draw(client, sans):
    lines = [f"{n:02}" + "abcdefgh" * 6 for n in range(40)]
    result = draw(client, client.target(300, 400), strings(*lines),
                  TEXT.pack([TEXT(y=10 * n, size_px=8, font=sans) for n in range(40)]))
    assert (result.timings.draws, result.timings.triangles) == (1, 4000)


def test_pixels_do_not_depend_on_what_was_drawn_before(daemon, ink):
    before = ink("The same, 0123", outline_px=1)
    with daemon.connect() as other:
        face, speck = font(other, "DejaVuSerif.ttf"), other.target(8, 8)

        def giants(sizes):
            return [text("W", font=face, size_px=size) for size in sizes]
        with pytest.raises(KilnError, match="glyphs do not fit"):
            draw(other, speck, *giants(np.arange(450, 512, 0.25)))
        assert (ink("The same, 0123", outline_px=1) == before).all()
        for start in (440, 460, 480):  # together they overflow the atlas again
            draw(other, speck, *giants(np.arange(start, start + 20, 0.5)))
        measure(other, "\n".join(f"{n} forgets the shapes" for n in range(20000)))
    assert (ink("The same, 0123", outline_px=1) == before).all()


def test_a_new_font_is_not_mistaken_for_one_that_has_gone(client, sans, ink):
    first = ink("Kiln")
    client.destroy(sans)
    assert (ink("Kiln", font=font(client, "DejaVuSerif.ttf")) != first).any()
    with pytest.raises(KilnError, match="text 0: font is .* its font was destroyed"):
        ink("Kiln")


def test_bad_fonts_and_texts_are_refused_by_name(client, target):
    png = io.BytesIO()
    Image.new("L", (1, 1)).save(png, "png")
    whole = (DEJAVU / "DejaVuSans.ttf").read_bytes()
    for fields, words in [(dict(data=png.getvalue(), label="hud"),
                           'font "hud": .* not a TrueType or OpenType'),
                          (dict(data=b""), "not a TrueType"), (dict(data=whole[:2000]), "damaged or cut off"),
                          (dict(index=1), "index is 1; use 0 to 0")]:
        with pytest.raises(KilnError, match=words):
            font(client, **fields)
    for records, words in [(TEXT.pack(TEXT()), "text 0: it has no string"),
                           (text("abc") + TEXT.pack(TEXT()), "text 1: it has no string"),
                           (text("a", size_px=600), "size_px is 600; use 1 to 512"),
                           (text("a" * (1 << 19)), "the limit is 524288")]:
        with pytest.raises(KilnError, match=words):
            draw(client, target, records)


def test_damaged_fonts_and_random_strings_do_no_harm(client, target):
    rng = np.random.default_rng(7)
    whole = np.fromfile(DEJAVU / "DejaVuSansMono.ttf", np.uint8)
    for _ in range(12):
        damaged = whole.copy()
        damaged[rng.integers(400, len(whole), 3000)] = rng.integers(0, 256, 3000)
        codes = rng.choice([*range(1, 0x80), *range(0x300, 0x310), *range(0x5d0, 0x650),
                            *range(0x200b, 0x2070)], 60)
        try:
            face = font(client, data=damaged.tobytes())
        except KilnError:
            face = 0
        draw(client, target, text("".join(map(chr, codes)), font=face, wrap_px=90, outline_px=1))


def test_with_no_system_fonts_a_clients_own_still_draws(start_daemon, monkeypatch, tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig><cachedir>%s</cachedir></fontconfig>" % tmp_path)
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    with start_daemon().connect() as client:
        with pytest.raises(KilnError, match="no fonts; install some"):
            measure(client, "a")
        assert measure(client, "a\u6f22", font=font(client))["width"] > 0
