"""An X server of the test's own, and a user's hands and eyes on it. The `screen` fixture gives one.

    subprocess.Popen(["game"], env=screen.environment)
    window = screen.window("Its title")
    screen.xdotool("key", "w")
    screen.pixels(window)[0, 0]
"""
import os
import subprocess

import numpy as np
from Xlib import X, error
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage, SelectionNotify

from kilnd import eventually

SIZE = (640, 480)


class Screen:
    """It has no window manager. A window takes the keyboard when it appears."""

    def __init__(self):
        self.process = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "%dx%dx24" % SIZE, "-nolisten", "tcp", "-noreset"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        with self.process.stdout as output:
            self.name = ":" + output.readline().strip()
        assert self.name != ":", "Xvfb did not start"
        self.environment = dict(os.environ, DISPLAY=self.name, XCURSOR_PATH=os.devnull)  # no cursor theme
        self.display = Display(self.name)
        self.root = self.display.screen().root

    def stop(self):
        if self.process.poll() is None:
            self.display.close()
            self.process.terminate()
            self.process.wait()

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def windows(self):
        """Those that can be seen, by title."""
        while True:
            try:
                return {self.title(window): window for window in self.root.query_tree().children
                        if window.get_attributes().map_state == X.IsViewable}
            except error.BadWindow:
                continue

    def title(self, window):
        name = window.get_full_property(self.display.intern_atom("_NET_WM_NAME"), X.AnyPropertyType)
        return name.value.decode() if name else ""

    def window(self, title):
        """Waits for it to appear."""
        eventually(lambda: title in self.windows(), True)
        return self.windows()[title]

    def pixels(self, window):
        """RGB, top row first."""
        size = window.get_geometry()
        image = window.get_image(0, 0, size.width, size.height, X.ZPixmap, 0xffffffff)
        return np.frombuffer(image.data, np.uint8).reshape(size.height, size.width, 4)[..., 2::-1]

    def cursor(self):
        """The pixels of the cursor as it is now."""
        self.display.xfixes_query_version()
        return list(self.display.xfixes_get_cursor_image(self.root).cursor_image)

    def glyph_cursor(self, glyph):
        """Those of a shape in X's cursor font. It moves the pointer."""
        font = self.display.open_font("cursor")
        cursor = font.create_glyph_cursor(font, glyph, glyph + 1, (0, 0, 0), (0xffff,) * 3)
        window = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent, cursor=cursor)
        window.map()
        window.warp_pointer(0, 0)
        pixels = self.cursor()
        window.destroy()
        return pixels

    def message(self, window, kind, *numbers):
        data = (32, [*numbers, 0, 0, 0, 0][:5])
        window.send_event(ClientMessage(window=window, client_type=self.display.intern_atom(kind), data=data))
        self.display.flush()

    def ask_to_close(self, window):
        """As a window manager does for the button in the title bar."""
        self.message(window, "WM_PROTOCOLS", self.display.intern_atom("WM_DELETE_WINDOW"))

    def drop(self, window, *paths):
        """As a file manager does, by XDND. The paths are absolute pathlib paths."""
        atom = self.display.intern_atom
        source = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        self.message(window, "XdndEnter", source.id, 5 << 24, atom("text/uri-list"))
        self.message(window, "XdndDrop", source.id)
        while (asked := self.display.next_event()).type != X.SelectionRequest:
            continue
        uris = "".join(path.as_uri() + "\r\n" for path in paths)
        window.change_property(asked.property, asked.target, 8, uris.encode())
        window.send_event(SelectionNotify(time=asked.time, requestor=window, selection=asked.selection,
                                          target=asked.target, property=asked.property))
        self.display.flush()
