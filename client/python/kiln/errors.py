"""What Kiln raises and warns of."""
import difflib
from typing import Iterable


class Error(Exception):
    """A failed call. `code` names its kiln_status, such as "limit" or "shader"."""
    code = ""


class InvalidError(Error, ValueError):
    """A bad field, handle or setting. Nothing has changed."""
    code = "invalid"


class FileError(Error, OSError):
    """A file is missing, broken or cannot be written."""
    code = "file"


class DisconnectedError(Error, ConnectionError):
    """There is no daemon, or the client has lost it. That is final for the client."""
    code = "disconnected"


class LoadWarning(UserWarning):
    """A model was loaded, but not all of it as its file meant."""


def error_for(code: str, message: str) -> Error:
    error = next((kind for kind in Error.__subclasses__() if kind.code == code), Error)(message)
    error.code = code
    return error


def suggestion(wrong: str, names: Iterable[str]) -> str:
    """The end of a sentence about a name that is not one of these."""
    known = list(names)
    close = difflib.get_close_matches(wrong, known, 1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(known)}"
