"""The statistics and the lagometer say what the frames' own timings do."""
import numpy as np

from overlays import GREEN_BAR, RED_BAR, YELLOW_BAR, draw, lagometer_bars, quad, text


def test_the_statistics_are_those_of_the_frame_before(client):
    target, plain = client.target(220, 130, overlay_stats=True), client.target(220, 130)
    first = draw(client, target, *[quad(width=1, height=1, color=(1, 1, 1, 1))] * 7).timings
    assert (first.draws, first.triangles) == (1, 14)
    lines = [("frames/s", f"{1000 / (first.done_ms - first.received_ms):.1f}"),
             ("front ms", f"{first.front_ms:.2f}"),
             ("back ms", f"{first.back_ms:.2f}"), ("device ms", f"{first.wait_ms:.2f}"), ("draws", "1"),
             ("triangles", "14")]
    expected = text("\n".join(name + value.rjust(19 - len(name)) for name, value in lines), flags="mono",
                    size_px=13, anchor=(1, 1), pivot=(1, 1), x=-8, y=-8, padding_px=6)
    shown = draw(client, target).color
    assert shown[..., :3].any() and (shown == draw(client, plain, expected).color).all()


def test_the_lagometer_has_a_bar_for_each_frame_and_a_red_one_for_each_drop(daemon):
    with daemon.connect(mode="latest") as client:
        target = client.target(280, 120, maxfps=20)
        requests = [client.submit(target, outputs="timings") for _ in range(12)]
        dropped = sum(client.wait(request).timings.dropped for request in requests)
        client.set(target, overlay_lagometer=True, maxfps=0)
        seen = lagometer_bars(draw(client, target).color)
    assert dropped and len(seen) == 12 and seen.count(RED_BAR) == dropped


def test_a_bars_height_is_its_frames_latency(client):
    target = client.target(280, 120, maxfps=25)
    timings = [client.wait(request).timings for request in [client.submit(target) for _ in range(4)]]
    latencies = np.array([each.done_ms - each.received_ms for each in timings])
    client.set(target, overlay_lagometer=True)
    columns = draw(client, target).color[-62:-14, -22:-14:2, :3]
    top_ms = 10 * 2 ** np.ceil(np.log2(max(0.15 * latencies.mean(), 1)))
    heights = ((columns == GREEN_BAR).all(axis=2) | (columns == YELLOW_BAR).all(axis=2)).sum(axis=0)
    assert np.abs(heights - 48 * np.minimum(latencies / top_ms, 1)).max() <= 1
