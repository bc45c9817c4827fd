"""Says a captured conversation to a daemon again, and holds its answers to those that were captured.

The file has a line of JSON for each message: its `peer`, whether that `sent` it, and its `parts` in base64.
"""
import base64
import gzip
import json

import numpy as np

from frozen.names import paths
from wire import HEADER, MESSAGES, Connection, Result

KINDS = {number: name for name, number in MESSAGES.items()}


def read(path):
    for line in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        parts = [base64.b64decode(part) for part in line["parts"]]
        yield line["peer"], line["sent"], *HEADER.unpack(parts[0])[2:4], parts


def check_result(seen, captured):
    assert seen.views.keys() == captured.views.keys()
    for index, outputs in captured.views.items():
        for name, wanted in vars(outputs).items():
            got = getattr(seen.views[index], name)
            if isinstance(wanted, np.ndarray):
                # One tile of the picture is 4% of it.
                far = np.atleast_3d(abs(got.astype(float) - wanted) > (4 if name == "color" else 0.02))
                assert got.shape == wanted.shape and far.any(axis=2).mean() < 0.02, name
            else:
                for field in vars(wanted).keys() - {"session"}:
                    assert np.allclose(getattr(got, field), getattr(wanted, field), 0.05, 0.02), (name, field)


def check_json(seen, captured):
    assert set(paths(captured, "")) - set(paths(seen, "")) == set()
    assert seen.get("code") == captured.get("code")


class Peer:
    def __init__(self, endpoint):
        self.link, self.replies, self.events = Connection(endpoint), {}, []

    def take(self):
        reply = self.link.receive()
        assert reply.type != "closed", reply.body
        if reply.type == "event":
            self.events.append(json.loads(reply.body))
        else:
            self.replies[reply.request] = reply

    def ask(self, request, parts):
        self.link.send(*parts)
        while request not in self.replies:
            self.take()

    def event(self, type):
        while not (found := [event for event in self.events if event["type"] == type]):
            self.take()
        return found[0]


def say_again(messages, endpoint):
    peers, sessions = {}, {}
    for number, sent, type, request, parts in messages:
        peer = peers[number] = peers.get(number) or Peer(endpoint)
        kind = KINDS.get(type)
        if kind == "override":  # The daemon numbers the sessions, so only this is not sent byte for byte.
            body = json.loads(parts[1])
            parts[1] = json.dumps(body | {"session": sessions[body["session"]]}).encode()
        if kind == "goodbye":
            peer.link.send(*parts)
            peer.link.close()
        elif sent:
            peer.ask(request, parts)
        elif kind == "event":
            check_json(peer.event(json.loads(parts[1])["type"]), json.loads(parts[1]))
        else:
            reply = peer.replies[request]
            assert reply.type == kind, reply.body
            if kind == "result":
                check_result(Result(reply.body, reply.blobs), Result(parts[1], parts[2:]))
                continue
            seen, captured = json.loads(reply.body or "{}"), json.loads(b"".join(parts[1:2]) or "{}")
            check_json(seen, captured)
            if "credit" in captured:
                sessions[captured["session"]] = seen["session"]
