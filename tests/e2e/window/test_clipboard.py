"""Text goes between a client and the other programs on its display, and none of them can hold the daemon."""
import pytest

from clipboard import Neighbour
from kilnd import eventually
from windowing import fill, open_window
from wire import KilnError

import kiln

TEXT = "1,200 °C\r\n\tЖар \U0001f525"
LIMIT = 8 << 20


@pytest.fixture
def neighbour(screen):
    with Neighbour(screen) as other:
        yield other


@pytest.fixture
def window(client):
    return open_window(client, "clipboard")


def test_what_a_client_copies_can_be_pasted_by_anyone(client, window, neighbour):
    assert client.call("clipboard_get") == {"text": ""}
    for text in TEXT, "", "x" * LIMIT:
        client.call("clipboard_set", text=text)
        assert neighbour.paste() == client.call("clipboard_get")["text"] == text
    with pytest.raises(KilnError, match=f"{LIMIT + 1} bytes; the limit is {LIMIT}"):
        client.call("clipboard_set", text="y" * (LIMIT + 1))
    assert neighbour.paste()[0] == "x"


@pytest.mark.parametrize("answer, text", [
    (lambda owner: owner.give(TEXT.encode()), TEXT),
    (lambda owner: owner.give("déjà".encode("latin-1"), "STRING"), "déjà"),
    (lambda owner: owner.give_in_pieces([bytes([byte]) for byte in TEXT.encode()]), TEXT),
    (lambda owner: owner.give(b"bad \xff"), "bad ?"),
    (lambda owner: [owner.notify(owner.asked(), has_data=False) for _ in range(2)], ""),
], ids=["utf-8", "latin-1", "in pieces", "not utf-8", "no text"])
def test_another_programs_text_is_pasted(client, window, neighbour, answer, text):
    neighbour.own()
    request = client.post("clipboard_get", {})
    answer(neighbour)
    assert client.wait(request) == {"text": text}


def test_too_much_text_is_refused(client, window, neighbour):
    neighbour.own()
    request = client.post("clipboard_get", {})
    neighbour.give_in_pieces([b"x" * (LIMIT // 64)] * 65)
    with pytest.raises(KilnError, match=f"limit, {LIMIT}"):
        client.wait(request)


def test_others_are_served_while_the_owner_thinks(daemon, client, window, neighbour):
    neighbour.own()
    request = client.post("clipboard_get", {})
    asked = neighbour.asked()
    with daemon.connect() as other:
        other.sync()
    asked.requestor.change_property(asked.property, asked.target, 8, b"late")
    neighbour.notify(asked)
    assert client.wait(request) == {"text": "late"}


def test_an_owner_that_never_answers_costs_only_that_request(daemon, client, window, neighbour):
    neighbour.own()
    with daemon.connect() as leaver:
        open_window(leaver, "leaver")
        leaver.post("clipboard_get", {})
        neighbour.asked()
    with pytest.raises(KilnError, match="owns the clipboard") as refusal:
        client.call("clipboard_get")
    assert refusal.value.code == "busy"
    assert tuple(fill(client, window, (255, 0, 0), "color").color[0, 0]) == (255, 0, 0, 255)


def test_a_clipboard_manager_that_never_answers_does_not_hold_the_last_window(client, window, neighbour):
    neighbour.own("CLIPBOARD_MANAGER")
    client.call("clipboard_set", text=TEXT)
    client.destroy(window)
    eventually(lambda: neighbour.display.get_selection_owner(neighbour.atom("CLIPBOARD")), 0)
    client.sync()


def test_a_client_with_no_window_is_refused(daemon, client, window, neighbour):
    client.call("clipboard_set", text=TEXT)
    with daemon.connect() as other:
        other.destroy(open_window(other, "gone"))
        for message in "clipboard_get", "clipboard_set":
            with pytest.raises(KilnError, match="has a window"):
                other.call(message)
    assert neighbour.paste() == TEXT


def test_python_copies_and_pastes_and_a_recording_keeps_none_of_it(daemon, tmp_path):
    def recorded(name, text):
        with kiln.connect(daemon.endpoint, record=tmp_path / name) as game:
            window = game.target(8, 8, flags="window")
            game.set_clipboard(text)
            assert game.clipboard() == text
            with pytest.raises(kiln.InvalidError, match="not UTF-8"):
                game.set_clipboard("\udcff")
            window.set_cursor("hand")
            game.render(kiln.View(window, outputs="color"))
            game.stop_recording()
            assert len(list(game.replay(tmp_path / name))) == 1
        return (tmp_path / name).stat().st_size

    noise = "".join(f"{hash(str(number)):x}" for number in range(10_000))
    assert recorded("long.kiln", TEXT + noise) < recorded("short.kiln", "") + 100
