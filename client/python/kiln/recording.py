"""Recordings of a client's requests, and playing them again."""
from typing import Iterator

from .c import functions as c
from .c.objects import Pointer
from .c.pointers import Path
from .c.structs import RecordedFrame
from .c.values import Words
from .resources import Settings, setting_pairs
from .result import Result
from .signatures import listed, present


class Recording:
    """A file made with `kiln.connect(record=path)`, $KILN_RECORD or `kiln record`. Client.replay plays it."""

    def __init__(self, path: Path) -> None:
        self._pointer = c.recording_open(path)
        self.info = present(c.recording_get_info(self._pointer))

    @property
    def frames(self) -> list[RecordedFrame]:
        return listed(c.recording_get_frame, self._pointer)


def play(client: Pointer, recording: Recording, outputs: Words, settings: Settings,
         flags: Words) -> Iterator[Result]:
    """Stays a frame ahead, so that the daemon draws the next while the caller looks at one."""
    replay = c.replay_start(client, recording._pointer, flags)
    try:
        for key, value in setting_pairs(settings):
            c.replay_set(replay, key, value)
        frames = recording.frames
        if frames:
            c.replay_submit(replay, outputs)
        for frame in frames:
            if frame is not frames[-1]:
                c.replay_submit(replay, outputs)
            yield Result(c.replay_wait(replay), frame.views)
    finally:
        replay.close()
