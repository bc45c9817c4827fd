"""Opening a window, for the tests here."""
from kilnd import eventually


def open_window(client, label, width=64, height=48, **settings):
    """Its handle. It is not on the screen until it has a frame."""
    handle = client.change("target", None, width=width, height=height, flags=["window"], label=label)
    client.set(handle, **settings)
    return handle


def fill(client, target, rgb, outputs="timings"):
    return client.render(target, outputs=outputs, background_color=[value / 255 for value in rgb])


def await_color(screen, window, rgb):
    eventually(lambda: {tuple(pixel) for pixel in screen.pixels(window)[::7, ::7].reshape(-1, 3)}, {rgb})


def shown(client, screen, label, **settings):
    """A window that is on the screen and has the focus: its handle, and its X window."""
    screen.xdotool("mousemove", 600, 400)
    target = open_window(client, label, **settings)
    fill(client, target, (0, 0, 255))
    client.event("focus")
    return target, screen.window(label)


def fields(event, *names):
    return tuple(event.get(name) for name in names)
