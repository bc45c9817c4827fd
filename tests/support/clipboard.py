"""Another program on the test's X server, which copies and pastes as the ICCCM says."""
from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.protocol.event import SelectionNotify


class Neighbour:
    def __init__(self, screen):
        self.display = Display(screen.name)
        self.atom = self.display.intern_atom
        self.window = self.display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.display.close()

    def next(self, kind):
        while (event := self.display.next_event()).type != kind:
            continue
        return event

    def own(self, selection="CLIPBOARD"):
        self.window.set_selection_owner(self.atom(selection), X.CurrentTime)
        self.display.sync()

    def asked(self):
        return self.next(X.SelectionRequest)

    def notify(self, request, has_data=True):
        request.requestor.send_event(SelectionNotify(
            time=request.time, requestor=request.requestor, selection=request.selection,
            target=request.target, property=request.property if has_data else X.NONE))
        self.display.flush()

    def give(self, data, kind="UTF8_STRING"):
        """Refuses every request until one for this kind."""
        while (request := self.asked()).target != self.atom(kind):
            self.notify(request, has_data=False)
        request.requestor.change_property(request.property, request.target, 8, data)
        self.notify(request)

    def give_in_pieces(self, pieces):
        request = self.asked()
        request.requestor.change_attributes(event_mask=X.PropertyChangeMask | X.StructureNotifyMask)
        request.requestor.change_property(request.property, self.atom("INCR"), 32, [sum(map(len, pieces))])
        self.notify(request)
        for piece in (*pieces, b""):
            while (event := self.display.next_event()).type != X.DestroyNotify:
                if event.type == X.PropertyNotify and event.state == X.PropertyDelete:
                    break
            else:
                return
            request.requestor.change_property(request.property, request.target, 8, piece,
                                              onerror=lambda *_: True)
            self.display.flush()

    def paste(self):
        self.window.convert_selection(self.atom("CLIPBOARD"), self.atom("UTF8_STRING"), Xatom.PRIMARY,
                                      X.CurrentTime)
        self.display.flush()
        if self.next(X.SelectionNotify).property:
            return self.window.get_full_property(Xatom.PRIMARY, X.AnyPropertyType).value.decode()
        return None
