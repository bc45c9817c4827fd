"""A custom shader's loops work as written, up to the limit, and past it the frame fails with their line."""
import numpy as np
import pytest
from numpy.testing import assert_allclose

from scenes import FLAT, plain_target
from shapes import quad
from wire import ENTITY, VISIBILITY_MASK, KilnError, entity, view

LIMIT = 48000
STAGES = dict(surface="void surface(inout Surface s) {{ float n = 0;\n{}\ns.base_color.rgb = vec3(n); }}",
              vertex="void vertex(inout Vertex v) {{ float n = 0;\n{}\nv.color.rgb = vec3(n); }}",
              screen="vec4 screen(vec2 uv) {{ float n = 0;\n{}\nreturn vec4(n, n, n, 1); }}")


class Looper:
    def __init__(self, client, body, stage="surface", **settings):
        self.client, self.target = client, client.target(8, 8, **settings)
        self.shader = client.change("shader", None, label="swirl", params=[dict(name="turns")],
                                    **{stage: STAGES[stage].format(body)})
        material = 0 if stage == "screen" else client.material(shading="unlit", shader=self.shader)
        self.thing = entity(client.model(client.mesh(**quad()), material))
        self.fields = FLAT | (dict(effect=self.shader) if stage == "screen" else {})

    def render(self, turns, outputs="hdr", **fields):
        self.client.change("shader_set", self.shader, params=[dict(name="turns", value=[turns, 0, 0, 0])])
        return self.client.render(self.target, self.thing, outputs=outputs, **self.fields | fields)

    def count(self, turns):
        return self.render(turns).hdr[..., 0]


@pytest.mark.parametrize("body", [
    "for (int i = 0, j = 1; i < turns; i++, j++) n++;",
    "while (n < turns) { n++; if (n > 1) continue; }",
    "do n++; while (n < turns);",
    "while (bool more = n < turns) n++;",
    "do n++; while (bool(n < turns));",
    "#define REPEAT for\nREPEAT (int i = 0; i < turns; i++) n++;",
    "if (turns < 0) for (;;) n--; else for /* (; */ (;;) if (++n >= turns) break; // while (",
    "#define EACH(i) \\\r\n for (int i = 0; i < turns; i++)\nEACH(k) { if (turns < 0) discard; else n++; }",
])
def test_every_form_of_loop_takes_its_turns_and_is_stopped(client, body):
    looper = Looper(client, body)
    for turns in 3, 1000, 5:
        assert (looper.count(turns) == turns).all()
    line = 2 + body.count("\n")
    with pytest.raises(KilnError, match=f'shader "swirl": surface:{line}: .* {LIMIT} turns') as failure:
        looper.count(np.finfo("f4").max)
    assert failure.value.code == "shader"
    assert (looper.count(7) == 7).all()


@pytest.mark.parametrize("stage", STAGES)
def test_the_limit_is_the_same_in_each_stage(client, stage):
    looper = Looper(client, "for (int i = 0; i < turns; i++) n++;", stage)
    assert_allclose(looper.count(LIMIT), LIMIT, rtol=1e-3)
    with pytest.raises(KilnError, match=f"{stage}:2: "):
        looper.count(LIMIT + 1)


def test_a_discard_does_not_hide_a_loop_that_was_stopped(client):
    with pytest.raises(KilnError, match="surface:2: "):
        Looper(client, "while (n >= turns) n = abs(n - 1);\nif (turns == 0) discard;").count(0)


def test_a_frame_that_is_begun_again_with_more_turns_adapts_the_eye_once(client):
    def adapted(first_turns):
        looper = Looper(client, "for (int i = 0; i < turns; i++) n++;", tone_adapt=True)
        looper.render(first_turns, time=0)
        looper.render(1, time=0, flags="reset_adaptation")
        return looper.render(2000, "stats", time=0.1).stats
    fresh, practised = adapted(1), adapted(2000)
    assert fresh == practised and 1 < fresh.adapted < 2000


def test_a_frame_that_is_begun_again_shows_a_sampled_target_as_it_was(client):
    looper, screen = Looper(client, "for (int i = 0; i < turns; i++) n++;"), plain_target(client, 8)
    monitor = client.change("target", None, width=8, height=8, flags=["sampled"])
    shown = entity(client.model(client.mesh(**quad()),
                                client.material(shading="unlit", base_color_map=monitor)))
    client.render(monitor, outputs="", background_color=(1, 0, 0))
    client.change("shader_set", looper.shader, params=[dict(name="turns", value=[2000, 0, 0, 0])])
    views = [view(screen, **FLAT), view(monitor, "", show_mask=2, background_color=(0, 1, 0)),
             view(looper.target, "hdr", show_mask=4, **FLAT)]
    result = client.wait(client.submit_views(views, shown, more=VISIBILITY_MASK.one(value=4)
                                             + ENTITY.pack(looper.thing)))
    assert (result.color == (255, 0, 0, 255)).all() and (result.views[2].hdr[..., 0] == 2000).all()
